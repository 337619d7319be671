//! Reads through a `FileSystem`, parsed and cached. To see later changes, make a new cache.

use std::any::{Any, TypeId};
use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

use super::git_index::GitIndex;
pub use super::listing::{EntryType, Listing};
use crate::document::{Document, Unreadable};
use crate::fs::{FileSystem, FileType, Metadata, describe_error};
use crate::spec::fields::SKILL_FILE;
use crate::spec::limits::FILE_BYTES;
use crate::text::paths;

/// Folders that hold no skill of the author's, and that are too large to look into.
pub const SKIPPED_FOLDERS: [&str; 7] =
    [".git", ".hg", ".jj", "node_modules", "__pycache__", ".venv", "site-packages"];

/// Enough for nearly any frontmatter.
const HEAD_BYTES: u64 = 4096;

pub struct FileCache {
    fs: Arc<dyn FileSystem>,
    listings: PathMap<Result<Arc<Listing>, Arc<str>>>,
    metadata: PathMap<Option<Metadata>>,
    documents: PathMap<Arc<Document>>,
    canonical_paths: PathMap<Option<PathBuf>>,
    git_indexes: PathMap<Arc<GitIndex>>,
    pub(super) derived: DashMap<(TypeId, OsString), Arc<dyn Any + Send + Sync>, FxBuildHasher>,
    keeps_listings: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// The body may be cut short.
    Frontmatter,
}

impl FileCache {
    pub fn new(fs: Arc<dyn FileSystem>) -> Self {
        Self {
            fs,
            listings: PathMap::new(),
            metadata: PathMap::new(),
            documents: PathMap::new(),
            canonical_paths: PathMap::new(),
            git_indexes: PathMap::new(),
            derived: DashMap::default(),
            keeps_listings: true,
        }
    }

    /// For a walk, which lists each folder once. All listings together would outweigh its index.
    pub fn without_listings(self) -> Self {
        Self { keeps_listings: false, ..self }
    }

    /// The error is the cause, for a message.
    pub fn list(&self, folder: &Path) -> Result<Arc<Listing>, Arc<str>> {
        let read = || {
            let entries = self.fs.list(folder).map_err(|error| describe_error(&error))?;
            let items = entries.into_iter().map(|(name, file_type)| {
                let item = match file_type {
                    FileType::Symlink => self.metadata(&folder.join(&name)).and_then(item_of),
                    _ => Some(EntryType {
                        is_folder: file_type == FileType::Folder,
                        is_symlink: false,
                    }),
                };
                (name, item)
            });
            Ok(Arc::new(Listing::new(items)))
        };
        if self.keeps_listings { self.listings.get_or_read(folder, read) } else { read() }
    }

    pub fn listing(&self, folder: &Path) -> Option<Arc<Listing>> {
        self.list(folder).ok()
    }

    /// What is at `path`, found without listing a folder that may be huge.
    pub fn probe(&self, path: &Path) -> Option<EntryType> {
        if let Some(known) = self.probe_in_cached_listing(path) {
            return known;
        }
        let item = item_of(self.metadata(path)?)?;
        // Where case is ignored, `docs/skill.md` must not make a skill of its folder.
        let may_be_miscased = !cfg!(target_os = "linux") && paths::file_name(path) == SKILL_FILE;
        (!may_be_miscased || self.listing(paths::parent(path))?.has(SKILL_FILE)).then_some(item)
    }

    /// Most probes are for manifests and configs that are absent, which a listing tells for free.
    fn probe_in_cached_listing(&self, path: &Path) -> Option<Option<EntryType>> {
        let (folder, name) = (paths::parent(path), paths::file_name(path));
        // Windows has other spellings of a name too.
        if name.is_empty() || cfg!(windows) {
            return None;
        }
        let Some(Ok(listing)) = self.listings.get(folder) else {
            let outer = self.listings.get(paths::parent(folder))?.ok()?;
            let name = paths::file_name(folder);
            return (!name.is_empty() && outer.find(name).is_none()).then_some(None);
        };
        match listing.find(name) {
            Some(entry) if entry.name != name => None,
            entry => Some(entry.map(|entry| entry.item)),
        }
    }

    /// The file as it is stored. Why it cannot be read is part of the document.
    pub fn document(&self, path: &Path) -> Arc<Document> {
        self.documents.get_or_read(path, || Arc::new(self.read(path, Extent::Whole)))
    }

    /// Frees a document that is not needed again.
    pub fn evict_document(&self, path: &Path) {
        self.documents.0.remove(path.as_os_str());
    }

