//! JSON, TOML and YAML as plain values, for the files of other programs.

use serde_json::Value;

use super::frontmatter::text_start;
use super::yaml::scalar::ScalarType;
use super::yaml::{self, Node};
use crate::spec::discovery::SettingsFormat;
use crate::text::{LineIndex, Span};
use serde_json::Map;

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

/// The value as YAML 1.2 reads it, with aliases and `<<` followed. `None` past `MAX_NODES`.
pub fn typed(node: &Node) -> Option<Value> {
    /// Aliases can make a small file a huge tree.
    const MAX_NODES: usize = 100_000;
    typed_within(node, &mut { MAX_NODES })
}

fn typed_within(node: &Node, nodes_left: &mut usize) -> Option<Value> {
    *nodes_left = nodes_left.checked_sub(1)?;
    if node.is_list() {
        return node.items().iter().map(|item| typed_within(item, nodes_left)).collect();
    } else if !node.is_map() {
        // serde_yaml takes `007` for a string.
        let other = |text: &str| {
            text.parse::<i64>()
                .map(Value::from)
                .or_else(|_| serde_yaml::from_str(text))
                .unwrap_or_else(|_| text.into())
        };
        return Some(node.string().map(Value::from).or(node.text().map(other)).unwrap_or_default());
    }
    let mut map = Map::new();
    let (merges, own): (Vec<_>, Vec<_>) =
        node.entries().iter().partition(|entry| entry.key == "<<");
    let merged =
        merges.iter().flat_map(|merge| [&merge.value].into_iter().chain(merge.value.items()));
    for entry in own.into_iter().chain(merged.flat_map(Node::entries)) {
        let value = typed_within(&entry.value, nodes_left)?;
        map.entry(&entry.key).or_insert(value);
    }
    Some(map.into())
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
