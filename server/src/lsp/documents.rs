//! The text of an open document, and the edits to it.

use ropey::Rope;
use tower_lsp_server::ls_types::{Position, TextDocumentContentChangeEvent, Uri};

use crate::text::Unit;

pub struct Open {
    pub uri: Uri,
    /// The URI as the client wrote it, legal or not.
    pub spelling: String,
    pub version: i32,
    pub rope: Rope,
    /// A hash of the diagnostics that the client has.
    pub published: u64,
}

impl Open {
    pub fn apply(&mut self, change: &TextDocumentContentChangeEvent, unit: Unit) {
        let Some(range) = change.range else {
            self.rope = Rope::from_str(&change.text);
            return;
        };
        let [start, end] = [range.start, range.end].map(|position| self.index_of(position, unit));
        self.rope.remove(start.min(end)..start.max(end));
        self.rope.insert(start.min(end), &change.text);
    }

    /// The character at a position, which is clamped to its line and to the document.
    fn index_of(&self, position: Position, unit: Unit) -> usize {
        let Some(line) = self.rope.get_line(position.line as usize) else {
            return self.rope.len_chars();
        };
        let terminator = line
            .chars_at(line.len_chars())
            .reversed()
            .take_while(|c| matches!(c, '\n' | '\r'))
            .count();
        let column = position.character as usize;
        let column = match unit {
            Unit::Bytes => line.byte_to_char(column.min(line.len_bytes())),
            Unit::Utf16 => line.utf16_cu_to_char(column.min(line.len_utf16_cu())),
            Unit::CodePoints => column,
        };
        self.rope.line_to_char(position.line as usize) + column.min(line.len_chars() - terminator)
    }
}
