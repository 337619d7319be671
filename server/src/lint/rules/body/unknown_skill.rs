use crate::lint::rules::prelude::*;
use crate::spec::claude_code;
use crate::spec::fields::{SKILL_FILE, is_legal_name};
use crate::syntax::mentions::Mention;
use crate::text::paths;

pub static RULE: Rule = Rule {
    name: "unknown-skill",
    level: Level::Info,
    aliases: &[],
    summary: "`/name` or `$name` nearly matches a sibling skill.",
    explanation: "That is what a typo or a rename leaves behind. A name that is like no sibling \
                  is left alone: it may be a path, a variable, or a skill from elsewhere.",
    fix: Some("uses the sibling's name (unsafe)."),
    example: Example::body(
        "Then run /berth-plan.",
        "Then run /berth-plans.",
        &[(
            "skills/berth-plans/SKILL.md",
            "---\nname: berth-plans\ndescription: Books a berth.\n---\n",
        )],
    ),
    scope: Scope::File(&[Role::SkillFile, Role::Bundled], check),
};

/// Shorter words are one slip from too many others.
const SHORTEST_NAME: usize = 5;

fn check(context: &Context, out: &mut Findings) {
    let Some(skill) = context.skill else { return };
    for mention in
        context.document.mentions().iter().filter(|mention| may_be_skill(context.text, mention))
    {
        let (word, Some(siblings)) = (mention.name.of(context.text), context.siblings()) else {
            return;
        };
        if siblings.answering_to(word).next().is_some() {
            continue;
        }
        let Some(meant) =
            siblings.all().nearly(word).map(|skill| skill.id()).filter(|id| is_legal_name(id))
        else {
            continue;
        };
        let command = paths::parent(skill.parent()).join("commands").join(format!("{word}.md"));
        // The index lacks a sibling that git ignores.
        let ignored = skill.parent().join(word).join(SKILL_FILE);
        if context.workspace.is_file(&command) || context.workspace.is_file(&ignored) {
            continue;
        }
        out.add(
            mention.name,
            format!("No skill here is called {}; did you mean {}?", code(word), code(meant)),
        )
        .fix(|| {
            Some(Fix::guess(
                format!("Change to {}", code(meant)),
                Edit::replace(mention.name, meant),
            ))
        });
    }
}

fn may_be_skill(text: &str, mention: &Mention) -> bool {
    let word = mention.name.of(text);
    let has_other_owner = mention.name.start > mention.sign + 1;
    word.len() >= SHORTEST_NAME
        && !has_other_owner
        && (word.contains('-') || !mention.in_code_block)
        && !claude_code::COMMANDS.contains(&word)
}
