use crate::lint::rules::prelude::*;
use crate::syntax::yaml::Node;

pub static RULE: Rule = Rule {
    name: "eval-nothing-pinned",
    level: Level::Info,
    aliases: &[],
    summary: "No case in `cases.yaml` is pinned.",
    explanation: "A case is a draft unless it says otherwise, and drafts do not run.",
    fix: None,
    example: Example::file(
        super::CASES,
        "skill: tides\ncases:\n  - id: dover\n    prompt: When is high water?\n",
        super::GOOD,
    ),
    scope: Scope::File(&[Role::Cases], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let yaml = context.yaml();
    let is_valid = yaml.errors.is_empty() && context.document.is_recognized();
    let Some(entry) = yaml.entry("cases").filter(|entry| is_valid && entry.value.is_list()) else {
        return;
    };
    // `eval-schema` reports an unknown status, which may be a typo of `pinned`.
    let is_draft =
        |case: &Node| case.get("status").is_none_or(|status| status.text() == Some("draft"));
    if entry.value.items().iter().all(is_draft) {
        out.add(entry.key_span, "Every case is a draft, and Skill Gate runs no drafts")
            .help("Add `status: pinned` to those that are ready");
    }
}
