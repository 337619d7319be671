//! What a client makes of `name` and `description`.

use super::field_value::{FieldValue, field_value};
use super::state::Loader;
use crate::compat::verdict::Cause;
use crate::spec::fields::name_fault;
use crate::spec::outcome::Outcome;
use crate::syntax::loading::{LoadedFields, ValueKind};
use crate::text::Span;
use crate::text::words::code;

pub fn name(loader: &mut Loader, fields: &LoadedFields) {
    let rules = &loader.client.name;
    let name = match field_value(fields, "name") {
        FieldValue::Null if rules.missing == Outcome::Loads && rules.not_text == Outcome::Skips => {
            return loader.empty("name", Outcome::Skips);
        }
        FieldValue::Missing | FieldValue::Null => return loader.missing("name", rules.missing),
        FieldValue::Empty | FieldValue::Blank => return loader.empty("name", rules.empty),
        FieldValue::Collection(kind) => return loader.wrong_type("name", kind, rules.collection),
        // The client falls back to the folder's name, which loses nothing if the two are equal.
        FieldValue::NotText(_, name)
            if matches!(rules.not_text, Outcome::Loses(_))
                && name == loader.file.skill.folder_name() =>
        {
            name
        }
        FieldValue::NotText(kind, _) if rules.not_text != Outcome::Loads => {
            return loader.wrong_type("name", kind, rules.not_text);
        }
        FieldValue::Text(name) | FieldValue::NotText(_, name) => name,
    };
    let (name, span) = (name.trim_end(), loader.mark("name"));
    if rules.irregular != Outcome::Loads && (!name.is_ascii() || name_fault(name).is_some()) {
        let fact = || "a name that is not ASCII lowercase words joined by hyphens".into();
        loader.note(rules.irregular, Cause::NameForm, span, fact);
    } else if let Some(character) =
        rules.punctuation.and_then(|allowed| refused_character(name, allowed))
    {
        let fact = || format!("{} in the name", code(&character.to_string()));
        loader.note(Outcome::Skips, Cause::NameForm, span, fact);
    } else if name != loader.file.skill.folder_name() {
        loader.note(rules.differs_from_folder, Cause::NameMismatch, span, || {
            "a name that differs from the folder".into()
        });
    }
    if let Some(word) = rules.forbidden.iter().find(|word| name.contains(**word)) {
        loader.note(Outcome::Skips, Cause::ReservedWord, span, || format!("`{word}` in the name"));
    }
    loader.length("name", name, rules.limit);
}

fn refused_character(name: &str, punctuation: &str) -> Option<char> {
    let is_allowed = |at, c: char| c.is_ascii_alphanumeric() || (at > 0 && punctuation.contains(c));
    name.char_indices().find(|(at, c)| !is_allowed(*at, *c)).map(|(_, character)| character)
}

pub fn description(loader: &mut Loader, fields: &LoadedFields) {
    const KEY: &str = "description";
    let rules = &loader.client.description;
    let is_optional = || rules.optional_with.iter().any(|key| loader.is_on(fields, key));
    let text = match field_value(fields, KEY) {
        FieldValue::Missing | FieldValue::Null | FieldValue::Empty if is_optional() => return,
        FieldValue::Missing => return loader.missing(KEY, rules.missing),
        FieldValue::Null => return loader.missing(KEY, rules.null.unwrap_or(rules.missing)),
        FieldValue::Empty => return loader.empty(KEY, rules.empty),
        FieldValue::Blank => return loader.empty(KEY, rules.blank.unwrap_or(rules.empty)),
        FieldValue::Collection(kind) => return loader.wrong_type(KEY, kind, rules.collection),
        FieldValue::NotText(kind, _) if rules.not_text != Outcome::Loads => {
            return loader.wrong_type(KEY, kind, rules.not_text);
        }
        FieldValue::Text(text) | FieldValue::NotText(_, text) => text,
    };
    let text = text.trim_end();
    let addition = rules.joined_with.and_then(|key| {
        let more = fields.get(key).filter(|more| fields.kind(more) == ValueKind::Text)?;
        Some((key, fields.text(more)))
    });
    match (addition, rules.limit) {
        (Some((key, more)), Some(limit)) if limit.exceeded_at(text).is_none() => {
            if limit.exceeded_at(&format!("{text} - {}", more.trim())).is_some() {
                let fact = || format!("`{KEY}` and `{key}` together over {}", limit.describe());
                loader.note(limit.if_exceeded, Cause::Length(key), loader.key_span(key), fact);
            }
        }
        _ => loader.length(KEY, text, rules.limit),
    }
    if rules.tag == Outcome::Loads && rules.angle_bracket == Outcome::Loads {
        return;
    }
    if let Some(tag) = tags(text).next() {
        let fact = || format!("{} in the description", code(tag.of(text)));
        loader.note(rules.tag, Cause::Tag, loader.in_source(KEY, text, tag), fact);
    } else if let Some(at) = text.find(['<', '>']) {
        let fact = || format!("`{}` in the description", &text[at..=at]);
        let span = loader.in_source(KEY, text, Span::sized(at, 1));
        loader.note(rules.angle_bracket, Cause::AngleBracket, span, fact);
    }
}

/// The parts that are shaped like `<tag>`.
pub fn tags(text: &str) -> impl Iterator<Item = Span> {
    text.match_indices('<').filter_map(|(open, _)| {
        let len = text[open + 1..].find(['<', '>']).filter(|&len| len > 0)?;
        text[open + 1 + len..].starts_with('>').then(|| Span::sized(open, len + 2))
    })
}
