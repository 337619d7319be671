//! Declares the fields that several skills have, so that every skill of today satisfies the schema.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value, json};

use crate::document::house_schema::is_near;
use crate::spec::client_fields::{CLIENT_FIELDS, client_field};
use crate::spec::fields::{FIELDS, field};
use crate::text::typos::letters;

const MIN_SKILLS_TO_DECLARE: usize = 2;
const MIN_SKILLS_TO_REQUIRE: usize = 3;

/// A closed set has few values, and each is used several times.
const MAX_CHOICES: usize = 8;
const MIN_USES_OF_CHOICE: usize = 3;

/// The values of these keys name people, places or topics, so a new one is no mistake.
const OPEN_SETS: [&str; 12] = [
    "author",
    "owner",
    "maintainer",
    "team",
    "source",
    "origin",
    "vendor",
    "publisher",
    "tag",
    "keyword",
    "language",
    "license",
];

/// Adds to `schema` the keys that `maps` share. They are from a repository with `skill_count` skills.
pub fn declare(maps: &[&Value], skill_count: usize, is_top_level: bool, schema: &mut Value) {
    let mut uses: BTreeMap<&str, Vec<&Value>> = BTreeMap::new();
    for (key, value) in maps.iter().filter_map(|map| map.as_object()).flatten() {
        uses.entry(key).or_default().push(value);
    }
    uses.retain(|_, values| values.len() >= MIN_SKILLS_TO_DECLARE);
    let (mut properties, mut required) = (Map::new(), Vec::new());
    for (&key, values) in uses.iter().filter(|(key, _)| !is_typo(key, &uses, is_top_level)) {
        let Some(declaration) = declaration(key, values, skill_count, is_top_level) else {
            continue;
        };
        properties.insert(key.into(), declaration);
        if values.len() == skill_count && values.len() >= MIN_SKILLS_TO_REQUIRE {
            required.push(key);
        }
    }
    schema["type"] = "object".into();
    if !required.is_empty() {
        schema["required"] = required.into();
    }
    schema["properties"] = properties.into();
}

/// Whether the key is a slip for a built-in key, or for one that far more skills have.
fn is_typo(key: &str, uses: &BTreeMap<&str, Vec<&Value>>, is_top_level: bool) -> bool {
    let of_built_in = || {
        FIELDS.iter().any(|own| is_near(key, &own.name) && key.strip_suffix('s') != Some(&own.name))
            || CLIENT_FIELDS.iter().any(|own| letters(key) == letters(&own.name))
    };
    let of_usual = uses
        .iter()
        .any(|(other, values)| values.len() >= 10 * uses[key].len() && is_near(key, other));
    field(key).or(client_field(key)).is_none() && (of_usual || (is_top_level && of_built_in()))
}

/// `None` for a key that the built-in rules should go on judging.
fn declaration(
    key: &str,
    values: &[&Value],
    skill_count: usize,
    is_top_level: bool,
) -> Option<Value> {
    let mut declaration = json!({});
    match (is_top_level, field(key)) {
        (true, Some(own)) if own.required => return None,
        (true, Some(_)) if key == "metadata" && values.iter().all(|value| value.is_object()) => {
            declare(values, skill_count, false, &mut declaration)
        }
        (true, Some(_)) => {}
        (true, None) if client_field(key).is_some() => {}
        // A number under `metadata` is a slip, whereas a list or a map is meant.
        (false, _) if values.iter().any(|value| value.is_number() || value.is_boolean()) => {
            return None;
        }
        _ => match closed_set(key, values) {
            Some(choices) => declaration["enum"] = json!(choices),
            None => declaration["type"] = types(values),
        },
    }
    Some(declaration)
}

fn types(values: &[&Value]) -> Value {
    let name = |value: &&Value| match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    };
    let names: BTreeSet<&str> = values.iter().map(name).collect();
    if names.len() == 1 { json!(names.first()) } else { json!(names) }
}

fn closed_set<'a>(key: &str, values: &[&'a Value]) -> Option<Vec<&'a str>> {
    let is_word = |text: &&str| {
        !text.is_empty() && text.chars().all(|c| c.is_alphabetic() || c == '-' || c == '_')
    };
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for value in values {
        *counts.entry(value.as_str().filter(is_word)?).or_default() += 1;
    }
    let is_closed = (2..=MAX_CHOICES).contains(&counts.len())
        && counts.values().all(|count| *count >= MIN_USES_OF_CHOICE)
        && !key
            .to_lowercase()
            .split(['-', '_', ' '])
            .any(|word| OPEN_SETS.contains(&word.trim_end_matches('s')));
    is_closed.then(|| counts.into_keys().collect())
}
