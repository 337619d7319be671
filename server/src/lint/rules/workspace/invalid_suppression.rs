use crate::document::directives::directives;
use crate::lint::rules;
use crate::lint::rules::prelude::*;
use crate::text::typos::nearest;
use crate::text::words::did_you_mean;

pub static RULE: Rule = Rule {
    name: "invalid-suppression",
    level: Level::Warning,
    aliases: &[],
    summary: "A `skill-lsp:` comment names no known command or rule.",
    explanation: "It then silences nothing.",
    fix: Some("uses the nearest name (unsafe)."),
    example: Example::body(
        "<!-- skill-lsp: ignore-file body-sise -->",
        "<!-- skill-lsp: ignore-file body-size -->",
        &[],
    ),
    scope: Scope::File(
        &[
            Role::SkillFile,
            Role::Bundled,
            Role::Cases,
            Role::OpenAi,
            Role::Guideline,
            Role::Prose,
            Role::Instructions,
            Role::Flat,
        ],
        check,
    ),
};

const VERBS: [&str; 2] = ["ignore", "ignore-file"];

fn check(context: &Context, out: &mut FindingSink) {
    let mut report = |span: Span, message: String, meant: Option<&str>| {
        out.add(span, message + &did_you_mean(meant)).fix(|| {
            meant.map(|word| {
                Fix::unsafe_edit(format!("Change to {}", code(word)), Edit::replace(span, word))
            })
        });
    };
    for directive in directives(context.document) {
        let verb = directive.verb.of(context.text);
        if !VERBS.contains(&verb) {
            report(
                directive.verb,
                format!(
                    "This comment silences nothing, since it has {} in place of `ignore` or `ignore-file`",
                    code(verb)
                ),
                nearest(verb, VERBS),
            );
            continue;
        }
        // Later words without a hyphen are the author's reason.
        for (index, span) in directive.rules.into_iter().enumerate() {
            let name = span.of(context.text);
            let meant = || rules::nearest_name(name);
            if rules::named(name).next().is_none()
                && (index == 0 || (name.contains('-') && meant().is_some()))
            {
                report(
                    span,
                    format!("There is no rule {}, so that name silences nothing", code(name)),
                    meant(),
                );
            }
        }
    }
}
