//! Formatting for messages: lists, counts, and escaping of untrusted text.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

const MAX_QUOTED_CHARACTERS: usize = 100;

/// `text` in backticks for a one-line message, shortened if it is long.
pub fn code(text: &str) -> String {
    format!("`{}`", printable(&shorten(text, MAX_QUOTED_CHARACTERS)))
}

pub fn shorten(text: &str, characters: usize) -> Cow<'_, str> {
    match text.char_indices().nth(characters) {
        Some((cut, _)) => format!("{}…", &text[..cut]).into(),
        None => text.into(),
    }
}

/// Escapes line breaks, terminal escapes and other control characters.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.chars().any(is_unprintable) {
        return text.into();
    }
    let escape = |character: char| match is_unprintable(character) {
        true => character.escape_default().to_string(),
        false => character.to_string(),
    };
    text.chars().map(escape).collect::<String>().into()
}

/// Like `printable`, but keeps line breaks and tabs.
pub fn printable_lines(text: &str) -> String {
    let line = |line: &str| line.split('\t').map(printable).collect::<Vec<_>>().join("\t");
    text.lines().map(|text| line(text) + "\n").collect()
}

pub fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || matches!(character, '\u{e0000}'..='\u{e007f}')
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// "a", "a and b", "a, b and c", with `last` before the last item.
pub fn join<T: AsRef<str>>(items: impl IntoIterator<Item = T>, last: &str) -> String {
    let items: Vec<T> = items.into_iter().collect();
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((tail, head)) if !head.is_empty() => format!("{} {last} {tail}", head.join(", ")),
        _ => items.concat(),
    }
}

/// Like `join` with "and", but "a, b, c and 4 more" for a long list.
pub fn join_truncated<T: AsRef<str>>(items: &[T]) -> String {
    match items.len() {
        0..=4 => join(items, "and"),
        all => format!(
            "{} and {} more",
            Vec::from_iter(items[..3].iter().map(AsRef::as_ref)).join(", "),
            thousands(all - 3)
        ),
    }
}

/// "1 file", "1,024 files".
pub fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(number), if number == 1 { "" } else { "s" })
}

pub fn thousands(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

pub(crate) fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Like `str::to_ascii_lowercase`, without a copy if there is nothing to change.
pub(crate) fn ascii_lowercase(text: &str) -> Cow<'_, str> {
    if text.bytes().any(|byte| byte.is_ascii_uppercase()) {
        text.to_ascii_lowercase().into()
    } else {
        text.into()
    }
}

/// A clause that explains the difference between two texts that look the same. Otherwise empty.
pub fn invisible_difference(written: &str, wanted: &str) -> String {
    if written == wanted {
        return String::new();
    } else if written.nfc().eq(wanted.nfc()) {
        return "; the two encode an accent differently".into();
    } else if written.trim() == wanted.trim() {
        return "; they differ in the white space at an end".into();
    }
    let skeleton = |text: &str| -> String {
        unicode_security::skeleton(text).filter(|c| !is_zero_width(*c)).collect()
    };
    let mut pairs =
        written.chars().map(Some).chain([None]).zip(wanted.chars().map(Some).chain([None]));
    let first_difference = pairs.find(|(a, b)| a != b).unwrap_or_default();
    match [first_difference.0, first_difference.1]
        .into_iter()
        .flatten()
        .find(|character| !character.is_ascii())
    {
        Some(odd) if skeleton(written) == skeleton(wanted) => {
            format!("; they look alike, but one has the character U+{:04X}", u32::from(odd))
        }
        _ => String::new(),
    }
}

fn is_zero_width(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe0f}' | '\u{feff}')
}

/// The only item, if there is exactly one.
pub fn only<T>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut items = items.into_iter();
    items.next().filter(|_| items.next().is_none())
}

/// A further sentence, ". Did you mean `x`?", or nothing.
pub fn did_you_mean(suggestion: Option<&str>) -> String {
    suggestion.map(|word| format!(". Did you mean {}?", code(word))).unwrap_or_default()
}
