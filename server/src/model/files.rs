//! What the model needs to know about the disk. `host` answers, and caches.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::Document;
use super::catalog::Catalog;

/// Folders that hold no skill of the author's, and that are too large to look into.
pub const SKIPPED_FOLDERS: [&str; 7] =
    [".git", ".hg", ".jj", "node_modules", "__pycache__", ".venv", "site-packages"];

pub trait Files: Sync {
    /// `None` if the folder cannot be read, in which case nothing in it is called missing.
    fn listing(&self, folder: &Path) -> Option<Arc<Listing>>;

    /// What is at `path`, found without listing a folder that may be huge.
    fn probe(&self, path: &Path) -> Option<Item>;

    /// The file as it is stored. Why it cannot be read is part of the document.
    fn document(&self, path: &Path) -> Arc<Document>;

    /// For a file that has just been written.
    fn forget_document(&self, path: &Path);

    /// The path with every symlink followed, if it exists.
    fn real_path(&self, path: &Path) -> Option<PathBuf>;

    /// Whether `path` is a symlink that leads nowhere, which `probe` does not see. Never cached.
    fn is_dangling(&self, path: &Path) -> bool;

    fn size(&self, path: &Path) -> Option<u64>;

    /// The skills directly in `folder`. `None` while a large folder is still being read.
    fn skills_in(&self, folder: &Path) -> Option<Arc<Catalog>>;

    /// The Markdown and data files under `roots` that have one of `words` in them. Slow, and never cached.
    fn search(&self, roots: &[PathBuf], words: &[&str]) -> Vec<PathBuf>;

    fn has_program(&self, name: &str) -> bool;
}

/// A file or a folder. A symlink counts as what it leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Item {
    pub is_folder: bool,
    pub is_symlink: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Named {
    pub name: String,
    pub item: Item,
    folded: String,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Listing {
    entries: Vec<Named>,
}

impl Listing {
    pub fn new(items: impl Iterator<Item = (String, Item)>) -> Self {
        let named = |(name, item): (String, Item)| Named { folded: fold(&name).into(), name, item };
        let mut entries: Vec<Named> = items.map(named).collect();
        entries.sort_unstable_by(|a, b| (&a.folded, &a.name).cmp(&(&b.folded, &b.name)));
        Self { entries }
    }

    pub fn entries(&self) -> &[Named] {
        &self.entries
    }

    /// The entry of that name, or else one that a case-insensitive file system would find.
    pub fn find(&self, name: &str) -> Option<&Named> {
        let folded = fold(name);
        let first = self.entries.partition_point(|entry| *entry.folded < *folded);
        let mut alike = self.entries[first..].iter().take_while(|entry| entry.folded == folded);
        alike.clone().find(|entry| entry.name == name).or_else(|| alike.next())
    }
}

fn fold(name: &str) -> Cow<'_, str> {
    if !name.is_ascii() {
        name.to_lowercase().nfc().collect::<String>().into()
    } else if name.bytes().any(|byte| byte.is_ascii_uppercase()) {
        name.to_ascii_lowercase().into()
    } else {
        name.into()
    }
}
