//! Finds the frontmatter block between its `---` fences, also when it is misplaced or unclosed.

use std::cell::LazyCell;

use super::pasted;
use super::yaml::split_key;
use super::yaml::{MAX_FRONTMATTER_BYTES, parse_exactly};
use crate::text::Span;
use crate::text::lines::{Line, line_at, lines_in};

pub const BYTE_ORDER_MARK: &str = "\u{feff}";
/// A block further down than this is an example in the body, not misplaced frontmatter.
const MAX_LINES_SEARCHED: usize = 40;

#[derive(Clone, Debug)]
pub struct Frontmatter {
    /// Whatever precedes the opening fence, apart from a byte order mark.
    pub leading: Span,
    /// The opening line, with any trailing blanks.
    pub open: Span,
    pub yaml: Span,
    pub close: Option<Span>,
    pub body_start: usize,
}

/// Where the text starts, after any byte order mark.
pub fn text_start(text: &str) -> usize {
    if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 }
}

/// The block at the very top of the file.
pub fn at_top(text: &str) -> Option<Frontmatter> {
    let start = text_start(text);
    let first = lines_in(text, Span::new(start, text.len())).next().filter(is_fence)?;
    Some(starting_at(text, start, first))
}

/// The block at the top, or a skill's frontmatter that follows other text.
pub fn find(text: &str) -> Option<Frontmatter> {
    at_top(text).or_else(|| misplaced(text))
}

fn misplaced(text: &str) -> Option<Frontmatter> {
    let start = text_start(text);
    let lines = lines_in(text, Span::new(start, text.len()));
    let first_dashes = LazyCell::new(|| {
        lines_in(text, Span::new(start, text.len())).take(MAX_LINES_SEARCHED).find(is_fence)
    });
    let wraps_skill = |line: &Line| {
        let opening = first_dashes
            .and_then(|dashes| pasted::opening_fence(text, Span::new(start, dashes.start)));
        opening.is_some_and(|opening| opening.start == line.start)
    };
    let before_code =
        lines.take(MAX_LINES_SEARCHED).take_while(|line| !is_code_fence(line) || wraps_skill(line));
    before_code.filter(|line| line.content().trim_ascii_end() == "---").find_map(|line| {
        let open = Line { text: &line.text[line.indent()..], start: line.content_start(), ..line };
        let frontmatter = starting_at(text, start, open);
        let only_blanks_before = frontmatter.leading.of(text).trim().is_empty();
        let names_a_skill = lines_in(text, frontmatter.yaml)
            .any(|line| matches!(split_key(line.content()), Some(("name" | "description", _))));
        (only_blanks_before || (names_a_skill && frontmatter.close.is_some()))
            .then_some(frontmatter)
    })
}

fn starting_at(text: &str, start: usize, open: Line) -> Frontmatter {
    let rest = lines_in(text, Span::new(open.next, text.len()));
    // A block that was pasted from a list is indented throughout.
    let indent = &text[line_at(text, open.start).start.max(start)..open.start];
    let mut unindented = rest.clone().map(|line| match line.text.strip_prefix(indent) {
        Some(text) => Line { text, start: line.start + indent.len(), ..line },
        None => line,
    });
    let close = unindented.find(is_fence).filter(|close| !contains_body(text, open, *close));
    let yaml_end = close
        .map_or_else(|| end_of_fields(open.next, rest), |close| line_at(text, close.start).start);
    Frontmatter {
        leading: Span::new(start, open.start),
        open: open.span(),
        yaml: Span::new(open.next, yaml_end),
        close: close.map(|line| line.span()),
        body_start: close.map_or(yaml_end, |line| line.next),
    }
}

/// Whether `close` is really a thematic break in the body, since a heading and prose precede it.
fn contains_body(text: &str, open: Line, close: Line) -> bool {
    let mut lines = lines_in(text, Span::new(open.next, close.start));
    let mut after_blank = false;
    let has_heading = lines.any(|line| {
        let is_heading =
            after_blank && line.text.trim_start_matches('#').starts_with(' ') && line.indent() == 0;
        after_blank = line.is_blank();
        is_heading
    });
    // In valid YAML the heading is a comment.
    let is_valid_map = || {
        let block = &text[open.next..line_at(text, close.start).start];
        block.len() <= MAX_FRONTMATTER_BYTES
            && parse_exactly(block).is_ok_and(|root| root.is_some_and(|root| root.is_map()))
    };
    has_heading
        && lines.any(|line| !could_be_yaml(&line) && line.text.trim().contains(' '))
        && !is_valid_map()
}

/// Where the fields of an unclosed block most likely end.
fn end_of_fields<'a>(start: usize, lines: impl Iterator<Item = Line<'a>>) -> usize {
    let mut end = start;
    let mut after_gap = false;
    for line in lines {
        if line.is_blank() || line.text.starts_with('#') {
            after_gap = true;
        } else if line.indent() > 0 || (could_be_yaml(&line) && !after_gap) || is_plain_key(&line) {
            (end, after_gap) = (line.next, false);
        } else {
            break;
        }
    }
    end
}

fn could_be_yaml(line: &Line) -> bool {
    line.is_blank()
        || line.indent() > 0
        || line.text.starts_with('#')
        || line.text.starts_with("- ")
        || split_key(line.text).is_some()
}

/// A key that no sentence would start with.
fn is_plain_key(line: &Line) -> bool {
    let is_key_character = |c: char| c.is_ascii_lowercase() || c == '-' || c == '_';
    split_key(line.text).is_some_and(|(key, _)| key.chars().all(is_key_character))
}

pub(super) fn is_fence(line: &Line) -> bool {
    line.text.trim_end_matches([' ', '\t']) == "---"
}

fn is_code_fence(line: &Line) -> bool {
    line.start > 0 && (line.content().starts_with("```") || line.content().starts_with("~~~"))
}
