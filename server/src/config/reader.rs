//! Reads TOML values into settings, and records a problem for each wrong key or value.

use std::collections::BTreeMap;

use toml::Spanned;
use toml::de::DeValue;

use super::globs::Globs;
use super::globs::glob;
use super::level::Level;
use super::pattern::Pattern;
use super::section::RequiredSection;
use crate::spec::clients::{client, client_ids};
use crate::text::words::{self, code};
use crate::text::{Span, typos};
use std::sync::Arc;

#[derive(Debug)]
pub struct Problem {
    pub span: Span,
    pub message: String,
    /// What to write at `span` instead.
    pub replacement: Option<String>,
}

pub type Value<'a> = Spanned<DeValue<'a>>;

#[derive(Default)]
pub struct TableReader {
    pub problems: Vec<Problem>,
    pub rule_names: Vec<(String, Span)>,
    pub schemas: Vec<(String, Span)>,
    pub lists: Vec<(String, Span)>,
}

impl TableReader {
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

    pub(super) fn lowest_level(&mut self, value: &Value) -> Option<Level> {
        let level = self.level(value)?;
        if level == Level::Off {
            let message = "`level` cannot be \"off\". Write \"hint\" to list every finding".into();
            self.problem(value.span().into(), message, Some("\"hint\"".into()));
        }
        Some(level).filter(|level| *level != Level::Off)
    }

    pub(super) fn level(&mut self, value: &Value) -> Option<Level> {
        let expected = "\"off\", \"hint\", \"info\", \"warning\" or \"error\"";
        let name = self.expect(value, value.get_ref().as_str(), expected)?;
        let level = Level::from_name(name);
        if level.is_none() {
            self.unknown("level", name, value.span().into(), &Level::ALL.map(Level::name), true);
        }
        level
    }

    pub(super) fn targets(&mut self, value: &Value) -> Option<Vec<String>> {
        let targets = self.strings(value, |reader, id, span| {
            if client(id).is_none() {
                reader.unknown("target", id, span, &client_ids().collect::<Vec<_>>(), true);
            }
            client(id).is_some()
        });
        value.get_ref().is_array().then_some(targets)
    }

    pub(super) fn globs(&mut self, value: &Value) -> Vec<String> {
        self.strings(value, Self::accept_glob)
    }

    pub(super) fn glob(&mut self, value: &Value) -> Option<String> {
        self.string(value).filter(|pattern| self.accept_glob(pattern, value.span().into()))
    }

    pub(super) fn file_globs(&mut self, value: &Value) -> Option<Globs> {
        Some(Globs::with_exceptions(&self.globs(value)))
    }

    pub(super) fn each_glob(&mut self, value: &Value) -> Option<Arc<[Globs]>> {
        Some(self.globs(value).chunks(1).map(Globs::anchored).collect())
    }

    fn accept_glob(&mut self, pattern: &str, span: Span) -> bool {
        let report = |error: &globset::Error| {
            self.problem(span, format!("This is not a valid glob: {}", error.kind()), None)
        };
        glob(pattern).inspect_err(report).is_ok()
    }

    pub(super) fn pattern(&mut self, value: &Value) -> Option<Pattern> {
        let source = self.string(value)?;
        Pattern::new(&source)
            .map_err(|message| self.problem(value.span().into(), message, None))
            .ok()
    }

    pub(super) fn limit(&mut self, value: &Value) -> Option<usize> {
        let number = value.get_ref().as_integer();
        let number =
            number.and_then(|number| usize::from_str_radix(number.as_str(), number.radix()).ok());
        self.expect(value, number.filter(|number| *number > 0), "a whole number from 1 up")
    }

    pub(super) fn headings(&mut self, value: &Value) -> Option<Arc<[RequiredSection]>> {
        let titles = self.strings(value, |reader, title, span| {
            let is_title = RequiredSection::parse(title).is_some();
            if !is_title {
                reader.problem(span, "Expected the title of a heading, on one line".into(), None);
            }
            is_title
        });
        Some(titles.iter().filter_map(|title| RequiredSection::parse(title)).collect())
    }

    pub(super) fn schema(&mut self, value: &Value) -> Option<Arc<str>> {
        let path = self.string(value)?;
        self.schemas.push((path.clone(), value.span().into()));
        Some(path.into())
    }

    pub(super) fn lists(&mut self, value: &Value) -> Option<Arc<[String]>> {
        let paths = self.strings(value, |reader, path, span| {
            reader.lists.push((path.into(), span));
            true
        });
        Some(paths.into())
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

    pub(super) fn expect<T>(
        &mut self,
        value: &Value,
        read: Option<T>,
        expected: &str,
    ) -> Option<T> {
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

    pub(super) fn problem(&mut self, span: Span, message: String, replacement: Option<String>) {
        self.problems.push(Problem { span, message, replacement });
    }
}
