//! The disk behind a cache. Each answer is read once, and stands until `refresh` finds it stale.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::discover::files_under;
use super::read::{Stamp, read_document, read_item, read_listing, read_stamped, real_path};
use super::siblings::{Siblings, has_more_entries_than};
use crate::model::catalog::Catalog;
use crate::model::document::Format;
use crate::model::files::{Files, Item, Listing};
use crate::model::{Document, paths};

/// In an editor, a folder with more entries than this is read in the background.
const SIBLINGS_READ_AT_ONCE: usize = 48;

/// Chooses among the paths in the cache.
pub type Filter<'a> = &'a dyn Fn(&Path) -> bool;
pub const EVERYTHING: Filter = &|_| true;

#[derive(Default)]
pub struct Disk {
    listings: Cache<Option<Arc<Listing>>>,
    items: Cache<Option<Item>>,
    documents: Cache<(Arc<Document>, Option<Stamp>)>,
    real_paths: Cache<Option<PathBuf>>,
    stamps: Cache<Option<Stamp>>,
    programs: Cache<bool>,
    siblings: Cache<Arc<OnceLock<Siblings>>>,
    defers_large_folders: bool,
    has_grown: AtomicBool,
}

/// Keyed by the path's bytes, which hash much faster than its components.
struct Cache<T>(DashMap<OsString, T, FxBuildHasher>);

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(DashMap::with_hasher_and_shard_amount(FxBuildHasher, 8))
    }
}

impl<T: Clone> Cache<T> {
    fn get_or(&self, path: &Path, has_grown: &AtomicBool, read: impl FnOnce(&Path) -> T) -> T {
        if let Some(known) = self.0.get(path.as_os_str()) {
            return known.clone();
        }
        let value = read(path);
        self.0.insert(path.into(), value.clone());
        has_grown.store(true, Ordering::Relaxed);
        value
    }

    /// A copy, so that no lock is held while the disk is read.
    fn snapshot(&self, wanted: Filter) -> Vec<(PathBuf, T)> {
        let entries = self.0.iter().filter(|entry| wanted(Path::new(entry.key())));
        entries.map(|entry| (entry.key().into(), entry.value().clone())).collect()
    }

    /// Replaces the entries for which `reread` has a new value, and says whether there were any.
    fn refresh(&self, wanted: Filter, reread: impl Fn(&Path, &T) -> Option<T>) -> bool {
        let stale = self
            .snapshot(wanted)
            .into_iter()
            .filter_map(|(path, old)| Some((reread(&path, &old)?, path)));
        let mut is_changed = false;
        for (value, path) in stale {
            self.0.insert(path.into(), value);
            is_changed = true;
        }
        is_changed
    }

    fn refresh_by_value(&self, wanted: Filter, read: impl Fn(&Path) -> T) -> bool
    where
        T: PartialEq,
    {
        self.refresh(wanted, |path, old| Some(read(path)).filter(|new| new != old))
    }

    fn retain(&self, keep: Filter) {
        self.0.retain(|path, _| keep(Path::new(path)));
    }
}

impl Disk {
    /// A cache that never makes a keystroke wait for a large folder. `refresh` reads those.
    pub fn for_editor() -> Self {
        Self { defers_large_folders: true, ..Self::default() }
    }

    /// Rereads the folders and files that were asked about. Returns whether any had changed.
    pub fn refresh_files(&self, wanted: Filter) -> bool {
        let reread_document = |path: &Path, (_, stamp): &(Arc<Document>, Option<Stamp>)| {
            (Stamp::of(path) != *stamp).then(|| shared(read_stamped(path)))
        };
        self.listings.refresh_by_value(wanted, |folder| read_listing(folder).map(Arc::new))
            | self.items.refresh_by_value(wanted, read_item)
            | self.real_paths.refresh_by_value(wanted, real_path)
            | self.stamps.refresh_by_value(wanted, Stamp::of)
            | self.programs.refresh_by_value(wanted, is_on_path)
            | self.documents.refresh(wanted, reread_document)
    }

    /// The same for folders of skills, which can take long.
    pub fn refresh_siblings(&self) -> bool {
        self.siblings.refresh(EVERYTHING, |folder, known| {
            let siblings = known
                .get()
                .map_or_else(|| Some(Siblings::read(folder)), |known| known.reread(folder))?;
            Some(Arc::new(OnceLock::from(siblings)))
        })
    }

