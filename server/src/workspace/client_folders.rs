//! Infers the clients that a skill targets from the folders that contain it.

use crate::spec::client_discovery::BUILT_IN_FOLDER;
use std::path::{Path, PathBuf};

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

/// True for `skills`, and for a typo such as `skils` or `Skills`.
pub fn is_meant_as_skills_folder(name: &str) -> bool {
    name == DEFAULT_SKILLS_FOLDER || typos::is_typo_of(name, DEFAULT_SKILLS_FOLDER)
}

/// A path to a skill through a folder such as `.claude/skills`.
#[derive(Clone)]
pub struct Installation {
    pub skill: Skill,
    /// The skills folder.
    pub root: PathBuf,
}

impl Installation {
    pub fn at(workspace: &Workspace, skill: &Skill) -> Option<Self> {
        let is_root = |folder: &&Path| {
            paths::file_name(paths::parent(folder)).starts_with('.')
                && is_meant_as_skills_folder(paths::file_name(folder))
        };
        let root = paths::ancestors(&skill.root).find(is_root)?;
        // A repository that was cloned into the folder has its own `skills/`, to install from.
        let is_source = client_folder(skill).is_some_and(|(parent, _)| !parent.starts_with('.'))
            && workspace.git_root(&skill.root) != workspace.git_root(root);
        let is_built_in = paths::is_within(&skill.root, &root.join(BUILT_IN_FOLDER));
        (!is_source && !is_built_in).then(|| Self { skill: skill.clone(), root: root.into() })
    }

    /// Whether the skill's file is directly in the skills folder.
    pub fn is_root_file(&self) -> bool {
        self.skill.root == self.root
    }

    /// The folder that contains the client's folder.
    pub fn project(&self) -> &Path {
        paths::parent(paths::parent(&self.root))
    }
}

impl Workspace {
    /// The skill at its own path, and then at each path through a symlink.
    pub fn routes_to(&self, skill: &Skill) -> Vec<Skill> {
        let aliases =
            self.alias_paths(skill).into_iter().map(|root| Skill::at(&root.join(SKILL_FILE)));
        [skill.clone()].into_iter().chain(aliases).collect()
    }

    /// Empty for a skill that lies outside every client's folder.
    pub fn installations(&self, skill: &Skill) -> Vec<Installation> {
        self.routes_to(skill).iter().filter_map(|route| Installation::at(self, route)).collect()
    }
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
    let routes = workspace.routes_to(skill);
    let targets: Vec<_> = routes.iter().flat_map(|route| targets_at(workspace, route)).collect();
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
