//! The plugins that a client has installed on this machine, and which of them are on.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::client_files::{ClientFiles, SettingsFile};
use crate::compat::plugins::{Entry, Marketplace, Plugin};
use crate::spec::discovery::{RootBase, SettingsFormat};
use crate::spec::manifests::EXTENSION_FILE;
use crate::spec::plugins::{PluginRules, PluginStore};
use crate::syntax::data::texts;
use crate::text::paths;
use crate::text::words::code;
use crate::workspace::common_git_folder;

const ENABLED_PLUGINS: &str = "enabledPlugins";

pub struct InstalledPlugin {
    pub plugin: Arc<Plugin>,
    /// Why the plugin is off, as a clause, and what to do about it.
    pub switch: Option<Switch>,
}

pub struct Switch {
    pub reason: String,
    pub advice: String,
}

/// Those that are on come first, and within each group the strongest.
pub fn plugins(files: &mut ClientFiles) -> Vec<InstalledPlugin> {
    let Some(rules) = files.client.plugins else { return Vec::new() };
    let mut switches = files.settings(rules.switch_files);
    let has_switch = |file: &SettingsFile| {
        [ENABLED_PLUGINS, "plugins"].iter().any(|key| !file.value[key].is_null())
    };
    let needs_trust = !matches!(rules.store, PluginStore::Records { .. })
        && switches.iter().any(|file| file.is_in_project && has_switch(file));
    if needs_trust && !files.is_trusted() {
        switches.retain(|file| !file.is_in_project);
    }
    let mut store =
        Store { files, rules, switches, marketplaces: FxHashMap::default(), found: Vec::new() };
    match rules.store {
        PluginStore::Records { folder, variable } => {
            store.read_records(folder, variable);
            store.read_skills_folders();
        }
        PluginStore::Cache(folder) => store.read_cache(folder),
        PluginStore::Config(file) => store.read_config(file),
        PluginStore::Extensions(folder) => store.read_extensions(folder),
    }
    store.found.sort_by_key(|installed| installed.switch.is_some());
    store.found
}

struct Store<'a, 'f> {
    files: &'a mut ClientFiles<'f>,
    rules: &'static PluginRules,
    /// The weakest first.
    switches: Vec<SettingsFile>,
    marketplaces: FxHashMap<PathBuf, Option<Marketplace>>,
    found: Vec<InstalledPlugin>,
}

impl Store<'_, '_> {
    fn read_records(&mut self, folder: &str, variable: &str) {
        let Some(default) = self.files.in_home(folder) else { return };
        let folder = self.files.machine.folder_in(variable).unwrap_or(default);
        let installed =
            self.files.read(&folder.join("installed_plugins.json"), SettingsFormat::Json);
        let known = self.files.read(&folder.join("known_marketplaces.json"), SettingsFormat::Json);
        for (id, records) in installed["plugins"].as_object().into_iter().flatten() {
            let records = records.as_array().map_or(std::slice::from_ref(records), Vec::as_slice);
            let for_project = records.iter().find(|record| {
                record["projectPath"]
                    .as_str()
                    .is_some_and(|path| self.is_this_project(Path::new(path)))
            });
            let Some(record) =
                for_project.or(records.iter().find(|record| record["projectPath"].is_null()))
            else {
                continue;
            };
            let (name, marketplace) = split_id(id);
            let entry = self.entry(&known[marketplace]["installLocation"], name);
            // A marketplace that is a folder is read in place, whatever copy the record names.
            let is_in_place = matches!(
                known[marketplace]["source"]["source"].as_str(),
                Some("directory" | "file")
            );
            let in_place = entry
                .as_ref()
                .filter(|_| is_in_place)
                .and_then(|entry| entry.folder(self.rules.source));
            let Some(folder) = in_place.or(self.path(&record["installPath"])) else { continue };
            let switch =
                self.switch(id, |value| &value[ENABLED_PLUGINS][id]).unwrap_or_else(|| {
                    Some(Switch {
                        reason: format!("no `{ENABLED_PLUGINS}` that applies here turns it on"),
                        advice: format!("Turn {} on in the client's settings", code(id)),
                    })
                });
            self.add(id, &folder, entry, switch);
        }
    }

