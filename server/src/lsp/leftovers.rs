//! Tells the user of the places that a refactoring did not edit.

use ls_types::notification::LogMessage;
use ls_types::{LogMessageParams, MessageType, Range, Uri};
use serde::{Deserialize, Serialize};

use super::outbox::Outbox;
use super::view::View;
use super::workspace_edit::{after_edits, document_after};
use crate::refactor::Change;
use crate::text::words::{code, count, join_truncated, printable, shorten};
use crate::text::{Edit, paths};

const CHARACTERS_OF_A_LINE: usize = 200;

/// A leftover, where it is once the change has been made.
#[derive(Serialize, Deserialize)]
pub struct Place {
    uri: Option<Uri>,
    /// From the workspace's root.
    path: String,
    range: Range,
    text: String,
    line: String,
    /// Only if the editor is asked to confirm this edit.
    replacement: Option<String>,
}

impl View {
    pub fn leftovers(&self, change: &Change) -> Vec<Place> {
        let (workspace, mut places) = (self.workspace(), Vec::new());
        for in_file in change.leftovers.chunk_by(|a, b| a.document.path == b.document.path) {
            let before = &in_file[0].document;
            let edits: &[Edit] = change.edits.get(&before.path).map_or(&[], Vec::as_slice);
            let after = document_after(before, edits);
            let mut path = before.path.clone();
            if let Some((from, to)) =
                change.renamed.iter().find(|(from, _)| paths::is_within(&path, from))
            {
                path = paths::after_move(&path, from, to);
            }
            let shown = match workspace.root_of(&path) {
                Some(root) => paths::relative(root, &path),
                None => path.display().to_string(),
            };
            for leftover in in_file {
                let line = before.line_at(leftover.span.start).of(&before.text).trim();
                places.push(Place {
                    uri: self.uri_of(&path),
                    path: printable(&shown).into(),
                    range: self.converter().range(&after, after_edits(leftover.span, edits)),
                    text: leftover.span.of(&before.text).into(),
                    line: printable(&shorten(line, CHARACTERS_OF_A_LINE)).into(),
                    replacement: leftover
                        .replacement
                        .clone()
                        .filter(|_| self.client.confirms_edits),
                });
            }
        }
        places
    }
}

/// The first few in a message, and all of them in the log.
pub fn tell(outbox: &Outbox, places: &[Place]) {
    if places.is_empty() {
        return;
    }
    let (mut names, mut log) = (Vec::new(), String::new());
    for place in places {
        let number = place.range.start.line.saturating_add(1);
        names.push(format!("{}:{number}", code(&place.path)));
        log += &format!("\n{}:{number}: {}", place.path, place.line);
    }
    names.dedup();
    let unless = if places.iter().any(|place| place.replacement.is_some()) {
        ", unless you confirmed it"
    } else {
        ""
    };
    let summary = format!("{} may still have the old name", count(places.len(), "place"));
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let message = format!("Not edited{unless}: {}. {summary}.", join_truncated(&names));
    outbox.show_message(MessageType::WARNING, message);
    outbox.notify::<LogMessage>(LogMessageParams {
        typ: MessageType::WARNING,
        message: format!("{summary}:{log}"),
    });
}
