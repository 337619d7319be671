//! The keys that a JSON Schema declares, for completion, hover and templates.
//!
//! Several schemas may speak of one value, so each function takes a list. References are inlined.

use serde_json::Value;

use crate::config::Pattern;
use crate::spec::shape::{Key, Shape, list};
use crate::syntax::data::texts;
use crate::syntax::yaml::scalar;

/// The keys that a value may have, in the order of their declaration.
pub fn keys(schemas: &[&Value]) -> Vec<Key> {
    let (certain, possible) = (parts(schemas, false), parts(schemas, true));
    let required: Vec<&str> = certain.iter().flat_map(|part| texts(&part["required"])).collect();
    let mut names: Vec<&str> = possible
        .iter()
        .filter_map(|part| part["properties"].as_object())
        .flat_map(|properties| properties.keys().map(String::as_str))
        .collect();
    names.extend(possible.iter().flat_map(|part| texts(&part["required"])));

    let mut seen = rustc_hash::FxHashSet::default();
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

pub fn key_patterns(schema: &Value) -> Vec<Pattern> {
    let parts = parts(&[schema], true);
    let all = parts.iter().filter_map(|part| part["patternProperties"].as_object()).flatten();
    all.filter(|(_, schema)| **schema != false)
        .filter_map(|(source, _)| Pattern::new(source).ok())
        .collect()
}

pub fn as_yaml(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), scalar::write)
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
        return Shape::OneOf(choices);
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
            let dependent = ["dependentSchemas", "dependencies"]
                .into_iter()
                .filter_map(|keyword| part[keyword].as_object());
            all.extend(dependent.flat_map(|schemas| schemas.values()));
        }
        next += 1;
    }
    all
}

fn first<'a>(parts: &[&'a Value], keyword: &str) -> Option<&'a Value> {
    parts.iter().find_map(|part| part.get(keyword))
}
