//! Which plugin of its repository brings a skill to a client.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::roots::ResolvedRoot;
use super::skill_path::{SkillPath, SkipReason};
use crate::compat::plugins::{Effect, Fault, Marketplace, Plugin};
use crate::spec::client::Client;
use crate::spec::clients::plugin_clients;
use crate::text::paths;
use crate::text::words::code;
use crate::workspace::{Skill, Workspace};

/// Why a client lacks a skill although the repository has plugins for it.
pub enum Omission {
    /// A fault in a manifest costs the client the whole plugin.
    Refused(Fault),
    /// The client takes the plugin, but does not look for the skill where it lies.
    LeftOut(Arc<Plugin>),
    /// The client skips the skill in this folder of the plugin.
    Skipped(Arc<Plugin>, PathBuf, SkipReason),
    /// No entry of this marketplace leads to the skill.
    NoEntry(PathBuf),
}

pub struct PluginSearch<'a> {
    workspace: &'a Workspace,
    routes: Vec<Skill>,
    /// The folders above the skill that may have manifests, the nearest first.
    folders: Vec<Arc<ManifestFolder>>,
}

/// The manifests in one folder, read on first use for each client with plugins.
struct ManifestFolder {
    path: PathBuf,
    clients: Vec<(&'static str, OnceLock<Manifests>)>,
}

struct Manifests {
    marketplace: Option<Marketplace>,
    /// The folder as a plugin, if it has a manifest.
    plugin: Option<Arc<Plugin>>,
    is_written_for_client: bool,
}

impl<'a> PluginSearch<'a> {
    pub fn new(workspace: &'a Workspace, routes: Vec<Skill>) -> Self {
        let mut folders: Vec<Arc<ManifestFolder>> = Vec::new();
        for route in &routes {
            for path in workspace.ancestors_in_repository(&route.root) {
                // Few skills are plugins, and there may be too many to cache a result for each.
                let may_have_manifest = path != route.root || has_manifest_name(workspace, path);
                if may_have_manifest && folders.iter().all(|known| known.path != path) {
                    folders.push(workspace.derived(path, || ManifestFolder::new(path)));
                }
            }
        }
        Self { workspace, routes, folders }
    }

    pub fn is_written_for(&self, client: &'static Client) -> bool {
        self.manifests(client).any(|manifests| manifests.is_written_for_client)
    }

    /// `None` if no manifest that the client reads says anything about the skill.
    pub fn find(&self, client: &'static Client) -> Option<Result<Arc<Plugin>, Omission>> {
        let mut omissions = Vec::new();
        let mut closed_marketplace = None;
        for marketplace in self.manifests(client).filter_map(|each| each.marketplace.as_ref()) {
            if let Some(fault) = marketplace.refusal() {
                omissions.push(Omission::Refused(fault.clone()));
                continue;
            }
            for route in &self.routes {
                for plugin in marketplace.plugins_around(self.workspace, &route.root) {
                    match self.omission(plugin, route) {
                        None => return Some(Ok(plugin.clone())),
                        Some(omission) => omissions.push(omission),
                    }
                }
            }
            // A remote entry may name this very repository.
            if !marketplace.has_remote_entries {
                closed_marketplace = Some(marketplace.document.path.clone());
            }
        }
        if omissions.is_empty() && closed_marketplace.is_none() {
            for plugin in self.manifests(client).filter_map(|each| each.plugin.as_ref()) {
                for route in
                    self.routes.iter().filter(|route| paths::is_within(&route.root, &plugin.folder))
                {
                    match self.omission(plugin, route) {
                        None => return Some(Ok(plugin.clone())),
                        Some(omission) => omissions.push(omission),
                    }
                }
            }
        }
        // Of several plugins, the one that would have the skill says most.
        omissions.sort_by_key(|omission| matches!(omission, Omission::LeftOut(_)));
        omissions.into_iter().next().or(closed_marketplace.map(Omission::NoEntry)).map(Err)
    }

