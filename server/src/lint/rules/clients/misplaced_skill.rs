use std::sync::Arc;

use crate::compat::SkipReason;
use crate::compat::discovery::Machine;
use crate::compat::installation::{Installation, installations, skip_reason};
use crate::lint::example::Sample;
use crate::lint::heuristics::file_names::is_archive_folder;
use crate::lint::rules::prelude::*;
use crate::lint::rules::workspace::flat_skill_file::move_into_folder;
use crate::spec::clients::labels;
use crate::spec::discovery::RootFile;
use crate::spec::fields::{SKILL_FILE, is_legal_name};
use crate::text::paths;
use crate::workspace::client_folders::clients_searching;
use crate::workspace::name_index::SkillSummary;

const TEXT: &str = "---\nname: waves\ndescription: Reads swell charts.\n---\n";

pub static RULE: Rule = Rule {
    name: "misplaced-skill",
    level: Level::Warning,
    aliases: &[],
    summary: "A skill lies in a client's folder, but where the client does not find it.",
    explanation: "That is a misspelled skills folder, a SKILL.md directly in the skills folder, or \
                  one that is a symlink, which Codex skips. For a target it is also a grouping \
                  folder, a dot folder, a place inside another skill, or a reserved name. \
                  `skill-lsp doctor` takes the home folder and the clients' settings into account too.",
    fix: Some("moves the skill, and updates what refers to it (unsafe)."),
    example: Example::new(
        Sample::File(".agents/skill/waves/SKILL.md", TEXT),
        Sample::File(".agents/skills/waves/SKILL.md", TEXT),
    ),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let Some(skill) = context.skill else { return };
    let installations = installations(context.workspace, skill);
    if let Some(installation) = installations
        .iter()
        .find(|installation| installation.is_root_file() && installation.skill == *skill)
    {
        return root_file(context, installation, out);
    }
    let targets = context.settings.targets();
    let for_target = targets.iter().find_map(|client| skip_reason(&installations, client));
    let for_anyone = || {
        let mut all = Machine::agents().filter_map(|client| skip_reason(&installations, client));
        all.find(|(_, reason)| match reason {
            SkipReason::MisspelledRoot => true,
            SkipReason::LinkedFile => targets.is_empty(),
            _ => false,
        })
    };
    let Some((installation, reason)) = for_target.or_else(for_anyone) else { return };
    let finding = out
        .add(
            context.document.first_line(),
            format!("The skill has {}", installation.describe(&reason)),
        )
        .help(match reason {
            SkipReason::MisspelledRoot => "Move the skill's folder there",
            SkipReason::LinkedFile => "Link the whole folder instead",
            SkipReason::LinkedFolder => "Replace the symlink with a copy",
            SkipReason::Reserved(_) => "Give the skill another name",
            _ => "Move the skill's folder directly into the skills folder",
        })
        .cause(Cause::Location);
    let folder = installation.proper_folder(&reason).filter(|folder| {
        installation.skill == *skill
            && installations.len() == 1
            && context.workspace.is_free(folder)
    });
    let Some(folder) = folder else { return };
    let title = format!("Move it to {}", code(&paths::relative(installation.project(), &folder)));
    finding.fix(|| {
        let is_inside =
            |other: &&Arc<SkillSummary>| paths::is_within(&other.file, &installation.root);
        let has_name_collision =
            context.workspace.skills().with_name(skill.folder_name()).filter(is_inside).count() > 1;
        let is_archived =
            paths::relative(&installation.root, skill.parent()).split('/').any(is_archive_folder);
        let fix = Fix::rename_path(title, skill.root.clone(), folder);
        Some(if has_name_collision || is_archived { fix.manual() } else { fix })
    });
}

fn root_file(context: &Context, installation: &Installation, out: &mut FindingSink) {
    let searching = || {
        clients_searching(&installation.root)
            .filter(|client| client.discovery.installer_search_depth.is_none())
    };
    let with = |rule| -> Vec<&str> {
        searching()
            .filter(|client| client.discovery.scan.root_file == rule)
            .map(|client| client.id)
            .collect()
    };
    let (ignoring, hiding) = (with(RootFile::Ignored), with(RootFile::ShadowsSubfolders));
    let mut message = format!("This {SKILL_FILE} lies directly in the skills folder");
    if !hiding.is_empty() {
        message += &format!(". Here it hides every other skill from {}", labels(&hiding));
    } else if ignoring.is_empty() && searching().next().is_some() {
        return;
    }
    out.add(context.document.first_line(), message)
        .help("Move it into a folder that has the skill's name")
        .cause(Cause::Location)
        .fix(|| {
            let name = context.document.field_text("name").filter(|name| is_legal_name(name))?;
            move_into_folder(context, name)
        });
}
