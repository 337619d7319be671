//! What each client makes of a skill: `discovery` says whether the client finds the skill, and
//! `loader` whether the skill then loads.

pub mod discovery;
pub mod installation;
pub mod issues;
mod loader;
mod skill_path;
mod summary;
mod verdict;

pub use loader::{Loaded, assess, load, tags, uses_of};
pub use skill_path::SkipReason;
pub use summary::{among_targets, grouped_reasons, headline};
pub use verdict::{Assessment, Cause, Reason, Verdict};
