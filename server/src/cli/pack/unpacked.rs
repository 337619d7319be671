//! A disk that holds nothing but the zip's files, as they will be once unpacked.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::contents::Contents;
use crate::document::{Document, Unreadable};
use crate::spec::limits::FILE_BYTES;
use crate::text::paths;
use crate::workspace::files::{Extent, Files, Item, Listing};
use crate::workspace::readers::Survey;
use crate::workspace::tracked::Tracked;

const FILE: Item = Item { is_folder: false, is_symlink: false };
const FOLDER: Item = Item { is_folder: true, is_symlink: false };

pub struct Unpacked {
    files: HashMap<PathBuf, Stored>,
    folders: HashMap<PathBuf, Arc<Listing>>,
}

struct Stored {
    bytes: Vec<u8>,
    is_executable: bool,
}

impl Unpacked {
    pub fn new(contents: &Contents, folder: &Path) -> Self {
        let mut files = HashMap::new();
        let mut entries: HashMap<PathBuf, BTreeMap<OsString, Option<Item>>> = HashMap::new();
        for file in &contents.files {
            let path = paths::join(folder, &contents.in_zip(&file.path));
            for entry in path.ancestors() {
                if let (Some(holder), Some(name)) = (entry.parent(), entry.file_name()) {
                    let item = if entry == path { FILE } else { FOLDER };
                    entries.entry(holder.into()).or_default().insert(name.into(), Some(item));
                }
            }
            // What is packed is checked, whatever a packed .gitignore says of it.
            let is_gitignore = paths::file_name(&path) == ".gitignore";
            let bytes = if is_gitignore { Vec::new() } else { file.bytes.clone() };
            files.insert(path, Stored { bytes, is_executable: file.is_executable });
        }
        let mut folders = HashMap::new();
        for (path, items) in entries {
            folders.insert(path, Arc::new(Listing::new(items.into_iter())));
        }
        Self { files, folders }
    }
}

impl Files for Unpacked {
    fn list(&self, folder: &Path) -> Result<Arc<Listing>, Arc<str>> {
        self.folders.get(folder).cloned().ok_or_else(|| "it is not in the zip".into())
    }

    fn probe(&self, path: &Path) -> Option<Item> {
        if self.files.contains_key(path) {
            return Some(FILE);
        }
        self.folders.contains_key(path).then_some(FOLDER)
    }

    fn document(&self, path: &Path) -> Arc<Document> {
        Arc::new(self.read(path, Extent::Whole))
    }

    fn read(&self, path: &Path, _: Extent) -> Document {
        match self.files.get(path) {
            None => Document::failed(path.into(), Unreadable::Io("it is not in the zip".into())),
            Some(file) if file.bytes.len() as u64 > FILE_BYTES => {
                Document::failed(path.into(), Unreadable::TooLarge)
            }
            Some(file) => Document::from_bytes(path.into(), file.bytes.clone()),
        }
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.probe(path).map(|_| path.into())
    }

    fn size(&self, path: &Path) -> Option<u64> {
        Some(self.files.get(path)?.bytes.len() as u64)
    }

    fn tracked(&self, _: &Path) -> Arc<Tracked> {
        Arc::default()
    }

    /// Who reads a key changes nothing in a strict check.
    fn survey(&self, _: &Path, _: &dyn Fn() -> Survey) -> Option<Arc<Survey>> {
        None
    }

    fn is_executable(&self, path: &Path) -> bool {
        self.files.get(path).is_none_or(|file| file.is_executable)
    }

    /// The skill will run on another machine.
    fn has_program(&self, _: &str) -> bool {
        true
    }

    fn is_dangling(&self, _: &Path) -> bool {
        false
    }

    fn shared_identity(&self, _: &Path) -> Option<(u64, u64)> {
        None
    }

    fn is_large(&self, _: &Path) -> bool {
        false
    }
}
