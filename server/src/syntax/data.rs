//! JSON, TOML and YAML as plain values, for the files of other programs.

use serde_json::Value;

use super::frontmatter::text_start;
use super::yaml::scalar::ScalarType;
use super::yaml::{self, Node};
use crate::spec::discovery::SettingsFormat;
use crate::text::{LineIndex, Span};

/// The error is a line number. The parser's own message could quote a secret.
pub fn parse(text: &str, language: SettingsFormat) -> Result<Value, usize> {
    let text = &text[text_start(text)..];
    let line_at = |offset| LineIndex::new(text).line_of(offset) + 1;
    if text.trim().is_empty() {
        return Ok(Value::Null);
    }
    match language {
        SettingsFormat::Json => serde_json::from_str(text).map_err(|error| error.line()),
        SettingsFormat::LooseJson => jsonc_parser::parse_to_serde_value(text, &Default::default())
            .map_err(|error| error.line_display()),
        SettingsFormat::Toml => {
            toml::from_str(text).map_err(|error| line_at(error.span().map_or(0, |span| span.start)))
        }
        SettingsFormat::Yaml => {
            let read = yaml::parse(text, Span::new(0, text.len()), &[]);
            match read.errors.first().map(|error| error.span).or(read.too_deep) {
                Some(error) => Err(line_at(error.start)),
                None => Ok(read.root.as_ref().map_or(Value::Null, of_node)),
            }
        }
    }
}

/// Numbers become text. An alias of a list or a map is not followed, since that can multiply.
pub fn of_node(node: &Node) -> Value {
    if node.kind() == Some(ScalarType::Bool) {
        node.lenient_bool().into()
    } else if node.scalar().is_some() || node.is_alias() {
        node.text().into()
    } else if node.is_list() {
        node.items().iter().map(of_node).collect()
    } else {
        node.entries().iter().map(|entry| (entry.key.clone(), of_node(&entry.value))).collect()
    }
}

/// The value at a path with dots, or null.
pub fn at<'a>(value: &'a Value, path: &str) -> &'a Value {
    path.split('.').fold(value, |value, key| &value[key])
}

/// The texts in a list, or the one text.
pub fn texts(value: &Value) -> impl Iterator<Item = &str> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().filter_map(Value::as_str)
}
