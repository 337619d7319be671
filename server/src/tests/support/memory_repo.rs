//! A repository on a `MemoryFs`, to which a `Change` can be applied.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use crate::config::Options;
use crate::fs::{FileSystem, MemoryFs};
use crate::refactor::Change;
use crate::text::{apply_edits, paths};
use crate::workspace::{ScanPlan, Workspace};

#[derive(Clone)]
pub struct MemoryRepo {
    /// The text of each file. `None` is a folder.
    entries: BTreeMap<PathBuf, Option<String>>,
}

impl MemoryRepo {
    /// A path that ends in a slash is a folder.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let entry = |(path, text): &(&str, &str)| {
            (Self::path(path), (!path.ends_with('/')).then(|| text.to_string()))
        };
        Self { entries: files.iter().chain([&(".git/", "")]).map(entry).collect() }
    }

    /// The absolute path of a file in any such repository.
    pub fn path(relative: &str) -> PathBuf {
        let root = if cfg!(windows) { r"C:\projects\a repo" } else { "/projects/a repo" };
        paths::join(root.as_ref(), relative)
    }

    pub fn workspace(&self) -> Workspace {
        let mut fs = MemoryFs::default();
        for (path, text) in &self.entries {
            match text {
                Some(text) => fs.add_file(path, text.as_str(), false),
                None => fs.add_folder(path),
            }
        }
        indexed(Arc::new(fs), Self::path(""))
    }

    pub fn apply(&mut self, change: &Change) {
        for (path, text) in &change.created {
            assert_eq!(self.entries.insert(path.clone(), Some(text.clone())), None, "overwritten");
        }
        for (document, edits) in change.ordered_edits().unwrap() {
            let text = self.entries.get_mut(&document.path).unwrap().as_mut().unwrap();
            assert_eq!(*text, document.text);
            *text = apply_edits(text, &edits);
        }
        for (from, to) in &change.renamed {
            assert!(!self.entries.keys().any(|path| path.starts_with(to)), "{to:?} exists");
            let entries = std::mem::take(&mut self.entries).into_iter();
            self.entries =
                entries.map(|(path, text)| (paths::after_move(&path, from, to), text)).collect();
        }
    }
}

/// A workspace with the whole of `root` in its index.
pub fn indexed(fs: Arc<dyn FileSystem>, root: PathBuf) -> Workspace {
    let workspace = Workspace::new(fs, vec![root.clone()], Options::default());
    let plan = ScanPlan { checked: vec![root], ..ScanPlan::default() };
    workspace.indexed(&plan)
}
