//! The fields that a client ends up with, typed by its dialect.

use std::borrow::Cow;
use std::rc::Rc;

use super::schema::{self, ValueKind};
use super::tree::ParsedBlock;
use super::{properties, quirks};
use crate::spec::dialect::{Dialect, Schema};
use crate::syntax::yaml::scalar::ScalarType;
use crate::syntax::yaml::{Entry, Node, Scalar, Style, Value};
use crate::text::Span;

#[derive(Clone)]
pub struct LoadedFields<'a> {
    pub(super) tree: Rc<ParsedBlock<'a>>,
    pub(super) dialect: &'static Dialect,
}

impl<'a> LoadedFields<'a> {
    /// `text` is what the spans of the entries are in.
    pub fn new(text: Cow<'a, str>, entries: Vec<Entry>, dialect: &'static Dialect) -> Self {
        Self { tree: Rc::new(ParsedBlock::of_entries(text, entries)), dialect }
    }

    /// An entry from a line scan, whose value is a string whatever it looks like.
    pub fn text_entry(key: &str, text: &str) -> Entry {
        let scalar = Scalar { text: text.into(), style: Style::Quoted, kind: ScalarType::Text };
        let value = Node::new(Span::default(), Value::Scalar(scalar));
        Entry { key: key.into(), key_span: Span::default(), value }
    }

    /// These fields, with `more` replacing any that have the same key.
    pub fn with(&self, more: Vec<Entry>) -> Self {
        let entries = self.entries().into_iter().cloned().chain(more).collect();
        Self::new(self.tree.text.clone(), entries, self.dialect)
    }

    /// Whether the spans of its entries are those of the file, and not of a repaired block.
    pub fn is_in_file(&self) -> bool {
        matches!(self.tree.text, Cow::Borrowed(text) if !text.is_empty())
    }

    /// An empty block counts as a map.
    pub fn is_map(&self) -> bool {
        self.tree.root.as_ref().is_none_or(|root| root.is_map())
    }

    pub fn entries(&self) -> Vec<&Entry> {
        self.tree.root.as_ref().map_or(Vec::new(), |root| self.entries_of(root))
    }

    /// Merged entries come first, so that the last entry of a key is the effective entry.
    pub fn entries_of<'n>(&self, map: &'n Node) -> Vec<&'n Entry> {
        let is_merge = |entry: &Entry| self.dialect.merges && entry.key == "<<";
        let mut entries = Vec::new();
        if let Some(merge) = map.entries().iter().find(|entry| is_merge(entry)) {
            // Aliases can multiply a small input, so only a few merges are followed.
            for source in merge.value.items().iter().take(8).rev().chain([&merge.value]) {
                entries.extend(source.entries().iter().filter(|entry| !is_merge(entry)));
            }
        }
        entries.extend(map.entries().iter().filter(|entry| !is_merge(entry)));
        entries
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.get_in(self.tree.root.as_ref()?, key)
    }

    pub fn get_in<'n>(&self, map: &'n Node, key: &str) -> Option<&'n Node> {
        match map.entries().iter().rfind(|entry| entry.key == key) {
            Some(entry) => Some(&entry.value),
            None if self.dialect.merges => map.get(key),
            None => None,
        }
    }

    pub fn kind(&self, node: &Node) -> ValueKind {
        let node = match &node.value {
            Value::Alias(target) => target,
            _ => node,
        };
        let schema = self.dialect.schema;
        let tag = properties::tag(&self.tree.text, node).map(|tag| tag.of(&self.tree.text));
        match (&node.value, tag) {
            (Value::Map { .. }, Some("!!set")) if schema == Schema::Python => ValueKind::List,
            (Value::Map { .. }, _) => ValueKind::Map,
            (Value::List { .. }, _) => ValueKind::List,
            (Value::Scalar(scalar), Some(tag)) => self.tagged_kind(tag, &scalar.text),
            (Value::Scalar(scalar), None) if scalar.style == Style::Plain => {
                schema::kind(&scalar.text, schema)
            }
            _ => ValueKind::Text,
        }
    }

    fn tagged_kind(&self, tag: &str, text: &str) -> ValueKind {
        match tag {
            "!!binary" if self.dialect.decodes_binary => ValueKind::Binary,
            "!!timestamp" if self.dialect.decodes_binary => ValueKind::Date,
            "!!null" | "!!bool" | "!!int" | "!!float" => schema::kind(text, self.dialect.schema),
            "!" if self.dialect.schema == Schema::Python => schema::kind(text, Schema::Python),
            _ => ValueKind::Text,
        }
    }

    pub fn key_kind(&self, entry: &Entry) -> ValueKind {
        let is_plain = self.tree.text.get(entry.key_span.range()) == Some(&entry.key);
        if is_plain { schema::kind(&entry.key, self.dialect.schema) } else { ValueKind::Text }
    }

    /// The value, where the client turns it into text. A collection is given as it is written.
    pub fn text<'n>(&'n self, node: &'n Node) -> Cow<'n, str> {
        let text = node.scalar().map_or_else(|| node.span.of(&self.tree.text), |own| &own.text);
        match (self.kind(node), self.dialect.schema) {
            (_, Schema::Verbatim) => text.into(),
            (ValueKind::Bool, Schema::Python) if node.lenient_bool() == Some(true) => "True".into(),
            (ValueKind::Bool, Schema::Python) => "False".into(),
            (ValueKind::Bool, _) => text.to_lowercase().into(),
            // Python keeps the `.0` of a whole number, as `Debug` does.
            (ValueKind::Number, Schema::Python) if text.contains('.') => {
                text.parse::<f64>().map_or(text.into(), |number| format!("{number:?}").into())
            }
            (ValueKind::Number, _) if text.contains('.') => {
                text.parse::<f64>().map_or(text.into(), |number| number.to_string().into())
            }
            _ if !self.is_in_file() => text.chars().map(quirks::unmask_control).collect(),
            _ => text.into(),
        }
    }
}
