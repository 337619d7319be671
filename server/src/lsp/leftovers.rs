//! Reports the doubtful uses of a name that a refactoring did not edit.

use ls_types::notification::LogMessage;
use ls_types::{LogMessageParams, MessageType};
use serde::{Deserialize, Serialize};

use super::outbox::Outbox;
use super::snapshot::Snapshot;
use super::workspace_edit::{after_edits, document_after};
use crate::refactor::Change;
use crate::text::words::{code, count, join_truncated, printable, shorten};
use crate::text::{Edit, paths};

const MAX_LINE_CHARACTERS: usize = 200;

/// What a change leaves to the user.
#[derive(Serialize, Deserialize)]
pub struct Unfinished {
    leftovers: Vec<LeftoverReport>,
    warnings: Vec<String>,
}

/// A leftover, with the path and the line that it has once the change is applied.
#[derive(Serialize, Deserialize)]
struct LeftoverReport {
    /// From the workspace's root.
    path: String,
    /// Counted from 1.
    line_number: usize,
    line: String,
    needs_confirmation: bool,
}

impl Snapshot {
    /// `None` if the change leaves nothing.
    pub fn unfinished(&self, change: &Change) -> Option<Unfinished> {
        (!change.leftovers.is_empty() || !change.warnings.is_empty()).then(|| Unfinished {
            leftovers: self.leftovers(change),
            warnings: change.warnings.clone(),
        })
    }

    fn leftovers(&self, change: &Change) -> Vec<LeftoverReport> {
        let (workspace, mut reports) = (&self.workspace, Vec::new());
        for in_file in change.leftovers.chunk_by(|a, b| a.document.path == b.document.path) {
            let before = &in_file[0].document;
            let edits: &[Edit] = change.edits.get(&before.path).map_or(&[], Vec::as_slice);
            let after = document_after(before, edits);
            let path = change.path_after(&before.path);
            let shown = match workspace.root_of(&path) {
                Some(root) => paths::relative(root, &path),
                None => path.display().to_string(),
            };
            for leftover in in_file {
                let line = before.line_at(leftover.span.start).of(&before.text).trim();
                let offset = after_edits(leftover.span, edits).start;
                reports.push(LeftoverReport {
                    path: printable(&shown).into(),
                    line_number: after.lines().line_of(offset) + 1,
                    line: printable(&shorten(line, MAX_LINE_CHARACTERS)).into(),
                    needs_confirmation: leftover.replacement.is_some()
                        && self.editor.confirms_edits,
                });
            }
        }
        reports
    }
}

impl Unfinished {
    pub fn report(&self, outbox: &Outbox) {
        if !self.warnings.is_empty() {
            outbox.show_message(MessageType::WARNING, self.warnings.join(" "));
        }
        report_leftovers(outbox, &self.leftovers);
    }
}

/// Shows the first few leftovers in a message, and writes all of them to the log.
fn report_leftovers(outbox: &Outbox, reports: &[LeftoverReport]) {
    if reports.is_empty() {
        return;
    }
    let (mut names, mut log) = (Vec::new(), String::new());
    for LeftoverReport { path, line_number, line, .. } in reports {
        names.push(format!("{}:{line_number}", code(path)));
        log += &format!("\n{path}:{line_number}: {line}");
    }
    names.dedup();
    let unless = if reports.iter().any(|report| report.needs_confirmation) {
        ", unless you confirmed it"
    } else {
        ""
    };
    let summary = format!("{} may still have the old name", count(reports.len(), "place"));
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let message = format!("Not edited{unless}: {}. {summary}.", join_truncated(&names));
    outbox.show_message(MessageType::WARNING, message);
    outbox.notify::<LogMessage>(LogMessageParams {
        typ: MessageType::WARNING,
        message: format!("{summary}:{log}"),
    });
}
