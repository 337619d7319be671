//! Reads one manifest as each client would, and puts the faults that they meet together.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::compat::plugins::{Effect, Fault, FaultKind, Marketplace, Plugin};
use crate::config::Level;
use crate::document::manifest::ManifestKind;
use crate::spec::client::Client;
use crate::spec::clients::{labels, plugin_clients};
use crate::text::{Span, paths};
use crate::workspace::{Buffer, FileContext, Origin};

#[derive(Default)]
pub struct ManifestFaults {
    /// The plugins that the file describes, by their entry, once for each client that counts.
    plugins: BTreeMap<Option<usize>, Vec<Arc<Plugin>>>,
    /// Whether any client reads the file.
    pub is_read: bool,
    /// By the marked text, and for the brace of an object, by the key that it lacks.
    shared: BTreeMap<(Span, Option<&'static str>), SharedFault>,
    /// The named targets, or else the clients that the file is written for.
    targets: Vec<&'static str>,
    has_named_targets: bool,
}

/// What one or more clients make of the same text.
pub struct SharedFault {
    /// A target's, if one is affected.
    pub fault: Fault,
    pub level: Level,
    effects: BTreeMap<Effect, Vec<&'static str>>,
}

impl ManifestFaults {
    pub fn of(file: &FileContext) -> Self {
        let (document, manifest) = (&file.document, file.document.manifest());
        // A fix is checked on text that the workspace does not have yet.
        let mut workspace = file.workspace.clone();
        if !Arc::ptr_eq(&workspace.document(&document.path), document) {
            let buffer = Buffer { document: document.clone(), origin: Origin::Unsaved };
            Arc::make_mut(&mut workspace.buffers).insert(document.path.clone(), buffer);
        }
        let mut all =
            Self { has_named_targets: file.settings.has_named_targets(), ..Self::default() };
        for (client, rules) in plugin_clients() {
            let is_owner =
                rules.own_manifests.iter().any(|own| {
                    paths::is_within(&document.path, &paths::join(manifest.root(), own))
                }) || (manifest.kind == ManifestKind::PortablePlugin && rules.portable.is_some());
            let is_target =
                if all.has_named_targets { file.settings.has_target(client.id) } else { is_owner };
            all.targets.extend(is_target.then_some(client.id));
            let mut faults = Vec::new();
            let plugins: Vec<Arc<Plugin>> = if manifest.kind == ManifestKind::Marketplace {
                let read = Marketplace::read(&workspace, client, manifest.root());
                let Some(marketplace) = read.filter(|read| read.document.path == document.path)
                else {
                    continue;
                };
                all.is_read = true;
                faults.extend(marketplace.faults.clone());
                (0..manifest.entries().len())
                    .filter_map(|index| marketplace.plugin(&workspace, index).cloned())
                    .collect()
            } else {
                let Some(plugin) = Plugin::read(&workspace, client, manifest.root(), None) else {
                    continue;
                };
                let is_read = plugin.manifest.as_ref().is_some_and(|own| own.path == document.path);
                all.is_read |= is_read;
                faults.extend(plugin.faults.clone());
                Vec::from_iter(is_read.then(|| Arc::new(plugin.installed(&workspace))))
            };
            if is_target || !all.has_named_targets {
                faults.extend(plugins.iter().flat_map(|plugin| plugin.faults.clone()));
                faults.sort_by_key(|fault| fault.effect);
                for fault in faults.into_iter().filter(|fault| fault.file == document.path) {
                    all.add(client, fault);
                }
                for plugin in plugins {
                    all.plugins
                        .entry(plugin.entry.as_ref().map(|entry| entry.index))
                        .or_default()
                        .push(plugin);
                }
            }
        }
        all
    }

    pub fn plugins(&self) -> impl Iterator<Item = &Plugin> {
        self.plugins.values().flatten().map(Arc::as_ref)
    }

    /// Those of one entry of a marketplace, or with `None`, those of a plugin's own manifest.
    pub fn plugins_at(&self, entry: Option<usize>) -> impl Iterator<Item = &Plugin> {
        self.plugins.get(&entry).into_iter().flatten().map(Arc::as_ref)
    }

    pub fn of_kind(&self, kind: FaultKind) -> impl Iterator<Item = &SharedFault> {
        self.shared.values().filter(move |shared| shared.fault.kind == kind)
    }

    pub fn at(&self, span: Span) -> Option<&SharedFault> {
        self.shared.get(&(span, None))
    }

    pub fn is_target(&self, client: &Client) -> bool {
        self.targets.contains(&client.id)
    }

    fn add(&mut self, client: &'static Client, fault: Fault) {
        let level = match self.is_target(client) {
            true if self.has_named_targets && fault.effect.is_refusal() => Level::Error,
            true => Level::Warning,
            false => Level::Info,
        };
        let key = (fault.span, fault.missing_key);
        let effect = fault.effect;
        let shared = self.shared.entry(key).or_insert_with(|| SharedFault {
            fault: fault.clone(),
            level,
            effects: BTreeMap::new(),
        });
        if level > shared.level {
            (shared.fault, shared.level) = (fault, level);
        }
        if shared.effects.values().all(|ids| !ids.contains(&client.id)) {
            shared.effects.entry(effect).or_default().push(client.id);
        }
    }
}

impl SharedFault {
    /// `problem`, and then what each client does, as sentences.
    pub fn message(&self, problem: &str) -> String {
        let mut message = problem.to_string();
        for (effect, ids) in &self.effects {
            let (verb, rest) = effect.words();
            let end = if message.ends_with('?') { "" } else { "." };
            message += &format!(
                "{end} {} {verb}{} {rest}",
                labels(ids),
                if ids.len() == 1 { "s" } else { "" }
            );
        }
        message
    }
}
