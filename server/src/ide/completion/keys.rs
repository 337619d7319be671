//! The keys that a map does not have yet.

use super::whole_word;
use super::yaml_context::YamlContext;
use super::{Completion, Kind};
use crate::document::Role;
use crate::ide::hover::field::describe;
use crate::ide::known_keys;
use crate::spec::fields::field;
use crate::spec::shape::{Key, Shape};
use crate::syntax::yaml::scalar;
use crate::text::Span;
use crate::text::lines::{line_at, line_ending};
use crate::workspace::FileContext;

pub fn complete(file: &FileContext, context: &YamlContext) -> Vec<Completion> {
    let text = file.text();
    let is_key_character = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
    if !context.typed.of(text).chars().all(is_key_character)
        || context.typed.of(text).starts_with('-')
    {
        return Vec::new();
    }
    let span = whole_word(text, context.typed, is_key_character);
    let has_colon = text[span.end..].trim_start_matches(' ').starts_with(':');
    let is_top_of_skill = file.role == Role::SkillFile && context.parents.is_empty();
    let is_wanted = |key: &Key| {
        !is_top_of_skill
            || field(&key.name).is_some()
            || known_keys::declared(file, &[&key.name]).is_some()
            || file.settings.targets().iter().any(|target| target.reads(&key.name))
    };
    let mut keys = known_keys::under(file, &context.parents);
    keys.retain(|key| !context.siblings.contains(&key.name.as_str()) && is_wanted(key));
    keys.sort_by_key(|key| !key.required);
    let complete = |key: &Key| Completion {
        text: if has_colon {
            scalar::write(&key.name)
        } else {
            scalar::write(&key.name) + &after_key(text, span, &key.shape)
        },
        detail: key.required.then(|| "required".into()),
        documentation: Some(describe(file, key, context.parents.is_empty())),
        retrigger: !key.shape.choices().is_empty()
            || key.shape.is_path()
            || matches!(key.name.as_str(), "name" | "license" | "allowed-tools" | "skill"),
        ..Completion::new(Kind::Field, span, &key.name)
    };
    keys.iter().map(complete).collect()
}

fn after_key(text: &str, span: Span, shape: &Shape) -> String {
    // Editors differ in how they indent an inserted line, so only an unindented key gets one.
    let is_unindented = line_at(text, span.start).start == span.start;
    match shape {
        Shape::Map(_) | Shape::MapOf(_) if is_unindented => format!(":{}  ", line_ending(text)),
        _ => ": ".into(),
    }
}
