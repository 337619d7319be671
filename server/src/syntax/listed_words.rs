//! The words of a text that may be entries of a list of skills.

use rustc_hash::FxHashSet;

use super::markdown::{Markdown, RegionKind};
use crate::text::Span;

/// The words with a hyphen, and those that markup or punctuation sets apart, in lower case. A
/// plain word in a sentence names no skill, and nor does a word in a comment.
pub fn scan(text: &str, markdown: &Markdown) -> FxHashSet<String> {
    let is_part = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
    let words = text
        .split(|c| !is_part(c))
        .map(|word| word.trim_matches(['-', '_']))
        .filter(|word| !word.is_empty());
    let is_listed = |word: &&str| {
        let start = Span::locate(text, word).map_or(0, |span| span.start);
        let follows_word =
            text[..start].trim_end_matches([' ', '\t']).ends_with(char::is_alphanumeric);
        (word.contains('-') || !follows_word)
            && markdown.region_at(start).is_none_or(|region| region.kind != RegionKind::Comment)
    };
    words.filter(is_listed).map(str::to_lowercase).collect()
}
