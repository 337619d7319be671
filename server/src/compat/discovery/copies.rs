//! Holds a skill in a plugin's source against the copy of that plugin that a client has installed.

use crate::workspace::files::SKIPPED_FOLDERS;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::client_scan::Candidate;
use super::installed::{InstalledPlugin, version_order};
use super::inventory::FoundFile;
use super::shipping::{Omission, PluginSearch};
use super::status::{Remedy, SkillStatus, Source};
use crate::compat::plugins::Plugin;
use crate::spec::client::Client;
use crate::text::paths;
use crate::text::words::code;
use crate::workspace::{Skill, Workspace};

/// How far below a skill's folder its files are compared.
const MAX_DEPTH: usize = 4;

pub struct InstalledCopies<'a> {
    plugins: &'a [InstalledPlugin],
    /// The hash of each skill's text, by its plugin's id and its path in the plugin.
    texts: FxHashMap<(&'a str, String), u64>,
}

impl<'a> InstalledCopies<'a> {
    pub fn new(plugins: &'a [InstalledPlugin], candidates: &'a [Candidate]) -> Self {
        let entry = |candidate: &'a Candidate| {
            let plugin = candidate.status.plugin.as_ref()?;
            Some((
                (&*plugin.id, paths::relative(&plugin.folder, &candidate.found.file)),
                candidate.found.text_hash,
            ))
        };
        Self { plugins, texts: candidates.iter().filter_map(entry).collect() }
    }

    /// If a plugin of its repository ships the skill, rewrites the skill's reason and remedy.
    pub fn explain(
        &self,
        workspace: &Workspace,
        client: &'static Client,
        found: &FoundFile,
        skill: &mut SkillStatus,
    ) {
        if client.plugins.is_none() {
            return;
        }
        let source = match PluginSearch::new(workspace, vec![Skill::at(&found.file)]).find(client) {
            Some(Ok(source)) => source,
            None | Some(Err(Omission::NoEntry(_))) => return,
            Some(Err(omission)) => {
                (skill.reason, skill.group_reason) =
                    (format!("It has {}", omission.describe(workspace)), None);
                let advice = format!(
                    "`skill-lsp check --target {} --level info` shows what to change in the plugin",
                    client.id
                );
                skill.remedy = Some(Remedy::Advice(advice));
                return;
            }
        };
        let installed = self.plugins.iter().map(|installed| &installed.plugin);
        let is_copy = |copy: &&Arc<Plugin>| {
            copy.name == source.name
                && (source.entry.is_none() || !copy.id.contains('@') || copy.id == source.id)
        };
        match installed.into_iter().find(is_copy) {
            Some(copy) => self.compare(workspace, &source, copy, found, skill),
            None => advise_install(&source, skill),
        }
    }

    fn compare(
        &self,
        workspace: &Workspace,
        source: &Plugin,
        copy: &Plugin,
        found: &FoundFile,
        skill: &mut SkillStatus,
    ) {
        let text = self.texts.get(&(&*copy.id, paths::relative(&source.folder, &found.file)));
        let [installed, edited] =
            [copy, source].map(|plugin| plugin.version.as_deref().map(version_order));
        let name = copy.describe();
        let folder = paths::parent(&found.file);
        let has_same_files = || {
            has_same_files(
                workspace,
                folder,
                &paths::after_move(folder, &source.folder, &copy.folder),
                MAX_DEPTH,
            )
        };
        (skill.group_reason, skill.source) = (None, Some(Source::Outdated));
        skill.reason = match text {
            Some(text) if *text == found.text_hash && installed >= edited && has_same_files() => {
                (skill.source, skill.remedy) = (Some(Source::Copied), None);
                skill.reason =
                    format!("The client has the same skill in the installed plugin {name}");
                return;
            }
            _ if installed > edited && edited.is_some() => {
                (skill.source, skill.remedy) = (Some(Source::Copied), None);
                skill.reason = format!("The installed plugin {name} is newer than this source");
                return;
            }
            Some(_) if installed == edited => format!(
                "The installed plugin {name} has a different copy of it, most likely an older one"
            ),
            Some(_) => format!("The installed plugin {name} has an older copy of it"),
            None => format!("The installed plugin {name} is older, and lacks it"),
        };
        let first = if installed == edited && edited.is_some() {
            "Raise the plugin's `version` and publish it"
        } else {
            "Publish the change"
        };
        skill.remedy = Some(Remedy::Plugin {
            sentence: format!("{first}, then update the plugin"),
            template: copy.rules.commands.update,
            id: copy.id.clone(),
            folder: copy.folder.clone(),
        });
    }
}

fn advise_install(source: &Plugin, skill: &mut SkillStatus) {
    let commands = &source.rules.commands;
    let by_marketplace = source
        .entry
        .as_ref()
        .zip(commands.install)
        .map(|(entry, command)| (command, entry.marketplace.manifest().root()));
    let Some((template, folder)) =
        by_marketplace.or(commands.install_folder.map(|command| (command, &*source.folder)))
    else {
        return;
    };
    skill.reason = format!(
        "It is part of the plugin {}, which this client has not installed",
        code(&source.id)
    );
    skill.group_reason = Some("It is part of a plugin that this client has not installed".into());
    let sentence = format!("Give the client the plugin {}", code(&source.id));
    skill.remedy =
        Some(Remedy::Plugin { sentence, template, id: source.id.clone(), folder: folder.into() });
}

/// A file that only the source has may be one that git ignores, so it does not count.
fn has_same_files(workspace: &Workspace, source: &Path, copy: &Path, depth: usize) -> bool {
    let listing = workspace.files.listing(copy).unwrap_or_default();
    listing.entries().iter().filter(|entry| !entry.name.starts_with('.')).all(|entry| {
        let [source, copy] = [source, copy].map(|folder| folder.join(&entry.name));
        if entry.item.is_folder {
            return depth == 0
                || SKIPPED_FOLDERS.contains(&entry.name.as_str())
                || has_same_files(workspace, &source, &copy, depth - 1);
        }
        workspace.content_hash(&source) == workspace.content_hash(&copy)
    })
}
