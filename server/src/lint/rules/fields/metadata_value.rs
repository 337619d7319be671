use super::readers::KeyReaders;
use crate::lint::edits::{as_string, replace_value};
use crate::lint::heuristics::fields::is_convention;
use crate::lint::heuristics::fields::is_for_a_program;
use crate::lint::keys;
use crate::lint::rules::prelude::*;
use crate::spec::clients::metadata_readers;
use crate::syntax::yaml::scalar::{self, ScalarType};
use crate::syntax::yaml::{Entry, Node};
use crate::workspace::name_index::Fingerprint;

pub static RULE: Rule = Rule {
    name: "metadata-value",
    level: Level::Warning,
    aliases: &[],
    summary: "A value under `metadata` is not a string.",
    explanation: "The specification allows only strings there, and YAML reads `1.10` as the \
                  number 1.1. Blocks that a client defines, such as `metadata.openclaw`, fall \
                  under `client-field`. A list or a map is info beside such a block, or if three siblings have it. A key \
                  that a script of the repository reads is a hint; list it in `allowed-fields` as `metadata.KEY`.",
    fix: Some("makes it a string, as the move under `metadata` does (unsafe)."),
    example: Example::fields("metadata:\n  version: 1.10", "metadata:\n  version: \"1.10\""),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    // A client with a block of its own expects nested values.
    let has_block = non_strings(context).any(|entry| !metadata_readers(&entry.key).is_empty());
    let misspelled = keys::misspelled_under_metadata(context.yaml(), context.settings);
    let is_misspelled =
        |entry: &Entry| misspelled.iter().any(|(own, _)| own.key_span == entry.key_span);
    for entry in non_strings(context)
        .filter(|entry| metadata_readers(&entry.key).is_empty() && !is_misspelled(entry))
    {
        let readers = KeyReaders::of(context, &entry.key, true);
        let message = format!(
            "The specification allows only strings under `metadata`, but YAML reads {} as {}{}",
            code(&entry.key),
            entry.value.describe(),
            readers.name().map(|name| format!(". It is used by {name}")).unwrap_or_default(),
        );
        let is_meant = entry.value.scalar().is_none()
            && (has_block
                || is_for_a_program(context, entry)
                || is_convention(context, Fingerprint::NestedMetadata(&entry.key)));
        let finding = out
            .add(entry.report_span(), message)
            .help(if is_meant || readers.name().is_some() {
                format!(
                    "To keep the value and silence this finding, list {} under `allowed-fields` in skill-lsp.toml",
                    code(&format!("metadata.{}", entry.key))
                )
            } else {
                "Write the value as text in quotes".into()
            })
            .fails_strict()
            .cause(Cause::MetadataValue);
        readers.finish(finding.level(if is_meant { Level::Info } else { Level::Warning }), || {
            let (string, is_json) = as_string(&entry.value)?;
            let title = if is_json {
                "Turn the value into JSON text"
            } else {
                "Turn the value into a string"
            };
            let edits = replace_value(context, entry, &scalar::quote_readably(&string));
            let fix = Fix::new(Applicability::Unsafe, title, edits);
            Some(if is_meant { fix.manual() } else { fix })
        });
    }
}

pub fn non_strings<'a>(context: &Context<'a>) -> impl Iterator<Item = &'a Entry> + use<'a> {
    let (text, yaml, settings) = (context.text, context.yaml(), context.settings);
    yaml.get("metadata").map_or(&[][..], Node::entries).iter().filter(move |entry| {
        let is_string =
            matches!(entry.value.kind(), Some(ScalarType::Text | ScalarType::WordedBool));
        !is_string
            && !entry.value.is_broken()
            && entry.key != "<<"
            && yaml.accidental_comment(text, entry).is_none()
            && !settings.knows_field(&format!("metadata.{}", entry.key))
    })
}
