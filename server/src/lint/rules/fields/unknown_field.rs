use crate::lint::edits::move_under_metadata;
use crate::lint::keys::KeyKind;
use crate::lint::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "unknown-field",
    level: Level::Warning,
    aliases: &["skill-optional-fields"],
    summary: "A top-level key is not in the specification, and no client acts on it.",
    explanation: "Uploads to claude.ai and most validators refuse it; its place is under \
                  `metadata`. List keys that your own tools read in `allowed-fields`.",
    fix: Some(
        "moves it under `metadata` with its comments. A scalar becomes a string as it is spelled, \
         and a simple list becomes `\"a, b\"`. Any other list or map becomes JSON text (unsafe). \
         A key that is already under `metadata` is never overwritten.",
    ),
    example: Example::fields(
        "version: 1.10\ntags: [sea, moon]",
        "metadata:\n  version: \"1.10\"\n  tags: \"sea, moon\"",
    ),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut Findings) {
    for (entry, _) in context.keys().filter(|(_, kind)| matches!(kind, KeyKind::Unknown)) {
        out.add(
            entry.key_span,
            format!("Unknown field {}; move it under `metadata`", code(&entry.key)),
        )
        .fails_strict()
        .cause(Cause::ExtraField)
        .fix(|| move_under_metadata(context, entry));
    }
}
