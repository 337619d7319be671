//! The place of the cursor in JSON, from the text around it.

use super::whole_word;
use crate::text::Span;

/// An object or array that is open at the cursor.
struct Container<'a> {
    is_object: bool,
    keys: Vec<&'a str>,
    expects_key: bool,
}

/// Where the cursor is in JSON that may not parse.
pub struct Position<'a> {
    /// The keys that lead to the cursor. Lists on the way take no step of their own.
    pub path: Vec<&'a str>,
    /// The start of the key or the value.
    pub typed: Span,
    pub expects_key: bool,
    pub is_in_string: bool,
    pub is_in_list: bool,
    earlier_keys: Vec<&'a str>,
}

/// `None` where no key or value can start.
pub fn position(text: &str, offset: usize) -> Option<Position<'_>> {
    let (mut open, string_start) = scan(&text[..offset])?;
    let (path, innermost) = (keys_to(&open), open.pop()?);
    let start = string_start.unwrap_or(text[..offset].trim_end_matches(is_word_character).len());
    let lacks_value = innermost.expects_key || !text[offset..].starts_with('"');
    let can_start = text[..start].trim_end().ends_with(['{', '[', ',', ':']) && lacks_value;
    (string_start.is_some() || can_start).then_some(Position {
        path,
        typed: Span::new(start, offset),
        expects_key: innermost.expects_key,
        is_in_string: string_start.is_some(),
        is_in_list: !innermost.is_object,
        earlier_keys: innermost.keys,
    })
}

impl<'a> Position<'a> {
    /// The quote that a string still needs at its start.
    pub fn quote(&self) -> &'static str {
        if self.is_in_string { "" } else { "\"" }
    }

    /// The span that a key replaces, and the text to add after the key.
    pub fn key_replacement(&self, text: &str) -> (Span, &'static str) {
        let word = whole_word(text, self.typed, is_word_character);
        match text[word.end..].strip_prefix('"').filter(|_| self.is_in_string) {
            Some(after) if after.trim_start().starts_with(':') => (word, ""),
            Some(_) => (Span::new(word.start, word.end + 1), "\": "),
            None => (word, "\": "),
        }
    }

    /// The keys before and after the one that is being typed.
    pub fn other_keys(&self, text: &'a str) -> Vec<&'a str> {
        let (span, suffix) = self.key_replacement(text);
        [self.earlier_keys.clone(), later_keys(&text[span.end + usize::from(suffix.is_empty())..])]
            .concat()
    }
}

pub fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || "_-".contains(character)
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
