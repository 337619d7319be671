use super::readers::KeyReaders;
use crate::document::shape_check::quote_as_written;
use crate::lint::edits::{as_string, replace_value};
use crate::lint::rules::prelude::*;
use crate::spec::fields::FIELDS;
use crate::syntax::yaml::{Entry, Node, scalar};

pub static RULE: Rule = Rule {
    name: "field-type",
    level: Level::Error,
    aliases: &[
        "skill-name",
        "skill-description",
        "skill-optional-fields",
        "E_SKILL_MANIFEST_INVALID",
    ],
    summary: "A field of the specification has the wrong type.",
    explanation: "`metadata` is a map, and the others are strings. YAML reads `[TODO]` as a list \
                  and `2024` as a number.",
    fix: Some("quotes the value, or joins a list into one string (unsafe)."),
    example: Example::fields("compatibility: 3.12", "compatibility: \"3.12\""),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    for field in &*FIELDS {
        let key = field.name.as_str();
        let Some(entry) = context.yaml().entry(key).filter(|entry| !fits(key, &entry.value)) else {
            continue;
        };
        let found = match entry.value.is_null() {
            true => "it is empty".into(),
            false => format!("YAML reads this as {}", entry.value.describe()),
        };
        let aliases: &[&str] = match key {
            "name" => &["skill-name", "E_SKILL_MANIFEST_INVALID"],
            "description" => &["skill-description", "E_SKILL_MANIFEST_INVALID"],
            _ => &["skill-optional-fields"],
        };
        // In a list of tools, only the item is wrong.
        let item = entry.value.items().iter().find(|item| {
            key == "allowed-tools" && item.text().is_none() && !entry.value.is_alias()
        });
        let item = item.map(|item| {
            if item.span.is_empty() {
                context.document.line_at(item.span.start).trim(context.text)
            } else {
                item.span
            }
        });
        out.add(
            item.unwrap_or(entry.report_span()),
            format!("`{key}` must be {}, but {found}", field.shape.describe()),
        )
        .help(if key == "metadata" {
            "Write each entry on an indented line below it, as in `  author: Ann`"
        } else {
            "Write the value as text in quotes"
        })
        .aliases(aliases)
        .cause(Cause::Type(key))
        .fix(|| Some(KeyReaders::guard(context, entry, make_string(context, entry)?)));
    }
}

/// Where an empty value is invalid, `missing-field` or `field-length` reports it.
fn fits(key: &str, value: &Node) -> bool {
    match key {
        _ if value.is_broken() => true,
        _ if value.is_null() => key != "license",
        "metadata" => value.is_map(),
        "allowed-tools" if value.is_list() => {
            value.items().iter().all(|item| item.text().is_some() || item.is_broken())
        }
        _ => value.string().is_some(),
    }
}

fn make_string(context: &Context, entry: &Entry) -> Option<Fix> {
    if matches!(entry.key.as_str(), "metadata" | "allowed-tools") || entry.value.is_null() {
        return None;
    }
    // In a description, brackets are most likely part of the text; elsewhere they make a list.
    let is_meant_as_text =
        entry.value.scalar().is_some() || entry.key == "description" || entry.value.is_map();
    if let Some(edit) = quote_as_written(context.text, &entry.value).filter(|_| is_meant_as_text) {
        return Some(Fix::unsafe_edit("Quote the value", edit));
    }
    let (string, _) = as_string(&entry.value).filter(|(string, _)| !string.is_empty())?;
    Some(Fix::new(
        Applicability::Unsafe,
        "Turn the value into a string",
        replace_value(context, entry, &scalar::quote_readably(&string)),
    ))
}
