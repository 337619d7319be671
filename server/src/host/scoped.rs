//! A cache for one skill that is dropped with it, over a shared one for all else.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Disk;
use crate::model::catalog::Catalog;
use crate::model::files::{Files, Item, Listing};
use crate::model::{Document, paths};

/// With it, the memory of a long run depends on the largest skill, not on their number.
pub struct Scoped<'a> {
    folder: &'a Path,
    inside: Disk,
    outside: &'a Disk,
}

impl<'a> Scoped<'a> {
    pub fn new(outside: &'a Disk, folder: &'a Path) -> Self {
        Self { folder, inside: Disk::default(), outside }
    }

    fn disk(&self, path: &Path) -> &Disk {
        if paths::is_within(path, self.folder) { &self.inside } else { self.outside }
    }
}

impl Files for Scoped<'_> {
    fn listing(&self, folder: &Path) -> Option<Arc<Listing>> {
        self.disk(folder).listing(folder)
    }

    fn probe(&self, path: &Path) -> Option<Item> {
        // Most probes are for manifests and configs that are not there, which one listing can tell.
        let first_name = || path.strip_prefix(self.folder).ok()?.iter().next()?.to_str();
        let is_absent = paths::is_within(path, self.folder)
            && first_name()
                .zip(self.inside.listing(self.folder))
                .is_some_and(|(name, listing)| listing.find(name).is_none());
        if is_absent { None } else { self.disk(path).probe(path) }
    }

    fn document(&self, path: &Path) -> Arc<Document> {
        self.disk(path).document(path)
    }

    fn forget_document(&self, path: &Path) {
        self.disk(path).forget_document(path);
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.disk(path).real_path(path)
    }

    fn is_dangling(&self, path: &Path) -> bool {
        self.outside.is_dangling(path)
    }

    fn size(&self, path: &Path) -> Option<u64> {
        self.disk(path).size(path)
    }

    fn skills_in(&self, folder: &Path) -> Option<Arc<Catalog>> {
        self.outside.skills_in(folder)
    }

    fn search(&self, roots: &[PathBuf], words: &[&str]) -> Vec<PathBuf> {
        self.outside.search(roots, words)
    }

    fn has_program(&self, name: &str) -> bool {
        self.outside.has_program(name)
    }
}
