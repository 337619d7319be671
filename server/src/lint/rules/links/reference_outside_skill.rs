use crate::document::reference::Base;
use crate::lint::heuristics::file_names::is_for_agent;
use crate::lint::heuristics::file_names::is_well_known;
use crate::lint::heuristics::path_cues::PathCues;
use crate::lint::rules::prelude::*;
use crate::refactor::{Refactoring, copy};
use crate::text::paths;
use crate::workspace::Skill;
use crate::workspace::resolve::{Resolution, Target};
use std::path::Path;
use std::path::PathBuf;

pub static RULE: Rule = Rule {
    name: "reference-outside-skill",
    level: Level::Warning,
    aliases: &["skill-bundled-resources"],
    summary: "A link leaves the skill's folder, by `..` or through a symlink.",
    explanation: "A skill is installed as one folder, so the link breaks on the way. Nothing is \
                  reported within the plugin that ships the skill. A link into another skill is an \
                  info, and one from a project's own skill, as in `.claude/skills`, a hint; of these \
                  only the first in SKILL.md is reported. Strict mode reports every link.",
    fix: Some(
        "copies the file into the skill, and points the skill's links at the copy (unsafe). Only an \
         editor offers that for a file that is hidden, is ignored by git, is another skill's SKILL.md, \
         needs other files, or is there for the agent to change.",
    ),
    example: Example::body(
        "Read [the ports](../../shared/ports.md).",
        "Read [the ports](references/ports.md).",
        &[("shared/ports.md", "# Ports\n"), ("skills/tides/references/ports.md", "# Ports\n")],
    ),
    scope: Scope::File(&[Role::SkillFile, Role::Bundled], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let Some(skill) = context.skill else { return };
    let mut has_note = !context.is_skill_file();
    for (reference, resolution) in context.references() {
        let Resolution::Found(target) = resolution else { continue };
        if !reference.is_link() || !matches!(reference.base, Base::Relative | Base::Skill) {
            continue;
        }
        let Some(outside) = outside_path(context, skill, target) else { continue };
        let written = reference.decoded(context.text);
        if context.settings.ignores_reference(&written) {
            continue;
        }
        let is_in_plugin =
            plugin_folder(context, skill).is_some_and(|plugin| paths::is_within(&outside, plugin));
        let is_needed = is_for_agent(context) && !is_in_plugin;
        let level = if is_for_contributors(context, skill, &outside) {
            Level::Hint
        } else if !is_needed
            || (!skill.contains(&target.path) && is_about_other_skills(context, skill, target))
        {
            Level::Info
        } else {
            Level::Warning
        };
        let is_silent =
            is_in_plugin || (level < Level::Warning && std::mem::replace(&mut has_note, true));
        let relation =
            if skill.contains(&target.path) { "is a symlink out of" } else { "is outside" };
        out.add(reference.path, format!("{} {relation} the skill's folder, so the link breaks when the skill is installed alone", code(&written)))
            .help("If the skill needs the file, copy it in or link to its URL")
            .level(level)
            .strict_level(if is_needed { Level::Warning } else { Level::Info })
            .fails_strict_if(context.is_skill_file())
            .strict_only_if(is_silent)
            .fix(|| {
    let fix = copy_in(context, reference.path.start)?;
    // An agent that is to change the file needs the original.
    let needs_original = level == Level::Hint || is_well_known(paths::file_name(&outside)) || PathCues::of(context.text, reference).is_changed();
    Some(if needs_original { fix.manual() } else { fix })
});
    }
}

/// A marketplace with no `plugin.json` ships its own folder as the plugin.
fn plugin_folder<'a>(context: &Context<'a>, skill: &'a Skill) -> Option<&'a Path> {
    let mut folders = context.workspace.ancestors_in_repository(&skill.root).into_iter();
    folders.find(|folder| context.workspace.is_plugin(folder))
}

/// Whether the skill is used where it lies, in a client's folder of the project that has `target`.
fn is_for_contributors(context: &Context, skill: &Skill, target: &Path) -> bool {
    let installed = context.workspace.installations(skill);
    installed.iter().any(|own| own.skill == *skill && paths::is_within(target, own.project()))
}

/// Whether the target is in another skill, or is the parent folder of the skills. A skill that
/// contains this skill does not count.
fn is_about_other_skills(context: &Context, skill: &Skill, target: &Target) -> bool {
    let other = Skill::at_or_above(context.workspace, &target.path);
    target.path == skill.parent() || other.is_some_and(|other| !other.contains(&skill.root))
}

fn outside_path(context: &Context, skill: &Skill, target: &Target) -> Option<PathBuf> {
    if !skill.contains(&target.path) {
        return Some(target.path.clone());
    }
    let path = target.passes_symlink.then(|| context.workspace.resolve_path(&target.path))?;
    (!path.resolves_within(&context.workspace.resolve_path(&skill.root))).then_some(path.canonical)
}

fn copy_in(context: &Context, offset: usize) -> Option<Fix> {
    let plan = copy::plan(context.file, offset, &[]).ok()?;
    let path = paths::relative(context.file.fallback_root(), &plan.destination);
    let fix = Fix::refactoring(
        format!("Copy into the skill as {}", code(&path)),
        Refactoring::CopyIntoSkill(offset),
    );
    let has_one_answer = plan.is_self_contained(context.file);
    Some(if has_one_answer { Fix { applicability: Applicability::Unsafe, ..fix } } else { fix })
}
