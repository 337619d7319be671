//! The words of a text that may be entries of a list of skills.

use rustc_hash::FxHashSet;

use super::markdown::{Markdown, RegionKind};
use crate::spec::fields::SKILL_FILE;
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
        let span = Span::locate(text, word).unwrap_or_default();
        let (before, after) = (&text[..span.start], &text[span.end..]);
        !is_in_other_path(before, after)
            && (word.contains('-') || !is_in_sentence(before, after))
            && markdown
                .region_at(span.start)
                .is_none_or(|region| region.kind != RegionKind::Comment)
    };
    words.filter(is_listed).map(str::to_lowercase).collect()
}

fn is_in_sentence(before: &str, after: &str) -> bool {
    let lead = before.trim_end_matches([' ', '\t']);
    lead.ends_with(char::is_alphanumeric)
        || (after.strip_prefix(' ').is_some_and(starts_word)
            && !lead.ends_with(['-', '*', '+', '|', '/']))
}

/// Whether the word is part of the path of some file other than a SKILL.md.
fn is_in_other_path(before: &str, after: &str) -> bool {
    before.ends_with('.')
        || after.strip_prefix('.').is_some_and(starts_word)
        || after
            .strip_prefix('/')
            .is_some_and(|rest| starts_word(rest) && !rest.starts_with(SKILL_FILE))
}

fn starts_word(text: &str) -> bool {
    text.starts_with(char::is_alphanumeric)
}
