//! A plugin as one client reads it, from its manifest and its entry in a marketplace.

use crate::text::words::printable;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::entry::Entry;
use super::fault::{Effect, Fault, FaultKind, refuses};
use super::skill_folders::{FolderReader, SkillsValue};
use crate::document::Document;
use crate::document::manifest::{ManifestKind, Repair, find_violations};
use crate::spec::client::Client;
use crate::spec::client_fields::MANUAL_ONLY;
use crate::spec::discovery::ScanRules;
use crate::spec::fields::{SKILL_FILE, SKILLS_FOLDER};
use crate::spec::manifest_fields;
use crate::spec::manifests::{COMPONENT_KEYS, PORTABLE_SCHEMA, PORTABLE_SCHEMAS};
use crate::spec::outcome::Limit;
use crate::spec::plugins::{EntryUse, InstalledSymlinks, PluginRules, Reading};
use crate::syntax::json::{self, Json, JsonValue};
use crate::text::words::code;
use crate::text::{Span, paths};
use crate::workspace::Workspace;

/// How far below a folder a skill is looked for, if the client sets no limit.
const MAX_SKILL_DEPTH: usize = 6;

pub struct Plugin {
    pub client: &'static Client,
    pub rules: &'static PluginRules,
    pub folder: PathBuf,
    /// The prefix of its skills.
    pub name: String,
    /// What the client's commands and settings call it, such as `plugin@marketplace`.
    pub id: String,
    pub version: Option<String>,
    /// The manifest that the client goes by.
    pub manifest: Option<Arc<Document>>,
    pub entry: Option<Entry>,
    pub faults: Vec<Fault>,
    pub skill_folders: Vec<PathBuf>,
    /// Folders of skills that are symlinks, and do not survive installing.
    pub lost_folders: Vec<PathBuf>,
    pub scan: &'static ScanRules,
    /// On the text of each skill.
    pub limit: Option<Limit>,
    /// The files and folders of slash commands that share their names with skills.
    pub commands: Vec<PathBuf>,
}

impl Plugin {
    /// A plugin of which nothing has been read. `None` for a client without plugins.
    pub(super) fn empty(
        client: &'static Client,
        folder: &Path,
        entry: Option<Entry>,
    ) -> Option<Self> {
        let rules = client.plugins?;
        Some(Self {
            client,
            rules,
            folder: folder.into(),
            name: String::new(),
            id: String::new(),
            version: None,
            manifest: None,
            entry,
            faults: Vec::new(),
            skill_folders: Vec::new(),
            lost_folders: Vec::new(),
            scan: rules.scan,
            limit: None,
            commands: Vec::new(),
        })
    }

    /// `None` for a client without plugins. The folder need not have a manifest.
    pub fn read(
        workspace: &Workspace,
        client: &'static Client,
        folder: &Path,
        entry: Option<Entry>,
    ) -> Option<Self> {
        let mut plugin = Self::empty(client, folder, entry)?;
        let reading = plugin.read_manifest(workspace);
        let text = |key| {
            let of_manifest = plugin.manifest.as_ref().map(|own| own.manifest().json.get(key));
            let mut values =
                of_manifest.into_iter().chain(plugin.entry.as_ref().map(|own| own.json().get(key)));
            values.find_map(Json::text).map(String::from)
        };
        let entry_name = plugin
            .entry
            .as_ref()
            .and_then(Entry::name)
            .filter(|_| reading == Some(Reading::NameAndVersion));
        let name = entry_name.map(String::from).or(text("name"));
        (plugin.name, plugin.version) =
            (name.unwrap_or(paths::file_name(folder).into()), text("version"));
        plugin.id = match &plugin.entry {
            Some(entry) => {
                format!("{}@{}", entry.name().unwrap_or(&plugin.name), entry.marketplace_name())
            }
            None => plugin.name.clone(),
        };
        plugin.faults.extend(plugin.entry_fault(reading));
        plugin.find_parts(workspace, reading);
        Some(plugin)
    }

    /// The plugin as it is once the client has copied it.
    pub fn installed(mut self, workspace: &Workspace) -> Self {
        let plugin = workspace.resolve_path(&self.folder);
        let is_lost = |folder: &mut PathBuf| match self.rules.symlinks {
            InstalledSymlinks::Resolved => false,
            InstalledSymlinks::Copied => !workspace.resolve_path(folder).resolves_within(&plugin),
            InstalledSymlinks::Dropped => paths::ancestors_within(folder, &self.folder)
                .any(|part| part != self.folder && workspace.is_symlink(part)),
        };
        self.lost_folders = self.skill_folders.extract_if(.., is_lost).collect();
        self
    }

