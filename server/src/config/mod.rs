//! Settings as plain values: what `skill-lsp.toml`, the editor and the command line can say.

pub mod edit;
pub mod file;
pub mod globs;
mod level;
mod options;
mod pattern;
mod reader;
mod section;
mod tables;

pub use level::Level;
pub use options::{Options, Selection};
pub use pattern::{Pattern, Searcher};
pub use section::RequiredSection;
pub use tables::{Config, ConfigKey, HouseRules, Override, Table, TextPattern};

pub const CONFIG_FILE: &str = "skill-lsp.toml";
pub const DEFAULT_SKILLS_FOLDER: &str = crate::spec::fields::SKILLS_FOLDER;
