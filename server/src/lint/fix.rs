//! What a rule offers to do about a finding.

use crate::document::manifest::Repair;
use crate::text::Span;
use crate::text::words::code;
use std::path::PathBuf;
use std::sync::Arc;

use crate::document::Document;
use crate::document::shape_check::{Mismatch, MismatchFix};
use crate::refactor::{Change, Refactoring};
use crate::text::Edit;
use crate::workspace::Protection;

#[derive(Clone, Debug)]
pub struct Fix {
    pub title: String,
    pub applicability: Applicability,
    /// Edits of the file that has the finding.
    pub edits: Vec<Edit>,
    /// The files that it creates or renames.
    pub files: Change,
    /// Replaces `edits` for a fix that needs a search of the workspace.
    pub refactoring: Option<Refactoring>,
    /// The fix moves a field under `metadata` with no caveat, so "Move all" includes it.
    pub moves_field: bool,
    /// Why the file is not ours to write, if only that keeps the fix from being automatic.
    pub protection: Option<Protection>,
    /// The fix adds something that other fixes add too, so one round applies only one such fix.
    pub(super) is_exclusive: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Applicability {
    /// Keeps the meaning. `--fix` and fix-all apply it.
    Safe,
    /// Guesses at the meaning, or changes what a program reads. `--unsafe-fixes` applies it.
    Unsafe,
    /// Only ever applied by hand, in an editor.
    Manual,
}

impl Fix {
    pub(super) fn new(
        applicability: Applicability,
        title: impl Into<String>,
        edits: Vec<Edit>,
    ) -> Self {
        Self {
            title: title.into(),
            applicability,
            edits,
            files: Change::default(),
            refactoring: None,
            moves_field: false,
            protection: None,
            is_exclusive: false,
        }
    }

    pub(super) fn safe_edit(title: impl Into<String>, edit: Edit) -> Self {
        Self::new(Applicability::Safe, title, vec![edit])
    }

    pub(super) fn unsafe_edit(title: impl Into<String>, edit: Edit) -> Self {
        Self::new(Applicability::Unsafe, title, vec![edit])
    }

    pub(super) fn rename_path(title: String, from: PathBuf, to: PathBuf) -> Self {
        Self {
            files: Change::renaming(from, to),
            ..Self::new(Applicability::Unsafe, title, Vec::new())
        }
    }

    pub(super) fn from_mismatch(mismatch: &Mismatch) -> Option<Self> {
        Self::from_mismatch_fix(mismatch.repair.as_ref()?, mismatch.span)
    }

    pub(super) fn from_mismatch_fix(repair: &MismatchFix, span: Span) -> Option<Self> {
        Some(match repair.clone() {
            MismatchFix::Quote(edit) => Self::unsafe_edit("Quote the value", edit),
            MismatchFix::Unquote(edit) => Self::unsafe_edit("Remove the quotes", edit),
            MismatchFix::Use(word) => Some(word).filter(|word| !word.is_empty()).map(|word| {
                Self::unsafe_edit(format!("Change to {}", code(&word)), Edit::replace(span, word))
            })?,
        })
    }

    pub(super) fn from_repair(repair: &Repair) -> Self {
        let Repair { edit, is_safe } = repair.clone();
        let title = match edit.text.as_str() {
            "" => "Remove it".into(),
            text => format!("Change to {}", code(text)),
        };
        if is_safe { Self::safe_edit(title, edit) } else { Self::unsafe_edit(title, edit) }
    }

    pub(super) fn refactoring(title: String, refactoring: Refactoring) -> Self {
        Self {
            refactoring: Some(refactoring),
            ..Self::new(Applicability::Manual, title, Vec::new())
        }
    }

    /// Keeps the fix out of a round that has another such fix.
    pub(super) fn exclusive(self) -> Self {
        Self { is_exclusive: true, ..self }
    }

    /// Offers the fix only in an editor.
    pub(super) fn manual(self) -> Self {
        Self { applicability: Applicability::Manual, moves_field: false, ..self }
    }

    /// Like `manual`, and adds `reason` to the title.
    pub(super) fn manual_because(self, reason: &str) -> Self {
        Self { title: format!("{} ({reason})", self.title), ..self.manual() }
    }

    /// All that the fix does, for a finding in `document`.
    pub fn to_change(&self, document: &Arc<Document>) -> Change {
        let mut change = self.files.clone();
        change.edit(document, self.edits.clone());
        change
    }
}
