//! Settings as plain values: what `skill-lsp.toml`, the editor and the command line can say.

pub(crate) mod edit;
pub mod file;
pub mod globs;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use toml::de::DeTable;

use self::file::ConfigFile;
use self::globs::Globs;

pub const CONFIG_FILE: &str = "skill-lsp.toml";
pub const DEFAULT_SKILLS_FOLDER: &str = crate::spec::fields::SKILLS_FOLDER;

/// Declares a table of the config file: its struct, its keys and its reader. Each field is given
/// as `name: Type = "key" by method`, where the method of `ConfigFile` reads the value.
macro_rules! table {
    (
        $(#[$attribute:meta])*
        $table:ident { $(#[doc = $doc:literal] $field:ident: $type:ty = $key:literal by $read:ident,)* }
    ) => {
        #[derive(Clone, Debug, Default, PartialEq, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        $(#[$attribute])*
        pub struct $table {
            $(#[doc = $doc] #[serde(rename = $key)] pub $field: $type,)*
        }

        impl $table {
            pub const KEYS: &[&str] = &[$($key),*];

            /// Each key with its reader and its description, for the JSON Schema.
            #[cfg(test)]
            pub const DESCRIBED: &[(&str, &str, &str)] = &[$(($key, stringify!($read), $doc)),*];

            fn read(file: &mut ConfigFile, table: &DeTable) -> Self {
                let mut read = Self::default();
                for (key, value) in table {
                    match key.get_ref().as_ref() {
                        $($key => read.$field = file.$read(value),)*
                        other => file.unknown_key(other, key.span().into(), Self::KEYS),
                    }
                }
                read
            }
        }
    };
}

table! {
    /// Settings for skill-lsp. The nearest skill-lsp.toml above a skill applies.
    Config {
        /// The clients that skills must work in. Without it, a skill's place decides.
        targets: Option<Vec<String>> = "targets" by targets,
        /// Make an error of everything that publishing checks refuse.
        strict: Option<bool> = "strict" by boolean,
        /// Globs of paths not to check, relative to this file.
        exclude: Vec<String> = "exclude" by globs,
        /// The folder that `empty-skills-folder` and `missing-skill-file` look at.
        skills_folder: Option<String> = "skills-folder" by string,
        /// Keys that your own tools read: top-level ones, and `metadata.KEY` for a value that is not a string.
        allowed_fields: Vec<String> = "allowed-fields" by words,
        /// Globs of files that a skill creates when it runs, relative to the skill.
        ignore_references: Vec<String> = "ignore-references" by globs,
        /// Globs of Markdown files to list as skills, relative to this file.
        guidelines: Vec<String> = "guidelines" by globs,
        /// A file of known findings that `check` leaves out, relative to this file.
        baseline: Option<String> = "baseline" by string,
        /// The level of each rule, by name or alias.
        rules: BTreeMap<String, Level> = "rules" by rules,
        /// Other settings for some paths. Later ones win.
        overrides: Vec<Override> = "overrides" by overrides,
    }
}

table! {
    Override {
        /// Globs of the paths that this applies to, relative to this file.
        paths: Vec<String> = "paths" by globs,
        /// The clients that these skills must work in.
        targets: Option<Vec<String>> = "targets" by targets,
        /// Make an error of everything that publishing checks refuse.
        strict: Option<bool> = "strict" by boolean,
        /// The level of each rule, by name or alias.
        rules: BTreeMap<String, Level> = "rules" by rules,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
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
    /// Internal: the folder of a skill, and the link to it through which an editor has it open.
    pub opened_through: Option<(std::path::PathBuf, std::path::PathBuf)>,
    /// A file to use instead of the nearest one.
    pub config_file: Option<std::path::PathBuf>,
    /// Internal.
    pub selection: Selection,
}

/// Internal: what the flags of `check` narrow a run to.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    /// Names or aliases of rules. Empty for all.
    pub select: Vec<String>,
    pub ignore: Vec<String>,
    /// Relative to the workspace.
    pub exclude: Globs,
    /// No config file applies, nor does a `.gitignore` inside a skill.
    pub is_isolated: bool,
    pub ignores_suppressions: bool,
}
