//! Maps parts of a scalar's decoded text back to the source.

use super::tree::{Node, Scalar, Style, Value};
use crate::text::Span;

/// Folding changes only white space, so the other characters are counted off one by one. Each
/// lookup resumes from the last, so looking up all parts in order takes linear time.
pub struct SourceMap<'a> {
    source: &'a str,
    node: &'a Node,
    /// The last offset that was looked up, in the decoded text and in the node's source.
    last: Option<(usize, usize)>,
}

impl<'a> SourceMap<'a> {
    pub fn new(source: &'a str, node: &'a Node) -> Self {
        Self { source, node, last: None }
    }

    /// Where `part` of the decoded text is written. For an alias, the span of the alias.
    pub fn span(&mut self, part: Span) -> Span {
        let whole = self.node.span;
        let Value::Scalar(scalar) = &self.node.value else { return whole };
        let [start, end] = [part.start, part.end].map(|at| self.offset(scalar, at));
        let span = Span::new(start, end.max(start)).shifted(whole.start).trim_end(self.source);
        // White space that is written as a line break has no character of its own to mark.
        let last = self.source.floor_char_boundary(whole.end.saturating_sub(1));
        if span.is_empty() { Span::new(last.min(span.start), whole.end) } else { span }
    }

    fn offset(&mut self, scalar: &Scalar, offset: usize) -> usize {
        let raw = self.node.span.of(self.source);
        let start = || match scalar.style {
            Style::Plain => (0, 0),
            Style::Quoted => (0, 1),
            Style::Block => (0, raw.find(['\n', '\r']).unwrap_or(raw.len())),
        };
        let (from, mut at) = self.last.filter(|(from, _)| *from <= offset).unwrap_or_else(start);
        let mut left = scalar.text[from..offset].chars().filter(|c| !c.is_whitespace()).count();
        let after = &scalar.text[offset..];
        let stops_at_space = after.is_empty() || after.starts_with(char::is_whitespace);
        let quote = raw.chars().next().filter(|_| scalar.style == Style::Quoted);
        while let Some(character) = raw[at..].chars().next() {
            let (len, is_space) = match (quote, &raw.as_bytes()[at..]) {
                (Some('\''), [b'\'', b'\'', ..]) => (2, false),
                (Some('"'), [b'\\', b'x', ..]) => (4, false),
                (Some('"'), [b'\\', b'u', ..]) => (6, false),
                (Some('"'), [b'\\', b'U', ..]) => (10, false),
                (Some('"'), [b'\\', next, ..]) => (2, b"ntrvf \t\r\nN_LP".contains(next)),
                _ => (character.len_utf8(), character.is_whitespace()),
            };
            if left == 0 && (!is_space || stops_at_space) {
                break;
            }
            left -= usize::from(!is_space);
            at = raw.ceil_char_boundary(at + len);
        }
        self.last = Some((offset, at));
        at
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::yaml::parse_exactly;

    #[test]
    fn words_are_found_in_any_order_past_escapes_and_folds() {
        for source in
            ["\"\\\"a\\\" one\n  two\\tsix\"", "'it''s one two\n  six'", ">\n one\n two six"]
        {
            let node = parse_exactly(source).unwrap().unwrap();
            let mut map = SourceMap::new(source, &node);
            for word in ["one", "two", "six", "one"] {
                let part = Span::sized(node.text().unwrap().find(word).unwrap(), word.len());
                assert_eq!(map.span(part).of(source), word, "{source}");
            }
        }
    }
}
