use crate::lint::rules::prelude::*;
use crate::spec::claude_code;
use crate::spec::fields::{SKILL_FILE, is_legal_name};
use crate::syntax::markdown::Markdown;
use crate::syntax::mentions::{self, Mention};
use crate::text::paths;
use std::path::Path;

pub static RULE: Rule = Rule {
    name: "unknown-skill",
    level: Level::Info,
    aliases: &[],
    summary: "`/name` or `$name` nearly matches a sibling skill.",
    explanation: "That is what a typo or a rename leaves behind. A name that is like no sibling \
                  is left alone: it may be a path, a variable, or a skill from elsewhere.",
    fix: Some(
        "uses the sibling's name (unsafe). For a name of one word, only an editor offers that.",
    ),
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

/// Shorter words are within one typo of too many others.
const MIN_NAME_LEN: usize = 5;

fn check(context: &Context, out: &mut FindingSink) {
    let (document, text) = (context.document, context.text);
    // Markdown context can only rule a mention out, so a file with no candidate is not parsed.
    if context.file.role == Role::Bundled && !document.is_parsed() {
        let candidates = mentions::scan(
            text,
            Span::new(document.body_start(), text.len()),
            &Markdown::default(),
        );
        if candidates.iter().all(|mention| suggest_skill(context, mention).is_none()) {
            return;
        }
    }
    for mention in document.mentions() {
        let Some(meant) = suggest_skill(context, mention) else { continue };
        let word = mention.name.of(text);
        out.add(
            mention.name,
            format!(
                "No skill here is called {}, so an agent cannot start it. Did you mean {}?",
                code(word),
                code(meant)
            ),
        )
        .fix(|| {
            let fix = Fix::unsafe_edit(
                format!("Change to {}", code(meant)),
                Edit::replace(mention.name, meant),
            );
            // A single word is as likely to be a route, such as `/statusz`.
            Some(if word.contains('-') { fix } else { fix.manual() })
        });
    }
}

/// The sibling skill whose name the mention is a typo of.
fn suggest_skill<'c>(context: &'c Context, mention: &Mention) -> Option<&'c str> {
    if !may_be_skill(context.text, mention) {
        return None;
    }
    let (word, siblings, folder) =
        (mention.name.of(context.text), context.siblings()?, context.skill?.parent());
    if siblings.with_name(word).next().is_some() {
        return None;
    }
    let meant = Some(siblings.all().typo_match(word)?.id()).filter(|id| is_legal_name(id))?;
    let skill = context.skill?;
    let is_command = |above: &Path| {
        let folders = ["commands", ".claude/commands", ".opencode/command", ".github/prompts"];
        let names = [format!("{word}.md"), format!("{word}.toml"), format!("{word}.prompt.md")];
        let is_there = |folder| {
            names
                .iter()
                .any(|name| context.workspace.is_file(&paths::join(above, folder).join(name)))
        };
        folders.into_iter().any(is_there)
    };
    // The index lacks a sibling that git ignores.
    let is_known = context.workspace.is_file(&folder.join(word).join(SKILL_FILE))
        || context.workspace.skills().with_name(word).next().is_some()
        || context.workspace.ancestors_in_repository(&skill.root).into_iter().any(is_command);
    (!is_known).then_some(meant)
}

fn may_be_skill(text: &str, mention: &Mention) -> bool {
    let word = mention.name.of(text);
    let has_other_owner = mention.name.start > mention.sigil + 1;
    word.len() >= MIN_NAME_LEN
        && !has_other_owner
        && (word.contains('-') || !mention.in_code_block)
        && !claude_code::COMMANDS.contains(&word)
}
