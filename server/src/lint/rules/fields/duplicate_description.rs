use crate::lint::example::Sample;
use crate::lint::heuristics::placeholders::is_retirement_notice;
use crate::lint::heuristics::placeholders::{is_placeholder, only_repeats_name};
use crate::lint::rules::prelude::*;
use crate::workspace::name_index::Fingerprint;

pub static RULE: Rule = Rule {
    name: "duplicate-description",
    level: Level::Warning,
    aliases: &[],
    summary: "A skill in a sibling folder has the same description.",
    explanation: "An agent cannot tell which of them to use. It is what copying a skill leaves \
                  behind. A skill that only a person can start is left alone, and so is a retired one.",
    fix: None,
    example: Example::new(
        Sample::File(
            "skills/waves/SKILL.md",
            "---\nname: waves\ndescription: Reads tide tables.\n---\n",
        ),
        Sample::File(
            "skills/waves/SKILL.md",
            "---\nname: waves\ndescription: Reads swell charts.\n---\n",
        ),
    ),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let Some((entry, siblings)) = context.yaml().entry("description").zip(context.siblings())
    else {
        return;
    };
    let Some(description) = Fingerprint::description(context.document) else { return };
    // `duplicate-name` reports a copy that also has the same name.
    let name = context.document.field_text("name");
    let others = siblings.others_with_fingerprint(description);
    let others: Vec<_> = others
        .filter(|other| !other.is_excluded && other.name.as_deref() != name)
        .take(super::MAX_SIBLINGS_LISTED)
        .collect();
    let text = entry.value.text().unwrap_or_default();
    if others.is_empty()
        || is_placeholder(text)
        || is_retirement_notice(text)
        || only_repeats_name(context.document, text)
    {
        return;
    }
    let folders = super::sibling_folders(&others);
    let message = format!(
        "The description is the same as in {folders}, so an agent cannot choose between them"
    );
    let finding = out
        .add(entry.report_span(), message)
        .help("Say what sets this skill apart")
        .topic("description");
    super::relate_siblings(context, finding, &others, "description", "The same description");
}
