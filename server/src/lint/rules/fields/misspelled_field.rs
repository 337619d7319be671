use crate::lint::keys::KeyKind;
use crate::lint::rules::prelude::*;
use crate::spec::fields::field;
use crate::text::words::invisible_difference;

pub static RULE: Rule = Rule {
    name: "misspelled-field",
    level: Level::Warning,
    aliases: &["skill-optional-fields", "skill-name", "skill-description"],
    summary: "A key is a misspelling of a field that is absent.",
    explanation: "Clients match keys exactly, so `user_invocable` and `Name` have no effect.",
    fix: Some("renames the key (unsafe, since the field then takes effect)."),
    example: Example::fields("allowed_tools: Read", "allowed-tools: Read"),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    for (entry, kind) in context.keys() {
        let KeyKind::Misspelled(meant) = kind else { continue };
        let aliases: &[&str] = match meant {
            "name" => &["skill-optional-fields", "skill-name"],
            "description" => &["skill-optional-fields", "skill-description"],
            _ => &["skill-optional-fields"],
        };
        let is_required = field(meant).is_some_and(|field| field.required);
        out.add(
            entry.key_span,
            format!(
                "Clients ignore the field {}, since they match names exactly{}",
                code(&entry.key),
                invisible_difference(&entry.key, meant)
            ),
        )
        .help(format!("Did you mean `{meant}`?"))
        .aliases(aliases)
        .fails_strict()
        .strict_only_if(context.is_read_by_a_target(&entry.key))
        .cause(if is_required { Cause::Missing(meant) } else { Cause::ExtraField })
        .fix(|| {
            Some(Fix::unsafe_edit(
                format!("Rename to `{meant}`"),
                Edit::replace(entry.key_span, meant),
            ))
        });
    }
}
