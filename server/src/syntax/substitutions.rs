//! Finds what Claude Code replaces or runs in a body. Claude Code ignores Markdown, so this does
//! too.

use crate::text::Span;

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