    /// Its id and version, for a message.
    pub fn describe(&self) -> String {
        let version = self.version.as_ref().map(|version| format!(" {}", printable(version)));
        code(&self.id) + &version.unwrap_or_default()
    }

    pub fn refusal(&self) -> Option<&Fault> {
        self.faults.iter().find(|fault| fault.effect.is_refusal())
    }

    pub fn is_portable(&self) -> bool {
        self.rules.portable.is_some()
            && self
                .manifest
                .as_ref()
                .is_some_and(|own| own.manifest().kind == ManifestKind::PortablePlugin)
    }

    /// False only if there is plainly no skill where the client looks.
    pub fn may_have_skills(&self, workspace: &Workspace) -> bool {
        self.skill_folders
            .iter()
            .any(|folder| may_contain_skill(workspace, folder, self.scan.depth))
    }

    /// The command that the model gets in place of the skill in a folder of this name.
    pub fn command_named(&self, workspace: &Workspace, name: &str) -> Option<PathBuf> {
        let name = format!("{name}.md");
        let file_in = |path: &PathBuf| {
            if paths::file_name(path) == name { path.clone() } else { path.join(&name) }
        };
        self.commands.iter().map(file_in).filter(|file| workspace.is_file(file)).find(|file| {
            let command = workspace.document(file);
            let is_manual = command.yaml().get(MANUAL_ONLY).and_then(|value| value.lenient_bool());
            command.field_text("description").is_some() && is_manual != Some(true)
        })
    }

    fn read_manifest(&mut self, workspace: &Workspace) -> Option<Reading> {
        for &(path, reading) in self.rules.manifests {
            let file = paths::join(&self.folder, path);
            if !is_own_file(workspace, &self.folder, &file) {
                continue;
            }
            let document = workspace.document(&file);
            if self.rules.symlinks == InstalledSymlinks::Dropped && workspace.is_symlink(&file) {
                let message = "This manifest is a symlink, and not a file".into();
                self.faults.push(Fault::new(
                    FaultKind::Invalid,
                    &document,
                    document.first_line(),
                    message,
                    Effect::RefusesPlugin,
                ));
                self.manifest = Some(document);
                return Some(reading);
            }
            if reading == Reading::IfPortable
                && document.manifest().kind != ManifestKind::PortablePlugin
            {
                continue;
            }
            let effect = if self.rules.ignores_broken_manifest {
                Effect::IgnoresManifest
            } else {
                Effect::RefusesPlugin
            };
            match Fault::of_reading(workspace, self.rules, &document, effect) {
                Some(fault) => self.faults.push(fault),
                None => self.validate(&document, reading),
            }
            if self
                .faults
                .last()
                .is_none_or(|last| last.file != file || last.effect != Effect::IgnoresManifest)
            {
                self.manifest = Some(document);
                return Some(reading);
            }
        }
        None
    }

    fn validate(&mut self, document: &Document, reading: Reading) {
        let manifest = document.manifest();
        for violation in &manifest.violations {
            let is_read =
                reading != Reading::NameAndVersion || matches!(violation.field, "name" | "version");
            if is_read && refuses(self.client, self.rules, manifest, violation) {
                self.faults.push(Fault::of_violation(document, violation, Effect::RefusesPlugin));
            }
        }
        let Some(portable) =
            self.rules.portable.as_ref().filter(|_| reading == Reading::IfPortable)
        else {
            return;
        };
        (self.scan, self.limit) = (portable.scan, portable.limit);
        let schema = manifest.json.get("$schema");
        let version =
            schema.text().and_then(|url| url.strip_prefix(PORTABLE_SCHEMAS)?.split('/').next());
        if let Some(version) = version.filter(|version| !portable.versions.contains(version)) {
            let message =
                format!("Not every client knows version {} of Agent Plugins", code(version));
            let fault = Fault::new(
                FaultKind::Invalid,
                document,
                schema.report_span(),
                message,
                Effect::RefusesPlugin,
            );
            self.faults.push(Fault {
                repair: Some(Repair::guess(schema.span, json::quote(PORTABLE_SCHEMA))),
                ..fault
            });
        }
    }

