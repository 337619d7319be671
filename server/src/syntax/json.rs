//! JSON with the spans of its strings, and its first syntax error.

use jsonc_parser::ast::{self, Value};
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use super::frontmatter::text_start;
use crate::text::{ColumnUnit, LineIndex, Position, Span};

/// Keeps only strings, and the lists and objects that may contain them.
#[derive(Debug, Default)]
pub enum Json {
    /// The span lies inside the quotes.
    String(Span, String),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
    #[default]
    Other,
}

/// Accepts comments and trailing commas, so that such a mistake hides no string.
pub fn parse(text: &str) -> Json {
    let start = text_start(text);
    let parsed = parse_to_ast(&text[start..], &CollectOptions::default(), &ParseOptions::default());
    parsed.ok().and_then(|parsed| parsed.value).map_or(Json::Other, |value| convert(value, start))
}

fn convert(value: Value, start: usize) -> Json {
    let property = |own: ast::ObjectProp| (own.name.into_string(), convert(own.value, start));
    match value {
        Value::StringLit(own) => Json::String(
            Span::new(own.range.start + 1, own.range.end - 1).shifted(start),
            own.value.into(),
        ),
        Value::Array(own) => {
            Json::List(own.elements.into_iter().map(|item| convert(item, start)).collect())
        }
        Value::Object(own) => Json::Object(own.properties.into_iter().map(property).collect()),
        _ => Json::Other,
    }
}

impl Json {
    /// Of a repeated key, the last value counts.
    pub fn get(&self, key: &str) -> &Self {
        let Self::Object(entries) = self else { return &Self::Other };
        entries.iter().rfind(|(own, _)| own == key).map_or(&Self::Other, |(_, value)| value)
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::String(_, text) = self { Some(text) } else { None }
    }

    /// The items of a list, or else the value itself.
    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { std::slice::from_ref(self) }
    }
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
