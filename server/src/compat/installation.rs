//! Whether a client finds a skill at its location, judged from the repository alone.

use std::path::{Path, PathBuf};

use super::skill_path::{SkillPath, SkipReason};
use crate::spec::client::Client;
use crate::spec::client_discovery::BUILT_IN_FOLDER;
use crate::spec::fields::{SKILL_FILE, SKILLS_FOLDER};
use crate::text::paths;
use crate::workspace::client_folders::client_folder;
use crate::workspace::{Skill, Workspace};

/// A path to a skill through a client's skills folder, such as `.claude/skills`.
pub struct Installation {
    pub skill: Skill,
    /// The skills folder.
    pub root: PathBuf,
    path: SkillPath,
    is_in_project: bool,
}

/// Empty for a skill outside every client's folder. Its location is not judged, since installing
/// the skill gives it a new one.
pub fn installations(workspace: &Workspace, skill: &Skill) -> Vec<Installation> {
    let aliases =
        workspace.alias_paths(skill).into_iter().map(|root| Skill::at(&root.join(SKILL_FILE)));
    let mut installations = Vec::new();
    for skill in [skill.clone()].into_iter().chain(aliases) {
        let Some((_, depth)) = client_folder(&skill).filter(|(name, _)| name.starts_with('.'))
        else {
            continue;
        };
        let root = skill.root.ancestors().nth(depth).unwrap_or(&skill.root).to_path_buf();
        let path = SkillPath::new(workspace, &root, &skill.file);
        let is_in_project = workspace.git_root(paths::parent(paths::parent(&root))).is_some();
        if path.folders.first().is_none_or(|first| first != BUILT_IN_FOLDER) {
            installations.push(Installation { skill, root, path, is_in_project });
        }
    }
    installations
}

/// Why the client skips the skill. `None` if the client finds any one of the installations.
pub fn skip_reason<'a>(
    installations: &'a [Installation],
    client: &Client,
) -> Option<(&'a Installation, SkipReason)> {
    let mut first = None;
    for installation in installations.iter().filter(|each| each.is_meant_for(client)) {
        let reason = installation.skip_reason(client)?;
        first.get_or_insert((installation, reason));
    }
    first
}

impl Installation {
    /// Whether the skill's file is directly in the skills folder.
    pub fn is_root_file(&self) -> bool {
        self.path.folders.is_empty()
    }

    /// The folder that contains the client's folder.
    pub fn project(&self) -> &Path {
        paths::parent(paths::parent(&self.root))
    }

    /// Where to move the skill, if a move fixes `reason`.
    pub fn proper_folder(&self, reason: &SkipReason) -> Option<PathBuf> {
        match reason {
            SkipReason::MisspelledRoot if !self.is_root_file() => Some(paths::after_move(
                &self.skill.root,
                &self.root,
                &self.root.with_file_name(SKILLS_FOLDER),
            )),
            SkipReason::TooDeep(_) | SkipReason::DotFolder(_) => {
                Some(self.root.join(self.skill.folder_name().trim_start_matches('.')))
            }
            _ => None,
        }
    }

    /// Completes "The skill has".
    pub fn describe(&self, reason: &SkipReason) -> String {
        reason.describe(&format!("{}/{}", self.client_folder_name(), paths::file_name(&self.root)))
    }

    fn client_folder_name(&self) -> &str {
        paths::file_name(paths::parent(&self.root))
    }

    fn is_meant_for(&self, client: &Client) -> bool {
        client.discovery.roots_in(self.client_folder_name()).next().is_some()
    }

    fn skip_reason(&self, client: &Client) -> Option<SkipReason> {
        let (rules, root_name) = (client.discovery, paths::file_name(&self.root));
        if rules.roots_in(self.client_folder_name()).all(|(_, name)| name != root_name) {
            return Some(SkipReason::MisspelledRoot);
        }
        let reason = self.path.skip_reason(rules, self.is_in_project)?;
        // A client that also scans a top-level `skills/` may find the symlink's target there.
        let may_find_target = matches!(reason, SkipReason::LinkedFolder | SkipReason::LinkedFile)
            && rules.roots.iter().any(|root| root.path == SKILLS_FOLDER);
        (!may_find_target).then_some(reason)
    }
}
