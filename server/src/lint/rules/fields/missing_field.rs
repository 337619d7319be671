use crate::lint::edits::replace_value;
use crate::lint::keys::KeyKind;
use crate::lint::rules::frontmatter::truncated_value::quote_with_tail;
use crate::lint::rules::prelude::*;
use crate::spec::fields::{FIELDS, is_legal_name, to_legal_name};
use crate::syntax::frontmatter::BYTE_ORDER_MARK;
use crate::syntax::yaml::scalar;
use crate::text::lines::{line_at, line_ending};

pub static RULE: Rule = Rule {
    name: "missing-field",
    level: Level::Error,
    aliases: &["skill-name", "skill-description", "PRSKL0005", "E_SKILL_MANIFEST_INVALID"],
    summary: "`name` or `description` is absent or has no value.",
    explanation: "Agents choose a skill by these two, and most skip one that lacks either.",
    fix: Some("adds the folder's name, or a description to edit (unsafe)."),
    example: Example::skill(
        "---\nname: tides\n---\n",
        "---\nname: tides\ndescription: Reads tide tables.\n---\n",
    ),
    scope: Scope::File(&[Role::SkillFile], check),
};

/// `placeholder-description` reports this text until the author replaces it.
pub const PLACEHOLDER: &str = "TODO. Say what this skill does and when to use it.";

fn check(context: &Context, out: &mut FindingSink) {
    let Some(frontmatter) =
        context.document.frontmatter().filter(|_| context.document.has_fields())
    else {
        return;
    };
    for key in FIELDS.iter().filter(|field| field.required).map(|field| field.name.as_str()) {
        let (span, message) = match context.yaml().entry(key) {
            None if is_only_misspelled(context, key) => continue,
            None => (frontmatter.open, format!("The required field `{key}` is missing")),
            Some(entry) if !entry.value.is_null() => continue,
            Some(entry) => match context.yaml().accidental_comment(context.text, entry) {
                Some(tail) => {
                    (tail, format!("`{key}` has no value, since YAML reads this as a comment"))
                }
                None => (entry.key_span, format!("`{key}` has no value")),
            },
        };
        out.add(span, message)
            .help(if key == "name" {
                "Set `name` to the folder's name"
            } else {
                "Write a `description` that says what the skill does and when to use it"
            })
            .aliases(aliases(key))
            .cause(Cause::Missing(key))
            .fix(|| {
                let fix = fill_in(context, key)?;
                Some(if key == "name" {
                    super::unless_name_is_taken(context, context.skill?.folder_name(), fix)
                } else {
                    fix
                })
            });
    }
}

pub fn aliases(key: &str) -> &'static [&'static str] {
    match key {
        "name" => &["skill-name", "PRSKL0005", "E_SKILL_MANIFEST_INVALID"],
        _ => &["skill-description", "PRSKL0005", "E_SKILL_MANIFEST_INVALID"],
    }
}

fn is_only_misspelled(context: &Context, key: &str) -> bool {
    context.keys().any(|(_, kind)| matches!(kind, KeyKind::Misspelled(meant) if meant == key))
}

pub fn fill_in(context: &Context, key: &str) -> Option<Fix> {
    let (text, yaml) = (context.text, context.yaml());
    let value = if key == "name" { default_name(context)? } else { PLACEHOLDER.into() };
    let is_certain = key == "name" && is_legal_name(context.skill?.folder_name());
    let applicability = if is_certain { Applicability::Safe } else { Applicability::Unsafe };
    let title = if key == "name" {
        format!("Add {}", code(&format!("name: {value}")))
    } else {
        "Add a description".into()
    };
    if let Some(entry) = yaml.entry(key) {
        return quote_with_tail(context, entry).or_else(|| {
            Some(Fix::new(applicability, title, replace_value(context, entry, &value)))
        });
    }
    let frontmatter = context
        .document
        .frontmatter()
        .filter(|_| !yaml.root.as_ref().is_some_and(|root| root.is_flow()))?;
    let offset = yaml
        .entry("name")
        .map_or(frontmatter.yaml.start, |name| line_at(text, name.span().end).next);
    let indent =
        yaml.entries().first().map_or(0, |entry| line_at(text, entry.key_span.start).indent());
    let line = format!("{}{key}: {value}{}", " ".repeat(indent), line_ending(text));
    // YAML allows a byte order mark only before its first line.
    if !text[..offset].ends_with(['\n', '\r']) || text[offset..].starts_with(BYTE_ORDER_MARK) {
        return None;
    }
    Some(Fix::new(applicability, title, vec![Edit::insert(offset, line)]))
}

/// The folder's name as a valid skill name, written as a YAML value.
pub fn default_name(context: &Context) -> Option<String> {
    let name = to_legal_name(context.skill?.folder_name());
    (!name.is_empty()).then(|| scalar::write(&name))
}
