//! Reads `skill-lsp.toml`. A wrong key or value is a problem at its place; the rest still applies.

use std::collections::BTreeMap;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::globs::{Globs, glob};
use super::{Config, Level, Override};
use crate::spec::clients::{client, client_ids};
use crate::text::Span;
use crate::text::typos;
use crate::text::words::{self, code};

#[derive(Debug, Default)]
pub struct ConfigFile {
    pub config: Config,
    pub problems: Vec<Problem>,
    /// Each rule that is named, for the evaluator to check: only it knows the rules.
    pub rule_names: Vec<(String, Span)>,
    pub exclude: Globs,
    pub ignore_references: Globs,
    pub guidelines: Globs,
    /// The paths of each override.
    pub override_paths: Vec<Globs>,
}

#[derive(Debug)]
pub struct Problem {
    pub span: Span,
    pub message: String,
    /// What to write at `span` instead.
    pub replacement: Option<String>,
}

type Value<'a> = Spanned<DeValue<'a>>;

impl ConfigFile {
    pub fn parse(text: &str) -> Self {
        let mut file = Self::default();
        let (table, errors) = DeTable::parse_recoverable(text);
        file.config = Config::read(&mut file, table.get_ref());
        if let Some(error) = errors.first() {
            // What the parser made of the rest is a guess, and so would be any problem with it.
            (file.problems, file.rule_names) = Default::default();
            let span = error.span().unwrap_or_default();
            let span =
                Span::new(text.floor_char_boundary(span.start), text.ceil_char_boundary(span.end));
            file.problem(
                span,
                format!("This is not valid TOML: {}", words::one_line(error.message())),
                None,
            );
        }
        file.exclude = Globs::new(&file.config.exclude);
        file.ignore_references = Globs::new(&file.config.ignore_references);
        file.guidelines = Globs::anchored(&file.config.guidelines);
        file.override_paths =
            file.config.overrides.iter().map(|item| Globs::new(&item.paths)).collect();
        file
    }

    pub(super) fn overrides(&mut self, value: &Value) -> Vec<Override> {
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

    pub(super) fn rules(&mut self, value: &Value) -> BTreeMap<String, Level> {
        let mut levels = BTreeMap::new();
        for (key, value) in
            self.expect(value, value.get_ref().as_table(), "a table of rules").into_iter().flatten()
        {
            // Unquoted, the alias `skills.duplicateId` is a table in TOML.
            let dotted = value.get_ref().as_table().into_iter().flatten().map(|(last, value)| {
                (format!("{}.{}", key.get_ref(), last.get_ref()), last.span(), value)
            });
            let plain = (!value.get_ref().is_table())
                .then(|| (key.get_ref().to_string(), key.span(), value));
            for (name, span, value) in dotted.chain(plain) {
                self.rule_names.push((name.clone(), span.into()));
                levels.extend(self.level(value).map(|level| (name, level)));
            }
        }
        levels
    }

    fn level(&mut self, value: &Value) -> Option<Level> {
        let expected = "\"off\", \"hint\", \"info\", \"warning\" or \"error\"";
        let name = self.expect(value, value.get_ref().as_str(), expected)?;
        let level = Level::from_name(name);
        if level.is_none() {
            self.unknown("level", name, value.span().into(), &Level::ALL.map(Level::name), true);
        }
        level
    }

    pub(super) fn targets(&mut self, value: &Value) -> Option<Vec<String>> {
        let targets = self.strings(value, |file, id, span| {
            if client(id).is_none() {
                file.unknown("target", id, span, &client_ids().collect::<Vec<_>>(), true);
            }
            client(id).is_some()
        });
        value.get_ref().is_array().then_some(targets)
    }

    pub(super) fn globs(&mut self, value: &Value) -> Vec<String> {
        self.strings(value, |file, pattern, span| {
            let report = |error: &globset::Error| {
                file.problem(span, format!("This is not a valid glob: {}", error.kind()), None)
            };
            glob(pattern).inspect_err(report).is_ok()
        })
    }

    pub(super) fn words(&mut self, value: &Value) -> Vec<String> {
        self.strings(value, |_, _, _| true)
    }

    fn strings(
        &mut self,
        value: &Value,
        accept: impl Fn(&mut Self, &str, Span) -> bool,
    ) -> Vec<String> {
        let items = self.expect(
            value,
            value.get_ref().as_array(),
            "a list of strings, as in `[\"a\", \"b\"]`",
        );
        let read =
            |item: &Value| self.string(item).filter(|text| accept(self, text, item.span().into()));
        items.into_iter().flatten().filter_map(read).collect()
    }

    pub(super) fn string(&mut self, value: &Value) -> Option<String> {
        self.expect(value, value.get_ref().as_str(), "a string").map(str::to_string)
    }

    pub(super) fn boolean(&mut self, value: &Value) -> Option<bool> {
        self.expect(value, value.get_ref().as_bool(), "`true` or `false`")
    }

    fn expect<T>(&mut self, value: &Value, read: Option<T>, expected: &str) -> Option<T> {
        if read.is_none() {
            let message = format!("Expected {expected}, not this {}", value.get_ref().type_str());
            self.problem(value.span().into(), message, None);
        }
        read
    }

    pub(super) fn unknown_key(&mut self, key: &str, span: Span, known: &[&str]) {
        self.unknown("key", key, span, known, false);
    }

    fn unknown(&mut self, what: &str, word: &str, span: Span, known: &[&str], is_value: bool) {
        let completion =
            || known.iter().copied().find(|known| word.len() > 2 && known.starts_with(word));
        let suggestion = typos::nearest(word, known.iter().copied()).or_else(completion);
        let advice = match suggestion {
            Some(_) => words::did_you_mean(suggestion),
            None => format!("; expected {}", words::join(known, "or")),
        };
        let replacement =
            suggestion.map(|word| if is_value { format!("\"{word}\"") } else { word.into() });
        self.problem(span, format!("Unknown {what} {}{advice}", code(word)), replacement);
    }

    fn problem(&mut self, span: Span, message: String, replacement: Option<String>) {
        self.problems.push(Problem { span, message, replacement });
    }
}
