//! What a client makes of the fields, once it has parsed them.

use super::{Cause, Loader, describe_limit};
use crate::document::shape_check::{self, MismatchKind, Reader};
use crate::spec::client::{Limit, Outcome, Parser, Repair};
use crate::spec::client_fields::GUARDS;
use crate::spec::fields::{self, field};
use crate::spec::openai_yaml;
use crate::syntax::yaml::scalar::Type;
use crate::syntax::yaml::{Entry, Node};
use crate::text::Span;
use crate::text::words::code;

pub fn check(loader: &mut Loader) {
    name(loader);
    description(loader);
    compatibility(loader);
    metadata(loader);
    other_fields(loader);
    let policy = policy(loader);
    if !policy.is_manual_only {
        guards(loader);
    }
    if let Some(product) = policy.excluded_product {
        let fact = || format!("`policy.products` in {} without `{product}`", openai_yaml::PATH);
        loader.note(Outcome::Skips, Cause::OptedOut, loader.file.document.first_line(), fact);
    }
}

/// A field as this client sees it.
enum Seen<'a> {
    Missing,
    Empty(&'a Entry),
    Text(&'a Entry, &'a str),
    NotText(&'a Entry, &'a str),
    Collection(&'a Entry),
}

fn see<'a>(loader: &Loader<'a>, key: &str) -> Seen<'a> {
    let document = loader.file.document;
    let mut entries = document.yaml().entries().iter().filter(|entry| entry.key == key);
    let entry = if loader.client.yaml.repair == Repair::Forgiving {
        entries.next()
    } else {
        entries.next_back()
    };
    let Some(entry) = entry.or_else(|| document.yaml().entry(key)) else { return Seen::Missing };
    let is_text = |kind: Type| {
        kind == Type::Text || (kind.is_string() && loader.client.yaml.parser != Parser::PyYaml)
    };
    match entry.value.scalar() {
        // A broken value that got this far has been repaired into text.
        None if entry.value.is_broken() && entry.value.span.is_empty() => Seen::Missing,
        None if entry.value.is_broken() => Seen::Text(entry, entry.value.span.of(&document.text)),
        None => Seen::Collection(entry),
        Some(scalar) if scalar.kind == Type::Null => Seen::Missing,
        Some(scalar) if scalar.text.trim().is_empty() => Seen::Empty(entry),
        Some(scalar) if is_text(scalar.kind) => Seen::Text(entry, scalar.text.trim_end()),
        Some(scalar) => Seen::NotText(entry, &scalar.text),
    }
}

fn name(loader: &mut Loader) {
    let rules = &loader.client.name;
    let (entry, name) = match see(loader, "name") {
        Seen::Missing => return missing(loader, "name", rules.missing),
        Seen::Empty(entry) => return empty(loader, "name", entry, rules.empty),
        Seen::Collection(entry) => {
            let is_typed =
                loader.client.yaml.parser == Parser::SerdeYaml || rules.not_text == Outcome::Skips;
            return wrong_type(
                loader,
                "name",
                entry,
                if is_typed { Outcome::Skips } else { Outcome::Unknown },
            );
        }
        Seen::NotText(entry, _) if rules.not_text != Outcome::Loads => {
            return wrong_type(loader, "name", entry, rules.not_text);
        }
        Seen::Text(entry, name) | Seen::NotText(entry, name) => (entry, name),
    };
    let span = entry.mark();
    if rules.irregular != Outcome::Loads && (!name.is_ascii() || fields::name_fault(name).is_some())
    {
        let fact = || "a name that is not ASCII lowercase words joined by hyphens".into();
        loader.note(rules.irregular, Cause::NameForm, span, fact);
    } else if name != loader.file.skill.folder_name() {
        loader.note(rules.differs_from_folder, Cause::NameMismatch, span, || {
            "a name that differs from the folder".into()
        });
    }
    if let Some(word) = rules.forbidden.iter().find(|word| name.contains(**word)) {
        loader.note(Outcome::Skips, Cause::ReservedWord, span, || format!("`{word}` in the name"));
    }
    length(loader, "name", entry, name, rules.limit);
}

