//! The folders that a client scans on this machine.

use crate::compat::plugins::Plugin;
use crate::spec::client::Client;
use crate::workspace::is_ignored_below;
use std::path::Path;
use std::path::PathBuf;
use std::sync::Arc;

use super::machine::Machine;
use super::settings::EffectiveSettings;
use super::skill_path::{SkillPath, SkipReason};
use crate::spec::clients::CLIENTS;
use crate::spec::discovery::{LooseFiles, RootBase, RootRule};
use crate::spec::fields::{SKILL_FILE, SKILLS_FOLDER};
use crate::text::paths;
use crate::workspace::Workspace;
use crate::workspace::client_folders::is_meant_as_skills_folder;

#[derive(Clone)]
pub struct ResolvedRoot {
    pub path: PathBuf,
    pub exists: bool,
    pub(super) is_in_project: bool,
    pub(super) loose_files: LooseFiles,
    /// The plugin that the folder belongs to.
    pub plugin: Option<Arc<Plugin>>,
}

impl ResolvedRoot {
    fn new(
        workspace: &Workspace,
        path: PathBuf,
        is_in_project: bool,
        loose_files: LooseFiles,
    ) -> Self {
        Self { exists: workspace.is_folder(&path), path, is_in_project, loose_files, plugin: None }
    }

    /// The plugin's folders of skills, and then those of its commands.
    pub(super) fn all_of_plugin(workspace: &Workspace, plugin: &Arc<Plugin>) -> Vec<Self> {
        let skills =
            plugin.skill_folders.iter().map(|folder| Self::of_plugin(workspace, plugin, folder));
        let commands = plugin.commands.iter().map(|folder| Self {
            loose_files: LooseFiles::Commands,
            ..Self::of_plugin(workspace, plugin, folder)
        });
        skills.chain(commands).filter(|root| root.exists).collect()
    }

    pub(super) fn of_plugin(workspace: &Workspace, plugin: &Arc<Plugin>, folder: &Path) -> Self {
        Self {
            plugin: Some(plugin.clone()),
            ..Self::new(workspace, folder.into(), false, LooseFiles::None)
        }
    }

    /// Whether the client finds the skill file at `path` in this root, and if not, why. Every view
    /// asks this function.
    pub(super) fn skip_reason(
        &self,
        workspace: &Workspace,
        client: &Client,
        path: &SkillPath,
        file: &Path,
    ) -> Option<SkipReason> {
        if self.holds_commands() {
            return None;
        }
        let rules = client.discovery;
        let scan = self.plugin.as_ref().map_or(&rules.scan, |plugin| plugin.scan);
        let name = paths::file_name(paths::parent(file));
        let name_is_taken = || match &self.plugin {
            Some(plugin) => plugin
                .command_named(workspace, name)
                .map(|command| SkipReason::Command(paths::relative(&plugin.folder, &command))),
            None => {
                rules.reserves(name, self.is_in_project).then(|| SkipReason::Reserved(name.into()))
            }
        };
        let is_ignored = || is_ignored_below(workspace, &self.path, file, scan.ignore_files);
        path.skip_reason(scan, self.is_in_project)
            .or_else(name_is_taken)
            .or_else(|| is_ignored().then_some(SkipReason::Ignored))
    }

    pub fn holds_commands(&self) -> bool {
        self.loose_files == LooseFiles::Commands
    }
}

/// In order of precedence, the highest first.
pub fn of(
    workspace: &Workspace,
    machine: &Machine,
    settings: &EffectiveSettings,
) -> Vec<ResolvedRoot> {
    let (client, mut roots) = (settings.client, Vec::new());
    let is_in_home = |root: &RootRule| root.base == RootBase::Home;
    for group in client
        .discovery
        .roots
        .chunk_by(|a, b| is_in_home(a) == is_in_home(b) && b.loose_files != LooseFiles::Commands)
    {
        // A nearer folder beats any that is further up.
        for level in 0..machine.project_folders.len() {
            for root in group {
                if let Some(path) =
                    machine.locate(client, root.base, root.path).into_iter().nth(level)
                {
                    roots.push(ResolvedRoot::new(
                        workspace,
                        path,
                        !is_in_home(root),
                        root.loose_files,
                    ));
                }
            }
        }
    }
    let loose_files =
        client.discovery.roots.first().map_or(LooseFiles::None, |root| root.loose_files);
    for (path, is_in_project) in settings.extra_folders(machine) {
        // A client that reads loose files also takes the path of a skill's file.
        let is_file = loose_files != LooseFiles::None && paths::file_name(&path) == SKILL_FILE;
        let folder = if is_file { paths::parent(&path).into() } else { path };
        roots.push(ResolvedRoot::new(workspace, folder, is_in_project, loose_files));
    }
    // Started in the home folder, a client meets its own roots twice.
    let mut unique: Vec<ResolvedRoot> = Vec::new();
    for root in roots {
        let is_same = |known: &&mut ResolvedRoot| {
            known.path == root.path
                || (known.exists && root.exists && workspace.is_same_path(&known.path, &root.path))
        };
        match unique.iter_mut().find(is_same) {
            Some(known) => known.is_in_project &= root.is_in_project,
            None => unique.push(root),
        }
    }
    unique
}

/// Every folder where someone may have put a skill for any client, including misspellings of
/// `skills`.
pub fn of_any_client(workspace: &Workspace, machine: &Machine) -> Vec<ResolvedRoot> {
    let mut client_folders = Vec::new();
    for client in CLIENTS {
        for folder in
            client.discovery.searched_folders().chain(client.discovery.own_folders.iter().copied())
        {
            client_folders.extend(
                [RootBase::CwdAndAncestors, RootBase::Home]
                    .map(|base| machine.locate(client, base, folder))
                    .concat(),
            );
        }
    }
    client_folders.sort();
    client_folders.dedup();
    let mut paths: Vec<PathBuf> =
        machine.project_folders.iter().map(|level| level.join(SKILLS_FOLDER)).collect();
    for client_folder in client_folders {
        let Some(listing) = workspace.files.listing(&client_folder) else { continue };
        let names = listing.entries().iter().map(|entry| &entry.name);
        paths.extend(
            names
                .filter(|name| is_meant_as_skills_folder(name))
                .map(|name| client_folder.join(name)),
        );
    }
    paths
        .into_iter()
        .map(|path| ResolvedRoot::new(workspace, path, true, LooseFiles::None))
        .collect()
}