    /// A plugin in a skills folder needs no record.
    fn read_skills_folders(&mut self) {
        let (workspace, client) = (self.files.workspace, self.files.client);
        let (Some(own), Some(manifest)) =
            (client.discovery.own_folders.first(), client.discovery.plugin_manifest)
        else {
            return;
        };
        let mut seen = Vec::new();
        for base in [RootBase::Home, RootBase::Cwd] {
            let root = self.files.machine.locate(client, base, &format!("{own}/skills")).pop();
            let Some(root) = root.filter(|root| !seen.contains(root)) else { continue };
            for folder in self
                .subfolders(&root)
                .iter()
                .filter(|folder| workspace.is_file(&folder.join(manifest)))
            {
                let document = workspace.document(&folder.join(manifest));
                let name =
                    document.manifest().json.get("name").text().unwrap_or(paths::file_name(folder));
                let id = format!("{name}@skills-dir");
                let switch = if base == RootBase::Cwd && !self.files.is_trusted() {
                    let advice = "Start the client in this folder, and trust the folder".into();
                    Some(Switch { reason: "this folder is not trusted".into(), advice })
                } else {
                    self.switch(&id, |value| &value[ENABLED_PLUGINS][&id]).flatten()
                };
                self.add(&id, folder, None, switch);
            }
            seen.push(root);
        }
    }

    fn read_cache(&mut self, folder: &str) {
        let Some(cache) = self.files.in_home(folder) else { return };
        for id in self.ids_under("plugins") {
            let (name, marketplace) = split_id(&id);
            let versions = self.subfolders(&paths::join(&paths::join(&cache, marketplace), name));
            let rank = |folder: &&PathBuf| {
                (paths::file_name(folder) == "local", version_order(paths::file_name(folder)))
            };
            if let Some(folder) = versions.iter().max_by_key(rank) {
                let switch = self.switch(&id, |value| &value["plugins"][&id]["enabled"]).flatten();
                self.add(&id, folder, None, switch);
            }
        }
    }

    fn read_config(&mut self, file: &str) {
        let Some(file) = self.files.in_home(file) else { return };
        let records = self.files.read(&file, SettingsFormat::LooseJson)["installedPlugins"].clone();
        for record in records.as_array().into_iter().flatten() {
            let [name, marketplace] =
                ["name", "marketplace"].map(|key| record[key].as_str().unwrap_or_default());
            let id =
                if marketplace.is_empty() { name.into() } else { format!("{name}@{marketplace}") };
            let default = paths::join(
                paths::parent(&file),
                &format!("installed-plugins/{marketplace}/{name}"),
            );
            let by_record = || (record["enabled"] == false).then(|| self.turned_off_in(&id, &file));
            let switch =
                self.switch(&id, |value| &value[ENABLED_PLUGINS][&id]).unwrap_or_else(by_record);
            self.add(&id, &self.path(&record["cache_path"]).unwrap_or(default), None, switch);
        }
        // A plugin of a marketplace that is a folder has no record, and is read in place.
        for id in self.ids_under(ENABLED_PLUGINS) {
            let (name, marketplace) = split_id(&id);
            let sources = self
                .switches
                .iter()
                .map(|file| &file.value["extraKnownMarketplaces"][marketplace]["source"]);
            let source = sources
                .rev()
                .find(|source| source["source"] == "directory")
                .cloned()
                .unwrap_or_default();
            let entry = self
                .entry(&source["path"], name)
                .filter(|_| self.found.iter().all(|known| known.plugin.id != id));
            if let Some(folder) = entry.as_ref().and_then(|entry| entry.folder(self.rules.source)) {
                let switch = self.switch(&id, |value| &value[ENABLED_PLUGINS][&id]).flatten();
                self.add(&id, &folder, entry, switch);
            }
        }
    }

    fn read_extensions(&mut self, folder: &str) {
        let Some(store) = self.files.in_home(folder) else { return };
        let switches_file = store.join("extension-enablement.json");
        let switches = self.files.read(&switches_file, SettingsFormat::Json);
        // Of two skills with one name, that of the later extension wins.
        for folder in self.subfolders(&store).into_iter().rev() {
            let record = self
                .files
                .read(&folder.join(".gemini-extension-install.json"), SettingsFormat::Json);
            let folder =
                self.path(&record["source"]).filter(|_| record["type"] == "link").unwrap_or(folder);
            let manifest = folder.join(EXTENSION_FILE);
            if !self.files.workspace.is_file(&manifest) {
                continue;
            }
            let manifest = self.files.workspace.document(&manifest);
            let name =
                manifest.manifest().json.get("name").text().unwrap_or(paths::file_name(&folder));
            let last_match = texts(&switches[name]["overrides"])
                .filter(|pattern| self.matches_start(pattern))
                .last();
            let switch = last_match
                .filter(|pattern| pattern.starts_with('!'))
                .map(|_| self.turned_off_in(name, &switches_file));
            self.add(name, &folder, None, switch);
        }
    }

