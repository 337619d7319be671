//! Completion in `evals/evals.json`.

use super::{Completion, Kind, paths};
use super::{eval_cases, whole_word};
use crate::document::reference::Base;
use crate::document::schema;
use crate::spec::fields::to_legal_name;
use crate::spec::shape::Key;
use crate::text::Span;
use crate::workspace::FileContext;

/// An object or array that is open at the cursor.
struct Container<'a> {
    is_object: bool,
    keys: Vec<&'a str>,
    expects_key: bool,
}

pub fn complete(file: &FileContext, offset: usize) -> Vec<Completion> {
    let text = file.text();
    let Some((open, string_start)) = scan(&text[..offset]) else { return Vec::new() };
    let Some(innermost) = open.last() else { return Vec::new() };
    let start = string_start.unwrap_or(text[..offset].trim_end_matches(is_word_character).len());
    let (typed, path) = (Span::new(start, offset), keys_to(&open));
    let quote = if string_start.is_some() { "" } else { "\"" };
    let lacks_value = innermost.expects_key || !text[offset..].starts_with('"');
    if string_start.is_none()
        && !(text[..start].trim_end().ends_with(['{', '[', ',', ':']) && lacks_value)
    {
        return Vec::new();
    } else if innermost.expects_key {
        let (span, suffix) = key_replacement(text, typed, string_start.is_some());
        let later = later_keys(&text[span.end + usize::from(suffix.is_empty())..]);
        let mut keys = schema::keys_under(&file.document, file.role, &path);
        keys.retain(|key| !innermost.keys.iter().chain(&later).any(|own| *own == key.name));
        let complete = |key: &Key| Completion {
            text: format!("{quote}{}{suffix}", key.name),
            detail: key.required.then(|| "required".into()),
            documentation: Some(key.doc.clone()),
            ..Completion::new(Kind::Field, span, &key.name)
        };
        return keys.into_iter().map(complete).collect();
    }
    match (&path[..], &file.skill) {
        (["skill_name"], Some(skill)) => {
            let name = to_legal_name(skill.folder_name());
            let span = whole_word(text, typed, is_word_character);
            vec![Completion {
                text: format!("{quote}{name}{quote}"),
                ..Completion::new(Kind::Value, span, name)
            }]
        }
        (["evals"], _) if string_start.is_none() && !innermost.is_object => {
            vec![eval_cases::next_json_case(file, typed)]
        }
        (["evals", "files"], _) if string_start.is_some() => {
            paths::entries(file, Base::Skill, typed, paths::PathSyntax::Plain)
        }
        _ => Vec::new(),
    }
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || "_-".contains(character)
}

/// The span that a key replaces, given its `typed` start, and the text to add after the key.
fn key_replacement(text: &str, typed: Span, is_in_string: bool) -> (Span, &'static str) {
    let word = whole_word(text, typed, is_word_character);
    match text[word.end..].strip_prefix('"').filter(|_| is_in_string) {
        Some(after) if after.trim_start().starts_with(':') => (word, ""),
        Some(_) => (Span::new(word.start, word.end + 1), "\": "),
        None => (word, "\": "),
    }
}

/// The keys of the object that `rest` starts inside.
fn later_keys(rest: &str) -> Vec<&str> {
    let mut open = vec![Container { is_object: true, keys: Vec::new(), expects_key: true }];
    let mut keys = Vec::new();
    read(rest, &mut open, |closed, depth| {
        if depth == 0 {
            keys = closed.keys;
        }
    });
    open.into_iter().next().map_or(keys, |unclosed| unclosed.keys)
}

/// The keys that lead to the string value at `offset`, and the span of the value up to `offset`.
pub fn value_at(text: &str, offset: usize) -> Option<(Vec<&str>, Span)> {
    let (open, start) = scan(&text[..offset])?;
    Some((keys_to(&open), Span::new(start?, offset)))
        .filter(|_| open.last().is_some_and(|last| !last.expects_key))
}

fn keys_to<'a>(open: &[Container<'a>]) -> Vec<&'a str> {
    open.iter()
        .filter(|open| !open.expects_key)
        .filter_map(|open| open.keys.last().copied())
        .collect()
}

/// The containers that are open at the end of `text`, and where an open string's content starts.
fn scan(text: &str) -> Option<(Vec<Container<'_>>, Option<usize>)> {
    const MAX_DEPTH: usize = 8;
    let mut open = Vec::new();
    let string_start = read(text, &mut open, |_, _| ());
    (open.len() <= MAX_DEPTH).then_some((open, string_start))
}

/// Reads until the outermost container closes. `on_close` gets each closed container and its depth.
fn read<'a>(
    text: &'a str,
    open: &mut Vec<Container<'a>>,
    mut on_close: impl FnMut(Container<'a>, usize),
) -> Option<usize> {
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
            (None, b'}' | b']', _) => {
                on_close(open.pop()?, open.len());
                open.last()?;
            }
            (None, b':' | b',', Some(innermost)) => {
                innermost.expects_key = innermost.is_object && byte == b','
            }
            _ => {}
        }
    }
    string_start
}
