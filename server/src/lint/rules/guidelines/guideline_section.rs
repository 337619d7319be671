use crate::lint::rules::prelude::*;
use crate::spec::forma::{LEGACY_SECTION, SECTION};
use crate::workspace::guideline;

pub static RULE: Rule = Rule {
    name: "guideline-section",
    level: Level::Error,
    aliases: &[
        "skills.agentSkillSectionMissing",
        "skills.ambiguousProjection",
        "skills.legacyAgentGuidance",
    ],
    summary: "A guideline does not have exactly one `## Agent Skill` section.",
    explanation: "That section is what an agent is given, unless the block says `projection: \
                  full`. The older `## Agent Guidance` still works, with a warning. Outside a \
                  Forma workspace, a guideline with no section and no `projection` is given whole.",
    fix: Some("renames the older heading (unsafe)."),
    example: super::example(
        "---\nskill:\n  id: mooring\n  title: Mooring\n  description: How we moor.\n---\n\n## \
         Agent Guidance\n\nUse two lines.\n",
    ),
    scope: Scope::File(&[Role::Guideline], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let document = context.document;
    let Some(block) = context.yaml().entry("skill").filter(|block| block.value.is_map()) else {
        return;
    };
    let projection = block.value.get("projection");
    if projection.is_some_and(|projection| projection.text() != Some("section")) {
        return;
    }
    let (current, legacy) =
        (guideline::sections(document, SECTION), guideline::sections(document, LEGACY_SECTION));
    match (&current[..], &legacy[..]) {
        ([], [])
            if projection.is_some()
                || guideline::forma_file(context.workspace, &document.path).is_some() =>
        {
            out.add(
                block.key_span,
                format!("There is no `## {SECTION}` section, so an agent would get nothing from this page"),
            ).help("Add one, or set `projection: full` to give it the whole page")
            .aliases(&["skills.agentSkillSectionMissing"]);
        }
        ([_, (second, _), ..], _) | ([], [_, (second, _), ..]) => {
            out.add(second.span, "A guideline can have only one section for agents")
                .help("Merge them")
                .aliases(&["skills.ambiguousProjection"]);
        }
        ([], [(heading, _)]) => {
            out.add(
                heading.span,
                format!("`## {LEGACY_SECTION}` is the older name of `## {SECTION}`"),
            )
            .help("Rename the heading")
            .level(Level::Warning)
            .aliases(&["skills.legacyAgentGuidance"])
            .fix(|| {
                Some(Fix::unsafe_edit(
                    format!("Rename to `{SECTION}`"),
                    Edit::replace(heading.title_span, SECTION),
                ))
            });
        }
        _ => {}
    }
}
