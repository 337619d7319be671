//! Applies the protocol's edits to a text.

use ls_types::{Position, TextDocumentContentChangeEvent};
use ropey::Rope;

use crate::text::Unit;

pub fn apply(rope: &mut Rope, change: &TextDocumentContentChangeEvent, unit: Unit) {
    let Some(range) = change.range else {
        *rope = Rope::from_str(&change.text);
        return;
    };
    let [start, end] = [range.start, range.end].map(|position| index_of(rope, position, unit));
    rope.remove(start.min(end)..start.max(end));
    rope.insert(start.min(end), &change.text);
}

/// The character at a position, which is clamped to its line and to the document.
fn index_of(rope: &Rope, position: Position, unit: Unit) -> usize {
    let Some(line) = rope.get_line(position.line as usize) else {
        return rope.len_chars();
    };
    let terminator =
        line.chars_at(line.len_chars()).reversed().take_while(|c| matches!(c, '\n' | '\r')).count();
    let column = position.character as usize;
    let column = match unit {
        Unit::Bytes => line.byte_to_char(column.min(line.len_bytes())),
        Unit::Utf16 => line.utf16_cu_to_char(column.min(line.len_utf16_cu())),
        Unit::CodePoints => column,
    };
    rope.line_to_char(position.line as usize) + column.min(line.len_chars() - terminator)
}
