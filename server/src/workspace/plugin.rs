//! The plugin that ships a skill.

use std::path::Path;

use super::{Skill, Workspace};
use crate::spec::clients::plugin_manifests;
use crate::syntax::frame::text_start;
use crate::text::paths;

impl Skill {
    /// The nearest folder with a plugin manifest, for whichever client.
    pub fn plugin_root(&self, workspace: &Workspace) -> Option<&Path> {
        let is_plugin = |folder: &&Path| {
            plugin_manifests().any(|manifest| workspace.is_file(&folder.join(manifest)))
        };
        self.folders_up_to_repository(workspace).into_iter().find(is_plugin)
    }

    /// Whether `/plugin:name` can mean this skill. Where no manifest names the plugin, a folder does.
    pub fn is_in_plugin(&self, workspace: &Workspace, plugin: &str) -> bool {
        let mut names = Vec::new();
        if let Some(root) = self.plugin_root(workspace) {
            names.extend(
                plugin_manifests().filter_map(|manifest| name_in(workspace, &root.join(manifest))),
            );
        }
        if names.is_empty() {
            return self
                .folders_above(workspace)
                .into_iter()
                .any(|folder| paths::file_name(folder) == plugin);
        }
        names.iter().any(|name| name == plugin)
    }
}

fn name_in(workspace: &Workspace, manifest: &Path) -> Option<String> {
    let text = &workspace.document(manifest).text;
    let manifest: serde_json::Value = serde_json::from_str(&text[text_start(text)..]).ok()?;
    Some(manifest["name"].as_str()?.into())
}
