//! What a client makes of the fields, once it has parsed them.

use std::borrow::Cow;

use super::field_value::{FieldValue, field_value};
use super::state::Loader;
use super::{openai_policy, required};
use crate::compat::verdict::Cause;
use crate::spec::client::FieldType;
use crate::spec::client_fields::{GUARDS, MANUAL_ONLY, TRIGGER_TEXT};
use crate::spec::fields::field;
use crate::spec::openai_yaml;
use crate::spec::outcome::Outcome;
use crate::spec::systems::{SYSTEMS, is_platform};
use crate::syntax::loading::{LoadedFields, ValueKind};
use crate::syntax::yaml::{Entry, Node};
use crate::text::words::code;

/// Aliases can make each item of a list as long as the whole block.
const MAX_SYSTEMS: usize = 64;

pub fn check(loader: &mut Loader) {
    let Some(fields) = &loader.fields.clone() else { return };
    required::name(loader, fields);
    required::description(loader, fields);
    compatibility(loader, fields);
    metadata(loader, fields);
    typed_fields(loader, fields);
    systems(loader, fields);
    other_fields(loader, fields);
    trigger_text(loader, fields);
    let policy = openai_policy::read(loader);
    loader.is_manual_only = policy.is_manual_only
        || (loader.client.reads(MANUAL_ONLY) && loader.is_on(fields, MANUAL_ONLY));
    if !policy.is_manual_only {
        guards(loader, fields);
    }
    if let Some(product) = policy.excluded_product {
        let fact = || format!("`policy.products` in {} without `{product}`", openai_yaml::PATH);
        loader.note(Outcome::Skips, Cause::OptedOut, loader.file.first_line, fact);
    }
}

fn compatibility(loader: &mut Loader, fields: &LoadedFields) {
    const KEY: &str = "compatibility";
    let Some(limit) = loader.client.fields.compatibility_limit else { return };
    match field_value(fields, KEY) {
        FieldValue::Text(text) => loader.length(KEY, text.trim_end(), Some(limit)),
        FieldValue::NotText(kind, _) | FieldValue::Collection(kind) => {
            loader.wrong_type(KEY, kind, limit.if_exceeded)
        }
        FieldValue::Empty if !loader.client.only_validates => loader.empty(KEY, limit.if_exceeded),
        FieldValue::Empty | FieldValue::Blank | FieldValue::Null | FieldValue::Missing => {}
    }
}

fn metadata(loader: &mut Loader, fields: &LoadedFields) {
    let (file, rules) = (loader.file, &loader.client.fields);
    let Some(map) = fields.get("metadata").filter(|map| !map.is_broken()) else { return };
    match fields.kind(map) {
        ValueKind::Map => {}
        _ if rules.metadata_may_be_falsy && is_falsy(fields, map) => return,
        ValueKind::Null if fields.text(map).is_empty() => return,
        kind => return loader.wrong_type("metadata", kind, rules.metadata_not_map),
    }
    let written = file.entry("metadata").map_or(&[][..], |entry| entry.value.entries());
    let written_as = |key: &str| written.iter().rfind(|entry| entry.key == key);
    let mark = |key: &str| written_as(key).map_or(file.first_line, Entry::report_span);
    if rules.metadata_nested != Outcome::Loads {
        for item in fields.entries_of(map) {
            let (key, kind) = (fields.key_kind(item), fields.kind(&item.value));
            let (part, kind) = match kind {
                _ if key != ValueKind::Text => ("key", key),
                ValueKind::Text | ValueKind::Number | ValueKind::Bool => continue,
                _ => ("value", kind),
            };
            let span = if fields.is_in_file() { item.report_span() } else { file.first_line };
            let fact = || format!("a {part} under `metadata` that is {}", kind.describe());
            loader.note(rules.metadata_nested, Cause::MetadataValue, span, fact);
        }
    }
    for key in rules.scalar_metadata {
        let kind = fields.get_in(map, key).map(|value| fields.kind(value));
        if let Some(kind) = kind.filter(|kind| kind.is_collection()) {
            let fact = || format!("{} as `metadata.{key}`", kind.describe());
            loader.note(Outcome::Skips, Cause::MetadataValue, mark(key), fact);
        }
    }
    if let Some(key) = rules.hidden_by_metadata
        && fields.get_in(map, key).is_some_and(|value| loader.as_bool(fields, value) == Some(true))
    {
        let span = written_as(key).map_or(file.first_line, |entry| entry.key_span);
        let outcome = Outcome::Loses("the skill is hidden unless asked for");
        loader.note(outcome, Cause::OptedOut, span, || format!("`metadata.{key}`"));
        loader.is_hidden = true;
    }
}

