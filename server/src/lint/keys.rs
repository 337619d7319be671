//! Classifies top-level keys, so that exactly one rule reports each key.

use rustc_hash::FxHashSet;

use crate::document::house_schema::is_near;
use crate::spec::client_fields::{CLIENT_FIELDS, client_field};
use crate::spec::clients::{CLAUDE_CODE, readers};
use crate::spec::fields::{FIELDS, field};
use crate::spec::shape::Key;
use crate::syntax::yaml::{Entry, Yaml};
use crate::text::typos;
use crate::workspace::settings::Settings;

#[derive(Clone, Copy, Debug)]
pub enum KeyKind<'a> {
    /// In the specification, allowed by the config, or declared by the schema.
    Accepted,
    Client(&'static Key),
    /// A typo of this key, which is absent.
    Misspelled(&'a str),
    Unknown,
}

/// Short forms that no edit distance finds, with case and separators removed.
const SHORT_FORMS: [(&str, &str); 5] = [
    ("desc", "description"),
    ("skilldescription", "description"),
    ("skillname", "name"),
    ("compat", "compatibility"),
    ("arghint", "argument-hint"),
];

pub fn classify<'a>(yaml: &'a Yaml, settings: &'a Settings) -> Vec<(&'a Entry, KeyKind<'a>)> {
    let mut present: FxHashSet<&str> =
        yaml.entries().iter().map(|entry| entry.key.as_str()).collect();
    let mut seen = FxHashSet::default();
    let mut kind_of = |key: &'a str| {
        // `duplicate-key` reports a repeated key.
        if field(key).is_some() || key == "<<" || settings.allows_field(key) || !seen.insert(key) {
            return KeyKind::Accepted;
        }
        if let Some(field) = client_field(key) {
            return KeyKind::Client(field);
        }
        if settings.knows_field(key) {
            return KeyKind::Accepted;
        }
        match suggest_key(key, settings).or_else(|| suggest_declared_key(key, settings)) {
            Some(meant) if present.insert(meant) => KeyKind::Misspelled(meant),
            _ => KeyKind::Unknown,
        }
    };
    yaml.entries().iter().map(|entry| (entry, kind_of(&entry.key))).collect()
}

/// Each entry under `metadata` that is a typo of an absent key which the schema declares, with that key.
pub fn misspelled_under_metadata<'a>(
    yaml: &'a Yaml,
    settings: &'a Settings,
) -> Vec<(&'a Entry, &'a str)> {
    let Some((schema, map)) = settings.house_schema().zip(yaml.get("metadata")) else {
        return Vec::new();
    };
    let declared = schema.keys_under(&["metadata"]);
    let is_unknown = |entry: &&Entry| {
        declared.iter().all(|key| key.name != entry.key)
            && !settings.allows_field(&format!("metadata.{}", entry.key))
    };
    let absent = declared.iter().filter(|key| map.entry(&key.name).is_none());
    absent
        .filter_map(|key| {
            Some((
                map.entries()
                    .iter()
                    .filter(|entry| is_near(&entry.key, &key.name))
                    .find(is_unknown)?,
                key.name.as_str(),
            ))
        })
        .collect()
}

fn suggest_declared_key<'a>(key: &str, settings: &'a Settings) -> Option<&'a str> {
    let mut names = settings.house_schema()?.keys_under(&[]).iter().map(|key| key.name.as_str());
    names.find(|name| is_near(key, name))
}

fn suggest_key(key: &str, settings: &Settings) -> Option<&'static str> {
    let key = without_separators(key);
    let is_within_distance = |name: &str, allowed| {
        typos::edit_distance(&key, &without_separators(name), allowed).is_some()
    };
    let in_specification = FIELDS
        .iter()
        .map(|field| field.name.as_str())
        .find(|name| is_within_distance(name, 1 + name.len() / 9));
    let of_client = || {
        // `mode`, `content` and `platform` are words of their own, not typos.
        let allowed = |name: &str| if name.contains(['-', '_']) { 2 } else { 0 };
        let mut names = CLIENT_FIELDS.iter().map(|field| field.name.as_str());
        let name = names.find(|name| is_within_distance(name, allowed(name)))?;
        let readers = readers(name);
        (readers.contains(&CLAUDE_CODE) || readers.iter().any(|id| settings.has_target(id)))
            .then_some(name)
    };
    let short_form = || SHORT_FORMS.iter().find(|(short, _)| *short == key).map(|(_, name)| *name);
    in_specification.or_else(short_form).or_else(of_client)
}

/// Unlike `typos::letters`, keeps other punctuation, so that `$name` is one typo from `name`.
fn without_separators(key: &str) -> String {
    key.chars().filter(|c| !"-_ ".contains(*c)).flat_map(char::to_lowercase).collect()
}