fn description(loader: &mut Loader) {
    let (rules, document) = (&loader.client.description, loader.file.document);
    let is_on = |key: &&str| {
        document.yaml().get(key).is_some_and(|value| as_bool(loader, value) == Some(true))
    };
    let (entry, text) = match see(loader, "description") {
        Seen::Missing | Seen::Empty(_) if rules.optional_with.iter().any(is_on) => return,
        Seen::Missing => return missing(loader, "description", rules.missing),
        Seen::Empty(entry) => return empty(loader, "description", entry, rules.empty),
        Seen::Collection(entry) => {
            return wrong_type(loader, "description", entry, rules.collection);
        }
        Seen::NotText(entry, _) => return wrong_type(loader, "description", entry, rules.not_text),
        Seen::Text(entry, text) => (entry, text),
    };
    let addition = rules.joined_with.and_then(|key| Some((key, document.field_text(key)?)));
    match (addition, rules.limit) {
        (Some((key, more)), Some(limit)) if Loader::excess(&limit, text).is_none() => {
            if Loader::excess(&limit, &format!("{text} - {more}")).is_some() {
                let span =
                    document.yaml().entry(key).map_or(entry.key_span, |entry| entry.key_span);
                let fact = || {
                    format!("`description` and `{key}` together over {}", describe_limit(&limit))
                };
                loader.note(limit.beyond, Cause::Length(key), span, fact);
            }
        }
        _ => length(loader, "description", entry, text, rules.limit),
    }
    if rules.tag == Outcome::Loads && rules.angle_bracket == Outcome::Loads {
        return;
    }
    let tag = text.match_indices('<').find_map(|(open, _)| {
        let len = text[open + 1..].find(['<', '>']).filter(|&len| len > 0)?;
        text[open + 1 + len..].starts_with('>').then(|| Span::sized(open, len + 2))
    });
    if let Some(tag) = tag {
        let fact = || format!("{} in the description", code(tag.of(text)));
        loader.note(rules.tag, Cause::Tag, in_source(loader, entry, tag), fact);
    } else if let Some(at) = text.find(['<', '>']) {
        let fact = || format!("`{}` in the description", &text[at..=at]);
        loader.note(
            rules.angle_bracket,
            Cause::AngleBracket,
            in_source(loader, entry, Span::sized(at, 1)),
            fact,
        );
    }
}

fn compatibility(loader: &mut Loader) {
    let Some(limit) = loader.client.fields.compatibility_limit else { return };
    match see(loader, "compatibility") {
        Seen::Text(entry, text) => length(loader, "compatibility", entry, text, Some(limit)),
        Seen::NotText(entry, _) | Seen::Collection(entry) => {
            wrong_type(loader, "compatibility", entry, limit.beyond)
        }
        Seen::Empty(entry) if !loader.client.only_validates => {
            empty(loader, "compatibility", entry, limit.beyond)
        }
        Seen::Empty(_) | Seen::Missing => {}
    }
}

fn metadata(loader: &mut Loader) {
    let rules = &loader.client.fields;
    let Some(entry) = loader.file.document.yaml().entry("metadata") else { return };
    if !entry.value.is_map() && !entry.value.is_null() && !entry.value.is_broken() {
        return wrong_type(loader, "metadata", entry, rules.metadata_not_map);
    }
    for item in entry.value.entries().iter().filter(|item| !item.value.is_broken()) {
        if matches!(item.value.kind(), None | Some(Type::Null | Type::Date)) {
            let fact = || format!("a value under `metadata` that is {}", item.value.describe());
            loader.note(rules.metadata_nested, Cause::MetadataValue, item.mark(), fact);
        }
        if rules.hidden_by_metadata == Some(&item.key) && as_bool(loader, &item.value) == Some(true)
        {
            let fact = || format!("`metadata.{}`", item.key);
            loader.note(
                Outcome::Loses("it is hidden unless asked for"),
                Cause::OptedOut,
                item.key_span,
                fact,
            );
        }
    }
}

