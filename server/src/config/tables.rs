//! The tables of `skill-lsp.toml`: their keys, and how each key is read.

use std::collections::BTreeMap;

use toml::de::DeTable;

use super::level::Level;
use super::reader::{TableReader, Value};

/// Declares a table of the config file: its struct, its keys and its reader. Each field is given
/// as `name: Type = "key" by method`, where the method of `TableReader` reads the value.
macro_rules! table {
    (
        $(#[$attribute:meta])*
        $table:ident { $(#[doc = $doc:literal] $field:ident: $type:ty = $key:literal by $read:ident,)* }
    ) => {
        #[derive(Clone, Debug, Default, PartialEq)]
        $(#[$attribute])*
        pub struct $table {
            $(#[doc = $doc] pub $field: $type,)*
        }

        impl $table {
            pub const KEYS: &[&str] = &[$($key),*];

            /// Each key with its reader and its description, for the JSON Schema.
            #[cfg(test)]
            pub const DESCRIBED: &[(&str, &str, &str)] = &[$(($key, stringify!($read), $doc)),*];

            pub(super) fn read(reader: &mut TableReader, table: &DeTable) -> Self {
                let mut read = Self::default();
                for (key, value) in table {
                    match key.get_ref().as_ref() {
                        $($key => read.$field = reader.$read(value),)*
                        other => reader.unknown_key(other, key.span().into(), Self::KEYS),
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
        /// The clients that skills must work in. By default, the folder that a skill is in decides.
        targets: Option<Vec<String>> = "targets" by targets,
        /// Make an error of everything that publishing checks refuse.
        strict: Option<bool> = "strict" by boolean,
        /// The lowest level that `check` lists and fixes. The default is "warning". JSON and SARIF have all findings.
        level: Option<Level> = "level" by lowest_level,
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

/// The settings that every source can give: flags, an override, the config file and the editor.
pub struct Layer<'a> {
    pub targets: Option<&'a [String]>,
    pub strict: Option<bool>,
    pub rules: &'a BTreeMap<String, Level>,
}

impl Config {
    pub fn layer(&self) -> Layer<'_> {
        Layer { targets: self.targets.as_deref(), strict: self.strict, rules: &self.rules }
    }
}

impl Override {
    pub fn layer(&self) -> Layer<'_> {
        Layer { targets: self.targets.as_deref(), strict: self.strict, rules: &self.rules }
    }
}

impl TableReader {
    fn overrides(&mut self, value: &Value) -> Vec<Override> {
        let items =
            self.expect(value, value.get_ref().as_array(), "tables, each headed `[[overrides]]`");
        items.into_iter().flatten().filter_map(|item| self.read_override(item)).collect()
    }

    fn read_override(&mut self, item: &Value) -> Option<Override> {
        let table = self.expect(item, item.get_ref().as_table(), "a table")?;
        let problems_before = self.problems.len();
        let read = Override::read(self, table);
        if read.paths.is_empty() && self.problems.len() == problems_before {
            self.problem(
                item.span().into(),
                "This override has no `paths`, so it applies to nothing".into(),
                None,
            );
        }
        Some(read)
    }
}
