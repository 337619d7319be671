use crate::lint::rules::prelude::*;
use crate::model::paths;
use crate::spec::claude_code;
use crate::spec::fields::is_legal_name;
use crate::syntax::mentions::Mention;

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
    roles: &[Role::SkillFile, Role::Bundled],
    check,
};

/// Shorter words are one slip from too many others.
const SHORTEST_NAME: usize = 5;

fn check(context: &Context, out: &mut Findings) {
    let Some(skill) = context.skill else { return };
    let mut candidates = context
        .document
        .mentions()
        .iter()
        .filter(|mention| may_be_skill(context.text, mention))
        .peekable();
    let Some(siblings) =
        candidates.peek().and_then(|_| context.workspace.files.skills_in(skill.parent()))
    else {
        return;
    };
    for mention in candidates {
        let word = mention.name.of(context.text);
        if siblings.answering_to(word).next().is_some() {
            continue;
        }
        let Some(meant) =
            siblings.nearly(word).map(|skill| skill.id()).filter(|id| is_legal_name(id))
        else {
            continue;
        };
        let command = paths::parent(skill.parent()).join("commands").join(format!("{word}.md"));
        if !context.workspace.is_file(&command)
            && context.workspace.siblings_called(skill.parent(), word, 1).is_empty()
        {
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
}

fn may_be_skill(text: &str, mention: &Mention) -> bool {
    let word = mention.name.of(text);
    let has_other_owner = mention.name.start > mention.sign + 1;
    word.len() >= SHORTEST_NAME
        && !has_other_owner
        && (word.contains('-') || !mention.in_code_block)
        && !claude_code::COMMANDS.contains(&word)
}
