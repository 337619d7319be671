//! Documents, skills and what connects them. All I/O happens behind the `Files` trait.

pub mod arguments;
pub mod catalog;
pub mod change;
pub mod compat;
pub mod config_file;
pub mod document;
pub mod evals;
pub mod files;
pub mod globs;
pub mod guideline;
pub mod paths;
pub mod reach;
pub mod reference;
pub mod resolve;
pub mod schema;
pub mod settings;
pub mod shape_check;
pub mod skill;
pub mod workspace;

pub use document::Document;
pub use skill::Skill;
pub use workspace::{Role, Subject, Workspace};
