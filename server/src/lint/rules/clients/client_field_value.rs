use crate::compat::issues::IssueKey;
use crate::document::shape_check::{self, Coercion};
use crate::lint::example::Sample;
use crate::lint::keys::KeyKind;
use crate::lint::rules::prelude::*;
use crate::spec::clients::labels;
use crate::spec::clients::{CLAUDE_CODE, readers};

pub static RULE: Rule = Rule {
    name: "client-field-value",
    level: Level::Warning,
    aliases: &[],
    summary: "A client's field has the wrong type or an unknown value.",
    explanation: "The client then ignores it or shows it wrongly. It is silent if there are \
                  targets and none reads the field, and info if there are none and Claude Code \
                  does not read it.",
    fix: Some("quotes the value, or uses the nearest allowed one (unsafe)."),
    example: Some(Example {
        bad: Sample::Fields("argument-hint: [port]"),
        good: Sample::Fields("argument-hint: \"[port]\""),
        other_files: &[super::TARGET_CLAUDE_CODE],
    }),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let targets = context.settings.targets();
    for (entry, kind) in context.keys() {
        let KeyKind::Client(field) = kind else { continue };
        let is_read = targets.is_empty() || context.is_read_by_a_target(&field.name);
        if !is_read
            || context.yaml().accidental_comment(context.text, entry).is_some()
            || entry.value.is_null()
        {
            continue;
        }
        // Keys such as `color` and `platforms` are also in use with other meanings.
        let readers = readers(&field.name);
        let level = if targets.is_empty() && !readers.contains(&CLAUDE_CODE) {
            Level::Info
        } else {
            Level::Warning
        };
        let cause = Cause::Type(&field.name);
        for mismatch in
            shape_check::check_entry(context.text, entry, &field.shape, Coercion::Lenient)
        {
            let finding = out
                .add(
                    mismatch.span,
                    format!(
                        "{}. As it is, it does not work as meant in {}",
                        mismatch.message,
                        labels(&readers)
                    ),
                )
                .level(level)
                .fix(|| Fix::from_mismatch(&mismatch));
            if context.client_issues().get(IssueKey::new(cause, mismatch.span)).is_some() {
                finding.cause(cause);
            }
        }
    }
}
