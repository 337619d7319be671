//! A text with `\n` for every line end, so that a pattern matches the same in any variant of a file.

use std::borrow::Cow;

use super::Span;

pub struct UnixText<'a> {
    pub text: Cow<'a, str>,
    start: usize,
    /// For each dropped carriage return, the offset in `text` of the line feed after it.
    dropped: Vec<usize>,
}

impl<'a> UnixText<'a> {
    /// The text from `start` on.
    pub fn new(original: &'a str, start: usize) -> Self {
        let text = &original[start..];
        let returns = memchr::memmem::find_iter(text.as_bytes(), "\r\n");
        let dropped: Vec<usize> = returns.enumerate().map(|(before, at)| at - before).collect();
        let text = if dropped.is_empty() { text.into() } else { text.replace("\r\n", "\n").into() };
        Self { text, start, dropped }
    }

    /// Where a span of `text` is in the original.
    pub fn original(&self, span: Span) -> Span {
        let map = |offset| self.start + offset + self.dropped.partition_point(|at| *at < offset);
        Span::new(map(span.start), map(span.end))
    }
}
