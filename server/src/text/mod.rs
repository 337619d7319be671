//! Byte spans, lines, edits, paths and wording. Knows nothing about skills.

mod edit;
mod line_index;
pub mod lines;
mod near_words;
pub mod paths;
mod span;
pub mod words;

pub use edit::{Edit, apply_edits, edits_between, first_overlap, merge_edits};
pub use line_index::{LineIndex, Position, Unit};
pub use near_words::NearWords;
pub use span::{Location, Span};
