//! What a workspace needs to know about the disk. `host` answers, and caches.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::dependencies::Dependency;
use super::readers::Survey;
use super::tracked::Tracked;
use crate::document::Document;
use crate::text::words;

/// Folders that hold no skill of the author's, and that are too large to look into.
pub const SKIPPED_FOLDERS: [&str; 7] =
    [".git", ".hg", ".jj", "node_modules", "__pycache__", ".venv", "site-packages"];

/// A folder with more entries than this is not listed while somebody waits.
pub const LARGE_FOLDER: usize = 48;

pub trait Files: Send + Sync {
    /// The error is the cause in words. Nothing in such a folder is called missing.
    fn list(&self, folder: &Path) -> Result<Arc<Listing>, Arc<str>>;

    /// What is at `path`, found without listing a folder that may be huge.
    fn probe(&self, path: &Path) -> Option<Item>;

    /// The file as it is stored. Why it cannot be read is part of the document.
    fn document(&self, path: &Path) -> Arc<Document>;

    /// Like `document`, but never cached.
    fn read(&self, path: &Path, extent: Extent) -> Document;

    /// The path with every symlink followed, if it exists.
    fn real_path(&self, path: &Path) -> Option<PathBuf>;

    fn size(&self, path: &Path) -> Option<u64>;

    /// What the git index at this path lists.
    fn tracked(&self, git_index: &Path) -> Arc<Tracked>;

    /// The survey of a folder, made if need be. `None` if the caller must not wait for that.
    fn survey(&self, folder: &Path, make: &dyn Fn() -> Survey) -> Option<Arc<Survey>>;

    /// Whether a file has an execute bit. True where the system has no such thing.
    fn is_executable(&self, path: &Path) -> bool;

    fn has_program(&self, name: &str) -> bool;

    /// Whether `path` is a symlink that leads nowhere, which `probe` does not see. Never cached.
    fn is_dangling(&self, path: &Path) -> bool;

    /// Whether the folder has over `LARGE_FOLDER` entries. The answer may be old.
    fn is_large(&self, folder: &Path) -> bool;

    /// Equal for the hard links of one file, and `None` for any other. Never cached.
    fn shared_identity(&self, path: &Path) -> Option<(u64, u64)>;

    /// Notes something that the work at hand depends on, and that did not come from these files.
    fn record(&self, _: Dependency) {}

    /// Whether nobody waits for the work any more. A long search then ends early.
    fn is_cancelled(&self) -> bool {
        false
    }

    fn listing(&self, folder: &Path) -> Option<Arc<Listing>> {
        self.list(folder).ok()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// The body may be cut short.
    Frontmatter,
}

/// A file or a folder. A symlink counts as what it leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Item {
    pub is_folder: bool,
    pub is_symlink: bool,
}

#[derive(Debug)]
pub struct Named {
    pub name: String,
    pub item: Item,
    /// Set if it differs from `name`.
    folded: Option<Box<str>>,
}

#[derive(Debug, Default)]
pub struct Listing {
    entries: Vec<Named>,
    /// What no reference can lead to: names that are not Unicode, and dangling symlinks.
    others: Vec<(OsString, Item)>,
}

impl Named {
    fn folded(&self) -> &str {
        self.folded.as_deref().unwrap_or(&self.name)
    }
}

impl Listing {
    /// A symlink that leads nowhere comes without an item.
    pub fn new(items: impl Iterator<Item = (OsString, Option<Item>)>) -> Self {
        let mut listing = Self::default();
        for (name, item) in items {
            let Some(item) = item else {
                listing.others.push((name, Item { is_folder: false, is_symlink: true }));
                continue;
            };
            match name.into_string() {
                Ok(name) => {
                    let folded = match fold(&name) {
                        Cow::Owned(folded) => Some(folded.into()),
                        Cow::Borrowed(_) => None,
                    };
                    listing.entries.push(Named { name, item, folded });
                }
                Err(name) => listing.others.push((name, item)),
            }
        }
        listing.entries.sort_unstable_by(|a, b| (a.folded(), &a.name).cmp(&(b.folded(), &b.name)));
        listing.others.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        listing
    }

    /// The entries, and also those that no reference can lead to.
    pub fn everything(&self) -> impl Iterator<Item = (&OsStr, Item)> {
        let others = self.others.iter().map(|(name, item)| (name.as_os_str(), *item));
        self.entries.iter().map(|entry| (entry.name.as_ref(), entry.item)).chain(others)
    }

    /// Whether an entry has exactly this name.
    pub fn has(&self, name: &str) -> bool {
        self.find(name).is_some_and(|entry| entry.name == name)
    }

    pub fn entries(&self) -> &[Named] {
        &self.entries
    }

    /// The entry of that name, or else one that a case-insensitive file system would find.
    pub fn find(&self, name: &str) -> Option<&Named> {
        let folded = fold(name);
        let first = self.entries.partition_point(|entry| entry.folded() < &*folded);
        let mut alike = self.entries[first..].iter().take_while(|entry| entry.folded() == folded);
        alike.clone().find(|entry| entry.name == name).or_else(|| alike.next())
    }
}

fn fold(name: &str) -> Cow<'_, str> {
    if name.is_ascii() {
        words::ascii_lowercase(name)
    } else {
        name.to_lowercase().nfc().collect::<String>().into()
    }
}