    fn add(&mut self, id: &str, folder: &Path, entry: Option<Entry>, switch: Option<Switch>) {
        let ClientFiles { workspace, machine, client, .. } = *self.files;
        if !workspace.is_folder(folder) {
            let problem = format!(
                "The plugin {} should be in {}, which is gone. Install it again",
                code(id),
                machine.quote(folder)
            );
            self.files.problems.extend(switch.is_none().then_some(problem));
        } else if let Some(plugin) = Plugin::read(workspace, client, folder, entry) {
            self.found.push(InstalledPlugin {
                plugin: Arc::new(Plugin { id: id.into(), ..plugin }),
                switch,
            });
        }
    }

    /// What the strongest file says that has a value for the plugin. The inner `None` is on.
    fn switch(&self, id: &str, value_in: impl Fn(&Value) -> &Value) -> Option<Option<Switch>> {
        let file = self.switches.iter().rfind(|file| !value_in(&file.value).is_null())?;
        Some((*value_in(&file.value) == false).then(|| self.turned_off_in(id, &file.path)))
    }

    fn turned_off_in(&self, id: &str, file: &Path) -> Switch {
        let file = self.files.machine.quote(file);
        Switch {
            reason: format!("{file} turns it off"),
            advice: format!("Turn {} on in {file}", code(id)),
        }
    }

    /// The keys of a map in any of the settings, sorted.
    fn ids_under(&self, key: &str) -> Vec<String> {
        let maps = self.switches.iter().filter_map(|file| file.value[key].as_object());
        let ids: std::collections::BTreeSet<&String> = maps.flat_map(|map| map.keys()).collect();
        ids.into_iter().cloned().collect()
    }

    fn entry(&mut self, location: &Value, name: &str) -> Option<Entry> {
        let ClientFiles { workspace, client, .. } = *self.files;
        let folder = self.path(location)?;
        let marketplace = self
            .marketplaces
            .entry(folder)
            .or_insert_with_key(|folder| Marketplace::read(workspace, client, folder));
        marketplace.as_ref()?.entry_named(name)
    }

    fn path(&self, value: &Value) -> Option<PathBuf> {
        Some(paths::join(self.files.machine.start(), value.as_str()?))
    }

    fn subfolders(&self, folder: &Path) -> Vec<PathBuf> {
        let listing = self.files.workspace.files.listing(folder).unwrap_or_default();
        listing
            .entries()
            .iter()
            .filter(|entry| entry.item.is_folder)
            .map(|entry| folder.join(&entry.name))
            .collect()
    }

    /// A worktree counts as its main checkout.
    fn is_this_project(&self, folder: &Path) -> bool {
        let (workspace, start) = (self.files.workspace, self.files.machine.start());
        let repository =
            |folder| workspace.git_root(folder).map(|root| common_git_folder(workspace, root));
        let repositories = repository(folder).zip(repository(start));
        workspace.is_same_path(folder, start)
            || repositories.is_some_and(|(one, other)| workspace.is_same_path(&one, &other))
    }

    /// A pattern is a folder. A final `*` includes its subfolders.
    fn matches_start(&self, pattern: &str) -> bool {
        let pattern = pattern.trim_start_matches('!');
        let with_slashes = |path: &str| {
            format!("/{}/", path.replace('\\', "/").trim_matches('/')).replace("//", "/")
        };
        let start = with_slashes(&self.files.machine.start().to_string_lossy());
        match pattern.strip_suffix('*') {
            Some(folder) => start.starts_with(&with_slashes(folder)),
            None => start == with_slashes(pattern),
        }
    }
}

/// The plugin's name and the marketplace's.
fn split_id(id: &str) -> (&str, &str) {
    id.rsplit_once('@').unwrap_or((id, ""))
}

/// Sorts versions by their numbers, with a pre-release before its release.
pub(super) fn version_order(version: &str) -> (Vec<u64>, bool, String) {
    let release = version.split(['-', '+']).next().unwrap_or(version);
    let numbers = release.split('.').map_while(|number| number.parse().ok()).collect();
    (numbers, !version[release.len()..].starts_with('-'), version.into())
}
