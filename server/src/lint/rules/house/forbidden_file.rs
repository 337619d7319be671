use crate::lint::example::Sample;
use crate::lint::rules::prelude::*;
use crate::spec::fields::SKILL_FILE;
use crate::text::paths;
use crate::workspace::Skill;
use crate::workspace::files::SKIPPED_FOLDERS;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub static RULE: Rule = Rule {
    name: "forbidden-file",
    level: Level::Error,
    aliases: &[],
    summary: "A file of the skill matches `forbidden-files`.",
    explanation: "The globs start at the skill's folder, so `**/README.md` is needed for any depth. \
                  A glob that matches a folder forbids all that is in it, and one that starts with \
                  `!` is an exception to those before it. A file that git ignores does not count.",
    fix: None,
    example: Some(Example {
        bad: Sample::File("skills/tides/README.md", "About this skill.\n"),
        good: Sample::File("README.md", "About this skill.\n"),
        other_files: &[(super::CONFIG, "forbidden-files = [\"README.md\"]\n")],
    }),
    scope: Scope::File(super::ANY_FILE, check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let Some((globs, skill)) = context.settings.house.forbidden_files.as_ref().zip(context.skill)
    else {
        return;
    };
    let mut forbidden = Vec::from_iter(
        Some(context.path_in_skill().to_string()).filter(|path| globs.matches(path)),
    );
    if context.is_skill_file() {
        forbidden.extend(skipped_folders(context, skill).filter_map(|folder| {
            let (path, listing) =
                (paths::relative(&skill.root, &folder), context.workspace.files.listing(&folder)?);
            let inner = listing.entries().iter().map(|entry| format!("{path}/{}", entry.name));
            [path.clone()].into_iter().chain(inner).find(|path| globs.matches(path))
        }));
    }
    for path in forbidden {
        let what = if path == SKILL_FILE {
            "a skill in this folder".into()
        } else {
            format!("{} in this skill", code(&path))
        };
        out.add_at_start(format!("This repository does not allow {what}"))
            .help("Delete it, or move it to a place that `forbidden-files` allows")
            .topic(path);
    }
}

/// Folders such as `__pycache__`. No rule sees their files, so SKILL.md stands for them.
fn skipped_folders<'a>(
    context: &'a Context,
    skill: &'a Skill,
) -> impl Iterator<Item = PathBuf> + 'a {
    let names = SKIPPED_FOLDERS.iter().filter(|name| !matches!(**name, ".git" | ".hg" | ".jj"));
    let files = context.skill_files().iter();
    let parents: BTreeSet<&Path> =
        files.flat_map(|file| paths::ancestors_within(paths::parent(file), &skill.root)).collect();
    let folders =
        parents.into_iter().flat_map(move |parent| names.clone().map(|name| parent.join(name)));
    folders.filter(|folder| {
        context.workspace.is_folder(folder)
            && !context.workspace.is_ignored(skill, &folder.join("any"))
    })
}
