//! The plugin that ships a skill.

use std::path::{Path, PathBuf};

use super::{Skill, Workspace};
use crate::spec::clients::plugin_manifests;
use crate::spec::manifests::{CLAUDE_PLUGIN_FOLDER, MARKETPLACE_FILE, PLUGIN_FILE};
use crate::text::paths;

impl Workspace {
    /// Whether the folder has a manifest, for whichever client. A marketplace may be its own plugin.
    pub fn is_plugin(&self, folder: &Path) -> bool {
        self.has_plugin_manifest(folder)
            || self.is_folder(&folder.join(CLAUDE_PLUGIN_FOLDER))
            || self.is_file(&folder.join(PLUGIN_FILE))
    }

    pub fn has_plugin_manifest(&self, folder: &Path) -> bool {
        self.plugin_manifest(folder).is_some()
    }

    pub fn plugin_manifest(&self, folder: &Path) -> Option<PathBuf> {
        plugin_manifests().map(|manifest| folder.join(manifest)).find(|file| self.is_file(file))
    }

    /// The first of `folders`, which lead upwards, that has a plugin manifest or is the source of an
    /// entry in a marketplace among them.
    pub(super) fn first_plugin<'p>(
        &self,
        folders: impl IntoIterator<Item = &'p Path> + Clone,
    ) -> Option<&'p Path> {
        let files = folders
            .clone()
            .into_iter()
            .map(|folder| folder.join(CLAUDE_PLUGIN_FOLDER).join(MARKETPLACE_FILE));
        let marketplaces: Vec<_> =
            files.filter(|file| self.is_file(file)).map(|file| self.document(&file)).collect();
        let is_source = |folder: &Path| {
            let mut manifests = marketplaces.iter().map(|document| document.manifest());
            manifests.any(|manifest| {
                manifest
                    .plugins
                    .iter()
                    .any(|plugin| manifest.bases[plugin.folder].as_os_str() == folder.as_os_str())
            })
        };
        folders.into_iter().find(|folder| self.has_plugin_manifest(folder) || is_source(folder))
    }
}

impl Skill {
    /// The folder of the nearest plugin, for whichever client.
    pub fn plugin_root(&self, workspace: &Workspace) -> Option<&Path> {
        workspace.first_plugin(workspace.ancestors_in_repository(&self.root))
    }

    /// Whether `/plugin:name` can mean this skill. Where no manifest names the plugin, a folder does.
    pub fn is_in_plugin(&self, workspace: &Workspace, plugin: &str) -> bool {
        let names = self.plugin_names(workspace);
        if names.is_empty() {
            return workspace
                .ancestors_in_repository(&self.root)
                .into_iter()
                .skip(1)
                .any(|folder| paths::file_name(folder) == plugin);
        }
        names.iter().any(|name| name == plugin)
    }

    /// The plugin's names, from its manifests and from each marketplace entry that ships the skill.
    pub fn plugin_names(&self, workspace: &Workspace) -> Vec<String> {
        let mut files: Vec<PathBuf> = Vec::new();
        if let Some(root) = self.plugin_root(workspace) {
            files.extend(plugin_manifests().map(|manifest| root.join(manifest)));
        }
        let folders = workspace.ancestors_in_repository(&self.root);
        files.extend(
            folders.iter().map(|folder| folder.join(CLAUDE_PLUGIN_FOLDER).join(MARKETPLACE_FILE)),
        );
        let mut names = Vec::new();
        for file in files.iter().filter(|file| workspace.is_file(file)) {
            let document = workspace.document(file);
            let manifest = document.manifest();
            for plugin in &manifest.plugins {
                let ships_skill = if plugin.source.is_none() || plugin.skills.is_empty() {
                    paths::is_within(&self.root, &manifest.bases[plugin.folder])
                } else {
                    plugin
                        .skills
                        .iter()
                        .any(|path| paths::is_within(&self.root, &manifest.locate(path)))
                };
                names.extend(plugin.name.clone().filter(|_| ships_skill));
            }
        }
        names
    }
}
