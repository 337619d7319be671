//! The skills directly in one folder, kept so that a second look rereads only what changed.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::read::{Stamp, read_summary};
use crate::model::catalog::{Catalog, Summary};
use crate::spec::fields::SKILL_FILE;

#[derive(Default)]
pub struct Siblings {
    pub catalog: Arc<Catalog>,
    /// Every folder in it, since any may gain a skill file.
    pub folders: Vec<PathBuf>,
    stamps: FxHashMap<PathBuf, (Stamp, Arc<Summary>)>,
}

impl Siblings {
    pub fn read(folder: &Path) -> Self {
        Self::default().reread(folder).unwrap_or_default()
    }

    /// `None` if nothing has changed.
    pub fn reread(&self, folder: &Path) -> Option<Self> {
        // A linked folder is a mirror of a skill that is listed where it really is, or under an old name.
        let is_sibling = |entry: &fs::DirEntry| match entry.file_type() {
            Ok(kind) if kind.is_symlink() => {
                fs::read_link(entry.path()).is_ok_and(|target| target.components().count() > 2)
            }
            kind => kind.is_ok_and(|kind| kind.is_dir()),
        };
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let folders: Vec<PathBuf> = entries.filter(is_sibling).map(|entry| entry.path()).collect();
        let mut is_changed = folders != self.folders;
        let mut stamps = FxHashMap::default();
        for file in folders.iter().map(|folder| folder.join(SKILL_FILE)) {
            let Some(stamp) = Stamp::of(&file) else { continue };
            let known = self.stamps.get(&file).filter(|(known, _)| *known == stamp);
            is_changed |= known.is_none();
            let summary =
                known.map_or_else(|| Arc::new(read_summary(&file)), |(_, summary)| summary.clone());
            stamps.insert(file, (stamp, summary));
        }
        (is_changed || stamps.len() != self.stamps.len()).then(|| {
            let catalog =
                Catalog::new(stamps.values().map(|(_, summary)| summary.clone()).collect());
            Self { catalog: Arc::new(catalog), folders, stamps }
        })
    }
}

pub fn has_more_entries_than(folder: &Path, count: usize) -> bool {
    fs::read_dir(folder).is_ok_and(|mut entries| entries.nth(count).is_some())
}
