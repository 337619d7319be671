//! Refactorings. Each gives a `Change`, or the reason why it cannot be made.

mod anchors;
mod baseline;
mod change;
pub mod copy;
mod deferred;
pub mod extract;
mod imports;
pub mod init;
mod leftovers;
pub mod moves;
mod names;
mod new_file;
pub mod new_skill;
pub mod preconditions;
mod rebase;
pub mod rename;
mod symlinks;
pub mod template;
pub mod usages;
mod warnings;

pub use change::{Change, Leftover, Relink, Result};
pub use deferred::Refactoring;
