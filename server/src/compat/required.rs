//! What a client makes of `name` and `description`.

use super::field::{Seen, see};
use super::{Cause, Loader, describe_limit, excess};
use crate::spec::client::Outcome;
use crate::spec::fields::name_fault;
use crate::syntax::loading::{Fields, Kind};
use crate::text::Span;
use crate::text::words::code;

pub fn name(loader: &mut Loader, fields: &Fields) {
    let rules = &loader.client.name;
    let name = match see(fields, "name") {
        Seen::Null if rules.missing == Outcome::Loads && rules.not_text == Outcome::Skips => {
            return loader.empty("name", Outcome::Skips);
        }
        Seen::Missing | Seen::Null => return loader.missing("name", rules.missing),
        Seen::Empty | Seen::Blank => return loader.empty("name", rules.empty),
        Seen::Collection(kind) => return loader.wrong_type("name", kind, rules.collection),
        // The folder's name stands in, which loses nothing if it is the same.
        Seen::NotText(_, name)
            if matches!(rules.not_text, Outcome::Loses(_))
                && name == loader.file.skill.folder_name() =>
        {
            name
        }
        Seen::NotText(kind, _) if rules.not_text != Outcome::Loads => {
            return loader.wrong_type("name", kind, rules.not_text);
        }
        Seen::Text(name) | Seen::NotText(_, name) => name,
    };
    let (name, span) = (name.trim_end(), loader.mark("name"));
    if rules.irregular != Outcome::Loads && (!name.is_ascii() || name_fault(name).is_some()) {
        let fact = || "a name that is not ASCII lowercase words joined by hyphens".into();
        loader.note(rules.irregular, Cause::NameForm, span, fact);
    } else if let Some(character) = rules.punctuation.and_then(|own| refused_character(name, own)) {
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

pub fn description(loader: &mut Loader, fields: &Fields) {
    const KEY: &str = "description";
    let rules = &loader.client.description;
    let is_optional = || rules.optional_with.iter().any(|key| loader.is_on(fields, key));
    let text = match see(fields, KEY) {
        Seen::Missing | Seen::Null | Seen::Empty if is_optional() => return,
        Seen::Missing => return loader.missing(KEY, rules.missing),
        Seen::Null => return loader.missing(KEY, rules.null.unwrap_or(rules.missing)),
        Seen::Empty => return loader.empty(KEY, rules.empty),
        Seen::Blank => return loader.empty(KEY, rules.blank.unwrap_or(rules.empty)),
        Seen::Collection(kind) => return loader.wrong_type(KEY, kind, rules.collection),
        Seen::NotText(kind, _) if rules.not_text != Outcome::Loads => {
            return loader.wrong_type(KEY, kind, rules.not_text);
        }
        Seen::Text(text) | Seen::NotText(_, text) => text,
    };
    let text = text.trim_end();
    let addition = rules.joined_with.and_then(|key| {
        let more = fields.get(key).filter(|more| fields.kind(more) == Kind::Text)?;
        Some((key, fields.text(more)))
    });
    match (addition, rules.limit) {
        (Some((key, more)), Some(limit)) if excess(&limit, text).is_none() => {
            if excess(&limit, &format!("{text} - {}", more.trim())).is_some() {
                let fact =
                    || format!("`{KEY}` and `{key}` together over {}", describe_limit(&limit));
                loader.note(limit.beyond, Cause::Length(key), loader.key_span(key), fact);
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