    /// Like `document`, but never cached.
    pub fn read(&self, path: &Path, extent: Extent) -> Document {
        let read_head = |max_bytes| match self.fs.read(path, max_bytes) {
            Ok(bytes) => Document::from_bytes(path.into(), bytes),
            Err(error) => Document::failed(path.into(), Unreadable::Io(describe_error(&error))),
        };
        let len = match self.regular_file_len(path) {
            Err(cause) => return Document::failed(path.into(), Unreadable::Io(cause)),
            Ok(len) if len > FILE_BYTES => {
                return Document::failed(path.into(), Unreadable::TooLarge);
            }
            Ok(len) => len,
        };
        if extent == Extent::Frontmatter && len > HEAD_BYTES {
            let head = read_head(HEAD_BYTES);
            let frame = head.frontmatter().filter(|frame| frame.close.is_some());
            if frame.is_some_and(|frame| frame.body_start < head.text.len()) {
                return head;
            }
        }
        read_head(FILE_BYTES + 1)
    }

    /// The first `max_bytes` of a regular file, or else the cause. Never cached.
    pub fn read_bytes(&self, path: &Path, max_bytes: u64) -> Result<Vec<u8>, String> {
        self.regular_file_len(path)?;
        self.fs.read(path, max_bytes).map_err(|error| describe_error(&error))
    }

    fn regular_file_len(&self, path: &Path) -> Result<u64, String> {
        let metadata = self.fs.metadata(path).map_err(|error| describe_error(&error))?;
        match metadata.file_type {
            FileType::File => Ok(metadata.len),
            FileType::Folder | FileType::Special => Err("it is not a regular file".into()),
            FileType::Symlink => Err(match (self.fs.canonicalize(path), self.fs.read_link(path)) {
                (Err(error), _) if error.kind() != ErrorKind::NotFound => describe_error(&error),
                (_, target) => format!(
                    "it is a symlink to `{}`, which does not exist",
                    target.unwrap_or_default().display()
                ),
            }),
        }
    }

    /// The path with every symlink followed, if it exists.
    pub fn canonicalize(&self, path: &Path) -> Option<PathBuf> {
        self.canonical_paths.get_or_read(path, || self.fs.canonicalize(path).ok())
    }

    /// What the git index at this path lists.
    pub fn tracked(&self, git_index: &Path) -> Arc<GitIndex> {
        self.git_indexes.get_or_read(git_index, || {
            Arc::new(GitIndex::parse(&self.read_bytes(git_index, u64::MAX).unwrap_or_default()))
        })
    }

    pub fn size(&self, path: &Path) -> Option<u64> {
        Some(self.metadata(path).filter(|metadata| metadata.file_type != FileType::Symlink)?.len)
    }

    pub fn is_executable(&self, path: &Path) -> bool {
        self.metadata(path).is_none_or(|metadata| metadata.is_executable)
    }

    /// False for a pipe, a socket or a device. Opening one of those may wait forever.
    pub fn is_regular_file(&self, path: &Path) -> bool {
        self.metadata(path).is_some_and(|metadata| metadata.file_type == FileType::File)
    }

    /// Whether `path` is a symlink that leads nowhere, which `probe` does not see.
    pub fn is_dangling(&self, path: &Path) -> bool {
        self.metadata(path).is_some_and(|metadata| metadata.file_type == FileType::Symlink)
    }

    /// The text of a symlink.
    pub fn read_link(&self, path: &Path) -> Option<PathBuf> {
        self.fs.read_link(path).ok()
    }

    fn metadata(&self, path: &Path) -> Option<Metadata> {
        self.metadata.get_or_read(path, || self.fs.metadata(path).ok())
    }
}

fn item_of(Metadata { file_type, is_symlink, .. }: Metadata) -> Option<EntryType> {
    let item = EntryType { is_folder: file_type == FileType::Folder, is_symlink };
    (file_type != FileType::Symlink).then_some(item)
}

/// Keyed by the path's bytes, which hash much faster than its components.
struct PathMap<T>(DashMap<OsString, T, FxBuildHasher>);

impl<T: Clone> PathMap<T> {
    fn new() -> Self {
        Self(DashMap::with_hasher_and_shard_amount(FxBuildHasher, 16))
    }

    fn get(&self, path: &Path) -> Option<T> {
        Some(self.0.get(path.as_os_str())?.clone())
    }

    /// No lock is held during `read`, so a slow disk delays only its caller.
    fn get_or_read(&self, path: &Path, read: impl FnOnce() -> T) -> T {
        self.get(path).unwrap_or_else(|| {
            let value = read();
            self.0.insert(path.into(), value.clone());
            value
        })
    }
}