fn other_fields(loader: &mut Loader) {
    let client = loader.client;
    let entries = loader.file.document.yaml().entries().iter();
    for entry in entries.filter(|entry| field(&entry.key).is_none() && !client.reads(&entry.key)) {
        let fact = || format!("the field {}", code(&entry.key));
        loader.note(client.fields.others, Cause::ExtraField, entry.key_span, fact);
    }
}

fn guards(loader: &mut Loader) {
    for guard in GUARDS {
        let entry = loader.file.document.yaml().entry(guard.field);
        let Some(entry) = entry.filter(|entry| entry.value.lenient_bool() == Some(guard.value))
        else {
            continue;
        };
        let fact = match loader.client.reads(guard.field) {
            true if as_bool(loader, &entry.value).is_some() => continue,
            true => format!("`{}` spelled other than `{}`", guard.field, guard.value),
            false => format!("`{}`, which the client ignores", guard.field),
        };
        loader.note(Outcome::Loses(guard.when_ignored), Cause::LostGuard, entry.key_span, || fact);
    }
}

#[derive(Default)]
struct Policy {
    is_manual_only: bool,
    excluded_product: Option<&'static str>,
}

/// What `agents/openai.yaml` asks of this client. One bad value discards the whole file.
fn policy(loader: &Loader) -> Policy {
    let Some(product) = loader.client.openai_product else { return Policy::default() };
    let path = crate::text::paths::join(&loader.file.skill.root, openai_yaml::PATH);
    let document =
        loader.file.workspace.is_file(&path).then(|| loader.file.workspace.document(&path));
    let Some((document, root)) =
        document.as_ref().and_then(|file| Some((file, file.yaml().root.as_ref()?)))
    else {
        return Policy::default();
    };
    let mismatches = shape_check::check(
        &document.text,
        root,
        &openai_yaml::OPENAI_FILE,
        "",
        root.span,
        Reader::Serde,
    );
    let is_valid = document.yaml().faults.is_empty()
        && mismatches.iter().all(|mismatch| mismatch.kind != MismatchKind::Value);
    let Some(policy) = root.get("policy").filter(|_| is_valid) else { return Policy::default() };
    let products = policy.list("products");
    let is_excluded =
        !products.is_empty() && products.iter().all(|item| item.text() != Some(product));
    Policy {
        is_manual_only: policy.get("allow_implicit_invocation").and_then(Node::lenient_bool)
            == Some(false),
        excluded_product: is_excluded.then_some(product),
    }
}

fn as_bool(loader: &Loader, value: &Node) -> Option<bool> {
    let rules = &loader.client.fields;
    let is_read = match value.text()? {
        _ if value.kind() == Some(Type::Bool) => true,
        "true" | "false" => rules.quoted_booleans,
        _ => rules.worded_booleans,
    };
    value.lenient_bool().filter(|_| is_read)
}

fn missing(loader: &mut Loader, key: &'static str, outcome: Outcome) {
    let span = loader.file.document.first_line();
    loader.note(outcome, Cause::Missing(key), span, || format!("no `{key}`"));
}

fn empty(loader: &mut Loader, key: &'static str, entry: &Entry, outcome: Outcome) {
    loader.note(outcome, Cause::Missing(key), entry.mark(), || format!("an empty `{key}`"));
}

fn wrong_type(loader: &mut Loader, key: &'static str, entry: &Entry, outcome: Outcome) {
    loader.note(outcome, Cause::Type(key), entry.mark(), || {
        format!("{} as `{key}`", entry.value.describe())
    });
}

fn length(loader: &mut Loader, key: &'static str, entry: &Entry, text: &str, limit: Option<Limit>) {
    let Some((limit, at)) = limit
        .filter(|limit| limit.beyond != Outcome::Loads)
        .and_then(|limit| Some((limit, Loader::excess(&limit, text)?)))
    else {
        return;
    };
    let span = in_source(loader, entry, Span::new(at, text.len()));
    loader.note(limit.beyond, Cause::Length(key), span, || {
        format!("a `{key}` over {}", describe_limit(&limit))
    });
}

fn in_source(loader: &Loader, entry: &Entry, part: Span) -> Span {
    match entry.value.is_broken() {
        true => part.shifted(entry.value.span.start),
        false => entry.value.source_span(&loader.file.document.text, part),
    }
}
