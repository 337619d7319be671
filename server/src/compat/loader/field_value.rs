//! A field's value as a client parsed it, and helpers that report reasons at the field's span.

use std::borrow::Cow;

use super::state::Loader;
use crate::compat::verdict::Cause;
use crate::spec::outcome::{Limit, Outcome};
use crate::syntax::loading::{LoadedFields, ValueKind};
use crate::syntax::yaml::scalar::ScalarType;
use crate::syntax::yaml::{Entry, Node, SourceMap};
use crate::text::Span;

pub enum FieldValue<'a> {
    Missing,
    Null,
    Empty,
    /// Nothing but white space.
    Blank,
    Text(Cow<'a, str>),
    NotText(ValueKind, Cow<'a, str>),
    Collection(ValueKind),
}

pub fn field_value<'a>(fields: &'a LoadedFields, key: &str) -> FieldValue<'a> {
    let Some(value) = fields.get(key) else { return FieldValue::Missing };
    match (fields.kind(value), fields.text(value)) {
        (ValueKind::Null, _) => FieldValue::Null,
        (kind @ (ValueKind::List | ValueKind::Map), _) => FieldValue::Collection(kind),
        (ValueKind::Text, text) if text.trim_matches('\n').is_empty() => FieldValue::Empty,
        (ValueKind::Text, text) if text.trim().is_empty() => FieldValue::Blank,
        (ValueKind::Text, text) => FieldValue::Text(text),
        (kind, text) => FieldValue::NotText(kind, text),
    }
}

impl Loader<'_> {
    pub(super) fn mark(&self, key: &str) -> Span {
        self.file.entry(key).map_or(self.file.first_line, Entry::report_span)
    }

    pub(super) fn key_span(&self, key: &str) -> Span {
        self.file.entry(key).map_or(self.file.first_line, |entry| entry.key_span)
    }

    /// Where `part` of the client's `text` for a field is written, or else the whole value.
    pub(super) fn in_source(&self, key: &str, text: &str, part: Span) -> Span {
        let source = &self.file.document.text;
        match self.file.entry(key).map(|entry| &entry.value) {
            Some(value) if value.text().is_some_and(|written| written.starts_with(text)) => {
                SourceMap::new(source, value).span(part)
            }
            Some(value) if value.span.of(source).starts_with(text) => {
                part.shifted(value.span.start)
            }
            _ => self.mark(key),
        }
    }

    pub(super) fn as_bool(&self, fields: &LoadedFields, value: &Node) -> Option<bool> {
        let rules = &self.client.fields;
        let is_accepted = match value.text()? {
            _ if fields.kind(value) == ValueKind::Bool => true,
            "true" | "false" => rules.quoted_booleans,
            _ => rules.worded_booleans,
        };
        value.lenient_bool().filter(|_| is_accepted)
    }

    pub(super) fn is_on(&self, fields: &LoadedFields, key: &str) -> bool {
        fields.get(key).is_some_and(|value| self.as_bool(fields, value) == Some(true))
    }

    /// Also covers a field that is written in the file but that the client failed to read.
    pub(super) fn missing(&mut self, key: &'static str, outcome: Outcome) {
        let yaml = self.file.document.yaml();
        let written = yaml.get(key).filter(|value| !value.is_null());
        if let Some(culprit) = self.culprit.clone().filter(|_| written.is_some()) {
            self.blame(outcome, &culprit);
        } else if let Some(merge) = written.and(yaml.entry("<<")) {
            let fact = || format!("a `{key}` that comes only through `<<`");
            self.note(outcome, Cause::Parser, merge.key_span, fact);
        } else {
            self.note(outcome, Cause::Missing(key), self.file.first_line, || format!("no `{key}`"));
        }
    }

    pub(super) fn empty(&mut self, key: &'static str, outcome: Outcome) {
        self.note(outcome, Cause::Missing(key), self.mark(key), || format!("an empty `{key}`"));
    }

    pub(super) fn wrong_type(&mut self, key: &'static str, kind: ValueKind, outcome: Outcome) {
        let written = self.file.entry(key).map(|entry| &entry.value);
        let fact = || format!("a `{key}` that is read as {}", kind.describe());
        // A repair can turn a valid map into text.
        let is_changed = written.is_some_and(|value| value.is_broken() || value.is_map());
        if let Some(culprit) =
            self.culprit.clone().filter(|_| is_changed && kind == ValueKind::Text)
        {
            return self.blame(outcome, &culprit);
        }
        // To other parsers `12:30` is text.
        let is_dialect =
            kind != ValueKind::Text && written.and_then(Node::kind) == Some(ScalarType::Text);
        let cause = if is_dialect { Cause::Parser } else { Cause::Type(key) };
        self.note(outcome, cause, self.mark(key), fact);
    }

    pub(super) fn length(&mut self, key: &'static str, text: &str, limit: Option<Limit>) {
        let Some(limit) = limit.filter(|limit| limit.if_exceeded != Outcome::Loads) else { return };
        let Some(at) = limit.exceeded_at(text) else { return };
        let span = self.in_source(key, text, Span::new(at, text.len()));
        self.note(limit.if_exceeded, Cause::Length(key), span, || {
            format!("a `{key}` over {}", limit.describe())
        });
    }
}