    fn manifests(&self, client: &'static Client) -> impl Iterator<Item = &Manifests> {
        self.folders.iter().filter_map(move |folder| {
            let (_, manifests) = folder.clients.iter().find(|(id, _)| *id == client.id)?;
            Some(manifests.get_or_init(|| Manifests::read(self.workspace, client, &folder.path)))
        })
    }

    fn omission(&self, plugin: &Arc<Plugin>, skill: &Skill) -> Option<Omission> {
        if let Some(fault) = plugin.faults.iter().find(|fault| fault.effect <= Effect::LoadsNoSkill)
        {
            return Some(Omission::Refused(fault.clone()));
        }
        let contains_skill = |folder: &&PathBuf| paths::is_within(&skill.root, folder);
        let lost = plugin.lost_folders.iter().find(contains_skill);
        let mut skipped = lost.map(|folder| (folder, SkipReason::LinkedFolder));
        for folder in plugin.skill_folders.iter().filter(contains_skill) {
            let root = ResolvedRoot::of_plugin(self.workspace, plugin, folder);
            let path = SkillPath::new(self.workspace, folder, &skill.file);
            skipped = Some((
                folder,
                root.skip_reason(self.workspace, plugin.client, &path, &skill.file)?,
            ));
        }
        Some(match skipped {
            Some((folder, reason)) => Omission::Skipped(plugin.clone(), folder.clone(), reason),
            None => Omission::LeftOut(plugin.clone()),
        })
    }
}

/// Whether the folder has an entry with which the path of some manifest starts.
fn has_manifest_name(workspace: &Workspace, folder: &Path) -> bool {
    let listing = workspace.files.listing(folder).unwrap_or_default();
    let mut paths = plugin_clients().flat_map(|(_, rules)| {
        rules.manifests.iter().map(|(path, _)| path).chain(rules.marketplaces)
    });
    let has_dot_entry = listing.entries().first().is_some_and(|first| first.name.as_str() < "/");
    paths.any(|path| match path.split_once('/') {
        Some((name, _)) => has_dot_entry && listing.has(name),
        None => listing.has(path),
    })
}

impl ManifestFolder {
    fn new(path: &Path) -> Self {
        let clients = plugin_clients().map(|(client, _)| (client.id, OnceLock::new()));
        Self { path: path.into(), clients: clients.collect() }
    }
}

impl Manifests {
    fn read(workspace: &Workspace, client: &'static Client, folder: &Path) -> Self {
        let own = client.plugins.iter().flat_map(|rules| rules.own_manifests);
        let has_own = own.clone().any(|path| workspace.exists(&paths::join(folder, path)));
        // Other programs have a `plugin.json` too.
        let plugin = Plugin::read(workspace, client, folder, None).filter(|plugin| {
            let files = plugin
                .manifest
                .iter()
                .map(|own| &own.path)
                .chain(plugin.faults.iter().map(|own| &own.file));
            files.into_iter().any(|file| workspace.is_manifest(file, None))
        });
        Self {
            marketplace: Marketplace::read(workspace, client, folder),
            is_written_for_client: has_own || plugin.as_ref().is_some_and(Plugin::is_portable),
            plugin: plugin.map(|plugin| Arc::new(plugin.installed(workspace))),
        }
    }
}

impl Omission {
    /// Completes "The skill has".
    pub fn describe(&self, workspace: &Workspace) -> String {
        match self {
            Self::Refused(fault) => {
                let mut message = fault.message.clone();
                if let Some(first) =
                    message.get_mut(..1).filter(|_| !fault.message.starts_with("JSON"))
                {
                    first.make_ascii_lowercase();
                }
                format!(
                    "a plugin that is refused for {}, where {message}",
                    code(&workspace.display(&fault.file))
                )
            }
            Self::LeftOut(plugin) => {
                format!("its folder outside the skills of the plugin {}", code(&plugin.name))
            }
            Self::Skipped(plugin, folder, reason) => {
                format!(
                    "{}, in the plugin {}",
                    reason.describe(&paths::relative(&plugin.folder, folder)),
                    code(&plugin.name)
                )
            }
            Self::NoEntry(file) => {
                format!("no plugin in {} that includes it", code(&workspace.display(file)))
            }
        }
    }
}
