//! The keys that a JSON Schema declares, for completion, hover and templates.
//!
//! Several schemas may speak of one value, so each function takes a list. References are inlined.

use serde_json::Value;

use crate::spec::shape::{Key, Shape, list};
use crate::syntax::data::texts;
use crate::syntax::yaml::scalar;
use jsonschema::Validator;
use rustc_hash::FxHashSet;
use serde_json::json;

const DEPENDENCIES: [&str; 3] = ["dependentRequired", "dependentSchemas", "dependencies"];

/// The keys that a value may have, in the order of their declaration.
pub fn keys(schemas: &[&Value]) -> Vec<Key> {
    let (certain, possible) = (parts(schemas, false), parts(schemas, true));
    let required: Vec<&str> = certain.iter().flat_map(|part| texts(&part["required"])).collect();
    let mut names: Vec<&str> = possible
        .iter()
        .filter_map(|part| part["properties"].as_object())
        .flat_map(|properties| properties.keys().map(String::as_str))
        .collect();
    for part in &possible {
        // A key that a condition asks about is meant to be there at times.
        let conditions = parts(&Vec::from_iter(part.get("if")), true);
        let asked = conditions
            .iter()
            .filter_map(|own| own["properties"].as_object())
            .flat_map(|own| own.keys());
        names.extend(asked.map(String::as_str));
        names.extend(conditions.iter().chain([part]).flat_map(|own| texts(&own["required"])));
        for (key, needed) in
            DEPENDENCIES.iter().filter_map(|keyword| part[keyword].as_object()).flatten()
        {
            names.extend([key.as_str()].into_iter().chain(texts(needed)));
        }
    }

    let mut seen = FxHashSet::default();
    let key = |name: &str| {
        let [always, ever] = [&certain, &possible].map(|parts| {
            Vec::from_iter(parts.iter().filter_map(|part| part["properties"].get(name)))
        });
        let (certain, possible) = (parts(&always, false), parts(&ever, true));
        let is_forbidden = |part: &&Value| {
            **part == false || part["not"].as_object().is_some_and(|not| not.is_empty())
        };
        let doc = first(&possible, "description").or(first(&possible, "title"));
        (!certain.iter().any(is_forbidden)).then(|| Key {
            name: name.into(),
            shape: shape(&ever),
            required: required.contains(&name),
            limit: first(&certain, "maxLength").and_then(Value::as_u64).map(|limit| limit as usize),
            doc: doc.and_then(Value::as_str).unwrap_or_default().into(),
            default: first(&certain, "const").or(first(&certain, "default")).map(as_yaml),
        })
    };
    names.into_iter().filter(|name| seen.insert(*name)).filter_map(key).collect()
}

pub fn key_patterns(schema: &Value) -> Vec<Validator> {
    pattern_properties(&parts(&[schema], true))
        .filter(|(_, schema)| **schema != false)
        .filter_map(|(pattern, _)| matcher(pattern))
        .collect()
}

pub fn metadata_patterns(schema: &Value) -> Vec<Validator> {
    let metadata = Vec::from_iter(
        parts(&[schema], true).iter().filter_map(|part| part["properties"].get("metadata")),
    );
    let parts = parts(&metadata, true);
    let others = parts.iter().filter_map(|part| Some(("", part.get("additionalProperties")?)));
    let typed = pattern_properties(&parts)
        .chain(others)
        .filter(|(_, schema)| !matches!(shape(&[schema]), Shape::Any));
    typed.filter_map(|(pattern, _)| matcher(pattern)).collect()
}

fn pattern_properties<'a>(parts: &[&'a Value]) -> impl Iterator<Item = (&'a str, &'a Value)> {
    let all = parts.iter().filter_map(|part| part["patternProperties"].as_object()).flatten();
    all.map(|(pattern, schema)| (pattern.as_str(), schema))
}

fn matcher(pattern: &str) -> Option<Validator> {
    jsonschema::validator_for(&json!({ "pattern": pattern })).ok()
}

/// The value as it can be written anywhere, also between brackets.
pub fn as_yaml(value: &Value) -> String {
    match value.as_str() {
        Some(text) if text.contains([',', '[', ']', '{', '}']) => scalar::quote(text),
        Some(text) => scalar::write(text),
        None => value.to_string(),
    }
}

fn shape(schemas: &[&Value]) -> Shape {
    let parts = parts(schemas, true);
    let values = parts
        .iter()
        .flat_map(|part| part["enum"].as_array().into_iter().flatten().chain(part.get("const")));
    let mut choices: Vec<String> = Vec::new();
    for choice in values.map(as_yaml) {
        if !choices.contains(&choice) {
            choices.push(choice);
        }
    }
    if !choices.is_empty() {
        let mut branches = parts
            .iter()
            .flat_map(|part| ["anyOf", "oneOf"].map(|keyword| part[keyword].as_array()))
            .flatten()
            .flatten();
        let is_open = branches.any(|branch| branch.get("enum").or(branch.get("const")).is_none());
        return if is_open {
            Shape::Either(vec![Shape::OneOf(choices), Shape::Any])
        } else {
            Shape::OneOf(choices)
        };
    }
    let mut types: Vec<&str> = parts.iter().flat_map(|part| texts(&part["type"])).collect();
    types.extend(first(&parts, "properties").or(first(&parts, "required")).map(|_| "object"));
    types.extend(first(&parts, "items").map(|_| "array"));
    types.sort_unstable();
    types.dedup();
    let of_type = |name| match name {
        "array" => list(shape(&Vec::from_iter(parts.iter().filter_map(|part| part.get("items"))))),
        "boolean" => Shape::Bool,
        "integer" => Shape::Integer,
        "null" => Shape::Null,
        "number" => Shape::Number,
        "object" => Shape::Map(keys(schemas)),
        _ => Shape::Text,
    };
    match types[..] {
        [] => Shape::Any,
        [only] => of_type(only),
        _ => Shape::Either(types.into_iter().map(of_type).collect()),
    }
}

/// The schemas with those that they combine, and optionally with those that apply only at times.
fn parts<'a>(schemas: &[&'a Value], with_conditional: bool) -> Vec<&'a Value> {
    let items = |value: &'a Value| value.as_array().into_iter().flatten();
    let mut all = schemas.to_vec();
    let mut next = 0;
    while let Some(&part) = all.get(next) {
        all.extend(items(&part["allOf"]));
        if with_conditional {
            all.extend(items(&part["anyOf"]).chain(items(&part["oneOf"])));
            all.extend(["then", "else"].into_iter().filter_map(|keyword| part.get(keyword)));
            let dependent = DEPENDENCIES.iter().filter_map(|keyword| part[keyword].as_object());
            all.extend(dependent.flat_map(|schemas| schemas.values()));
        }
        next += 1;
    }
    all
}

fn first<'a>(parts: &[&'a Value], keyword: &str) -> Option<&'a Value> {
    parts.iter().find_map(|part| part.get(keyword))
}
