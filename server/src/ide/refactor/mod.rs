//! Refactorings. Each gives a `Change`, or the reason why it cannot be made.

mod anchors;
pub mod copy;
pub mod extract;
pub mod moves;
mod new_file;
mod rebase;
pub mod rename;

/// The error is a sentence for the user.
pub type Result<T> = std::result::Result<T, String>;
