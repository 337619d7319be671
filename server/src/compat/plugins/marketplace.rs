//! A marketplace as one client reads it.

use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::entry::Entry;
use super::fault::{Effect, Fault, FaultKind, refuses};
use super::plugin::{Plugin, is_own_file};
use crate::document::Document;
use crate::document::manifest::{Violation, ViolationKind};
use crate::spec::client::Client;
use crate::spec::manifest_schema::Constraint;
use crate::spec::plugins::{EntryFaults, PluginRules};
use crate::text::paths;
use crate::text::words::code;
use crate::workspace::Workspace;

pub struct Marketplace {
    client: &'static Client,
    rules: &'static PluginRules,
    pub document: Arc<Document>,
    /// The faults of this file that need no look at a plugin.
    pub faults: Vec<Fault>,
    /// One for each entry, read on first use. `None` for a remote plugin.
    plugins: Vec<OnceLock<Option<Arc<Plugin>>>>,
    entries_by_folder: FxHashMap<OsString, Vec<usize>>,
    pub has_remote_entries: bool,
}

impl Marketplace {
    /// `None` if `folder` has no marketplace that the client reads.
    pub fn read(workspace: &Workspace, client: &'static Client, folder: &Path) -> Option<Self> {
        let rules = client.plugins?;
        let mut files = rules.marketplaces.iter().map(|path| paths::join(folder, path));
        let document =
            workspace.document(&files.find(|file| is_own_file(workspace, folder, file))?);
        let count = document.manifest().entries().len();
        let mut marketplace = Self {
            client,
            rules,
            document,
            faults: Vec::new(),
            plugins: std::iter::repeat_with(OnceLock::new).take(count).collect(),
            entries_by_folder: FxHashMap::default(),
            has_remote_entries: false,
        };
        marketplace.faults = marketplace.find_faults(workspace);
        for index in 0..count {
            match marketplace.entry(index).folder(rules.source) {
                Some(folder) => {
                    marketplace.entries_by_folder.entry(folder.into()).or_default().push(index)
                }
                None => {
                    marketplace.has_remote_entries |=
                        marketplace.entry(index).json().get("source").get("source").is_present()
                }
            }
        }
        Some(marketplace)
    }

    pub fn refusal(&self) -> Option<&Fault> {
        self.faults.iter().find(|fault| fault.effect == Effect::RefusesMarketplace)
    }

    pub fn entry(&self, index: usize) -> Entry {
        Entry { marketplace: self.document.clone(), index }
    }

    pub fn entry_named(&self, name: &str) -> Option<Entry> {
        (0..self.plugins.len())
            .map(|index| self.entry(index))
            .find(|entry| entry.name() == Some(name))
    }

    /// The local plugin of the entry at `index`, as the client would install it.
    pub fn plugin(&self, workspace: &Workspace, index: usize) -> Option<&Arc<Plugin>> {
        let read = || {
            let entry = self.entry(index);
            let (folder, span) = (entry.folder(self.rules.source)?, entry.json().span);
            let own = self.faults.iter().filter(|fault| span.covers(fault.span)).cloned();
            let faults: Vec<Fault> =
                own.chain(entry.source_fault(workspace, self.rules.source)).collect();
            // A submodule that is not checked out is an empty folder. What lies outside may be private.
            let has_content = !entry.leads_outside(workspace, &folder)
                && workspace
                    .files
                    .listing(&folder)
                    .is_some_and(|listing| !listing.entries().is_empty());
            let mut plugin = match has_content {
                true => Plugin::read(workspace, self.client, &folder, Some(entry)),
                false => Plugin::empty(self.client, &folder, Some(entry)),
            }?;
            plugin.faults.splice(..0, faults);
            Some(Arc::new(plugin.installed(workspace)))
        };
        self.plugins.get(index)?.get_or_init(read).as_ref()
    }

    /// The plugins whose folder is `path` or contains it.
    pub fn plugins_around<'a>(
        &'a self,
        workspace: &'a Workspace,
        path: &'a Path,
    ) -> impl Iterator<Item = &'a Arc<Plugin>> {
        let indexes = paths::ancestors(path)
            .filter_map(|folder| self.entries_by_folder.get(folder.as_os_str()));
        indexes.flatten().filter_map(|index| self.plugin(workspace, *index))
    }

    fn find_faults(&self, workspace: &Workspace) -> Vec<Fault> {
        let (document, manifest) = (&self.document, self.document.manifest());
        if let Some(fault) =
            Fault::of_reading(workspace, self.rules, document, Effect::RefusesMarketplace)
        {
            return vec![fault];
        }
        let refused = manifest
            .violations
            .iter()
            .filter(|each| refuses(self.client, self.rules, manifest, each));
        let mut faults: Vec<Fault> =
            refused.map(|each| Fault::of_violation(document, each, self.effect_of(each))).collect();
        let mut names = FxHashSet::default();
        for name in manifest.entries().iter().map(|entry| entry.get("name")) {
            let Some(text) = name.text().filter(|text| !names.insert(*text)) else { continue };
            let effect = match self.rules.entry_faults {
                EntryFaults::Marketplace => Effect::RefusesMarketplace,
                _ => Effect::RefusesPlugin,
            };
            let message = format!("An earlier entry has the name {} too", code(text));
            faults.push(Fault::new(
                FaultKind::Conflict,
                document,
                name.report_span(),
                message,
                effect,
            ));
        }
        faults
    }

    fn effect_of(&self, violation: &Violation) -> Effect {
        let entries = self.document.manifest().json.get("plugins");
        let is_in_entry = entries.is_list() && entries.span.covers(violation.span);
        let is_about_name =
            matches!(violation.kind, ViolationKind::Constraint(Constraint::Characters(_)));
        match self.rules.entry_faults {
            EntryFaults::ThatPlugin if is_in_entry => Effect::RefusesPlugin,
            EntryFaults::MarketplaceUnlessName if is_in_entry && is_about_name => {
                Effect::RefusesPlugin
            }
            _ => Effect::RefusesMarketplace,
        }
    }
}
