//! A `Change` in the form that this editor can apply.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ls_types::*;

use super::uri;
use super::view::View;
use crate::document::Document;
use crate::refactor::{Change, Result};
use crate::text::paths;

pub const CANNOT_MOVE_FILES: &str =
    "This editor cannot create or rename files for a language server.";
const NO_URI: &str = "A path is not Unicode, so the editor cannot be told of it.";

/// A rename that we proposed, with the documents that it edits as they were.
pub struct Offer {
    renamed: Vec<(PathBuf, PathBuf)>,
    edited: Vec<Arc<Document>>,
}

impl View {
    pub fn workspace_edit(&self, change: &Change) -> Result<WorkspaceEdit> {
        if !self.client.can_apply(change) {
            return Err(CANNOT_MOVE_FILES.into());
        }
        let mut edited = Vec::new();
        for (document, mut edits) in change.ordered_edits()? {
            edits.retain(|edit| !edit.span.is_empty() || !edit.text.is_empty());
            let converter = self.converter();
            let edits = edits
                .into_iter()
                .map(|edit| TextEdit::new(converter.range(document, edit.span), edit.text));
            edited.push((&document.path, edits.collect::<Vec<_>>()));
        }
        if !change.has_file_operations() && !self.client.versioned_edits {
            let by_uri = edited.into_iter().map(|(path, edits)| Some((self.uri_of(path)?, edits)));
            return Ok(WorkspaceEdit::new(by_uri.collect::<Option<_>>().ok_or(NO_URI)?));
        }
        let mut steps = Vec::new();
        for (path, text) in &change.created {
            let create = CreateFile {
                uri: self.uri_of(path).ok_or(NO_URI)?,
                options: None,
                annotation_id: None,
            };
            steps.push(DocumentChangeOperation::Op(ResourceOp::Create(create)));
            if !text.is_empty() {
                steps.push(
                    self.edit_step(path, vec![TextEdit::new(Range::default(), text.clone())])?,
                );
            }
        }
        for (path, edits) in edited {
            steps.push(self.edit_step(path, edits)?);
        }
        for (from, to) in self.renames(change) {
            let open = self.editors.values().find(|editor| editor.path == from);
            let rename = RenameFile {
                old_uri: open
                    .map(|editor| editor.uri.clone())
                    .or_else(|| uri::from_path(&from))
                    .ok_or(NO_URI)?,
                new_uri: uri::from_path(&to).ok_or(NO_URI)?,
                options: None,
                annotation_id: None,
            };
            steps.push(DocumentChangeOperation::Op(ResourceOp::Rename(rename)));
        }
        Ok(WorkspaceEdit {
            document_changes: Some(DocumentChanges::Operations(steps)),
            ..Default::default()
        })
    }

    fn edit_step(&self, path: &Path, edits: Vec<TextEdit>) -> Result<DocumentChangeOperation> {
        let text_document = OptionalVersionedTextDocumentIdentifier {
            uri: self.uri_of(path).ok_or(NO_URI)?,
            version: self.editors.get(path).map(|editor| editor.version),
        };
        let edits = edits.into_iter().map(OneOf::Left).collect();
        Ok(DocumentChangeOperation::Edit(TextDocumentEdit { text_document, edits }))
    }

    /// The renames by the editor's paths. Helix also needs one for each buffer in a renamed
    /// folder, those that the edits will open included.
    fn renames(&self, change: &Change) -> Vec<(PathBuf, PathBuf)> {
        let mut renames: Vec<_> = change
            .renamed
            .iter()
            .map(|(from, to)| (self.as_in_editor(from), self.as_in_editor(to)))
            .collect();
        if !self.client.needs_buffers_renamed {
            return renames;
        }
        let mut buffers: Vec<PathBuf> =
            self.editors.values().map(|editor| editor.path.clone()).collect();
        buffers.extend(change.edits.keys().map(|path| self.as_in_editor(path)));
        buffers.sort();
        buffers.dedup();
        for path in buffers {
            let mut folders = renames[..change.renamed.len()].iter();
            if let Some((from, to)) =
                folders.find(|(from, _)| path != *from && paths::is_within(&path, from))
            {
                renames.push((path.clone(), paths::after_move(&path, from, to)));
            }
        }
        renames
    }

    pub fn offer(&self, change: &Change) -> Option<Offer> {
        if change.renamed.is_empty() {
            return None;
        }
        Some(Offer { renamed: self.renames(change), edited: change.sources().cloned().collect() })
    }

    /// Editors also announce the renames that we proposed, after they have applied the edits for them.
    pub fn has_edited_for(&self, rename: &(PathBuf, PathBuf)) -> bool {
        let is_edited =
            |before: &Arc<Document>| self.workspace().document(&before.path).text != before.text;
        self.last_offer.as_ref().is_some_and(|offer| {
            offer.renamed.contains(rename) && offer.edited.iter().any(is_edited)
        })
    }
}
