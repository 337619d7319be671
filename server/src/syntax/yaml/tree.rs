use std::sync::Arc;

use super::scalar::{self, ScalarType};
use crate::text::Span;

#[derive(Clone, Debug)]
pub struct Node {
    /// Quotes and block headers are inside the span; tags and anchors are not.
    pub span: Span,
    pub value: Value,
    /// The node has a tag or an anchor, so moving or rewriting it could change other values.
    pub has_properties: bool,
}

#[derive(Clone, Debug)]
pub enum Value {
    Scalar(Scalar),
    List {
        items: Vec<Node>,
        flow: bool,
    },
    Map {
        entries: Vec<Entry>,
        flow: bool,
    },
    /// Shares its target, so that aliases never multiply memory.
    Alias(Arc<Node>),
    /// The value did not parse. A syntax error says why, and no other finding should.
    Broken,
}

#[derive(Clone, Debug)]
pub struct Scalar {
    /// The decoded text, as spelled: `1.10` stays `1.10`. Empty for an omitted value.
    pub text: String,
    pub style: Style,
    pub kind: ScalarType,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    Quoted,
    Block,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: String,
    pub key_span: Span,
    pub value: Node,
}

impl Entry {
    pub fn span(&self) -> Span {
        Span::new(self.key_span.start, self.value.span.end.max(self.key_span.end))
    }

    /// The span for a finding about the value: the value, or the key if the value is omitted.
    pub fn report_span(&self) -> Span {
        if self.value.span.is_empty() { self.key_span } else { self.value.span }
    }
}

impl Node {
    pub fn new(span: Span, value: Value) -> Self {
        Self { span, value, has_properties: false }
    }

    /// The value, or an alias's target.
    pub fn resolved(&self) -> &Value {
        match &self.value {
            Value::Alias(target) => &target.value,
            value => value,
        }
    }

    pub fn scalar(&self) -> Option<&Scalar> {
        match self.resolved() {
            Value::Scalar(scalar) => Some(scalar),
            _ => None,
        }
    }

    /// The spelling of any scalar but null.
    pub fn text(&self) -> Option<&str> {
        self.scalar()
            .filter(|scalar| scalar.kind != ScalarType::Null)
            .map(|scalar| scalar.text.as_str())
    }

    /// The text, if YAML 1.2 reads it as a string.
    pub fn string(&self) -> Option<&str> {
        self.scalar().filter(|scalar| scalar.kind.is_string()).map(|scalar| scalar.text.as_str())
    }

    /// The value as the most lenient reader takes it: `yes`, `on`, `1` and `"true"` count.
    pub fn lenient_bool(&self) -> Option<bool> {
        scalar::lenient_bool(self.text()?)
    }

    pub fn kind(&self) -> Option<ScalarType> {
        self.scalar().map(|scalar| scalar.kind)
    }

    pub fn is_null(&self) -> bool {
        self.kind() == Some(ScalarType::Null)
    }

    pub fn is_broken(&self) -> bool {
        matches!(self.value, Value::Broken)
    }

    pub fn is_map(&self) -> bool {
        matches!(self.resolved(), Value::Map { .. })
    }

    pub fn is_list(&self) -> bool {
        matches!(self.resolved(), Value::List { .. })
    }

    pub fn is_flow(&self) -> bool {
        matches!(self.value, Value::List { flow: true, .. } | Value::Map { flow: true, .. })
    }

    pub fn is_alias(&self) -> bool {
        matches!(self.value, Value::Alias(_))
    }

    pub fn entries(&self) -> &[Entry] {
        match self.resolved() {
            Value::Map { entries, .. } => entries,
            _ => &[],
        }
    }

    pub fn items(&self) -> &[Node] {
        match self.resolved() {
            Value::List { items, .. } => items,
            _ => &[],
        }
    }

    /// The entry for `key`, also from a map merged in with `<<`.
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        let own = |node| Self::entries(node).iter().find(|entry| entry.key == key);
        own(self).or_else(|| {
            let merged = &self.entries().iter().find(|entry| entry.key == "<<")?.value;
            own(merged).or_else(|| merged.items().iter().find_map(own))
        })
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.value)
    }

    /// The items of the list under `key`.
    pub fn list(&self, key: &str) -> &[Node] {
        self.get(key).map_or(&[], Node::items)
    }

    /// This node and all that are written inside it. Aliases are not followed.
    pub fn descendants(&self) -> Vec<&Node> {
        let mut all = vec![self];
        let mut next = 0;
        while let Some(node) = all.get(next) {
            match &node.value {
                Value::List { items, .. } => all.extend(items),
                Value::Map { entries, .. } => all.extend(entries.iter().map(|entry| &entry.value)),
                _ => {}
            }
            next += 1;
        }
        all
    }

    /// Where the scalar's text stands, if it is written without escapes or folding.
    pub fn text_span(&self, source: &str) -> Option<Span> {
        let Value::Scalar(scalar) = &self.value else { return None };
        let text = if scalar.style == Style::Block { scalar.text.trim_end() } else { &scalar.text };
        let start = self.span.of(source).rfind(text)?;
        Some(Span::sized(self.span.start + start, text.len()))
    }

    /// "a list", "a number" and so on.
    pub fn describe(&self) -> &'static str {
        match self.resolved() {
            Value::Scalar(scalar) => scalar.kind.describe(),
            Value::List { .. } => "a list",
            Value::Map { .. } => "a map",
            Value::Alias(_) | Value::Broken => "unreadable",
        }
    }
}
