//! Which clients a skill is for, going by the folders that it lies in.

use std::path::Path;

use super::{Skill, Workspace};
use crate::config::DEFAULT_SKILLS_FOLDER;
use crate::spec::client::Client;
use crate::spec::clients::CLIENTS;
use crate::spec::fields::SKILL_FILE;
use crate::text::paths;
use crate::text::typos;

/// The folder above `skills/` that holds the skill, such as `.claude`, and the skill's depth in it.
pub fn client_folder(skill: &Skill) -> Option<(&str, usize)> {
    for (depth, folder) in skill.root.ancestors().enumerate() {
        let (holder, name) = (paths::file_name(paths::parent(folder)), paths::file_name(folder));
        let is_dotted = holder.starts_with('.');
        if is_dotted && is_meant_as_skills_folder(name)
            || depth > 0 && matches!(name, "skills" | "skill")
        {
            return Some((holder, depth));
        }
    }
    None
}

/// In a client's folder, a slip such as `skils` was meant for it too. Another case is no slip,
/// since it works on macOS and Windows.
pub fn is_meant_as_skills_folder(name: &str) -> bool {
    name == DEFAULT_SKILLS_FOLDER
        || (!name.eq_ignore_ascii_case(DEFAULT_SKILLS_FOLDER)
            && typos::is_typo_of(name, DEFAULT_SKILLS_FOLDER))
}

/// The clients that search `folder`, if it is one such as `.claude/skills`.
pub fn clients_searching(folder: &Path) -> impl Iterator<Item = &'static Client> {
    let holder = paths::file_name(paths::parent(folder));
    let is_skills_folder = paths::file_name(folder) == DEFAULT_SKILLS_FOLDER;
    CLIENTS.iter().filter(move |client| {
        is_skills_folder && client.discovery.searched_folders().any(|own| own == holder)
    })
}

pub(super) fn targets_by_places(workspace: &Workspace, skill: &Skill) -> Vec<&'static Client> {
    let mut targets = targets_by_place(workspace, skill);
    for root in workspace.other_places(skill) {
        targets.extend(targets_by_place(workspace, &Skill::at(&root.join(SKILL_FILE))));
    }
    let is_target = |client: &&Client| targets.iter().any(|target| target.id == client.id);
    CLIENTS.iter().filter(is_target).collect()
}

fn targets_by_place(workspace: &Workspace, skill: &Skill) -> Vec<&'static Client> {
    let holder = client_folder(skill).map_or("", |(holder, _)| holder);
    let owners: Vec<_> =
        CLIENTS.iter().filter(|client| client.discovery.own_folders.contains(&holder)).collect();
    if !owners.is_empty() {
        return owners;
    }
    let folders = workspace.ancestors_in_repository(&skill.root);
    let ships_it =
        |manifest| folders.iter().any(|folder| workspace.is_file(&folder.join(manifest)));
    CLIENTS.iter().filter(|client| client.discovery.plugin_manifest.is_some_and(ships_it)).collect()
}
