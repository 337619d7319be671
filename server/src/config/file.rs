//! A parsed `skill-lsp.toml`. A wrong key or value is reported, and the rest still applies.

use toml::de::DeTable;

use super::globs::{GlobIndex, Globs};
use super::reader::{Problem, TableReader};
use super::tables::Table;
use super::tables::{Config, Override};
use crate::text::{Span, words};

#[derive(Debug, Default)]
pub struct ConfigFile {
    pub config: Config,
    pub problems: Vec<Problem>,
    /// The rule names in the file. `lint` validates them, since this layer does not know the rules.
    pub rule_names: Vec<(String, Span)>,
    /// Each `schema`, and each file of a `listed-in`. `lint` checks that they can be read.
    pub schemas: Vec<(String, Span)>,
    pub lists: Vec<(String, Span)>,
    pub exclude: Globs,
    pub ignore_references: Globs,
    pub guidelines: Globs,
    override_paths: GlobIndex,
}

impl ConfigFile {
    pub fn parse(text: &str) -> Self {
        let mut reader = TableReader::default();
        let (table, errors) = DeTable::parse_recoverable(text);
        let config = Config::read(&mut reader, table.get_ref());
        if let Some(error) = errors.first() {
            // After a syntax error the parser guesses, so other problems may be false.
            reader = TableReader::default();
            let span = error.span().unwrap_or_default();
            let span =
                Span::new(text.floor_char_boundary(span.start), text.ceil_char_boundary(span.end));
            let message = format!("This is not valid TOML: {}", words::one_line(error.message()));
            reader.problem(span, message, None);
        }
        Self {
            problems: reader.problems,
            rule_names: reader.rule_names,
            schemas: reader.schemas,
            lists: reader.lists,
            exclude: Globs::new(&config.exclude),
            ignore_references: Globs::new(&config.ignore_references),
            guidelines: Globs::anchored(&config.guidelines),
            override_paths: GlobIndex::new(config.overrides.iter().map(|item| &*item.paths)),
            config,
        }
    }

    /// The overrides that apply to a relative path, in order of precedence.
    pub fn overrides_for(&self, path: &str) -> Vec<&Override> {
        let indexes = self.override_paths.matching(path).into_iter().rev();
        indexes.map(|index| &self.config.overrides[index]).collect()
    }
}
