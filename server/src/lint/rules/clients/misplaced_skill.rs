use std::sync::Arc;

use crate::compat::discovery::{Location, SkipReason, Skipped};
use crate::lint::example::Sample;
use crate::lint::heuristics::file_names::is_archive_folder;
use crate::lint::rules::prelude::*;
use crate::lint::rules::workspace::flat_skill_file::move_into_folder;
use crate::spec::client::Client;
use crate::spec::clients::labels;
use crate::spec::discovery::RootFile;
use crate::spec::fields::SKILLS_FOLDER;
use crate::spec::fields::{SKILL_FILE, is_legal_name};
use crate::text::paths;
use crate::workspace::client_folders::Installation;
use crate::workspace::client_folders::clients_searching;
use crate::workspace::name_index::SkillSummary;

const TEXT: &str = "---\nname: waves\ndescription: Reads swell charts.\n---\n";

pub static RULE: Rule = Rule {
    name: "misplaced-skill",
    level: Level::Warning,
    aliases: &[],
    summary: "A skill lies in a client's folder, but where the client does not find it.",
    explanation: "That is a misspelled skills folder, a SKILL.md directly in the skills folder, or \
                  one that is a symlink, which Codex skips. For a target it is also another \
                  client's folder with no copy in the target's, a grouping folder, a dot folder, \
                  a place inside another skill, an ignore file, or a reserved name. A skill \
                  outside all clients' folders is not installed, which is no fault. \
                  `skill-lsp doctor` takes the home folder into account too.",
    fix: Some("moves the skill, and updates what refers to it (unsafe)."),
    example: Example::new(
        Sample::File(".agents/skill/waves/SKILL.md", TEXT),
        Sample::File(".agents/skills/waves/SKILL.md", TEXT),
    ),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let Some(skill) = context.skill else { return };
    let misses = &context.client_issues().misses;
    if skill.root.ends_with(SKILLS_FOLDER) || !misses.is_empty() {
        let own = Installation::at(context.workspace, skill);
        if let Some(installation) = own.filter(Installation::is_root_file) {
            return root_file(context, &installation, out);
        }
    }
    let Some(skipped) = misses.iter().find_map(|(client, location)| match location {
        Location::Skipped(skipped) if is_worth_reporting(context, client, skipped) => Some(skipped),
        _ => None,
    }) else {
        return;
    };
    let Skipped { installation, reason } = skipped;
    // A repository of dotfiles is checked out elsewhere, and then used as the home folder.
    let may_be_meant =
        *reason == SkipReason::HomeFolderOnly && !context.settings.has_named_targets();
    let finding = out
        .add(context.document.first_line(), format!("The skill has {}", skipped.describe()))
        .level(if may_be_meant { Level::Info } else { Level::Warning })
        .help(match reason {
            SkipReason::MisspelledRoot => "Move the skill's folder there",
            SkipReason::OtherFolder | SkipReason::HomeFolderOnly => {
                "`skill-lsp doctor` tells where to link it"
            }
            SkipReason::LinkedFile => "Link the whole folder instead",
            SkipReason::LinkedFolder => "Replace the symlink with a copy",
            SkipReason::Ignored => "Take its pattern out of that file",
            SkipReason::Reserved(_) => "Give the skill another name",
            _ => "Move the skill's folder directly into the skills folder",
        })
        .cause(if reason.is_about_other_folder() { Cause::OtherFolder } else { Cause::Location });
    let folder = skipped.proper_folder().filter(|folder| {
        installation.skill == *skill
            && context.workspace.installations(skill).len() == 1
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

fn is_worth_reporting(context: &Context, client: &Client, skipped: &Skipped) -> bool {
    let is_agent = client.discovery.installer_search_depth.is_none();
    match skipped.reason {
        SkipReason::OtherCopy => false,
        // A plugin's repository may have skills for its contributors' other clients.
        SkipReason::OtherFolder if !context.settings.has_named_targets() => false,
        // `client-rejects` reports the name of a skill that is not installed.
        SkipReason::Reserved(_)
            if Installation::at(context.workspace, &skipped.installation.skill).is_none() =>
        {
            false
        }
        _ if context.settings.has_target(client.id) => true,
        SkipReason::MisspelledRoot => is_agent,
        SkipReason::LinkedFile => is_agent && context.settings.targets().is_empty(),
        _ => false,
    }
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
