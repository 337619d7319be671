//! Completion inside the strings of `evals/evals.json`.

use super::{Completion, Kind, paths};
use crate::document::reference::Base;
use crate::document::schema;
use crate::text::Span;
use crate::workspace::FileContext;

/// An object or array that is open at the cursor.
struct Container<'a> {
    is_object: bool,
    keys: Vec<&'a str>,
    expects_key: bool,
}

pub fn complete(file: &FileContext, offset: usize) -> Vec<Completion> {
    let Some((open, start)) = scan(&file.text()[..offset]) else { return Vec::new() };
    let Some(innermost) = open.last() else { return Vec::new() };
    let span = Span::new(start, offset);
    let path = keys_to(&open);
    if innermost.expects_key {
        let absent = schema::keys_under(&file.document, file.role, &path)
            .into_iter()
            .filter(|key| !innermost.keys.contains(&key.name.as_str()));
        let (span, suffix) = key_replacement(file.text(), span);
        return absent
            .map(|key| Completion {
                text: format!("{}{suffix}", key.name),
                documentation: Some(key.doc.clone()),
                ..Completion::new(Kind::Field, span, &key.name)
            })
            .collect();
    }
    match &path[..] {
        ["skill_name"] => file
            .skill
            .iter()
            .map(|skill| Completion::new(Kind::Value, span, skill.folder_name()))
            .collect(),
        ["evals", "files"] => paths::entries(file, Base::Skill, span, paths::PathSyntax::Plain),
        _ => Vec::new(),
    }
}

/// The span that a key replaces, given its `typed` start, and the text to add after the key.
fn key_replacement(text: &str, typed: Span) -> (Span, &'static str) {
    let rest = text[typed.end..].trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
    let up_to = |rest: &str| Span::new(typed.start, text.len() - rest.len());
    match rest.strip_prefix('"') {
        Some(after) if after.trim_start().starts_with(':') => (up_to(rest), ""),
        after => (up_to(after.unwrap_or(rest)), "\": "),
    }
}

/// The keys that lead to the string value at `offset`, and the span of the value up to `offset`.
pub fn value_at(text: &str, offset: usize) -> Option<(Vec<&str>, Span)> {
    let (open, start) = scan(&text[..offset])?;
    (!open.last()?.expects_key).then(|| (keys_to(&open), Span::new(start, offset)))
}

fn keys_to<'a>(open: &[Container<'a>]) -> Vec<&'a str> {
    open.iter()
        .filter(|open| !open.expects_key)
        .filter_map(|open| open.keys.last().copied())
        .collect()
}

/// If `text` ends inside a string: the unclosed containers, and the offset of the string's content.
fn scan(text: &str) -> Option<(Vec<Container<'_>>, usize)> {
    const MAX_DEPTH: usize = 8;
    let mut open: Vec<Container> = Vec::new();
    let mut string_start = None;
    let mut bytes = text.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match (string_start, byte, open.last_mut()) {
            (Some(_), b'\\', _) => _ = bytes.next(),
            (Some(start), b'"' | b'\n' | b'\r', innermost) => {
                innermost
                    .filter(|open| open.expects_key)
                    .into_iter()
                    .for_each(|open| open.keys.push(&text[start..at]));
                string_start = None;
            }
            (Some(_), ..) => {}
            (None, b'"', _) => string_start = Some(at + 1),
            (None, b'{' | b'[', _) => open.push(Container {
                is_object: byte == b'{',
                keys: Vec::new(),
                expects_key: byte == b'{',
            }),
            (None, b'}' | b']', _) => _ = open.pop(),
            (None, b':' | b',', Some(innermost)) => {
                innermost.expects_key = innermost.is_object && byte == b','
            }
            _ => {}
        }
    }
    string_start.filter(|_| open.len() <= MAX_DEPTH).map(|start| (open, start))
}
