use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::text::Edit;

/// Changes to several files. They apply in the order of the fields, so edits use the old paths.
#[derive(Clone, Debug, Default)]
pub struct Change {
    /// New files with their text. None of them exists yet.
    pub created: Vec<(PathBuf, String)>,
    pub edits: BTreeMap<PathBuf, Vec<Edit>>,
    /// Files or folders, from and to.
    pub renamed: Vec<(PathBuf, PathBuf)>,
}

impl Change {
    pub fn editing(path: &Path, edits: Vec<Edit>) -> Self {
        let mut change = Self::default();
        change.edit(path, edits);
        change
    }

    pub fn edit(&mut self, path: &Path, edits: impl IntoIterator<Item = Edit>) {
        let mut edits = edits.into_iter().peekable();
        if edits.peek().is_some() {
            self.edits.entry(path.to_path_buf()).or_default().extend(edits);
        }
    }
}
