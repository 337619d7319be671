use rustc_hash::FxHashMap;

use super::readers::KeyReaders;
use crate::lint::edits::{as_string, move_under_metadata, remove_field, replace_value};
use crate::lint::keys::KeyKind;
use crate::lint::rules::prelude::*;
use crate::syntax::yaml::{Entry, scalar};

pub static RULE: Rule = Rule {
    name: "unknown-field",
    level: Level::Warning,
    aliases: &["skill-optional-fields"],
    summary: "A top-level key is not in the specification, and no client acts on it.",
    explanation: "Uploads to claude.ai and most validators refuse it; its place is under \
                  `metadata`. It is info if a script or a workflow of the repository reads the \
                  key, or a known tool does. List such keys in `allowed-fields`.",
    fix: Some(
        "moves it under `metadata` with its comments, unless something reads it. A scalar becomes \
         a string as it is spelled, and a simple list becomes `\"a, b\"`. Any other list or map \
         becomes JSON text (unsafe). If `metadata` has the key with the same value, the field is \
         removed; if with another, an editor offers to keep either.",
    ),
    example: Example::fields(
        "version: 1.10\ntags: [sea, moon]",
        "metadata:\n  version: \"1.10\"\n  tags: \"sea, moon\"",
    ),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let nested: FxHashMap<&str, &Entry> = match context.yaml().get("metadata") {
        Some(map) => map.entries().iter().map(|entry| (entry.key.as_str(), entry)).collect(),
        None => FxHashMap::default(),
    };
    for (entry, _) in context.keys().filter(|(_, kind)| matches!(kind, KeyKind::Unknown)) {
        let (key, readers) = (code(&entry.key), KeyReaders::of(context, &entry.key, false));
        let nested_entry = nested.get(entry.key.as_str()).copied();
        let differs = nested_entry.is_some_and(|nested_entry| !has_same_value(entry, nested_entry));
        let message = match (readers.name(), nested_entry) {
            (Some(reader), _) => {
                format!("{key} is not in the specification, but {reader} reads it")
            }
            (None, None) => format!("Unknown field {key}; move it under `metadata`"),
            (None, Some(_)) if differs => {
                format!("Unknown field {key}, which is also under `metadata` with another value")
            }
            (None, Some(_)) => format!("Unknown field {key}, which is also under `metadata`"),
        };
        let mut finding = out
            .add(entry.key_span, message)
            .fails_strict()
            .strict_only_if(context.is_read_by_a_target(&entry.key))
            .cause(Cause::ExtraField);
        if let Some(nested_entry) = nested_entry {
            finding = finding.related(&context.document.path, nested_entry.key_span, "Also here");
        }
        if let Some(nested_entry) = nested_entry.filter(|_| differs) {
            finding = finding.manual_fixes(|| keep_either(context, entry, nested_entry));
        }
        readers.finish(finding, || match nested_entry {
            None => move_under_metadata(context, entry),
            Some(_) if differs => None,
            Some(_) => {
                let title = format!("Remove {key}, and keep the one under `metadata`");
                Some(Fix::new(Applicability::Safe, title, remove_field(context, entry)?))
            }
        });
    }
}

fn has_same_value(entry: &Entry, nested_entry: &Entry) -> bool {
    let [own, other] =
        [entry, nested_entry].map(|entry| as_string(&entry.value).map(|(text, _)| text));
    own.is_some() && own == other
}

fn keep_either(context: &Context, entry: &Entry, nested_entry: &Entry) -> Vec<Fix> {
    let Some(removal) = remove_field(context, entry) else { return Vec::new() };
    let key = code(&entry.key);
    let title = format!("Remove {key}, and keep the value under `metadata`");
    let mut fixes = vec![Fix::new(Applicability::Manual, title, removal.clone())];
    if let Some((value, _)) =
        as_string(&entry.value).filter(|_| as_string(&nested_entry.value).is_some())
    {
        let edits =
            [removal, replace_value(context, nested_entry, &scalar::quote_readably(&value))]
                .concat();
        let title = format!("Move {key} under `metadata`, in place of the value there");
        fixes.push(Fix::new(Applicability::Manual, title, edits));
    }
    fixes
}
