//! Finds `/name` and `$name`, the ways to call another skill, and the names in a description.

use super::markdown::{Markdown, RegionKind};
use super::reparse::HasSpans;
use crate::text::Span;

#[derive(Clone, Copy, Debug)]
pub struct Mention {
    /// The name, without its sign and any `plugin:` before it.
    pub name: Span,
    /// The offset of the `/` or `$`, or else of the character before the name and its plugin.
    pub sigil: usize,
    pub kind: MentionKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MentionKind {
    Call,
    CallInCodeBlock,
    /// The name leads an item of a list, or a cell of a table.
    Listed,
    /// A bare name in a description.
    Described,
}

impl Mention {
    pub fn has_cursor(&self, offset: usize) -> bool {
        Span::new(self.sigil, self.name.end).has_cursor(offset)
    }

    /// The `plugin` of `plugin:name`.
    pub fn plugin<'a>(&self, text: &'a str) -> Option<&'a str> {
        text[self.sigil + 1..self.name.start].strip_suffix(':')
    }
}

impl HasSpans for Mention {
    fn start(&self) -> usize {
        self.sigil
    }

    fn move_spans(&mut self, shift: impl Fn(&mut Span)) {
        let lead = self.name.start - self.sigil;
        shift(&mut self.name);
        self.sigil = self.name.start - lead;
    }
}

/// Everything that is shaped like a mention. The caller checks whether such a skill exists.
pub fn scan(text: &str, span: Span, markdown: &Markdown) -> Vec<Mention> {
    let sigils =
        memchr::memchr2_iter(b'/', b'$', span.of(text).as_bytes()).map(|at| span.start + at);
    sigils
        .filter(|&sigil| can_start_at(text, sigil))
        .filter_map(|sigil| read(text, sigil, markdown))
        .collect()
}

/// The words of a description that may be names: those with a hyphen, and any after "see".
pub fn in_description(text: &str, span: Span) -> Vec<Mention> {
    let (mut mentions, mut follows_see) = (Vec::new(), false);
    for word in span.of(text).split_ascii_whitespace() {
        let name = word.trim_matches(|c: char| "`*\"'(),.;:".contains(c));
        if (follows_see || name.contains('-'))
            && name.starts_with(|c: char| c.is_ascii_alphanumeric())
            && name.chars().all(is_name_character)
        {
            let mention =
                |name: Span| Mention { name, sigil: name.start - 1, kind: MentionKind::Described };
            mentions.extend(Span::locate(text, name).map(mention));
        }
        follows_see =
            name.eq_ignore_ascii_case("see") || (follows_see && matches!(name, "also" | "the"));
    }
    mentions
}

/// Whether the sign at `offset` starts a word, unlike the slashes in `a/b` and `</b>`.
pub fn can_start_at(text: &str, offset: usize) -> bool {
    let before = &text[..offset];
    match before.chars().next_back() {
        // After a closing backtick or star, as in `a`/b, the slash means "or".
        Some('`' | '*' | '_') => !before
            .trim_end_matches(['`', '*', '_'])
            .ends_with(|c: char| c.is_ascii_alphanumeric() || "/.)".contains(c)),
        // A route or a path in a call, as in `get("/name")`.
        Some('"' | '\'')
            if before[..before.len() - 1]
                .strip_suffix('(')
                .is_some_and(|call| call.ends_with(char::is_alphanumeric)) =>
        {
            false
        }
        // Chinese and Japanese put no space before a word.
        Some(last) => last.is_whitespace() || last >= '\u{2e80}' || "([\"'|“‘".contains(last),
        None => true,
    }
}

pub fn is_name_character(character: char) -> bool {
    character.is_ascii_lowercase() || character.is_ascii_digit() || character == '-'
}

fn read(text: &str, sigil: usize, markdown: &Markdown) -> Option<Mention> {
    let name_from = |start: usize| {
        Span::sized(
            start,
            text[start..].find(|c| !is_name_character(c)).unwrap_or(text.len() - start),
        )
    };
    let mut name = name_from(sigil + 1);
    if text[name.end..].strip_prefix(':').is_some_and(|rest| rest.starts_with(is_name_character)) {
        name = name_from(name.end + 1);
    }
    let mut after = text[name.end..].chars();
    let goes_on = match after.next() {
        Some('/' | '=' | '(' | '{' | '<' | '?') => true,
        Some('.' | '_') => after.next().is_some_and(|next| next.is_ascii_alphanumeric()),
        next => next.is_some_and(|next| next.is_ascii_alphanumeric()),
    };
    let word = name.of(text);
    if goes_on || word.ends_with('-') || !word.contains(|c: char| c.is_ascii_lowercase()) {
        return None;
    }
    let follows_http_method = ["GET ", "POST ", "PUT ", "PATCH ", "DELETE "]
        .iter()
        .any(|method| text[..sigil].trim_end_matches('`').ends_with(method));
    let in_code_block = match markdown.region_at(sigil) {
        _ if follows_http_method => return None,
        Some(region) if matches!(region.kind, RegionKind::Destination | RegionKind::Comment) => {
            return None;
        }
        // In `cd /data` or `echo $data`, the name is a folder or a variable.
        Some(region) if region.kind == RegionKind::InlineCode => {
            text[region.span.start..sigil].trim_end().is_empty().then_some(false)?
        }
        Some(region) if region.kind != RegionKind::Html => {
            let before = text[..sigil].trim_end_matches([' ', '>']);
            let starts_line = before.ends_with(['\n', '\r']) && text[sigil..].starts_with('/');
            (starts_line || word.contains('-')).then_some(true)?
        }
        _ => false,
    };
    Some(Mention {
        name,
        sigil,
        kind: if in_code_block { MentionKind::CallInCodeBlock } else { MentionKind::Call },
    })
}
