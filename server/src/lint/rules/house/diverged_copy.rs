use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use crate::lint::example::{SKILL_PATH, Sample};
use crate::lint::rules::prelude::*;
use crate::text::paths;
use crate::text::words::join_truncated;
use crate::workspace::Skill;

const TEXT: &str = "---\nname: tides\ndescription: Reads tide tables.\n---\n";

pub static RULE: Rule = Rule {
    name: "diverged-copy",
    level: Level::Off,
    aliases: &[],
    summary: "Two skills have the same name, but not the same files.",
    explanation: "Turn it on where a repository keeps copies of a skill, such as one for each client. \
                  Line ends do not count, nor do files that git ignores or the config excludes.",
    fix: None,
    example: Some(Example {
        bad: Sample::File(SKILL_PATH, "---\nname: tides\ndescription: Reads the tides.\n---\n"),
        good: Sample::File(SKILL_PATH, TEXT),
        other_files: &[
            (super::CONFIG, "rules = { diverged-copy = \"error\" }\n"),
            (".agents/skills/tides/SKILL.md", TEXT),
        ],
    }),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let (Some(skill), workspace) = (context.skill, context.workspace) else { return };
    let name = context.document.field_text("name").unwrap_or(skill.folder_name());
    let mut copies = workspace.skills().with_name(name).filter(|other| {
        other.id() == name
            && !other.is_excluded
            && paths::is_within(&other.file, &context.settings.base)
            && !workspace.is_same_path(other.root(), &skill.root)
    });
    let own = LazyCell::new(|| hashes(context, skill));
    let differing = copies.find_map(|copy| {
        let other = hashes(context, &Skill::at(&copy.file));
        let files: BTreeSet<&String> = own
            .keys()
            .chain(other.keys())
            .filter(|file| own.get(*file) != other.get(*file))
            .collect();
        (!files.is_empty()).then(|| {
            (copy, join_truncated(&Vec::from_iter(files.into_iter().map(|file| code(file)))))
        })
    });
    if let Some((copy, files)) = differing {
        let message = format!(
            "This skill and its copy in {} differ in {files}",
            code(&paths::relative(&context.settings.base, copy.root()))
        );
        out.add(context.document.name_span().unwrap_or(context.document.first_line()), message)
            .help("Copy the newer files over the older ones")
            .related(&copy.file, Span::at(0), "The copy");
    }
}

fn hashes(context: &Context, skill: &Skill) -> BTreeMap<String, Option<u64>> {
    let workspace = context.workspace;
    let files =
        workspace.files_of(skill).into_iter().filter(|file| !context.settings.excludes(file));
    files
        .map(|file| (paths::relative(&skill.root, &file), workspace.current_content_hash(&file)))
        .collect()
}
