//! Reports what a refactoring changed, and the doubtful matches that it left unedited.

use std::path::Path;

use serde_json::{Value, json};

use crate::cli::output::wrapped;
use crate::cli::project::Project;
use crate::refactor::{Change, Leftover};
use crate::text::Span;
use crate::text::words::code;
use crate::text::words::{count, one_line, printable, shorten};

const EXCERPT_CHARACTERS: usize = 100;
/// Further matches in a file are listed by line number only.
const MAX_EXCERPTS_PER_FILE: usize = 3;

pub fn summary(project: &Project, change: &Change) -> String {
    let show = |path: &Path| printable(&project.display(path)).into_owned();
    let mut text = String::new();
    for (path, _) in &change.created {
        text += &format!("Created {}\n", show(path));
    }
    for (from, to) in &change.renamed {
        text += &format!("Moved {} to {}\n", show(from), show(to));
    }
    for link in &change.relinked {
        text += &format!(
            "Linked {} to {}\n",
            show(&link.path),
            printable(&link.target.to_string_lossy())
        );
    }
    for path in change.edits.keys() {
        text += &format!("Edited {}\n", show(&change.path_after(path)));
    }
    if text.is_empty() { "Nothing needs to change.\n".into() } else { text }
}

/// What the change leaves to the user: its warnings, and the unedited matches.
pub fn leftovers(project: &Project, change: &Change) -> String {
    let warnings =
        change.warnings.iter().map(|warning| format!("\nwarning: {}\n", printable(warning)));
    unedited(project, change) + &warnings.collect::<String>()
}

/// Lists the matches under the paths that their files have after the change.
fn unedited(project: &Project, change: &Change) -> String {
    if change.leftovers.is_empty() {
        return String::new();
    }
    let (mut text, mut line_count) = (String::new(), 0);
    for same_file in change.leftovers.chunk_by(|a, b| a.document.path == b.document.path) {
        let path = project.display(&change.path_after(&same_file[0].document.path));
        let mut lines: Vec<&Leftover> = same_file.iter().collect();
        lines.dedup_by_key(|leftover| leftover.line());
        line_count += lines.len();
        let (shown, rest) = lines.split_at(lines.len().min(MAX_EXCERPTS_PER_FILE));
        for leftover in shown {
            text += &format!(
                "  {}:{}: {} in: {}\n",
                printable(&path),
                leftover.line(),
                code(leftover.span.of(&leftover.document.text)),
                printable(&excerpt(leftover))
            );
        }
        if !rest.is_empty() {
            let numbers: Vec<String> =
                rest.iter().map(|leftover| leftover.line().to_string()).collect();
            text += &wrapped("    also on line ", &numbers.join(", "));
        }
    }
    let advice = match change.leftovers.iter().any(|leftover| leftover.replacement.is_some()) {
        true => "`rename` and `mv` edit those in Markdown too if you pass --include-doubtful.\n",
        false => "",
    };
    format!(
        "\nNot edited: {} that may still have the old name. Please look at each.\n{text}{advice}",
        count(line_count, "place")
    )
}

pub fn as_json(project: &Project, change: &Change) -> Value {
    let after = |path: &Path| project.display(&change.path_after(path));
    let moved = change
        .renamed
        .iter()
        .map(|(from, to)| json!({ "from": project.display(from), "to": project.display(to) }));
    let unedited = change.leftovers.iter().map(|leftover| json!({ "path": after(&leftover.document.path), "line": leftover.line(), "text": excerpt(leftover) }));
    json!({
        "created": change.created.iter().map(|(path, _)| project.display(path)).collect::<Value>(),
        "moved": moved.collect::<Value>(),
        "edited": change.edits.keys().map(|path| after(path)).collect::<Value>(),
        "relinked": change.relinked.iter().map(|link| project.display(&link.path)).collect::<Value>(),
        "unedited": unedited.collect::<Value>(),
        "warnings": change.warnings,
    })
}

fn excerpt(leftover: &Leftover) -> String {
    let Leftover { document, span, .. } = leftover;

    let (text, line) = (&document.text, document.line_at(span.start));
    let start =
        text.ceil_char_boundary(span.start.saturating_sub(EXCERPT_CHARACTERS / 2)).max(line.start);
    let part =
        Span::new(start, text.floor_char_boundary(start + 8 * EXCERPT_CHARACTERS).min(line.end));
    format!(
        "{}{}",
        if start > line.start { "…" } else { "" },
        shorten(&one_line(part.of(text)), EXCERPT_CHARACTERS)
    )
}
