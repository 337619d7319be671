//! The tables of `skill-lsp.toml`: their keys, and how each key is read.

use std::collections::BTreeMap;

use toml::de::DeTable;

use super::globs::Globs;
use super::level::Level;
use super::pattern::Pattern;
use super::reader::{TableReader, Value};
use super::section::RequiredSection;
use crate::spec::fields::SKILL_FILE;
use std::sync::Arc;

/// A key of the config file.
#[derive(Clone, Copy)]
pub struct ConfigKey {
    pub name: &'static str,
    /// The method of `TableReader` that reads the value, for the JSON Schema.
    #[cfg(test)]
    pub reader: &'static str,
    pub doc: &'static str,
}

/// Declares a table of the config file: its struct, its keys and its reader. Each field is given
/// as `name: Type = "key" by method`, where the method of `TableReader` reads the value. After
/// `with` comes a field for another table, whose keys stand among this table's own.
macro_rules! table {
    (
        $(#[$attribute:meta])*
        $table:ident $(with $inner:ident: $inner_type:ty)?
        { $(#[doc = $doc:literal] $field:ident: $type:ty = $key:literal by $read:ident,)* }
    ) => {
        #[derive(Clone, Debug, Default, PartialEq)]
        $(#[$attribute])*
        pub struct $table {
            $(#[doc = $doc] pub $field: $type,)*
            $(pub $inner: $inner_type,)?
        }

        impl Table for $table {
            fn keys() -> Vec<ConfigKey> {
                let own = [$(ConfigKey { name: $key, #[cfg(test)] reader: stringify!($read), doc: $doc.trim() }),*];
                own.into_iter()$(.chain(<$inner_type>::keys()))?.collect()
            }

            fn read_key(&mut self, reader: &mut TableReader, key: &str, value: &Value) -> bool {
                match key {
                    $($key => self.$field = reader.$read(value),)*
                    _ => return false $(|| self.$inner.read_key(reader, key, value))?,
                }
                true
            }
        }
    };
}

pub trait Table: Default {
    fn keys() -> Vec<ConfigKey>;

    /// False if the table has no such key.
    fn read_key(&mut self, reader: &mut TableReader, key: &str, value: &Value) -> bool;

    fn read(reader: &mut TableReader, table: &DeTable) -> Self {
        let mut read = Self::default();
        for (key, value) in table {
            if read.read_key(reader, key.get_ref(), value) {
                continue;
            }
            if Config::keys().iter().any(|own| own.name == key.get_ref()) {
                let message = format!(
                    "`{key}` does not apply in this table. Move it to the top of the file, above every header in brackets"
                );
                reader.problem(key.span().into(), message, None);
            } else {
                let known: Vec<&str> = Self::keys().iter().map(|key| key.name).collect();
                reader.unknown_key(key.get_ref(), key.span().into(), &known);
            }
        }
        read
    }
}

table! {
    /// Settings for skill-lsp. The nearest skill-lsp.toml above a skill applies.
        Config with house: HouseRules {
        /// The clients that skills must work in. By default, the folder that a skill is in decides.
        targets: Option<Vec<String>> = "targets" by targets,
        /// Make an error of everything that publishing checks refuse.
        strict: Option<bool> = "strict" by boolean,
        /// The lowest level that `check` lists and fixes. The default is "warning". JSON and SARIF have all findings.
        level: Option<Level> = "level" by lowest_level,
        /// Globs of paths not to check, relative to this file.
        exclude: Vec<String> = "exclude" by globs,
        /// The folder whose subfolders must all be skills, or a glob of such folders. `new` creates skills there.
        skills_folder: Option<String> = "skills-folder" by glob,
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
        Override with house: HouseRules {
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

table! {
    /// The rules that a repository states for its own skills.
    HouseRules {
        /// A JSON Schema for the frontmatter, relative to this file.
        schema: Option<Arc<str>> = "schema" by schema,
        /// The most lines that a SKILL.md may have.
        max_lines: Option<usize> = "max-lines" by limit,
        /// The most tokens that the body of a SKILL.md may have, at four bytes to a token.
        max_tokens: Option<usize> = "max-tokens" by limit,
        /// Headings that every SKILL.md must have, in this order.
        required_sections: Option<Arc<[RequiredSection]>> = "required-sections" by headings,
        /// Globs from the skill's folder. Each must match a file.
        required_files: Option<Arc<[Globs]>> = "required-files" by each_glob,
        /// Globs from the skill's folder that no file may match. `!` starts an exception.
        forbidden_files: Option<Globs> = "forbidden-files" by file_globs,
        /// Files that must name, or lead to, every skill, and no skill that is gone. Relative to this file.
        listed_in: Option<Arc<[String]>> = "listed-in" by lists,
        /// Text that skills must or must not have. An override adds its own, or drops all with `[]`.
        patterns: Option<Arc<[TextPattern]>> = "patterns" by patterns,
    }
}

table! {
    TextPattern {
        /// A regular expression that must not match.
        forbid: Option<Pattern> = "forbid" by pattern,
        /// A regular expression that must match in each of the files.
        require: Option<Pattern> = "require" by pattern,
        /// Globs from the skill's folder. `!` starts an exception. The default is SKILL.md.
        files: Option<Globs> = "files" by file_globs,
        /// What to tell the author.
        message: Option<String> = "message" by string,
        /// The level of the finding. The default is "error".
        level: Option<Level> = "level" by level,
    }
}

impl HouseRules {
    /// These rules with those of an override laid over them.
    pub fn overridden_by(self, over: &Self) -> Self {
        let over = over.clone();
        let patterns = match (self.patterns, over.patterns) {
            (Some(own), Some(added)) if !added.is_empty() => Some([own, added].concat().into()),
            (own, added) => added.or(own),
        };
        Self {
            schema: over.schema.or(self.schema),
            max_lines: over.max_lines.or(self.max_lines),
            max_tokens: over.max_tokens.or(self.max_tokens),
            required_sections: over.required_sections.or(self.required_sections),
            required_files: over.required_files.or(self.required_files),
            forbidden_files: over.forbidden_files.or(self.forbidden_files),
            listed_in: over.listed_in.or(self.listed_in),
            patterns,
        }
    }

    /// The patterns for the file at `path` from its skill's folder.
    pub fn patterns_for<'a>(&'a self, path: &'a str) -> impl Iterator<Item = &'a TextPattern> {
        self.patterns.iter().flat_map(|all| all.iter()).filter(move |pattern| {
            match &pattern.files {
                Some(globs) => globs.matches(path),
                None => path.eq_ignore_ascii_case(SKILL_FILE),
            }
        })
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
        let fault = |read: &Override| {
            read.paths
                .is_empty()
                .then_some("This override has no `paths`, so it applies to nothing")
        };
        self.tables(value, "overrides", fault)
    }

    fn patterns(&mut self, value: &Value) -> Option<Arc<[TextPattern]>> {
        let fault = |read: &TextPattern| {
            (read.forbid.is_some() == read.require.is_some())
                .then_some("A pattern must have either `forbid` or `require`")
        };
        let mut patterns = self.tables(value, "patterns", fault);
        Pattern::share_prefilter(
            patterns.iter_mut().filter_map(|pattern| pattern.forbid.as_mut()).collect(),
        );
        Some(patterns.into())
    }

    /// `fault` judges each table that has no wrong key or value.
    fn tables<T: Table>(
        &mut self,
        value: &Value,
        name: &str,
        fault: fn(&T) -> Option<&'static str>,
    ) -> Vec<T> {
        let items = self.expect(
            value,
            value.get_ref().as_array(),
            &format!("tables, each headed `[[{name}]]`"),
        );
        let read_table = |item: &Value| {
            let table = self.expect(item, item.get_ref().as_table(), "a table")?;
            let problems_before = self.problems.len();
            let read = T::read(self, table);
            if let Some(fault) = fault(&read).filter(|_| self.problems.len() == problems_before) {
                self.problem(item.span().into(), fault.into(), None);
            }
            Some(read)
        };
        items.into_iter().flatten().filter_map(read_table).collect()
    }
}
