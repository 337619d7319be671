//! A `Change` in the form that this editor can apply.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ls_types::*;

use super::snapshot::Snapshot;
use super::uri;
use crate::document::Document;
use crate::refactor::{Change, Leftover, Result};
use crate::text::words::printable;
use crate::text::{Edit, Span, apply_edits, merge_edits, paths};

pub const CANNOT_MOVE_FILES: &str =
    "This editor cannot create or rename files for a language server.";
const NO_URI: &str = "A path is not Unicode, so the editor cannot be told of it.";

impl Snapshot {
    pub fn workspace_edit(&self, change: &Change) -> Result<WorkspaceEdit> {
        if !self.editor.can_apply(change) {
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
        let doubtful = self.doubtful_edits(change);
        if !change.has_file_operations() && !self.editor.versioned_edits && doubtful.is_empty() {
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
        let change_annotations = (!doubtful.is_empty()).then(|| self.annotations(change));
        for (path, edits) in doubtful {
            self.add_doubtful(&mut steps, path, edits)?;
        }
        for (from, to) in self.renames(change) {
            let open = self.editor_files.values().find(|editor| editor.path == from);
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
            change_annotations,
            ..Default::default()
        })
    }

    /// The edits for the leftovers, by file, if this editor can ask the user to confirm them.
    fn doubtful_edits<'a>(&self, change: &'a Change) -> BTreeMap<&'a Path, Vec<AnnotatedTextEdit>> {
        let mut by_file: BTreeMap<&Path, Vec<AnnotatedTextEdit>> = BTreeMap::new();
        if !self.editor.confirms_edits {
            return by_file;
        }
        for in_file in change.leftovers.chunk_by(|a, b| a.document.path == b.document.path) {
            let before = &in_file[0].document;
            let earlier: &[Edit] = match change.edits.get(&before.path) {
                Some(edits) if self.editor.confirms_per_operation => edits,
                _ => &[],
            };
            let document = document_after(before, earlier);
            for leftover in in_file {
                let Some(text) = leftover.replacement.clone() else { continue };
                let range = self.converter().range(&document, after_edits(leftover.span, earlier));
                by_file.entry(&before.path).or_default().push(AnnotatedTextEdit {
                    annotation_id: self.annotation_label(leftover, &text),
                    text_edit: TextEdit::new(range, text),
                });
            }
        }
        by_file
    }

    /// Adds `edits` to the step for their file. In an editor that confirms whole steps they get a
    /// step of their own, so that refusing them keeps the file's other edits.
    fn add_doubtful(
        &self,
        steps: &mut Vec<DocumentChangeOperation>,
        path: &Path,
        edits: Vec<AnnotatedTextEdit>,
    ) -> Result<()> {
        let uri = self.uri_of(path).ok_or(NO_URI)?;
        let mut version = self.editor_files.get(path).map(|editor| editor.version);
        let edits: Vec<_> = edits.into_iter().map(OneOf::Right).collect();
        for step in steps.iter_mut() {
            let DocumentChangeOperation::Edit(step) = step else { continue };
            if step.text_document.uri != uri {
                continue;
            } else if self.editor.confirms_per_operation {
                // The document's version after the earlier step is unknown.
                version = None;
                break;
            }
            step.edits.extend(edits);
            step.edits.sort_by_key(|edit| match edit {
                OneOf::Left(edit) => edit.range.start,
                OneOf::Right(annotated) => annotated.text_edit.range.start,
            });
            return Ok(());
        }
        let text_document = OptionalVersionedTextDocumentIdentifier { uri, version };
        steps.push(DocumentChangeOperation::Edit(TextDocumentEdit { text_document, edits }));
        Ok(())
    }

    fn edit_step(&self, path: &Path, edits: Vec<TextEdit>) -> Result<DocumentChangeOperation> {
        let text_document = OptionalVersionedTextDocumentIdentifier {
            uri: self.uri_of(path).ok_or(NO_URI)?,
            version: self.editor_files.get(path).map(|editor| editor.version),
        };
        let edits = edits.into_iter().map(OneOf::Left).collect();
        Ok(DocumentChangeOperation::Edit(TextDocumentEdit { text_document, edits }))
    }

    /// The renames, with paths as the editor spells them. Helix also needs a rename for each buffer
    /// in a renamed folder, including the buffers that the edits will open.
    pub fn renames(&self, change: &Change) -> Vec<(PathBuf, PathBuf)> {
        let mut renames: Vec<_> = change
            .renamed
            .iter()
            .map(|(from, to)| match self.spelled_for_editor(from) {
                // Renaming the symlink would leave the folder behind it.
                link if self.workspace.is_symlink(&link) => (from.clone(), to.clone()),
                spelled => (spelled, self.spelled_for_editor(to)),
            })
            .collect();
        if !self.editor.needs_buffers_renamed {
            return renames;
        }
        let mut buffers: Vec<PathBuf> =
            self.editor_files.values().map(|editor| editor.path.clone()).collect();
        buffers.extend(change.edits.keys().map(|path| self.spelled_for_editor(path)));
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
}

impl Snapshot {
    /// One annotation for each label, which is also its id.
    fn annotations(&self, change: &Change) -> HashMap<String, ChangeAnnotation> {
        let annotation = |leftover: &Leftover| {
            let label = self.annotation_label(leftover, leftover.replacement.as_ref()?);
            let description = Some("Here it may mean something else".into());
            let needs_confirmation = Some(true);
            Some((label.clone(), ChangeAnnotation { label, description, needs_confirmation }))
        };
        change.leftovers.iter().filter_map(annotation).collect()
    }

    /// An editor that asks for each file shows no preview, so its question names the file.
    fn annotation_label(&self, leftover: &Leftover, replacement: &str) -> String {
        let old = leftover.span.of(&leftover.document.text);
        let label = format!("Also change “{}” to “{}”", printable(old), printable(replacement));
        match self.editor.confirms_per_operation {
            true => format!(
                "{label} in {}",
                printable(&self.workspace.display(&leftover.document.path))
            ),
            false => label,
        }
    }
}

pub fn document_after(document: &Arc<Document>, edits: &[Edit]) -> Arc<Document> {
    if edits.is_empty() {
        return document.clone();
    }
    let text = apply_edits(&document.text, edits);
    Arc::new(Document::new(document.path.clone(), text))
}

/// Shifts `span`, which no edit overlaps, by the edits before it.
pub fn after_edits(span: Span, edits: &[Edit]) -> Span {
    let mut start = span.start;
    let earlier = edits.iter().filter(|edit| edit.span.end <= span.start);
    for edit in merge_edits(earlier.cloned().collect()) {
        start = start + edit.text.len() - edit.span.len();
    }
    Span::sized(start, span.len())
}
