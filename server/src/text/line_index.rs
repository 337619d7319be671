use super::Span;

/// What a column or a length counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnUnit {
    Bytes,
    Utf16,
    CodePoints,
}

impl ColumnUnit {
    pub fn count(self, text: &str) -> usize {
        match self {
            Self::Bytes => text.len(),
            _ if text.is_ascii() => text.len(),
            Self::Utf16 => text.chars().map(char::len_utf16).sum(),
            Self::CodePoints => text.chars().count(),
        }
    }

    /// The byte offset after `count` units, rounded down to a character and clamped to the text.
    pub fn offset(self, text: &str, count: usize) -> usize {
        if self == Self::Bytes {
            return text.floor_char_boundary(count);
        }
        let mut seen = 0;
        for (offset, character) in text.char_indices() {
            seen += if self == Self::Utf16 { character.len_utf16() } else { 1 };
            if seen > count {
                return offset;
            }
        }
        text.len()
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Bytes => "bytes",
            Self::Utf16 => "UTF-16 units",
            Self::CodePoints => "characters",
        }
    }
}

/// A line and a column, both counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// Converts between byte offsets and positions in the text that it was built from.
#[derive(Debug)]
pub struct LineIndex {
    starts: Vec<usize>,
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let mut starts = Vec::with_capacity(text.len() / 32 + 1);
        starts.push(0);
        starts.extend(starts_after(text, Span::whole(text)));
        Self { starts }
    }

    /// The index of `text`, in which the whole lines at `old` have become those at `new`.
    pub(crate) fn spliced(&self, text: &str, old: Span, new: Span) -> Self {
        let mut starts = Vec::with_capacity(self.starts.len() + 1);
        starts.extend(&self.starts[..=self.line_of(old.start)]);
        starts.extend(starts_after(text, new));
        let after = &self.starts[self.line_of(old.end) + 1..];
        starts.extend(after.iter().map(|start| start - old.end + new.end));
        Self { starts }
    }

    /// The number of lines, not counting an empty one after the last terminator.
    pub fn line_count(&self, text: &str) -> usize {
        self.starts.len() - usize::from(self.starts.last() == Some(&text.len()))
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset) - 1
    }

    /// The line without its terminator; an empty span at the end for a line past the last.
    pub fn line_span(&self, text: &str, line: usize) -> Span {
        let start_of = |line: usize| self.starts.get(line).copied().unwrap_or(text.len());
        let span = Span::new(start_of(line), start_of(line.saturating_add(1)));
        Span::sized(span.start, span.of(text).trim_end_matches(['\n', '\r']).len())
    }

    pub fn position(&self, text: &str, offset: usize, unit: ColumnUnit) -> Position {
        let line = self.line_of(offset);
        let span = self.line_span(text, line);
        Position { line, column: unit.count(&text[span.start..offset.min(span.end)]) }
    }

    pub fn offset(&self, text: &str, position: Position, unit: ColumnUnit) -> usize {
        let line = self.line_span(text, position.line);
        line.start + unit.offset(line.of(text), position.column)
    }
}

/// The offset after each line end in `span`.
fn starts_after(text: &str, span: Span) -> impl Iterator<Item = usize> {
    let bytes = span.of(text).as_bytes();
    let ends = memchr::memchr2_iter(b'\n', b'\r', bytes);
    ends.filter(|&at| !bytes[at..].starts_with(b"\r\n")).map(move |at| span.start + at + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lf_crlf_and_cr_end_a_line() {
        let text = "a\nb\r\nc\rd\u{b}\u{c}\u{85}\u{2028}\u{2029}e";
        assert_eq!(LineIndex::new(text).line_count(text), 4);
    }

    #[test]
    fn positions_survive_a_round_trip_in_every_unit() {
        let text = "é😀x\n\n字 b\ry";
        let index = LineIndex::new(text);
        for unit in [ColumnUnit::Bytes, ColumnUnit::Utf16, ColumnUnit::CodePoints] {
            for (offset, _) in text.char_indices() {
                assert_eq!(index.offset(text, index.position(text, offset, unit), unit), offset);
            }
        }
    }

    #[test]
    fn positions_past_the_end_or_inside_a_character_are_clamped() {
        let text = "😀\r\nb";
        let offset = |line, column| {
            LineIndex::new(text).offset(text, Position { line, column }, ColumnUnit::Utf16)
        };
        assert_eq!([offset(0, 1), offset(0, 99), offset(9, 0)], [0, 4, 7]);
    }
}
