//! JSON with the spans of its strings, and its first syntax error.

use jsonc_parser::ast::{self, Value};
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use super::frontmatter::text_start;
use crate::text::Edit;
use crate::text::{ColumnUnit, LineIndex, Position, Span};
use jsonc_parser::common::Ranged;

#[derive(Debug)]
pub struct Json {
    pub span: Span,
    pub value: JsonValue,
}

#[derive(Debug)]
pub enum JsonValue {
    /// No such key, or text that does not parse.
    Absent,
    Null,
    Bool(bool),
    Number,
    String(String),
    List(Vec<Json>),
    Object(Vec<Member>),
}

#[derive(Debug)]
pub struct Member {
    pub key: String,
    /// With the quotes.
    pub key_span: Span,
    pub value: Json,
}

const NO_VALUE: Json = Json { span: Span { start: 0, end: 0 }, value: JsonValue::Absent };
static ABSENT: Json = NO_VALUE;

/// Accepts comments and trailing commas, so that such a mistake hides no value.
pub fn parse(text: &str) -> Json {
    let start = text_start(text);
    let parsed = parse_to_ast(&text[start..], &CollectOptions::default(), &ParseOptions::default());
    parsed.ok().and_then(|parsed| parsed.value).map_or(NO_VALUE, |value| convert(value, start))
}

fn convert(value: Value, start: usize) -> Json {
    let span_of = |node: &dyn Ranged| Span::new(node.start(), node.end()).shifted(start);
    let member = |own: ast::ObjectProp| Member {
        key_span: span_of(&own.name),
        key: own.name.into_string(),
        value: convert(own.value, start),
    };
    let span = span_of(&value);
    let value = match value {
        Value::NullKeyword(_) => JsonValue::Null,
        Value::BooleanLit(own) => JsonValue::Bool(own.value),
        Value::NumberLit(_) => JsonValue::Number,
        Value::StringLit(own) => JsonValue::String(own.value.into()),
        Value::Array(own) => {
            JsonValue::List(own.elements.into_iter().map(|item| convert(item, start)).collect())
        }
        Value::Object(own) => JsonValue::Object(own.properties.into_iter().map(member).collect()),
    };
    Json { span, value }
}

impl Json {
    pub fn members(&self) -> &[Member] {
        if let JsonValue::Object(members) = &self.value { members } else { &[] }
    }

    /// Of a repeated key, the last counts.
    pub fn member(&self, key: &str) -> Option<&Member> {
        self.members().iter().rfind(|member| member.key == key)
    }

    pub fn get(&self, key: &str) -> &Self {
        self.member(key).map_or(&ABSENT, |member| &member.value)
    }

    pub fn text(&self) -> Option<&str> {
        if let JsonValue::String(text) = &self.value { Some(text) } else { None }
    }

    /// The items of a list, or else the value itself, if there is one.
    pub fn items(&self) -> &[Self] {
        match &self.value {
            JsonValue::List(items) => items,
            JsonValue::Absent => &[],
            _ => std::slice::from_ref(self),
        }
    }

    pub fn is_present(&self) -> bool {
        !matches!(self.value, JsonValue::Absent)
    }

    pub fn is_list(&self) -> bool {
        matches!(self.value, JsonValue::List(_))
    }

    pub fn is_object(&self) -> bool {
        matches!(self.value, JsonValue::Object(_))
    }

    /// What a finding marks: a string's content, the bracket that opens a list or an object, or
    /// else the whole value.
    pub fn report_span(&self) -> Span {
        match &self.value {
            JsonValue::String(text) if !text.is_empty() => {
                Span::new(self.span.start + 1, self.span.end - 1)
            }
            JsonValue::List(_) | JsonValue::Object(_) => Span::sized(self.span.start, 1),
            _ => self.span,
        }
    }

    /// "a list", "a number" and so on.
    pub fn describe(&self) -> &'static str {
        match self.value {
            JsonValue::Absent => "nothing",
            JsonValue::Null => "`null`",
            JsonValue::Bool(_) => "a boolean",
            JsonValue::Number => "a number",
            JsonValue::String(_) => "a string",
            JsonValue::List(_) => "a list",
            JsonValue::Object(_) => "an object",
        }
    }

    /// Adds `written` as the last item of this list or the last member of this object, laid out
    /// like the one before it.
    pub fn append(&self, text: &str, written: &str) -> Edit {
        let last = match &self.value {
            JsonValue::List(items) => items.last().map(|item| item.span),
            _ => self.members().last().map(|own| Span::new(own.key_span.start, own.value.span.end)),
        };
        let Some(last) = last else { return Edit::insert(self.span.start + 1, written) };
        let before = &text[..last.start];
        let gap = &before[before.trim_end().len()..];
        Edit::insert(last.end, format!(",{}{written}", if gap.is_empty() { " " } else { gap }))
    }
}

/// `text` as a JSON string.
pub fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Where strict JSON first fails, and a message.
pub fn first_error(text: &str) -> Option<(Span, String)> {
    let start = text_start(text);
    let json = &text[start..];
    let error = serde_json::from_str::<serde::de::IgnoredAny>(json).err()?;
    let position =
        Position { line: error.line().saturating_sub(1), column: error.column().saturating_sub(1) };
    let at = start + LineIndex::new(json).offset(json, position, ColumnUnit::Bytes);
    let words = error.to_string();
    Some((
        Span::new(at, text.ceil_char_boundary(at + 1)),
        format!("Invalid JSON: {}", words.split(" at line").next()?),
    ))
}
