//! Editor features, as plain data with byte offsets. Nothing here knows the protocol.

pub mod actions;
pub mod completion;
mod cursor;
pub mod hints;
pub mod hover;
mod markup;
pub mod navigation;
pub mod outline;
#[doc(hidden)]
pub mod references;
#[doc(hidden)]
pub mod rename;
pub(crate) mod setbacks;

/// The path by which other Rust programs reach this refactoring.
pub mod refactor {
    pub use crate::refactor::extract;
}
