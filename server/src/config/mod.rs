//! Settings as plain values: what `skill-lsp.toml`, the editor and the command line can say.

pub mod edit;
pub mod file;
pub mod globs;
mod level;
mod options;
mod reader;
mod tables;

pub use level::Level;
pub use options::{Options, Selection};
pub use tables::{Config, Override};

pub const CONFIG_FILE: &str = "skill-lsp.toml";
pub const DEFAULT_SKILLS_FOLDER: &str = crate::spec::fields::SKILLS_FOLDER;