/// Python's truthiness.
fn is_falsy(fields: &LoadedFields, value: &Node) -> bool {
    match fields.kind(value) {
        ValueKind::Null => true,
        ValueKind::List | ValueKind::Map => value.items().is_empty() && value.entries().is_empty(),
        ValueKind::Bool | ValueKind::Number => value.lenient_bool() == Some(false),
        _ => fields.text(value).is_empty(),
    }
}

fn typed_fields(loader: &mut Loader, fields: &LoadedFields) {
    for &(key, wanted) in loader.client.fields.typed {
        let Some(value) = fields.get(key).filter(|value| !value.is_broken()) else { continue };
        match (wanted, fields.kind(value)) {
            (FieldType::Text | FieldType::TextOrList, ValueKind::Text)
            | (FieldType::TextOrList, ValueKind::List)
            | (FieldType::Bool, ValueKind::Bool) => {}
            (_, kind) => loader.wrong_type(key, kind, Outcome::Skips),
        }
    }
}

/// Only checks that some known system is listed. Discovery compares the list with the host.
fn systems(loader: &mut Loader, fields: &LoadedFields) {
    let Some(key) = loader.client.fields.systems else { return };
    let Some(value) = fields.get(key) else { return };
    let listed = listed_systems(fields, value);
    let is_system = |word: &Cow<str>| SYSTEMS.iter().any(|system| is_platform(word, system));
    if listed.is_empty() || listed.iter().any(is_system) {
        return;
    }
    // A line-by-line fallback parser reads a valid list as one unknown name.
    let was_list = loader.file.entry(key).is_some_and(|entry| entry.value.is_list());
    match loader.culprit.clone().filter(|_| was_list && !value.is_list()) {
        Some(culprit) => loader.blame(Outcome::Skips, &culprit),
        None => loader.note(Outcome::Skips, Cause::Type(key), loader.mark(key), || {
            format!("no operating system in `{key}`")
        }),
    }
}

/// Empty if the skill is for all systems.
pub fn listed_systems<'n>(fields: &'n LoadedFields, value: &'n Node) -> Vec<Cow<'n, str>> {
    if is_falsy(fields, value) {
        return Vec::new();
    }
    let items = if value.items().is_empty() { std::slice::from_ref(value) } else { value.items() };
    items.iter().take(MAX_SYSTEMS).map(|item| fields.text(item)).collect()
}

fn other_fields(loader: &mut Loader, fields: &LoadedFields) {
    let client = loader.client;
    if client.fields.others == Outcome::Loads {
        return;
    }
    for entry in fields.entries() {
        if field(&entry.key).is_none() && !client.reads(&entry.key) {
            let span = if fields.is_in_file() { entry.key_span } else { loader.file.first_line };
            let fact = || format!("the field {}", code(&entry.key));
            loader.note(client.fields.others, Cause::ExtraField, span, fact);
        }
    }
}

fn trigger_text(loader: &mut Loader, fields: &LoadedFields) {
    let Some(text) = loader.file.document.field_text(TRIGGER_TEXT) else { return };
    let is_repeated =
        fields.get("description").is_some_and(|value| fields.text(value).contains(text));
    if !loader.client.reads(TRIGGER_TEXT) && !loader.client.is_intermediary && !is_repeated {
        let outcome = Outcome::Loses("the model never sees that text");
        loader.note(outcome, Cause::ExtraField, loader.key_span(TRIGGER_TEXT), || {
            format!("`{TRIGGER_TEXT}`, which the client ignores")
        });
    }
}

fn guards(loader: &mut Loader, fields: &LoadedFields) {
    for guard in GUARDS {
        let entry = loader.file.entry(guard.field);
        let Some(entry) = entry.filter(|entry| entry.value.lenient_bool() == Some(guard.value))
        else {
            continue;
        };
        let is_refused = loader.reasons.iter().any(|reason| reason.span == entry.report_span());
        let fact = if !loader.client.reads(guard.field) {
            format!("`{}`, which the client ignores", guard.field)
        } else if !is_refused
            && fields.get(guard.field).is_some_and(|value| loader.as_bool(fields, value).is_none())
        {
            format!("`{}` spelled other than `{}`", guard.field, guard.value)
        } else {
            continue;
        };
        loader.note(Outcome::Loses(guard.when_ignored), Cause::LostGuard, entry.key_span, || fact);
    }
}