    /// Drops what is known about the files in `folder`.
    pub fn forget(&self, folder: &Path) {
        self.retain(&|path| !paths::is_within(path, folder));
    }

    pub fn retain(&self, keep: Filter) {
        self.listings.retain(keep);
        self.items.retain(keep);
        self.documents.retain(keep);
        self.real_paths.retain(keep);
        self.stamps.retain(keep);
        self.siblings.retain(keep);
    }

    /// Whether anything new was asked about since the last call.
    pub fn take_growth(&self) -> bool {
        self.has_grown.swap(false, Ordering::Relaxed)
    }

    /// The folders in which a change can make an answer stale, the most important first.
    pub fn consulted_folders(&self, most: usize) -> FxHashSet<PathBuf> {
        let holder = |path: PathBuf| paths::parent(&path).to_path_buf();
        let siblings = self.siblings.snapshot(EVERYTHING);
        let listed = self.listings.snapshot(EVERYTHING).into_iter().map(|(folder, _)| folder);
        let documents =
            self.documents.snapshot(EVERYTHING).into_iter().map(|(path, _)| holder(path));
        let probed = self.items.snapshot(EVERYTHING).into_iter().map(|(path, _)| holder(path));
        let holders = siblings.iter().map(|(folder, _)| folder.clone());
        let skills = siblings
            .iter()
            .filter_map(|(_, known)| known.get())
            .flat_map(|known| known.folders.iter().cloned());
        let mut folders = FxHashSet::default();
        for folder in listed.chain(documents).chain(probed).chain(holders).chain(skills) {
            if folders.len() == most {
                break;
            }
            folders.insert(folder);
        }
        folders
    }
}

impl Files for Disk {
    fn listing(&self, folder: &Path) -> Option<Arc<Listing>> {
        self.listings.get_or(folder, &self.has_grown, |folder| read_listing(folder).map(Arc::new))
    }

    fn probe(&self, path: &Path) -> Option<Item> {
        self.items.get_or(path, &self.has_grown, read_item)
    }

    fn document(&self, path: &Path) -> Arc<Document> {
        self.documents.get_or(path, &self.has_grown, |path| shared(read_stamped(path))).0
    }

    fn forget_document(&self, path: &Path) {
        self.documents.0.remove(path.as_os_str());
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.real_paths.get_or(path, &self.has_grown, real_path)
    }

    fn is_dangling(&self, path: &Path) -> bool {
        path.is_symlink() && !path.exists()
    }

    fn size(&self, path: &Path) -> Option<u64> {
        self.stamps.get_or(path, &self.has_grown, Stamp::of).map(|stamp| stamp.len)
    }

    fn skills_in(&self, folder: &Path) -> Option<Arc<Catalog>> {
        let cell = self.siblings.get_or(folder, &self.has_grown, |folder| {
            let is_quick =
                self.defers_large_folders && !has_more_entries_than(folder, SIBLINGS_READ_AT_ONCE);
            Arc::new(if is_quick {
                OnceLock::from(Siblings::read(folder))
            } else {
                OnceLock::new()
            })
        });
        let siblings = match self.defers_large_folders {
            true => cell.get()?,
            false => cell.get_or_init(|| Siblings::read(folder)),
        };
        Some(siblings.catalog.clone())
    }

    fn search(&self, roots: &[PathBuf], words: &[&str]) -> Vec<PathBuf> {
        let has_word = |path: &PathBuf| {
            let text = (Format::of(path) != Format::Other).then(|| read_document(path).text);
            text.is_some_and(|text| words.iter().any(|word| text.contains(word)))
        };
        files_under(roots).into_par_iter().filter(has_word).collect()
    }

    fn has_program(&self, name: &str) -> bool {
        self.programs.get_or(Path::new(name), &self.has_grown, is_on_path)
    }
}

fn shared((document, stamp): (Document, Option<Stamp>)) -> (Arc<Document>, Option<Stamp>) {
    (Arc::new(document), stamp)
}

fn is_on_path(program: &Path) -> bool {
    which::which(program).is_ok()
}
