//! Finds what Claude Code replaces or runs in a body. Claude Code ignores Markdown, so this does
//! too.

use crate::text::Span;

/// How far the end of `${NAME:-default}` is looked for.
const MAX_DEFAULT_LEN: usize = 300;

#[derive(Clone, Copy, Debug)]
pub struct Dollar<'a> {
    /// From the `$` to the end of the name or its closing brace.
    pub span: Span,
    pub name: &'a str,
    pub is_braced: bool,
}

impl Dollar<'_> {
    /// The index in `$0`, `$1` and so on.
    pub fn position(&self) -> Option<usize> {
        self.name.parse().ok().filter(|_| !self.is_braced)
    }
}

/// Whether the `{` at `brace` opens a variable of a program, and not of a client: `${baseDir}` in
/// JavaScript, or `f"{baseDir}"` in Python.
pub fn is_interpolation(text: &str, brace: usize) -> bool {
    let (before, rest) = text.split_at(brace);
    (before.ends_with('$') && rest.starts_with("{baseDir}"))
        || (rest.starts_with('{') && (before.ends_with("f\"") || before.ends_with("f'")))
}

/// Every `$name` and `${name}` that no backslash escapes.
pub fn dollars(text: &str, start: usize) -> impl Iterator<Item = Dollar<'_>> {
    let signs = memchr::memchr_iter(b'$', &text.as_bytes()[start..]).map(move |at| start + at);
    signs.filter_map(|sign| {
        let is_braced = text[sign + 1..].starts_with('{');
        let rest = &text[sign + 1 + usize::from(is_braced)..];
        let name = &rest
            [..rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len())];
        let is_whole = if is_braced {
            rest[name.len()..].starts_with('}')
        } else {
            !text[..sign].ends_with('\\')
        };
        let span = Span::sized(sign, name.len() + if is_braced { 3 } else { 1 });
        (is_whole && !name.is_empty()).then_some(Dollar { span, name, is_braced })
    })
}

/// The `` !` `` of every command that runs before the model sees the body.
pub fn injections(text: &str, start: usize) -> impl Iterator<Item = Span> {
    let marks =
        memchr::memmem::find_iter(&text.as_bytes()[start..], "!`").map(move |at| start + at);
    marks
        .filter(|&mark| text[..mark].chars().next_back().is_none_or(char::is_whitespace))
        .filter(|&mark| text[mark + 2..].find('`').is_some_and(|len| len > 0))
        .map(|mark| Span::sized(mark, 2))
}

/// The text of each command that runs before the model sees the body: after `` !` ``, or in a fence
/// that opens with ```` ```! ````.
pub fn injected_commands(text: &str, start: usize) -> impl Iterator<Item = Span> {
    let up_to = move |at: usize, end: &str| Some(Span::sized(at, text[at..].find(end)?).trim(text));
    let inline = injections(text, start).filter_map(move |mark| up_to(mark.end, "`"));
    let fences = memchr::memmem::find_iter(&text.as_bytes()[start..], "```!");
    inline.chain(fences.filter_map(move |at| up_to(start + at + 4, "```")))
}

/// Each `$NAME`, `${NAME}` and `${NAME:-default}` in `part`.
pub fn shell_uses<'a>(text: &'a str, part: Span, name: &'a str) -> impl Iterator<Item = Span> + 'a {
    let text = &text[..part.end];
    memchr::memmem::find_iter(&text.as_bytes()[part.start..], name).filter_map(move |at| {
        let (start, end) = (part.start + at, part.start + at + name.len());
        if text[end..].starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_') {
            return None;
        } else if text[..start].ends_with('$') {
            return Some(Span::new(start - 1, end)).filter(|_| !text[..start - 1].ends_with('\\'));
        }
        let mut depth = 1;
        let closes = |c: char| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            depth == 0
        };
        let rest = &text[end..text.floor_char_boundary(end + MAX_DEFAULT_LEN)];
        let close = rest.lines().next()?.find(closes).filter(|_| text[..start].ends_with("${"))?;
        Some(Span::new(start - 2, end + close + 1))
    })
}
