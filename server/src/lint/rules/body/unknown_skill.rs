use crate::lint::heuristics::path_cues::is_optional;
use crate::lint::rules::prelude::*;
use crate::spec::claude_code;
use crate::spec::fields::{SKILL_FILE, is_legal_name};
use crate::syntax::markdown::Markdown;
use crate::syntax::mentions::MentionKind;
use crate::syntax::mentions::{self, Mention};
use crate::syntax::name_lists::is_skill_title;
use crate::syntax::name_lists::section_at;
use crate::text::lines::line_at;
use crate::text::paths;
use std::collections::BTreeSet;
use std::path::Path;

pub static RULE: Rule = Rule {
    name: "unknown-skill",
    level: Level::Info,
    aliases: &[],
    summary: "A mention names a skill that is not here.",
    explanation: "That is what a typo or a rename leaves behind. `/name` and `$name` are reported if \
                  they nearly match a sibling; any other may be a path, a variable, or a skill from \
                  elsewhere. A name in bold or backticks is reported if it leads an item of a list in \
                  SKILL.md that is mostly of skills, and whose heading has the word \"skill\".",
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
    // `stale-listing` reads the lists of a file of `listed-in`.
    let reads_lists =
        context.is_skill_file() && !context.settings.is_list_of_skills(&document.path);
    let listed = if reads_lists { unknown_listed_names(context) } else { Vec::new() };
    for mention in &listed {
        report(context, mention, suggest_skill(context, mention), out);
    }
    for mention in document.mentions() {
        if let Some(meant) = suggest_skill(context, mention)
            && listed.binary_search_by_key(&mention.name, |own| own.name).is_err()
        {
            report(context, mention, Some(meant), out);
        }
    }
}

fn report(context: &Context, mention: &Mention, meant: Option<&str>, out: &mut FindingSink) {
    let word = mention.name.of(context.text);
    let help = match meant {
        Some(meant) => format!("Did you mean {}?", code(meant)),
        None => "Correct the name, or say where the skill comes from".into(),
    };
    out.add(
        mention.name,
        format!("No skill here is called {}, so an agent cannot start it", code(word)),
    )
    .help(help)
    .fix(|| {
        let fix = Fix::unsafe_edit(
            format!("Change to {}", code(meant?)),
            Edit::replace(mention.name, meant?),
        );
        // A single word is as likely to be a route, such as `/statusz`.
        Some(if word.contains('-') { fix } else { fix.manual() })
    });
}

/// Only sections with the word "skill" in their heading or a column are read, which keeps a keystroke cheap.
fn unknown_listed_names(context: &Context) -> Vec<Mention> {
    let (text, markdown) = (context.text, context.document.markdown());
    let titled =
        markdown.headings.iter().filter(|heading| is_skill_title(&heading.title, heading.level));
    let columns = memchr::memmem::find_iter(text.as_bytes(), "| Skill");
    let starts = titled.map(|heading| heading.span.start).chain(columns);
    let sections: BTreeSet<Span> =
        starts.map(|at| section_at(text, context.document.body_start(), markdown, at)).collect();
    let lists = sections.into_iter().flat_map(|section| context.file.name_lists_at(section.start));
    let of_skills =
        lists.filter(|list| list.has_skill_title && context.file.has_mostly_skills(list));
    let mut names: Vec<Mention> = of_skills.flat_map(|list| list.names).collect();
    names.retain(|name| {
        name.plugin(context.text).is_none() && !is_known(context, name.name.of(context.text))
    });
    names.retain(|name| !is_optional(line_at(context.text, name.sigil).text));
    names.sort_by_key(|name| name.name);
    names
}

/// The sibling skill whose name the mention is a typo of.
fn suggest_skill<'c>(context: &'c Context, mention: &Mention) -> Option<&'c str> {
    let word = mention.name.of(context.text);
    let siblings = context.siblings().filter(|_| may_be_skill(context.text, mention))?;
    if siblings.with_name(word).next().is_some() {
        return None;
    }
    Some(siblings.all().typo_match(word)?.id())
        .filter(|id| is_legal_name(id) && !is_known(context, word))
}

/// Whether a skill, a command or a subagent has that name.
pub fn is_known(context: &Context, word: &str) -> bool {
    const FOLDERS: [&str; 6] = [
        "commands",
        "agents",
        ".claude/commands",
        ".claude/agents",
        ".opencode/command",
        ".github/prompts",
    ];
    let (skill, workspace) = (context.skill, context.workspace);
    let is_prompt = |above: &Path| {
        let names = [format!("{word}.md"), format!("{word}.toml"), format!("{word}.prompt.md")];
        FOLDERS.iter().any(|folder| {
            names.iter().any(|name| workspace.is_file(&paths::join(above, folder).join(name)))
        })
    };
    context.siblings().is_some_and(|siblings| siblings.with_name(word).next().is_some())
        || workspace.skills().with_name(word).next().is_some()
        || claude_code::COMMANDS.contains(&word)
        // The index lacks a sibling that git ignores.
        || skill.is_some_and(|skill| workspace.is_file(&skill.parent().join(word).join(SKILL_FILE)))
        || workspace.ancestors_in_repository(context.file.fallback_root()).into_iter().any(is_prompt)
}

fn may_be_skill(text: &str, mention: &Mention) -> bool {
    let word = mention.name.of(text);
    let has_other_owner = mention.plugin(text).is_some();
    word.len() >= MIN_NAME_LEN
        && !has_other_owner
        && (word.contains('-') || mention.kind != MentionKind::CallInCodeBlock)
}
