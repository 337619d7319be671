use crate::lint::heuristics::placeholders::{is_placeholder, only_repeats_name};
use crate::lint::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "placeholder-description",
    level: Level::Warning,
    aliases: &[],
    summary: "The description is a placeholder, or only repeats the name.",
    explanation: "Agents choose a skill by its description, so this one is never chosen. It knows \
                  `TODO`, a value that is all in brackets, and the phrases that generators leave.",
    fix: None,
    example: Example::fields(
        "description: A brief description of what this skill does",
        "description: Reads tide tables. Use when planning a landing.",
    ),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let Some(entry) = context.yaml().entry("description") else { return };
    let Some(description) = entry.value.string() else { return };
    let message = if is_placeholder(description) {
        "The description is a placeholder, so an agent cannot tell when to choose this skill"
    } else if only_repeats_name(context.document, description) {
        "The description only repeats the name, so an agent cannot tell when to choose this skill"
    } else {
        return;
    };
    out.add(entry.report_span(), message)
        .help("Say what the skill does and when to use it")
        .topic("description")
        .fails_strict();
}
