use std::sync::Arc;

use crate::lint::example::Sample;
use crate::lint::rules::prelude::*;
use crate::spec::fields::normalize_name;
use crate::workspace::name_index::SkillSummary;

pub static RULE: Rule = Rule {
    name: "duplicate-name",
    level: Level::Error,
    aliases: &["skill-name", "skills.duplicateId"],
    summary: "A skill in a sibling folder has the same `name`.",
    explanation: "Clients then keep only one of them, and do not agree on which. Copies under \
                  other roots, such as `.claude/skills` beside `skills`, are mirrors and are \
                  fine. Strict mode ignores letter case.",
    fix: None,
    example: Example::new(
        Sample::File(
            "skills/waves/SKILL.md",
            "---\nname: tides\ndescription: Reads swell charts.\n---\n",
        ),
        Sample::File(
            "skills/waves/SKILL.md",
            "---\nname: waves\ndescription: Reads swell charts.\n---\n",
        ),
    ),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let Some(((entry, name), siblings)) = super::checkable_name(context).zip(context.siblings())
    else {
        return;
    };
    let others_with = |fold: fn(&str) -> String| -> Vec<_> {
        let has_name = |other: &&Arc<SkillSummary>| {
            !other.is_excluded
                && other.name.as_deref().is_some_and(|other| fold(other) == fold(name))
        };
        siblings.others_with_name(name).filter(has_name).take(super::MAX_SIBLINGS_LISTED).collect()
    };
    let mut others = others_with(normalize_name);
    let differs_in_case = others.is_empty();
    if differs_in_case {
        others = others_with(|name| normalize_name(name).to_lowercase());
    }
    if others.is_empty() {
        return;
    }
    let folders = super::sibling_folders(&others);
    let finding = out
        .add(entry.report_span(), format!("The name {} is also used in {folders}, so most clients load only one of these skills", code(name))).help("Give each a name of its own")
        .strict_only_if(differs_in_case);
    super::relate_siblings(context, finding, &others, "name", "Also used here");
}