    /// Why the entry and the manifest do not go together, if so.
    fn entry_fault(&self, reading: Option<Reading>) -> Option<Fault> {
        let (entry, json) = (self.entry.as_ref()?, self.entry.as_ref()?.json());
        let conflict = |span: Span, message: String, repair| Fault {
            repair,
            ..Fault::new(
                FaultKind::Conflict,
                &entry.marketplace,
                span,
                message,
                Effect::RefusesPlugin,
            )
        };
        let (name, strict) = (json.get("name"), json.get("strict"));
        match (self.rules.entry, &self.manifest) {
            (EntryUse::Merged, Some(_))
                if reading == Some(Reading::Whole)
                    && matches!(strict.value, JsonValue::Bool(false)) =>
            {
                let key = COMPONENT_KEYS.iter().find(|key| json.get(key).is_present())?;
                let message = format!(
                    "With `strict: false`, an entry that has `{key}` conflicts with the plugin's own `plugin.json`"
                );
                Some(conflict(strict.span, message, Some(Repair::guess(strict.span, "true"))))
            }
            (EntryUse::Fallback, Some(manifest)) => {
                let own = manifest.manifest().json.get("name").text().filter(|own| !own.is_empty());
                let own = own.unwrap_or(paths::file_name(&self.folder));
                let is_other = self.refusal().is_none() && name.text()? != own;
                let message =
                    format!("The plugin's own name is {}, not {}", code(own), code(name.text()?));
                is_other.then(|| conflict(name.report_span(), message, None))
            }
            (EntryUse::Fallback, None)
                if json.members().iter().all(|own| own.key == "name" || own.key == "source") =>
            {
                let message = "The plugin has no `plugin.json`, and its entry has no `description` to stand in for one";
                Some(Fault {
                    missing_key: Some("description"),
                    ..conflict(json.report_span(), message.into(), None)
                })
            }
            (EntryUse::Fallback, None) => {
                let (marketplace, manifest) = (&entry.marketplace, entry.marketplace.manifest());
                let violations = find_violations(&marketplace.text, json, manifest_fields::PLUGIN);
                let refused = violations.iter().find(|each| {
                    each.field != "name" && refuses(self.client, self.rules, manifest, each)
                })?;
                Some(Fault::of_violation(marketplace, refused, Effect::RefusesPlugin))
            }
            _ => None,
        }
    }

    fn find_parts(&mut self, workspace: &Workspace, reading: Option<Reading>) {
        let manifest = self.manifest.as_deref().filter(|_| reading == Some(Reading::Whole));
        let entry = self.entry.as_ref().filter(|_| match self.rules.entry {
            EntryUse::Ignored => false,
            EntryUse::Merged => true,
            EntryUse::Fallback => reading.is_none(),
        });
        let values_of = |key| {
            let of_manifest = manifest.map(|document| SkillsValue {
                document,
                value: document.manifest().json.get(key),
                is_root_entry: false,
            });
            let of_entry = entry.map(|own| SkillsValue {
                document: &own.marketplace,
                value: own.json().get(key),
                is_root_entry: own.folder(self.rules.source).as_deref()
                    == Some(own.marketplace.manifest().root()),
            });
            Vec::from_iter(
                of_manifest.into_iter().chain(of_entry).filter(|each| each.value.is_present()),
            )
        };
        let default = self.folder.join(SKILLS_FOLDER);
        let has_root_skill = self.rules.has_root_skill
            && reading != Some(Reading::IfPortable)
            && !workspace.is_folder(&default)
            && workspace.is_file(&self.folder.join(SKILL_FILE));
        let mut reader = FolderReader { workspace, plugin: &self.folder, faults: &mut self.faults };
        let listed = reader.read(self.rules.skills_key, &values_of("skills"));
        self.skill_folders = listed
            .unwrap_or_else(|| vec![if has_root_skill { self.folder.clone() } else { default }]);
        if self.rules.commands_hide_skills {
            let values = values_of("commands");
            let listed = values.iter().flat_map(|each| each.value.items()).filter_map(Json::text);
            let written = listed.chain(values.is_empty().then_some("commands"));
            self.commands = written.map(|path| paths::join(&self.folder, path)).collect();
            // A folder of commands may hold skills too.
            self.skill_folders
                .extend(self.commands.iter().filter(|path| workspace.is_folder(path)).cloned());
        }
    }
}

/// False also for a symlink out of the repository, whose target no message may quote.
pub(super) fn is_own_file(workspace: &Workspace, folder: &Path, file: &Path) -> bool {
    workspace.is_file(file)
        && workspace
            .resolve_path(file)
            .resolves_within(&workspace.resolve_path(workspace.repository_root(folder)))
}

/// False only if there is plainly no SKILL.md in `folder`, down to `depth`.
pub fn may_contain_skill(workspace: &Workspace, folder: &Path, depth: Option<usize>) -> bool {
    let Some(listing) = workspace.files.listing(folder) else { return workspace.is_folder(folder) };
    let depth = depth.unwrap_or(MAX_SKILL_DEPTH);
    let mut inner = listing.entries().iter().filter(|entry| entry.item.is_folder && depth > 0);
    listing.find(SKILL_FILE).is_some()
        || inner.any(|entry| {
            entry.item.is_symlink
                || may_contain_skill(workspace, &folder.join(&entry.name), Some(depth - 1))
        })
}
