//! Lines as LSP counts them: ended by LF, CRLF or a lone CR.

use memchr::{memchr2, memrchr2};

use super::Span;

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// The line without its terminator.
    pub text: &'a str,
    pub start: usize,
    /// Where the following line starts.
    pub next: usize,
}

impl Line<'_> {
    pub fn span(&self) -> Span {
        Span::sized(self.start, self.text.len())
    }

    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// The number of leading spaces and tabs.
    pub fn indent(&self) -> usize {
        self.text.len() - self.content().len()
    }

    pub fn indentation(&self) -> &str {
        &self.text[..self.indent()]
    }

    pub fn content_start(&self) -> usize {
        self.start + self.indent()
    }

    pub fn content(&self) -> &str {
        self.text.trim_start_matches([' ', '\t'])
    }

    pub fn is_blank(&self) -> bool {
        self.content().is_empty()
    }
}

/// The line that holds `offset`.
pub fn line_at(text: &str, offset: usize) -> Line<'_> {
    let bytes = text.as_bytes();
    let inside_crlf = offset > 0 && bytes[offset - 1..].starts_with(b"\r\n");
    let before = &bytes[..offset - usize::from(inside_crlf)];
    line_from(text, memrchr2(b'\n', b'\r', before).map_or(0, |at| at + 1))
}

/// The lines of `span`, the first from `span.start` on and the last cut at `span.end`.
pub fn lines_in(text: &str, span: Span) -> impl Iterator<Item = Line<'_>> + Clone {
    let text = &text[..span.end];
    let from = move |start: usize| (start < text.len()).then(|| line_from(text, start));
    std::iter::successors(from(span.start), move |line| from(line.next))
}

/// The line before the one that starts at `start`.
pub fn line_before(text: &str, start: usize) -> Option<Line<'_>> {
    start.checked_sub(1).map(|offset| line_at(text, offset))
}

/// The terminator that new lines in `text` should use.
pub fn line_ending(text: &str) -> &'static str {
    let first = line_from(text, 0);
    match &text[first.end()..first.next] {
        "\r\n" => "\r\n",
        "\r" => "\r",
        _ => "\n",
    }
}

fn line_from(text: &str, start: usize) -> Line<'_> {
    let rest = &text.as_bytes()[start..];
    let (len, terminator) = match memchr2(b'\n', b'\r', rest) {
        Some(at) if rest[at..].starts_with(b"\r\n") => (at, 2),
        Some(at) => (at, 1),
        None => (rest.len(), 0),
    };
    Line { text: &text[start..start + len], start, next: start + len + terminator }
}
