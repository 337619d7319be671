//! The settings of a client that turn a skill off or add a folder. Keys are paths with dots.

use super::place::Base;

#[derive(Debug)]
pub struct ClientSettings {
    /// The weakest first.
    pub files: &'static [(Base, &'static str)],
    pub language: Language,
    pub switch: Option<(&'static str, Switch)>,
    /// A key that turns all skills off when it is false.
    pub main_switch: Option<&'static str>,
    pub extra_folders: Option<ExtraFolders>,
    /// A project's file counts only once its folder is trusted.
    pub needs_trust: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Json,
    /// With comments, trailing commas and bare keys.
    LooseJson,
    Toml,
    Yaml,
}

/// How the value of a key names the skills that are off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switch {
    /// A map from folder names to `off`, `name-only` or `user-invocable-only`.
    Overrides,
    /// A list of names.
    Names,
    NamesInAnyCase,
    /// A list of tables with `enabled`, and a `name` or the `path` of the file.
    Tables,
    /// A map from patterns of names to `deny`. The last match counts.
    Permissions,
    /// `!pattern` in a list. A file covers only the skills of its own base.
    Exclusions,
    /// A map from names to tables with `enabled`.
    Entries,
}

#[derive(Debug)]
pub struct ExtraFolders {
    pub key: &'static str,
    pub expands_tilde: bool,
    /// A relative path starts from the settings file, and not from where the client is started.
    pub starts_at_file: bool,
}
