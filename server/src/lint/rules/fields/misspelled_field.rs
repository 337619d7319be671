use crate::lint::keys;
use crate::lint::keys::KeyKind;
use crate::lint::rules::prelude::*;
use crate::spec::client_fields::client_field;
use crate::spec::fields::field;
use crate::syntax::yaml::Entry;
use crate::syntax::yaml::scalar;
use crate::text::words::invisible_difference;

pub static RULE: Rule = Rule {
    name: "misspelled-field",
    level: Level::Warning,
    aliases: &["skill-optional-fields", "skill-name", "skill-description"],
    summary: "A key is a misspelling of a field that is absent.",
    explanation: "Clients match keys exactly, so `user_invocable` and `Name` have no effect. \
                  The keys that a schema declares count too, also under `metadata`.",
    fix: Some("renames the key (unsafe, since the field then takes effect)."),
    example: Example::fields("allowed_tools: Read", "allowed-tools: Read"),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    for (entry, meant) in keys::misspelled_under_metadata(context.yaml(), context.settings) {
        out.add(
            entry.key_span,
            format!("{} is not a known key under `metadata`", code(&entry.key)),
        )
        .help(format!("Did you mean {}?", code(meant)))
        .aliases(&[])
        .fix(|| Some(rename(entry, meant)));
    }
    for (entry, kind) in context.keys() {
        let KeyKind::Misspelled(meant) = kind else { continue };
        let aliases: &[&str] = match meant {
            "name" => &["skill-optional-fields", "skill-name"],
            "description" => &["skill-optional-fields", "skill-description"],
            _ => &["skill-optional-fields"],
        };
        let required = field(meant).filter(|field| field.required);
        let ignoring = match field(meant).or(client_field(meant)) {
            Some(_) => format!(
                "Clients ignore the field {}, since they match names exactly",
                code(&entry.key)
            ),
            None => format!("{} is not a known field", code(&entry.key)),
        };
        out.add(entry.key_span, ignoring + &invisible_difference(&entry.key, meant))
            .help(format!("Did you mean {}?", code(meant)))
            .aliases(aliases)
            .fails_strict()
            .strict_only_if(context.is_read_by_a_target(&entry.key))
            .cause(required.map_or(Cause::ExtraField, |field| Cause::Missing(&field.name)))
            .fix(|| Some(rename(entry, meant)));
    }
}

fn rename(entry: &Entry, meant: &str) -> Fix {
    Fix::unsafe_edit(
        format!("Rename to {}", code(meant)),
        Edit::replace(entry.key_span, scalar::write(meant)),
    )
}
