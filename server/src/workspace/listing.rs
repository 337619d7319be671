//! A folder's entries, searchable as a case-insensitive file system would search them.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};

use unicode_normalization::UnicodeNormalization;

use crate::text::words;

/// A file or a folder. A symlink counts as what it leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EntryType {
    pub is_folder: bool,
    pub is_symlink: bool,
}

#[derive(Debug, Hash)]
pub struct DirEntry {
    pub name: String,
    pub item: EntryType,
    /// The case-folded name, if it differs from `name`.
    folded: Option<Box<str>>,
}

#[derive(Debug, Default, Hash)]
pub struct Listing {
    entries: Vec<DirEntry>,
    /// What no reference can lead to: names that are not Unicode, and dangling symlinks.
    others: Vec<(OsString, EntryType)>,
}

impl DirEntry {
    fn folded(&self) -> &str {
        self.folded.as_deref().unwrap_or(&self.name)
    }
}

impl Listing {
    /// A dangling symlink has no type.
    pub fn new(items: impl Iterator<Item = (OsString, Option<EntryType>)>) -> Self {
        let mut listing = Self::default();
        for (name, item) in items {
            let Some(item) = item else {
                listing.others.push((name, EntryType { is_folder: false, is_symlink: true }));
                continue;
            };
            match name.into_string() {
                Ok(name) => {
                    let folded = match fold(&name) {
                        Cow::Owned(folded) => Some(folded.into()),
                        Cow::Borrowed(_) => None,
                    };
                    listing.entries.push(DirEntry { name, item, folded });
                }
                Err(name) => listing.others.push((name, item)),
            }
        }
        listing.entries.sort_unstable_by(|a, b| (a.folded(), &a.name).cmp(&(b.folded(), &b.name)));
        listing.others.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        listing
    }

    /// Unlike `entries`, includes dangling symlinks and names that are not Unicode.
    pub fn all_entries(&self) -> impl Iterator<Item = (&OsStr, EntryType)> {
        let others = self.others.iter().map(|(name, item)| (name.as_os_str(), *item));
        self.entries.iter().map(|entry| (entry.name.as_ref(), entry.item)).chain(others)
    }

    /// Whether an entry has exactly this name.
    pub fn has(&self, name: &str) -> bool {
        self.find(name).is_some_and(|entry| entry.name == name)
    }

    pub fn entries(&self) -> &[DirEntry] {
        &self.entries
    }

    /// The entry of that name, or else one that a case-insensitive file system would find.
    pub fn find(&self, name: &str) -> Option<&DirEntry> {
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
