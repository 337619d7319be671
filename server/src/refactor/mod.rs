//! Refactorings. Each gives a `Change`, or the reason why it cannot be made.

mod anchors;
mod change;
pub mod copy;
mod deferred;
pub mod extract;
mod leftovers;
pub mod moves;
mod names;
mod new_file;
pub mod new_skill;
pub mod preconditions;
mod rebase;
pub mod rename;
pub mod usages;

pub use change::{Change, Leftover, Result};
pub use deferred::Refactoring;
