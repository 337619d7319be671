//! The hover on a key: its meaning, its limit and who reads it.

use crate::document::Role;
use crate::ide::{known_keys, markup};
use crate::spec::client_fields::client_field;
use crate::spec::clients::{CLIENTS, metadata_readers, readers};
use crate::spec::clients::{client, labels};
use crate::spec::fields::{SPECIFICATION_URL, field};
use crate::spec::outcome::Outcome;
use crate::spec::shape::Key;
use crate::syntax::yaml::{Entry, Node, Value};
use crate::text::Span;
use crate::text::words::{count, join, thousands};
use crate::workspace::FileContext;

pub fn at(file: &FileContext, offset: usize) -> Option<(Span, String)> {
    let mut entries = Vec::new();
    descend(file.document.yaml().root.as_ref()?, offset, &mut entries);
    let path: Vec<&str> = entries.iter().map(|entry| entry.key.as_str()).collect();
    let entry = entries.last()?;
    let span = if entry.key_span.has_cursor(offset) { entry.key_span } else { entry.span() };
    if let (Role::SkillFile, ["metadata", key], None) =
        (file.role, &path[..], known_keys::declared(file, &path))
    {
        let readers = Some(metadata_readers(key)).filter(|readers| !readers.is_empty())?;
        return Some((span, format!("**metadata.{key}**\n\nWorks in {}.", labels(&readers))));
    }
    let key = &known_keys::at(file, &path)?;
    let mut text = describe(file, key, path.len() == 1);
    if let Some((limit, value)) = key.limit.zip(entry.value.text()) {
        text += &format!(
            "\n\nNow {} of at most {}.",
            count(value.chars().count(), "character"),
            thousands(limit)
        );
    }
    Some((span, text))
}

/// The entries that hold the cursor, the outermost first.
fn descend<'a>(node: &'a Node, offset: usize, found: &mut Vec<&'a Entry>) {
    match &node.value {
        Value::Map { entries, .. } => {
            if let Some(entry) = entries.iter().find(|entry| entry.span().has_cursor(offset)) {
                found.push(entry);
                descend(&entry.value, offset, found);
            }
        }
        Value::List { items, .. } => items
            .iter()
            .filter(|item| item.span.has_cursor(offset))
            .for_each(|item| descend(item, offset, found)),
        _ => {}
    }
}

pub fn describe(file: &FileContext, key: &Key, is_top_level: bool) -> String {
    let limit = key
        .limit
        .map(|limit| format!(" of at most {} characters", thousands(limit)))
        .unwrap_or_default();
    let need = if key.required { "required" } else { "optional" };
    let text = format!(
        "**{}** ({need}): {}{limit}\n\n{}",
        markup::message(&key.name),
        markup::message(&key.shape.describe()),
        key.doc
    );
    if file.role != Role::SkillFile || !is_top_level {
        return text;
    }
    if field(&key.name).is_some() {
        return format!("{text} [Specification]({SPECIFICATION_URL})");
    }
    let rejecting = CLIENTS
        .iter()
        .filter(|client| client.fields.others == Outcome::Skips)
        .map(|client| client.label);
    if client_field(&key.name).is_none() {
        let schema = markup::escape(file.settings.house.schema.as_deref().unwrap_or_default());
        return format!(
            "{}\n\nDeclared in {schema}. {} refuses an upload that has it.",
            text.trim_end(),
            join(rejecting, "and")
        );
    }
    format!(
        "{text}\n\nNot in the specification. It works in {}, and other clients ignore it. {} refuses an upload that has it.",
        join(readers(&key.name).into_iter().filter_map(|id| Some(client(id)?.label)), "and"),
        join(rejecting, "and")
    )
}
