//! A SKILL.md rewritten to have only the specification's fields, and those that one client reads.

use super::context::Context;
use super::edits::{as_string, move_under_metadata, remove_field, replace_value};
use super::finding::Finding;
use super::keys::KeyKind;
use super::rules;
use crate::config::Level;
use crate::spec::client::Client;
use crate::spec::client_fields::GUARDS;
use crate::spec::fields::field;
use crate::syntax::yaml::scalar::{self, ScalarType};
use crate::syntax::yaml::{Entry, Node};
use crate::text::{Edit, apply_edits};
use crate::workspace::FileContext;
use crate::workspace::reference_graph::ReferenceGraph;

/// Each move parses the file again. Fields past this number stay, and the check names them.
const MAX_MOVES: usize = 200;

/// Fields besides `GUARDS` that restrict a skill, and what happens without them.
const LIMITS: [(&str, &str); 3] = [
    ("disallowed-tools", "the skill keeps every tool"),
    ("hooks", "the hooks do not run"),
    ("paths", "the skill is offered everywhere"),
];

pub struct Portable {
    pub text: String,
    /// The top-level keys that are now under `metadata`.
    pub moved: Vec<String>,
    /// The keys under `metadata` whose values have become strings.
    pub made_strings: Vec<String>,
    /// An error for each guard that was moved without consent. The spans are in `text`.
    pub lost_guards: Vec<Finding>,
    /// The name of the skill's signature file, if there is such a file and `text` has changed.
    pub voided_signature: Option<String>,
}

/// What cannot be rewritten faithfully stays as it is. The user agrees to lose the `dropped` fields.
pub fn rewrite(original: &FileContext, client: &Client, dropped: &[String]) -> Portable {
    let graph = ReferenceGraph::default();
    let (edits, made_strings) = make_strings(&Context::new(original, &graph), client);
    let mut file = original.with_text(apply_edits(original.text(), &edits));

    let entries = original.document.yaml().entries().iter();
    let extra = entries.filter(|entry| field(&entry.key).is_none() && !client.reads(&entry.key));
    // Under `metadata`, a misspelled `description` would be reported only as missing.
    let context = Context::new(original, &graph);
    let is_typo = |entry: &Entry| {
        context.keys().any(|(own, kind)| {
            own.key == entry.key && matches!(kind, KeyKind::Misspelled("name" | "description"))
        })
    };
    let extra = extra.take(MAX_MOVES).filter(|entry| !is_typo(entry));
    let mut moved: Vec<&Entry> = Vec::new();
    for entry in extra.filter(|entry| entry.key != "<<") {
        let edits = move_field(&Context::new(&file, &graph), &entry.key);
        if let Some(edits) = edits {
            file = file.with_text(apply_edits(file.text(), &edits));
            moved.push(entry);
        }
    }
    let is_changed = file.text() != original.text();
    Portable {
        voided_signature: original
            .skill
            .as_ref()
            .and_then(|skill| original.workspace.signature(skill))
            .filter(|_| is_changed),
        lost_guards: moved
            .iter()
            .filter(|entry| !dropped.contains(&entry.key))
            .filter_map(|entry| lost_guard(&file, entry, client))
            .collect(),
        moved: moved.iter().map(|entry| entry.key.clone()).collect(),
        made_strings,
        text: file.text().into(),
    }
}

fn make_strings(context: &Context, client: &Client) -> (Vec<Edit>, Vec<String>) {
    let (mut edits, mut keys) = (Vec::new(), Vec::new());
    for entry in context.yaml().get("metadata").map_or(&[][..], Node::entries) {
        let stays = entry.value.kind() == Some(ScalarType::Text)
            || entry.key == "<<"
            || client.fields.reads_metadata.contains(&entry.key.as_str())
            || context.yaml().accidental_comment(context.text, entry).is_some();
        if !stays && let Some((string, _)) = as_string(&entry.value) {
            edits.extend(replace_value(context, entry, &scalar::quote_readably(&string)));
            keys.push(entry.key.clone());
        }
    }
    (edits, keys)
}

fn move_field(context: &Context, key: &str) -> Option<Vec<Edit>> {
    let entry = context.yaml().entry(key)?;
    let Some(nested_entry) = context.yaml().get("metadata").and_then(|map| map.get(key)) else {
        return Some(move_under_metadata(context, entry)?.edits);
    };
    let is_same = as_string(&entry.value)?.0 == as_string(nested_entry)?.0;
    if is_same { remove_field(context, entry) } else { None }
}

fn lost_guard(rewritten: &FileContext, entry: &Entry, client: &Client) -> Option<Finding> {
    let loss = loss_without(entry)?;
    let span = rewritten.document.yaml().get("metadata")?.entry(&entry.key)?.key_span;
    let message = format!(
        "{} does not read `{key}`, so there {loss}. To pack the skill without it, add `--drop {key}`.",
        client.label,
        key = entry.key
    );
    Some(Finding { level: Level::Error, ..Finding::new(rules::CLIENT_DEGRADES, span, message) })
}

fn loss_without(entry: &Entry) -> Option<&'static str> {
    let (value, _) = as_string(&entry.value)?;
    let switch = scalar::lenient_bool(&value);
    if let Some(guard) = GUARDS.iter().find(|guard| guard.field == entry.key) {
        return (switch == Some(guard.value)).then_some(guard.when_ignored);
    }
    if entry.key == "user-invocable" && switch == Some(false) {
        return Some("a person can start the skill too");
    }
    let (_, loss) = LIMITS.iter().find(|(key, _)| *key == entry.key)?;
    (!value.is_empty()).then_some(loss)
}
