//! Keeps the documents of one skill only while that skill is checked.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::dependencies::Dependency;
use super::files::{Extent, Files, Item, Listing};
use super::readers::Survey;
use super::tracked::Tracked;
use crate::document::Document;
use crate::text::paths;

/// With it, the memory of a long run depends on the largest skill, not on all of them.
pub struct Scoped<'a> {
    files: &'a dyn Files,
    folder: &'a Path,
    listing: OnceLock<Option<Arc<Listing>>>,
    documents: Mutex<FxHashMap<OsString, Arc<Document>>>,
}

impl<'a> Scoped<'a> {
    pub fn new(files: &'a dyn Files, folder: &'a Path) -> Self {
        Self { files, folder, listing: OnceLock::new(), documents: Mutex::default() }
    }

    /// Most probes are for manifests and configs that are not there, which one listing can tell.
    fn is_absent(&self, path: &Path) -> bool {
        let Some(rest) = paths::strip_folder(path, self.folder) else { return false };
        let name = rest.split(std::path::is_separator).next().unwrap_or(rest);
        let listing = self.listing.get_or_init(|| self.files.listing(self.folder));
        listing.as_ref().is_some_and(|listing| listing.find(name).is_none())
    }
}

impl Files for Scoped<'_> {
    fn list(&self, folder: &Path) -> Result<Arc<Listing>, Arc<str>> {
        self.files.list(folder)
    }

    fn probe(&self, path: &Path) -> Option<Item> {
        if self.is_absent(path) { None } else { self.files.probe(path) }
    }

    fn document(&self, path: &Path) -> Arc<Document> {
        if !paths::is_within(path, self.folder) {
            return self.files.document(path);
        }
        let mut documents = self.documents.lock();
        let read = || Arc::new(self.files.read(path, Extent::Whole));
        documents.entry(path.into()).or_insert_with(read).clone()
    }

    fn read(&self, path: &Path, extent: Extent) -> Document {
        self.files.read(path, extent)
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.files.real_path(path)
    }

    fn size(&self, path: &Path) -> Option<u64> {
        self.files.size(path)
    }

    fn tracked(&self, git_index: &Path) -> Arc<Tracked> {
        self.files.tracked(git_index)
    }

    fn survey(&self, folder: &Path, make: &dyn Fn() -> Survey) -> Option<Arc<Survey>> {
        self.files.survey(folder, make)
    }

    fn is_executable(&self, path: &Path) -> bool {
        self.files.is_executable(path)
    }

    fn has_program(&self, name: &str) -> bool {
        self.files.has_program(name)
    }

    fn is_dangling(&self, path: &Path) -> bool {
        self.files.is_dangling(path)
    }

    fn shared_identity(&self, path: &Path) -> Option<(u64, u64)> {
        self.files.shared_identity(path)
    }

    fn is_large(&self, folder: &Path) -> bool {
        self.files.is_large(folder)
    }

    fn record(&self, dependency: Dependency) {
        self.files.record(dependency);
    }

    fn is_cancelled(&self) -> bool {
        self.files.is_cancelled()
    }
}
