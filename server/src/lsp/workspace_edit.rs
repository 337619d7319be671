//! A `Change` in the form that this editor can apply.

use std::path::{Path, PathBuf};

use tower_lsp_server::ls_types::*;

use super::convert::Converter;
use super::state::{Offer, State};
use super::uri;
use crate::host::Disk;
use crate::model::change::Change;
use crate::model::{Workspace, paths};
use crate::text::merge_edits;

impl State {
    /// An open document's URI is the one that the client knows it by.
    pub fn uri_of(&self, path: &Path) -> Option<Uri> {
        self.open.get(path).map(|open| open.uri.clone()).or_else(|| uri::from_path(path))
    }

    /// `None` if the editor cannot create or rename files, and the change needs it.
    pub fn workspace_edit(&self, converter: &Converter, change: &Change) -> Option<WorkspaceEdit> {
        let edits = change.edits.iter().map(|(path, edits)| {
            let document = converter.workspace.document(path);
            let edits = merge_edits(edits.clone())
                .into_iter()
                .filter(|edit| !edit.span.is_empty() || !edit.text.is_empty());
            (
                path,
                edits
                    .map(|edit| TextEdit::new(converter.range(&document, edit.span), edit.text))
                    .collect::<Vec<_>>(),
            )
        });
        let has_operations = !change.created.is_empty() || !change.renamed.is_empty();
        if !self.abilities.can_apply(change) {
            return None;
        } else if !has_operations && !self.abilities.versioned_edits {
            return Some(WorkspaceEdit::new(
                edits
                    .map(|(path, edits)| Some((self.uri_of(path)?, edits)))
                    .collect::<Option<_>>()?,
            ));
        }
        let mut steps = Vec::new();
        for (path, text) in &change.created {
            steps.push(DocumentChangeOperation::Op(ResourceOp::Create(CreateFile {
                uri: self.uri_of(path)?,
                options: None,
                annotation_id: None,
            })));
            if !text.is_empty() {
                steps.push(
                    self.edit_step(path, vec![TextEdit::new(Range::default(), text.clone())])?,
                );
            }
        }
        for (path, edits) in edits {
            steps.push(self.edit_step(path, edits)?);
        }
        for (from, to) in change.renamed.iter().cloned().chain(self.buffer_renames(change)) {
            let rename = RenameFile {
                old_uri: self.uri_of(&from)?,
                new_uri: uri::from_path(&to)?,
                options: None,
                annotation_id: None,
            };
            steps.push(DocumentChangeOperation::Op(ResourceOp::Rename(rename)));
        }
        Some(WorkspaceEdit {
            document_changes: Some(DocumentChanges::Operations(steps)),
            ..Default::default()
        })
    }

    fn edit_step(&self, path: &Path, edits: Vec<TextEdit>) -> Option<DocumentChangeOperation> {
        let text_document = OptionalVersionedTextDocumentIdentifier {
            uri: self.uri_of(path)?,
            version: self.open.get(path).map(|open| open.version),
        };
        Some(DocumentChangeOperation::Edit(TextDocumentEdit {
            text_document,
            edits: edits.into_iter().map(OneOf::Left).collect(),
        }))
    }

    /// A rename for each buffer in a renamed folder, those that the edits will open included.
    fn buffer_renames(&self, change: &Change) -> Vec<(PathBuf, PathBuf)> {
        let mut buffers: Vec<&PathBuf> = self
            .open
            .keys()
            .chain(change.edits.keys())
            .filter(|_| self.abilities.needs_buffers_renamed)
            .collect();
        buffers.sort();
        buffers.dedup();
        let renamed = |path: &PathBuf| {
            let (from, to) = change
                .renamed
                .iter()
                .find(|(from, _)| path != from && paths::is_within(path, from))?;
            Some((path.clone(), paths::after_move(path, from, to)))
        };
        buffers.into_iter().filter_map(renamed).collect()
    }

    pub fn offer(&self, workspace: &Workspace, change: &Change) -> Option<Offer> {
        let renamed: Vec<_> =
            change.renamed.iter().cloned().chain(self.buffer_renames(change)).collect();
        (!renamed.is_empty()).then(|| Offer {
            renamed,
            edited: change.edits.keys().map(|path| workspace.document(path)).collect(),
        })
    }

    /// Editors also announce the renames that we proposed, after they have applied the edits for them.
    pub fn has_edited_for(&self, rename: &(PathBuf, PathBuf)) -> bool {
        let disk = Disk::default();
        let workspace = self.workspace_on(&disk);
        self.last_offer.as_ref().is_some_and(|offer| {
            offer.renamed.contains(rename)
                && offer
                    .edited
                    .iter()
                    .any(|before| workspace.document(&before.path).text != before.text)
        })
    }
}
