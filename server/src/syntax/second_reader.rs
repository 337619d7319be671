//! `serde_yaml` as a second opinion: what Rust clients see, and proof that a fix kept the values.
//!
//! It is quadratic on deep nesting, so callers pass only text that our own reader has bounded.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_yaml::{Mapping, Value};

use super::expansion::expands_little;
use super::yaml::{MAX_DEPTH, scalar};

/// Whether a Rust client can read `yaml` into a struct with a name and a description.
pub fn loads_as_struct(yaml: &str) -> bool {
    #[derive(Deserialize)]
    struct Frontmatter {
        #[serde(rename = "name")]
        _name: Option<IgnoredAny>,
        #[serde(rename = "description")]
        _description: Option<IgnoredAny>,
        #[serde(rename = "metadata")]
        _metadata: Option<IgnoredAny>,
    }
    is_shallow(yaml) && serde_yaml::from_str::<Frontmatter>(yaml).is_ok()
}

/// The text with those one-line values quoted that have a colon and a space, or that start with
/// a bracket, `@` or backtick and do not parse. Block scalars are left alone.
pub fn quote_doubtful_values(yaml: &str) -> String {
    let mut block_indent = None;
    let mut repaired = String::new();
    for line in yaml.lines() {
        let indent = line.len() - line.trim_start_matches(' ').len();
        block_indent = block_indent.filter(|&block| indent > block || line.trim().is_empty());
        let entry = line.split_once(": ").filter(|_| block_indent.is_none());
        match entry.map(|(key, value)| (key, value.trim())) {
            Some((_, value)) if value.starts_with(['|', '>']) => {
                block_indent = Some(indent);
                repaired.push_str(line);
            }
            Some((key, value)) if is_doubtful(value) => {
                repaired.extend([key, ": ", &scalar::quote(value)]);
            }
            _ => repaired.push_str(line),
        }
        repaired.push('\n');
    }
    repaired
}

fn is_doubtful(value: &str) -> bool {
    let parses = || is_shallow(value) && serde_yaml::from_str::<IgnoredAny>(value).is_ok();
    match value.chars().next() {
        Some('"' | '\'') => false,
        Some('[' | '{' | '@' | '`') => !parses(),
        _ => value.contains(": ") || value.contains(":\t"),
    }
}

/// Whether `after` is `before` with only `key` moved under `metadata`, as the string `text`.
/// `None` if this reader cannot read `before`.
pub fn is_faithful_move(before: &str, after: &str, key: &str, text: &str) -> Option<bool> {
    let read = |yaml: &str| serde_yaml::from_str::<Mapping>(yaml).ok();
    if !is_shallow(before) || !expands_little(before) {
        return None;
    }
    let mut expected = read(before)?;
    expected.shift_remove(key)?;
    let metadata = expected.entry("metadata".into()).or_insert(Value::Null);
    if metadata.is_null() {
        *metadata = Mapping::new().into();
    }
    let is_new = metadata.as_mapping_mut()?.insert(key.into(), text.into()).is_none();
    Some(is_new && expands_little(after) && read(after) == Some(expected))
}

/// A bound on nesting that holds for broken text too. Brackets in strings only raise it.
fn is_shallow(yaml: &str) -> bool {
    let mut depth = 0usize;
    yaml.bytes().all(|byte| {
        match byte {
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth <= 16 * MAX_DEPTH
    })
}
