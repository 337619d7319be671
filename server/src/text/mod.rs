//! Byte spans, lines, edits, paths and message formatting. Knows nothing about skills.

mod edit;
mod line_index;
pub mod lines;
pub mod paths;
mod span;
pub mod typos;
pub mod unix_text;
pub mod words;

pub use edit::{Edit, apply_edits, edits_between, first_overlap, merge_edits};
pub use line_index::{ColumnUnit, LineIndex, Position};
pub use span::{Location, Span};
