use crate::lint::heuristics::descriptions::lacks_trigger;
use crate::lint::heuristics::fields::continues_description;
use crate::lint::heuristics::placeholders::{
    is_placeholder, is_retirement_notice, only_repeats_name,
};
use crate::lint::heuristics::templates::is_sample;
use crate::lint::rules::prelude::*;
use crate::spec::client_fields::{MANUAL_ONLY, TRIGGER_TEXT};
use crate::syntax::yaml::Node;

pub static RULE: Rule = Rule {
    name: "missing-trigger",
    level: Level::Hint,
    aliases: &[],
    summary: "The description does not say when to use the skill.",
    explanation: "An agent chooses a skill by its description alone. Only English descriptions are \
                  judged, and not those of skills that have `when_to_use` or that only a user can start.",
    fix: None,
    example: Example::fields(
        "description: Reads tide tables.",
        "description: Reads tide tables. Use when planning a landing.",
    ),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let yaml = context.yaml();
    let Some(entry) = yaml.entry("description") else { return };
    let Some(description) = entry.value.string().filter(|text| lacks_trigger(text)) else { return };
    // The rest of the description may be in what YAML drops, or takes for another field.
    let is_cut_short = !yaml.errors.is_empty()
        || yaml.accidental_comment(context.text, entry).is_some()
        || yaml.entries().iter().any(|other| continues_description(context, other));
    if is_cut_short
        || yaml.entry(TRIGGER_TEXT).is_some()
        || yaml.get(MANUAL_ONLY).and_then(Node::lenient_bool) == Some(true)
        || is_placeholder(description)
        || is_retirement_notice(description)
        || only_repeats_name(context.document, description)
// The outer skill says when to read a nested one.
|| context.skill.is_some_and(|skill| is_sample(context, skill))
    {
        return;
    }
    out.add(
        entry.key_span,
        "The description does not say when to use the skill, so an agent may not choose it",
    )
    .help("Add a sentence that starts “Use when”");
}
