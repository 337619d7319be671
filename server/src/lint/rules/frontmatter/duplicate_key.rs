use crate::lint::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "duplicate-key",
    level: Level::Error,
    aliases: &["skill-structure", "E_SKILL_MANIFEST_INVALID"],
    summary: "A key occurs twice in one map.",
    explanation: "Most clients skip the skill. The others keep the first value or the last.",
    fix: None,
    example: Example::fields("license: MIT\nlicense: Apache-2.0", "license: MIT OR Apache-2.0"),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    for (later, first) in context.yaml().duplicates() {
        let line = context.document.lines().line_of(first.key_span.start) + 1;
        out.add(later.key_span, format!("{} is already set on line {line}", code(&later.key)))
            .help("Keep one of the two")
            .related(&context.document.path, first.key_span, "First set here")
            .cause(Cause::DuplicateKey);
    }
}
