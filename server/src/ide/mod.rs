//! Editor features, as plain data with byte offsets. Nothing here knows the protocol.

pub mod actions;
pub mod completion;
mod cursor;
pub mod hints;
pub mod hover;
mod markup;
pub mod navigation;
pub mod outline;
pub mod refactor;
pub mod usages;

use std::path::PathBuf;

use crate::text::Span;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    pub path: PathBuf,
    pub span: Span,
}
