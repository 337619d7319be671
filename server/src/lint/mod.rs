//! The linter. Rules report findings, `evaluate` finalizes them for one file, and `driver` does so
//! for a workspace.

mod context;
pub mod driver;
mod edits;
mod evaluate;
pub mod example;
mod finding;
mod fix;
pub mod fix_all;
mod heuristics;
mod keys;
pub mod levels;
mod manifest_faults;
pub mod manual;
mod merge;
pub mod portable;
mod rule;
pub mod rules;

mod schema_overlap;
pub mod suppress;

pub use evaluate::check;
pub use finding::{Finding, FixScope};
pub use fix::{Applicability, Fix};
pub use rule::Rule;
