//! Infers the clients that a skill targets from the folders that contain it.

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
        let (parent, name) = (paths::file_name(paths::parent(folder)), paths::file_name(folder));
        let is_dotted = parent.starts_with('.');
        if is_dotted && is_meant_as_skills_folder(name)
            || depth > 0 && matches!(name, "skills" | "skill")
        {
            return Some((parent, depth));
        }
    }
    None
}

/// True for `skills` and for a typo such as `skils`. A difference in case alone is no typo, since
/// it works on macOS and Windows.
pub fn is_meant_as_skills_folder(name: &str) -> bool {
    name == DEFAULT_SKILLS_FOLDER
        || (!name.eq_ignore_ascii_case(DEFAULT_SKILLS_FOLDER)
            && typos::is_typo_of(name, DEFAULT_SKILLS_FOLDER))
}

/// The clients that search `folder`, if it is one such as `.claude/skills`.
pub fn clients_searching(folder: &Path) -> impl Iterator<Item = &'static Client> {
    let parent = paths::file_name(paths::parent(folder));
    let is_skills_folder = paths::file_name(folder) == DEFAULT_SKILLS_FOLDER;
    CLIENTS.iter().filter(move |client| {
        is_skills_folder && client.discovery.searched_folders().any(|name| name == parent)
    })
}

pub(super) fn inferred_targets(workspace: &Workspace, skill: &Skill) -> Vec<&'static Client> {
    let mut targets = targets_at(workspace, skill);
    for root in workspace.alias_paths(skill) {
        targets.extend(targets_at(workspace, &Skill::at(&root.join(SKILL_FILE))));
    }
    let is_target = |client: &&Client| targets.iter().any(|target| target.id == client.id);
    CLIENTS.iter().filter(is_target).collect()
}

fn targets_at(workspace: &Workspace, skill: &Skill) -> Vec<&'static Client> {
    let parent = client_folder(skill).map_or("", |(parent, _)| parent);
    let owners: Vec<_> =
        CLIENTS.iter().filter(|client| client.discovery.own_folders.contains(&parent)).collect();
    if !owners.is_empty() {
        return owners;
    }
    let folders = workspace.ancestors_in_repository(&skill.root);
    let has_manifest =
        |manifest| folders.iter().any(|folder| workspace.is_file(&folder.join(manifest)));
    CLIENTS
        .iter()
        .filter(|client| client.discovery.plugin_manifest.is_some_and(has_manifest))
        .collect()
}
