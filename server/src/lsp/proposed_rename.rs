//! Remembers a rename that the server sent to the editor. Editors announce that rename with
//! `willRenameFiles` too, and its edits must not be made twice.

use std::path::PathBuf;
use std::sync::Arc;

use crate::document::Document;
use crate::refactor::Change;
use crate::text::Edit;
use crate::workspace::Workspace;

pub struct ProposedRename {
    /// As the editor spells the paths.
    renamed: Vec<(PathBuf, PathBuf)>,
    /// Each edited document before the rename, with its first edit.
    edited: Vec<(Arc<Document>, Edit)>,
}

impl ProposedRename {
    pub fn new(change: &Change, renamed: Vec<(PathBuf, PathBuf)>) -> Self {
        let first_edits = change.edits.values().map(|edits| edits[0].clone());
        Self { renamed, edited: change.sources().cloned().zip(first_edits).collect() }
    }

    /// Whether the editor has already applied our edits for `rename`.
    pub fn is_applied(&self, workspace: &Workspace, rename: &(PathBuf, PathBuf)) -> bool {
        // The user may have refused the edits and typed something else, so count the old or new text.
        let is_edited = |(before, edit): &(Arc<Document>, Edit)| {
            let now = workspace.document(&before.path);
            let growth =
                |part: &str| now.text.matches(part).count().cmp(&before.text.matches(part).count());
            let old = edit.span.of(&before.text);
            if edit.text.contains(old) { growth(&edit.text).is_gt() } else { growth(old).is_lt() }
        };
        self.renamed.contains(rename) && self.edited.iter().any(is_edited)
    }
}
