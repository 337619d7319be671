//! Puts untrusted text into Markdown so that it stays text.

use crate::text::words::{one_line, printable, printable_lines};

pub fn escape(text: &str) -> String {
    let escaped = |character: char| {
        ["\\`*_[]<>()#!|&~$:@".contains(character).then_some('\\'), Some(character)]
    };
    printable(&one_line(text)).chars().flat_map(escaped).flatten().collect()
}

/// Escapes one of our messages only if needed: its code spans may hold a skill's text, backticks
/// included.
pub fn message(text: &str) -> String {
    let is_balanced = text.matches('`').count().is_multiple_of(2) && !text.contains("``");
    let is_prose_plain = text
        .split('`')
        .step_by(2)
        .all(|prose| !prose.contains(['<', '[', '*', '_', '&', '\\', '!', '/', '@']));
    if is_balanced && is_prose_plain { text.into() } else { escape(text) }
}

pub fn code_block(language: &str, text: &str) -> String {
    let longest_run = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    let language = if language.chars().all(|c| c.is_ascii_alphanumeric()) { language } else { "" };
    format!("{fence}{language}\n{}{fence}", printable_lines(text))
}
