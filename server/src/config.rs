//! Settings as plain values: what `skill-lsp.toml`, the editor and the command line can say.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

pub const CONFIG_FILE: &str = "skill-lsp.toml";
pub const DEFAULT_SKILLS_FOLDER: &str = "skills";

/// Settings for skill-lsp. The nearest skill-lsp.toml above a skill applies.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
#[schemars(title = "skill-lsp.toml")]
pub struct Config {
    /// The clients that skills must work in. Without it, a skill's place decides.
    pub targets: Option<Vec<String>>,
    /// Make an error of everything that publishing checks refuse.
    pub strict: Option<bool>,
    /// Globs of paths not to check, relative to this file.
    pub exclude: Vec<String>,
    /// The folder that `empty-skills-folder` and `missing-skill-file` look at.
    pub skills_folder: Option<String>,
    /// Top-level keys that your own tools read.
    pub allowed_fields: Vec<String>,
    /// Globs of files that a skill creates when it runs, relative to the skill.
    pub ignore_references: Vec<String>,
    /// Globs of Markdown files to list as skills, relative to this file.
    pub guidelines: Vec<String>,
    /// The level of each rule, by name or alias.
    pub rules: BTreeMap<String, Level>,
    /// Other settings for some paths. Later ones win.
    pub overrides: Vec<Override>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Override {
    /// Globs of the paths that this applies to, relative to this file.
    pub paths: Vec<String>,
    /// The clients that these skills must work in.
    pub targets: Option<Vec<String>>,
    /// Make an error of everything that publishing checks refuse.
    pub strict: Option<bool>,
    /// The level of each rule, by name or alias.
    pub rules: BTreeMap<String, Level>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Off,
    Hint,
    Info,
    Warning,
    Error,
}

impl Level {
    pub const ALL: [Self; 5] = [Self::Off, Self::Hint, Self::Info, Self::Warning, Self::Error];

    pub fn name(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::Hint => "hint",
            Self::Info => "info",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|level| level.name() == name)
    }
}

/// Settings from outside the config file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// Flags, which beat the file.
    pub flags: Config,
    /// Editor settings, which fill in what the file leaves out.
    pub editor: Config,
    /// A file to use instead of the nearest one.
    pub config_file: Option<std::path::PathBuf>,
}
