//! What each client makes of a skill: `discovery` says whether the client finds the skill, and
//! `loader` whether the skill then loads. `plugins` says which folders a plugin adds to discovery.

mod assessment;
pub mod discovery;
pub mod issues;
mod loader;
pub mod plugins;
mod summary;
mod verdict;

pub use assessment::{Assessment, assess};
pub use loader::{Loaded, load, tags, uses_of};
pub use summary::{among_targets, grouped_reasons, headline};
pub use verdict::{Cause, Reason, Verdict};
