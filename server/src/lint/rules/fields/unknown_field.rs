use rustc_hash::FxHashMap;

use super::readers::KeyReaders;
use crate::lint::edits::join_description;
use crate::lint::edits::{as_string, move_under_metadata, remove_field, replace_value};
use crate::lint::heuristics::fields::continues_description;
use crate::lint::heuristics::fields::{is_convention, lists_tools};
use crate::lint::keys::KeyKind;
use crate::lint::rules::prelude::*;
use crate::syntax::yaml::{Entry, scalar};
use crate::workspace::name_index::Fingerprint;

pub static RULE: Rule = Rule {
    name: "unknown-field",
    level: Level::Warning,
    aliases: &["skill-optional-fields"],
    summary: "A top-level key is not in the specification, and no client acts on it.",
    explanation: "Uploads to claude.ai and most validators refuse it; its place is under \
                  `metadata`. It is an info if nearly all skills here have the key, and a hint if a \
                  script, a workflow or a known tool reads it. Declare such keys in a schema, \
                  which `skill-lsp init` writes, or list them in `allowed-fields`.",
    fix: Some(
        "moves it under `metadata` with its comments (unsafe, since a program may read it). A \
         scalar becomes a string as it is spelled, a simple list becomes `\"a, b\"`, and any other \
         list or map becomes JSON text. If `metadata` has the key with the same value, the field is \
         removed; if with another, an editor offers to keep either. `tools` becomes `allowed-tools`, \
         and a sentence below the description becomes part of it.",
    ),
    example: Example::fields(
        "version: 1.10\ntags: [sea, moon]",
        "metadata:\n  version: \"1.10\"\n  tags: \"sea, moon\"",
    ),
    scope: Scope::File(&[Role::SkillFile], check),
};

const ALLOW_IT: &str =
    "To keep the field and silence this finding, list it under `allowed-fields` in skill-lsp.toml";

fn check(context: &Context, out: &mut FindingSink) {
    let nested: FxHashMap<&str, &Entry> = match context.yaml().get("metadata") {
        Some(map) => map.entries().iter().map(|entry| (entry.key.as_str(), entry)).collect(),
        None => FxHashMap::default(),
    };
    for (entry, _) in context.keys().filter(|(_, kind)| matches!(kind, KeyKind::Unknown)) {
        if continues_description(context, entry) {
            report_second_line(context, entry, out);
            continue;
        }
        let (key, readers) = (code(&entry.key), KeyReaders::of(context, &entry.key, false));
        let nested_entry = nested.get(entry.key.as_str()).copied();
        let differs = nested_entry.is_some_and(|nested_entry| !has_same_value(entry, nested_entry));
        let (is_tool_list, is_usual) =
            (lists_tools(entry), is_convention(context, Fingerprint::ExtraField(&entry.key)));
        let (detail, help) = match (readers.name(), nested_entry) {
            (Some(reader), _) => (format!(". It is used by {reader}"), ALLOW_IT),
            _ if is_tool_list => (
                ", and no client reads it in a skill".into(),
                "If you mean the tools that need no approval, write `allowed-tools`",
            ),
            (None, None) if is_usual => {
                (", though nearly all skills here have it".into(), ALLOW_IT)
            }
            (None, None) => (String::new(), "Move the field under `metadata`"),
            (None, Some(_)) if differs => (
                ", and `metadata` has it with another value".into(),
                "Keep one of the two, under `metadata`",
            ),
            (None, Some(_)) => (", and `metadata` has it too".into(), "Remove the top-level field"),
        };
        let help = match help {
            ALLOW_IT if context.is_refused_by_a_target(&entry.key) => {
                "Move the field under `metadata`, and update whatever reads it"
            }
            ALLOW_IT if context.settings.schema.is_some() => {
                "To keep the field, declare it in the schema that skill-lsp.toml names"
            }
            ALLOW_IT if is_usual && context.settings.file.is_none() => {
                "To keep the field, declare it: `skill-lsp init` does that for all shared fields"
            }
            _ => help,
        };
        let mut finding = out
            .add(
                entry.key_span,
                format!("{key} is not a field of the Agent Skills specification{detail}"),
            )
            .help(help)
            .level(if is_usual && !is_tool_list { Level::Info } else { Level::Warning })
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
            None if is_tool_list && context.yaml().entry("allowed-tools").is_none() => {
                Some(Fix::unsafe_edit(
                    "Rename to `allowed-tools`",
                    Edit::replace(entry.key_span, "allowed-tools"),
                ))
            }
            None if is_tool_list => move_under_metadata(context, entry).map(Fix::manual),
            None => move_under_metadata(context, entry),
            Some(_) if differs => None,
            Some(_) => {
                let title = format!("Remove {key}, and keep the one under `metadata`");
                Some(Fix::new(Applicability::Unsafe, title, remove_field(context, entry)?))
            }
        });
    }
}

fn report_second_line(context: &Context, entry: &Entry, out: &mut FindingSink) {
    let message = format!(
        "YAML reads {} as a field of its own, so this line is not part of the description",
        code(&entry.key)
    );
    out.add(entry.key_span, message)
        .help("Write the whole description as one value in quotes")
        .fails_strict()
        .cause(Cause::ExtraField)
        .fix(|| join_description(context, entry))
        .manual_fixes(|| move_under_metadata(context, entry).map(Fix::manual));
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
