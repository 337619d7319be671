//! Small pieces of English, and ways to show untrusted text as text.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

const QUOTED_CHARACTERS: usize = 100;

/// `text` in backticks for a one-line message, shortened if it is long.
pub fn code(text: &str) -> String {
    format!("`{}`", printable(&shorten(text, QUOTED_CHARACTERS)))
}

pub fn shorten(text: &str, characters: usize) -> Cow<'_, str> {
    match text.char_indices().nth(characters) {
        Some((cut, _)) => format!("{}…", &text[..cut]).into(),
        None => text.into(),
    }
}

/// Spells out line breaks, terminal escapes and other characters that would act instead of show.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.chars().any(acts_on_display) {
        return text.into();
    }
    let spell = |character: char| match acts_on_display(character) {
        true => character.escape_default().to_string(),
        false => character.to_string(),
    };
    text.chars().map(spell).collect::<String>().into()
}

/// Like `printable`, for a text whose line breaks and tabs are meant.
pub fn printable_lines(text: &str) -> String {
    let line = |line: &str| line.split('\t').map(printable).collect::<Vec<_>>().join("\t");
    text.lines().map(|text| line(text) + "\n").collect()
}

pub fn acts_on_display(character: char) -> bool {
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
pub fn some_of(items: &[&str]) -> String {
    match items.len() {
        0..=4 => join(items, "and"),
        all => format!("{} and {} more", items[..3].join(", "), thousands(all - 3)),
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

/// The candidate that `word` is most likely a slip for, if any is close.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let allowed = slips_allowed(&word);
    candidates
        .into_iter()
        .filter_map(|candidate| {
            Some((distance(&word, &candidate.to_lowercase(), allowed)?, candidate))
        })
        .min()
        .map(|(_, candidate)| candidate)
}

/// Whether `written` is `name` mistyped. Unlike `nearest`, it refuses what may be another thing's
/// name: other digits, another short word, or another first letter.
pub fn is_slip(written: &str, name: &str) -> bool {
    let [written, name] = [written, name].map(str::to_lowercase);
    if letters(&written) == letters(&name) {
        return !letters(&name).is_empty();
    }
    let [own, other]: [Vec<&str>; 2] =
        [&written, &name].map(|text| text.split(|c: char| !c.is_alphanumeric()).collect());
    let mut unlike = own.iter().zip(&other).filter(|(own, other)| own != other);
    let (Some((own_word, word)), None) = (unlike.next(), unlike.next()) else { return false };
    let digits = |word: &str| word.chars().filter(|c| c.is_numeric()).collect::<String>();
    let length = own_word.chars().count().max(word.chars().count());
    let is_plural = [(own_word, word), (word, own_word)]
        .iter()
        .any(|(one, many)| many.strip_suffix('s') == Some(one));
    // In a short word, one other letter makes another word: `mysql` and `mssql`.
    let is_one_replaced = own_word.len() == word.len()
        && own_word.chars().zip(word.chars()).filter(|(own, other)| own != other).count() == 1;
    own.len() == other.len()
        && (length >= 7 || !is_one_replaced)
        && (length >= 5 || (is_plural && length == 4))
        && own_word.chars().next() == word.chars().next()
        && digits(own_word) == digits(word)
        && distance(own_word, word, if length >= 10 { 2 } else { 1 }).is_some()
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

/// The letters and digits, in lower case.
pub fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Where two texts differ only in what the eye misses, a clause that says so. Otherwise nothing.
pub fn unseen_difference(written: &str, wanted: &str) -> String {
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
    let unlike = pairs.find(|(own, other)| own != other).unwrap_or_default();
    match [unlike.0, unlike.1].into_iter().flatten().find(|character| !character.is_ascii()) {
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

/// How many slips a word of this length can have and still be recognised.
pub fn slips_allowed(word: &str) -> usize {
    (word.chars().count() / 3).clamp(1, 4)
}

/// The number of typing slips between two words, if it is at most `allowed`.
pub fn distance(left: &str, right: &str, allowed: usize) -> Option<usize> {
    const LONGEST_WORD: usize = 256;
    let (left_len, right_len) = (left.chars().count(), right.chars().count());
    if left_len.abs_diff(right_len) > allowed || left_len > LONGEST_WORD {
        return None;
    }
    Some(strsim::osa_distance(left, right)).filter(|&slips| slips <= allowed)
}

/// "; did you mean `x`?", or nothing.
pub fn did_you_mean(suggestion: Option<&str>) -> String {
    suggestion.map(|word| format!("; did you mean {}?", code(word))).unwrap_or_default()
}
