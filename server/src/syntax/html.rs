//! The HTML in a Markdown body. An agent reads the text between tags like any other text.

use std::borrow::Cow;

use crate::text::Span;
use crate::text::lines::{Line, line_at};

/// Their content is no Markdown to any reader.
const RAW_ELEMENTS: [&str; 5] = ["pre", "code", "script", "style", "textarea"];
const CODE_INDENT: usize = 4;

/// Overwrites each tag that starts a line, where CommonMark would take the lines below for raw HTML.
/// Every offset stays. Returns the spans of those tags.
pub fn mask_block_tags(body: &mut Cow<'_, str>) -> Vec<Span> {
    let mut masks = Vec::new();
    for at in memchr::memchr_iter(b'<', body.as_bytes()) {
        let before =
            body[body.ceil_char_boundary(at.saturating_sub(CODE_INDENT))..at].trim_end_matches(' ');
        if before.ends_with('\n') || (before.is_empty() && at < CODE_INDENT) {
            masks.extend(mask_for(body, line_at(body, at)));
        }
    }
    for (tag, filler) in &masks {
        body.to_mut().replace_range(tag.range(), &filler.repeat(tag.len()));
    }
    masks.into_iter().map(|(tag, _)| tag).collect()
}

/// A tag that is alone on its line becomes a blank line. Any other becomes a word of a paragraph,
/// which also keeps the indented lines below from becoming code.
fn mask_for(body: &str, line: Line) -> Option<(Span, &'static str)> {
    let tag = line.content().split_inclusive('>').next().filter(|tag| tag.ends_with('>'))?;
    let name = tag[1..].trim_start_matches('/').trim_end_matches(['/', '>']).split(' ').next()?;
    let is_name = name.starts_with(char::is_alphabetic)
        && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    let is_raw =
        RAW_ELEMENTS.iter().any(|raw| raw.eq_ignore_ascii_case(name)) || line.text.contains("<pre");
    if !is_name || is_raw || tag.matches('"').count() % 2 == 1 {
        return None;
    }
    let (span, next) = (Span::sized(line.content_start(), tag.len()), line_at(body, line.next));
    let is_indented = next.indent() >= CODE_INDENT || next.indentation().contains('\t');
    if line.text.trim() == tag && (!is_indented || next.content().starts_with("<!--")) {
        return Some((span, " "));
    }
    let is_underline = !next.is_blank() && next.text.trim().chars().all(|c| "-=".contains(c));
    (!is_underline).then_some((span, "x"))
}

/// Splits a piece of HTML into comments and the rest, each with whether it is a comment.
pub fn split_comments(text: &str, html: Span) -> impl Iterator<Item = (Span, bool)> {
    let mut start = html.start;
    std::iter::from_fn(move || {
        let rest = Some(&text[start..html.end]).filter(|rest| !rest.is_empty())?;
        let is_comment = rest.starts_with("<!--");
        let len = if is_comment { rest.find("-->").map(|at| at + 3) } else { rest.find("<!--") };
        let part = Span::sized(start, len.unwrap_or(rest.len()));
        start = part.end;
        Some((part, is_comment))
    })
}

/// The names and values of `name="value"` pairs in a piece of HTML.
pub fn attributes(text: &str, html: Span) -> impl Iterator<Item = (&str, Span)> {
    let source = html.of(text);
    source.match_indices('=').filter_map(move |(at, _)| {
        let name_start = source[..at].trim_end_matches(|c: char| c.is_ascii_alphabetic()).len();
        let rest = &source[at + 1..];
        let (skip, len) = match rest.chars().next()? {
            quote @ ('"' | '\'') => (1, rest[1..].find(quote)?),
            _ => (0, rest.find([' ', '>', '=', '\n', '\r'])?),
        };
        let follows_space = source[..name_start].ends_with(char::is_whitespace);
        follows_space
            .then(|| (&source[name_start..at], Span::sized(html.start + at + 1 + skip, len)))
    })
}
