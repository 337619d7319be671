use rustc_hash::FxHashSet;

use crate::lint::example::Sample;
use crate::lint::heuristics::file_names::is_user_supplied;
use crate::lint::heuristics::path_cues::PathCues;
use crate::lint::rules::prelude::*;
use crate::spec::fields::CONVENTIONAL_FOLDERS;
use crate::syntax::script;
use crate::text::paths;
use crate::workspace::resolve::Resolution;

pub static RULE: Rule = Rule {
    name: "ignored-file",
    level: Level::Warning,
    aliases: &[],
    summary: "SKILL.md relies on a bundled file that git ignores and does not track.",
    explanation: "The skill works here, and in no clone. It looks at links, at paths in the \
                  conventional folders, and at scripts that are run. Files that the text says are \
                  created or optional are left alone, and so are those in `ignore-references`.",
    fix: None,
    example: Some(Example {
        bad: Sample::File(".gitignore", "references/\n"),
        good: Sample::File(".gitignore", "/references/\n"),
        other_files: &[
            (
                "skills/tides/SKILL.md",
                "---\nname: tides\ndescription: Reads tide tables.\n---\nRead `references/tables.md`.\n",
            ),
            super::TABLES,
        ],
    }),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let Some(skill) = context.skill.filter(|skill| context.workspace.may_have_ignored_files(skill))
    else {
        return;
    };
    let mut judged = FxHashSet::default();
    for (reference, resolution) in context.references() {
        let Resolution::Found(target) = resolution else { continue };
        if target.is_folder || target.passes_symlink || !skill.contains(&target.path) {
            continue;
        }
        let (path, around) =
            (paths::relative(&skill.root, &target.path), PathCues::of(context.text, reference));
        let is_run = around.is_run() && script::is_script("", paths::file_name(&target.path));
        let is_conventional =
            path.split_once('/').is_some_and(|(folder, _)| CONVENTIONAL_FOLDERS.contains(&folder));
        let is_relied_on = reference.is_link() || is_conventional || is_run;
        if !is_relied_on
            || !judged.insert(&target.path)
            || !context.workspace.is_ignored(skill, &target.path)
        {
            continue;
        }
        let is_users_own = !is_run && is_user_supplied(paths::file_name(&target.path));
        if !is_users_own
            && !around.is_created()
            && !around.is_conditional()
            && !context.settings.ignores_reference(&path)
        {
            out.add(
                reference.path,
                format!(
                    "Git ignores {}, so the skill works here and lacks the file in every clone",
                    code(&path)
                ),
            )
            .help("Commit it with `git add -f`, or change .gitignore");
        }
    }
}
