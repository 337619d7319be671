use std::path::{Path, PathBuf};

use crate::document::reference::{Base, Reference};
use crate::lint::rules::links::broken_anchor::document_without_anchor;
use crate::lint::rules::links::repairs::use_path;
use crate::lint::rules::prelude::*;
use crate::spec::fields::{SKILL_FILE, SKILLS_FOLDER};
use crate::syntax::markdown;
use crate::text::paths;
use crate::text::words::{did_you_mean, only};
use crate::workspace::Skill;
use crate::workspace::resolve::{Resolution, Target};

pub static RULE: Rule = Rule {
    name: "broken-skill-link",
    level: Level::Info,
    aliases: &[],
    summary: "A link in a README or other Markdown outside the skills leads to a skill that is gone.",
    explanation: "That is a dead link to a SKILL.md, into a skill, or into a folder `skills` that \
                  holds skills, or one to a heading that a skill's file lacks. Nothing else in such \
                  a file is checked.",
    fix: Some("points at the one skill of that name, if it has moved (unsafe)."),
    example: Example::file(
        "README.md",
        "See [Tides](skills/tide/SKILL.md).\n",
        "See [Tides](skills/tides/SKILL.md).\n",
    ),
    scope: Scope::File(&[Role::Prose, Role::Instructions], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    if !markdown::may_have_local_link(context.text) {
        return;
    }
    let is_followed = |reference: &&Reference| {
        reference.is_link() && reference.base == Base::Relative && !reference.path.is_empty()
    };
    for reference in context.document.references().iter().filter(is_followed) {
        let written = reference.decoded(context.text);
        let path = paths::join(context.document.folder(), &written);
        match context.resolver.resolve_nearby(reference) {
            Resolution::Missing
                if leads_into_skills(context, &path)
                    && !is_written_from_root(context, &written) =>
            {
                let meant = moved_skill(context, &path)
                    .map(|meant| paths::relative(context.document.folder(), &meant));
                out.add(
                    reference.path,
                    format!(
                        "{} does not exist, so this link is dead{}",
                        code(&written),
                        did_you_mean(meant.as_deref())
                    ),
                )
                .level(if context.settings.is_list_of_skills(&context.document.path) {
                    Level::Error
                } else {
                    RULE.level
                })
                .fix(|| Some(use_path(context, reference, &meant?)));
            }
            Resolution::Miscased(target, on_disk) if leads_into_skills(context, &target.path) => {
                out.add(
                    reference.path,
                    format!(
                        "{} is spelled {} on disk, so the link is dead on GitHub and on Linux",
                        code(&written),
                        code(&on_disk)
                    ),
                )
                .fix(|| Some(use_path(context, reference, &on_disk)));
            }
            Resolution::Found(target) if has_dead_anchor(context, reference, &target) => {
                let name = code(paths::file_name(&target.path));
                out.add(
                    reference.span,
                    format!(
                        "No heading in {name} has this anchor, so the link leads to no section"
                    ),
                );
            }
            _ => {}
        }
    }
}

pub fn leads_into_skills(context: &Context, path: &Path) -> bool {
    let workspace = context.workspace;
    let Some(root) = workspace.root_of(path) else { return false };
    let mut above = path.ancestors().skip(1).take_while(|folder| paths::is_within(folder, root));
    Skill::containing(workspace, path).is_some()
        || above.any(|folder| {
            paths::file_name(folder) == SKILLS_FOLDER && workspace.contains_skills(folder)
        })
}

/// Agents work in the project, so their instructions may link from there.
fn is_written_from_root(context: &Context, written: &str) -> bool {
    context.file.role == Role::Instructions
        && context.resolver.follow(context.resolver.outermost_base(), written).target().is_some()
}

fn moved_skill(context: &Context, path: &Path) -> Option<PathBuf> {
    let is_file = paths::file_name(path) == SKILL_FILE;
    // `skills/tides/docs/pdf` was a folder inside `tides`, not a skill called `pdf`.
    if !is_file && Skill::containing(context.workspace, path).is_some() {
        return None;
    }
    let folder = if is_file { paths::parent(path) } else { path };
    let skill = only(context.workspace.skills().with_name(paths::file_name(folder)))?;
    Some(if is_file { skill.file.clone() } else { skill.root().into() })
}

fn has_dead_anchor(context: &Context, reference: &Reference, target: &Target) -> bool {
    reference.fragment.is_some()
        && Skill::containing(context.workspace, &target.path).is_some()
        && document_without_anchor(context, reference, target).is_some()
}
