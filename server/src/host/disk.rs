//! The disk behind a cache. Each answer is read once, and stands until it is forgotten.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

use super::ledger::{Fingerprint, Ledger, Query};
use super::read::{
    self, has_more_entries_than, is_on_path, read_described, read_item, read_listing,
};
use super::watch::Waker;
use crate::document::Document;
use crate::text::paths;
use crate::workspace::dependencies::Aspect;
use crate::workspace::files::{Extent, Files, Item, LARGE_FOLDER, Listing};
use crate::workspace::readers::{Survey, Surveys};
use crate::workspace::tracked::Tracked;

#[derive(Default)]
pub struct Disk {
    listings: Cache<Result<Arc<Listing>, Arc<str>>>,
    items: Cache<Option<Item>>,
    documents: Cache<Arc<Document>>,
    real_paths: Cache<Option<PathBuf>>,
    sizes: Cache<Option<u64>>,
    tracked: Cache<Arc<Tracked>>,
    programs: Cache<bool>,
    executables: Cache<bool>,
    large_folders: Cache<bool>,
    surveys: Arc<Surveys>,
    /// The thread that makes surveys, where the reader of this disk must not wait for one.
    surveyor: Option<Waker>,
    /// Told of each answer, so that it can say when one is stale.
    ledger: Option<Arc<Ledger>>,
    is_cancelled: AtomicBool,
    drops_listings: bool,
}

/// Keyed by the path's bytes, which hash much faster than its components.
struct Cache<T>(DashMap<OsString, T, FxBuildHasher>);

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(DashMap::with_hasher_and_shard_amount(FxBuildHasher, 16))
    }
}

impl<T: Clone> Cache<T> {
    fn get(&self, path: &Path) -> Option<T> {
        Some(self.0.get(path.as_os_str())?.clone())
    }

    fn insert(&self, path: &Path, value: T) -> T {
        self.0.insert(path.into(), value.clone());
        value
    }

    fn remove(&self, path: &Path) {
        self.0.remove(path.as_os_str());
    }
}

impl Disk {
    pub(crate) fn with_ledger(ledger: Arc<Ledger>, surveys: Arc<Surveys>) -> Self {
        Self { ledger: Some(ledger), surveys, ..Self::default() }
    }

    pub(crate) fn leaving_surveys_to(self, surveyor: Waker) -> Self {
        Self { surveyor: Some(surveyor), ..self }
    }

    /// For a walk, which lists each folder once. All listings together would outweigh its index.
    pub(crate) fn dropping_listings(self) -> Self {
        Self { drops_listings: true, ..self }
    }

    pub(crate) fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    pub(crate) fn forget(&self, (aspect, path): &Query) {
        match aspect {
            Aspect::Item => self.items.remove(path),
            Aspect::RealPath => self.real_paths.remove(path),
            Aspect::Program => self.programs.remove(path),
            Aspect::Content => {
                self.listings.remove(path);
                self.documents.remove(path);
                self.sizes.remove(path);
                self.executables.remove(path);
                self.tracked.remove(path);
            }
        }
    }

    /// What a listing that has been read says of `path`, if one does. With a ledger, the listing
    /// could be older than the fingerprint that is recorded for the answer.
    fn listed_item(&self, path: &Path) -> Option<Option<Item>> {
        let name = paths::file_name(path);
        // Windows has other spellings of a name too.
        if self.ledger.is_some() || name.is_empty() || cfg!(windows) {
            return None;
        }
        let folder = paths::parent(path);
        let Some(Ok(listing)) = self.listings.get(folder) else {
            return (self.items.get(folder) == Some(None)).then_some(None);
        };
        match listing.find(name) {
            Some(entry) if entry.name != name => None,
            entry => Some(entry.map(|entry| entry.item)),
        }
    }

    /// The ledger is told last, so that no answer is ever cached without its knowing.
    fn answer<T: Clone>(
        &self,
        cache: &Cache<T>,
        aspect: Aspect,
        path: &Path,
        read: impl FnOnce() -> T,
    ) -> T {
        if let Some(known) = cache.get(path) {
            return known;
        }
        let Some(ledger) = &self.ledger else { return cache.insert(path, read()) };
        let before = Fingerprint::settled(aspect, path);
        let value = cache.insert(path, read());
        ledger.record(aspect, path, before);
        value
    }
}

impl Files for Disk {
    fn list(&self, folder: &Path) -> Result<Arc<Listing>, Arc<str>> {
        let listing = self.answer(&self.listings, Aspect::Content, folder, || {
            let listing = read_listing(folder)?;
            if let Some(ledger) = &self.ledger {
                for (name, _) in listing.everything().filter(|(_, item)| item.is_symlink) {
                    ledger.record_link(&folder.join(name));
                }
            }
            Ok(Arc::new(listing))
        });
        if self.drops_listings {
            self.listings.remove(folder);
        }
        listing
    }

    fn probe(&self, path: &Path) -> Option<Item> {
        self.answer(&self.items, Aspect::Item, path, || {
            self.listed_item(path).unwrap_or_else(|| read_item(path))
        })
    }

    fn document(&self, path: &Path) -> Arc<Document> {
        self.answer(&self.documents, Aspect::Content, path, || {
            Arc::new(read::read_document(path, Extent::Whole))
        })
    }

    fn read(&self, path: &Path, extent: Extent) -> Document {
        let metadata = fs::metadata(path);
        if let Some(ledger) = &self.ledger {
            ledger.record(
                Aspect::Content,
                path,
                Fingerprint::settled_content(metadata.as_ref().ok()),
            );
        }
        read_described(path, extent, &metadata)
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.answer(&self.real_paths, Aspect::RealPath, path, || read::real_path(path))
    }

    fn size(&self, path: &Path) -> Option<u64> {
        self.answer(&self.sizes, Aspect::Content, path, || Some(fs::metadata(path).ok()?.len()))
    }

    fn tracked(&self, git_index: &Path) -> Arc<Tracked> {
        self.answer(&self.tracked, Aspect::Content, git_index, || {
            let bytes = if git_index.is_file() { read::read_whole(git_index).ok() } else { None };
            Arc::new(Tracked::parse(&bytes.unwrap_or_default()))
        })
    }

    fn survey(&self, folder: &Path, make: &dyn Fn() -> Survey) -> Option<Arc<Survey>> {
        let Some(surveyor) = &self.surveyor else {
            return Some(self.surveys.get_or_make(folder, make));
        };
        let survey = self.surveys.get_or_want(folder);
        if survey.is_none() {
            surveyor.wake();
        }
        survey
    }

    fn is_executable(&self, path: &Path) -> bool {
        self.answer(&self.executables, Aspect::Content, path, || read::is_executable(path))
    }

    fn has_program(&self, name: &str) -> bool {
        let name = Path::new(name);
        self.answer(&self.programs, Aspect::Program, name, || is_on_path(name))
    }

    fn is_dangling(&self, path: &Path) -> bool {
        path.is_symlink() && !path.exists()
    }

    fn shared_identity(&self, path: &Path) -> Option<(u64, u64)> {
        read::shared_identity(path)
    }

    fn is_large(&self, folder: &Path) -> bool {
        let read =
            || self.large_folders.insert(folder, has_more_entries_than(folder, LARGE_FOLDER));
        self.large_folders.get(folder).unwrap_or_else(read)
    }

    fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }
}
