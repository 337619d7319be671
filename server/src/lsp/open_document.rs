//! A document that is open in the editor. Its text is a rope, which takes the editor's edits.

use std::sync::Arc;

use ls_types::{Position, TextDocumentContentChangeEvent, Uri};
use ropey::Rope;

use crate::document::Document;
use crate::text::ColumnUnit;
use crate::workspace::Origin;

pub struct OpenDocument {
    pub uri: Uri,
    /// The URI as the editor sent it, legal or not.
    pub raw_uri: String,
    pub version: i32,
    /// Of the text as it was opened or last saved.
    pub saved_hash: u64,
    pub rope: Rope,
    /// If the file was opened through a symlink, its path is that of the link's target.
    pub document: Arc<Document>,
    pub origin: Origin,
    /// Files that reach this one through a symlink see such an edit only once it is saved.
    pub has_unsaved_visible_edit: bool,
    /// A hash of the diagnostics that the editor has.
    pub published: u64,
}

pub fn apply_change(rope: &mut Rope, change: &TextDocumentContentChangeEvent, unit: ColumnUnit) {
    let Some(range) = change.range else {
        *rope = Rope::from_str(&change.text);
        return;
    };
    let [start, end] = [range.start, range.end].map(|position| char_index(rope, position, unit));
    rope.remove(start.min(end)..start.max(end));
    rope.insert(start.min(end), &change.text);
}

/// The character at a position, which is clamped to its line and to the document.
fn char_index(rope: &Rope, position: Position, unit: ColumnUnit) -> usize {
    let Some(line) = rope.get_line(position.line as usize) else {
        return rope.len_chars();
    };
    let terminator =
        line.chars_at(line.len_chars()).reversed().take_while(|c| matches!(c, '\n' | '\r')).count();
    let column = position.character as usize;
    let column = match unit {
        ColumnUnit::Bytes => line.byte_to_char(column.min(line.len_bytes())),
        ColumnUnit::Utf16 => line.utf16_cu_to_char(column.min(line.len_utf16_cu())),
        ColumnUnit::CodePoints => column,
    };
    rope.line_to_char(position.line as usize) + column.min(line.len_chars() - terminator)
}
