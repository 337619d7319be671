//! Byte spans, lines, edits and wording. Knows nothing about skills.

mod edit;
mod line_index;
pub mod lines;
mod span;
pub mod words;

pub use edit::{Edit, apply_edits, edits_between, merge_edits};
pub use line_index::{LineIndex, Position, Unit};
pub use span::Span;
