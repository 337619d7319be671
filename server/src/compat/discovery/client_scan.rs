//! Applies one client's rules to the inventory: which files the client reaches, and which of those
//! load.

use crate::compat::plugins::Plugin;
use crate::text::paths;
use crate::text::words::code;
use rustc_hash::FxHashSet;
use serde_json::Value;
use std::sync::Arc;

use super::installed::InstalledPlugin;
use super::inventory::{FoundFile, Inventory};
use super::machine::Machine;
use super::requirements;
use super::roots::ResolvedRoot;
use super::scan::FileKind;
use super::settings::{EffectiveSettings, SkillIdentity, SkillMode};
use super::skill_path::{SkillPath, SkipReason};
use super::status::{Availability, Remedy, SkillStatus};
use crate::compat::{Cause, Loaded, Verdict};
use crate::spec::client::{Client, Identity};
use crate::spec::client_fields::MANUAL_ONLY;
use crate::spec::discovery::LooseFiles;
use crate::syntax::data;
use crate::workspace::Workspace;

pub struct Discovery<'a> {
    pub workspace: &'a Workspace,
    pub machine: &'a Machine,
    pub settings: &'a EffectiveSettings,
    pub inventory: &'a Inventory,
    pub roots: &'a [ResolvedRoot],
    pub plugins: &'a [InstalledPlugin],
    /// An index into `FoundFile::loaded`.
    pub client_index: usize,
}

/// A file that the client reaches.
pub struct Candidate<'a> {
    pub status: SkillStatus,
    pub found: &'a FoundFile,
    /// An index into the client's roots.
    pub root: usize,
    /// The name and the description in the model's list.
    pub label: String,
    pub description: String,
    /// Its characters in the model's list, before anything is cut.
    pub listed_size: usize,
    is_command: bool,
}

impl Candidate<'_> {
    /// A slash command is reported only if it loads, and is not a plugin's.
    pub fn is_reported(&self) -> bool {
        let loads = !matches!(self.status.state, Availability::Rejected | Availability::Unknown);
        !self.is_command || (loads && self.status.plugin.is_none())
    }
}

impl<'a> Discovery<'a> {
    pub fn client(&self) -> &'static Client {
        self.settings.client
    }

    /// The files that the client reaches. A file that several symlinks lead to counts once.
    pub fn candidates(&self) -> Vec<Candidate<'a>> {
        let max =
            self.client().discovery.listing.as_ref().and_then(|rules| rules.max_loaded_per_root);
        let mut reached: Vec<(usize, &FoundFile)> = Vec::new();
        for (index, root) in self.roots.iter().enumerate() {
            let files = self.inventory.in_root(root).into_iter().flat_map(|root| &root.files);
            let files = files
                .filter(|found| self.reads(root, found) && self.skip_reason(root, found).is_none());
            reached.extend(
                files
                    .take(max.map_or(usize::MAX, |max| self.settings.count(max)))
                    .map(|found| (index, found)),
            );
        }
        if let Some(depth) = self.client().discovery.installer_search_depth {
            self.add_from_source(&mut reached, depth);
        }
        let mut files = FxHashSet::default();
        reached.retain(|(_, found)| files.insert(found.canonical_file.as_os_str()));
        reached.into_iter().map(|(root, found)| self.load(root, found)).collect()
    }

    fn add_from_source(&self, reached: &mut Vec<(usize, &'a FoundFile)>, max_depth: usize) {
        let start = self.machine.start();
        let at_depths = |depths: std::ops::RangeInclusive<usize>| -> Vec<(usize, &'a FoundFile)> {
            let all = self
                .inventory
                .roots
                .iter()
                .flat_map(|root| &root.files)
                .chain(&self.inventory.others);
            let is_in_range = |found: &&FoundFile| {
                let relative = found.file.strip_prefix(start);
                found.kind == FileKind::SkillFile
                    && relative.is_ok_and(|path| depths.contains(&(path.iter().count() - 1)))
                    && SkillPath::new(self.workspace, start, &found.file)
                        .is_searched(&self.client().discovery.scan)
            };
            all.filter(is_in_range).map(|found| (0, found)).collect()
        };
        let top_level = at_depths(0..=0);
        if top_level
            .iter()
            .any(|(_, found)| self.refusal(&found.loaded[self.client_index]).is_none())
        {
            *reached = top_level;
            return;
        }
        reached.splice(..0, at_depths(1..=1));
        if reached.is_empty() {
            *reached = at_depths(0..=max_depth);
        }
    }

    /// Whether the file is of a kind that the client loads from this root.
    fn reads(&self, root: &ResolvedRoot, found: &FoundFile) -> bool {
        let is_at_top = found.skill_path.folders.is_empty();
        match (found.kind, root.loose_files) {
            (FileKind::Loose, LooseFiles::Commands) => {
                root.plugin.is_none() || found.has_description
            }
            (FileKind::Loose, LooseFiles::AtTop) => {
                is_at_top && found.has_description && !found.skill_path.has_root_file
            }
            (FileKind::Loose, LooseFiles::BelowTop) => !is_at_top && found.has_description,
            (FileKind::SkillFile, rule) => rule != LooseFiles::Commands,
            _ => false,
        }
    }

    pub fn skip_reason(&self, root: &ResolvedRoot, found: &FoundFile) -> Option<SkipReason> {
        root.skip_reason(self.workspace, self.client(), &found.skill_path, &found.file)
    }

    pub fn status(&self, found: &FoundFile, plugin: Option<&Arc<Plugin>>) -> SkillStatus {
        // A plugin's own folder may be named after its version.
        let goes_by_name = self.client().name.identity == Identity::Name
            || plugin.is_some_and(|plugin| plugin.folder == paths::parent(&found.file));
        let name = found.loaded[self.client_index]
            .name
            .as_deref()
            .filter(|_| goes_by_name)
            .unwrap_or(found.folder_name());
        let mut aliases: Vec<String> =
            [found.folder_name().into()].into_iter().chain(found.name.clone()).collect();
        aliases.extend(plugin.map(|plugin| format!("{}:{name}", plugin.name)));
        SkillStatus {
            name: with_prefix(plugin, name),
            aliases,
            plugin: plugin.cloned(),
            source: None,
            file: found.file.clone(),
            canonical_file: found.canonical_file.clone(),
            state: Availability::Offered,
            reason: String::new(),
            group_reason: None,
            is_over_budget: false,
            remedy: None,
        }
    }

    /// Null if the client gets no field at all.
    fn fields<'f>(&self, found: &'f FoundFile) -> &'f Value {
        if found.loaded[self.client_index].has_fields { &found.fields } else { &Value::Null }
    }

    pub fn refusal(&self, loaded: &Loaded) -> Option<(Availability, String)> {
        let most_severe = loaded.reasons.iter().rev().max_by_key(|reason| reason.verdict)?;
        let state = match most_severe.verdict {
            Verdict::Rejected => Availability::Rejected,
            Verdict::Unknown => Availability::Unknown,
            _ => return None,
        };
        Some((state, format!("It has {}", most_severe.describe())))
    }

    fn load(&self, root: usize, found: &'a FoundFile) -> Candidate<'a> {
        let (client, loaded) = (self.client(), &found.loaded[self.client_index]);
        let plugin = self.roots[root].plugin.as_ref();
        let mut status = self.status(found, plugin);
        let mut label = status.name.clone();
        let name = loaded.name.as_ref().map(|name| with_prefix(plugin, name));
        if let Some(name) =
            name.filter(|name| client.name.identity == Identity::Both && *name != label)
        {
            label += &format!(" ({name})");
        }
        let mut description = loaded
            .description
            .as_ref()
            .or(loaded.fallback_description.as_ref())
            .cloned()
            .unwrap_or_default();
        if let Some(more) =
            client.description.joined_with.and_then(|key| self.fields(found)[key].as_str())
        {
            description += &format!(" - {}", more.trim());
        }
        if let Some(limit) = client.description.limit
            && let Some(at) = limit.exceeded_at(&description)
        {
            description.replace_range(at.., "…");
        }
        let named = SkillIdentity {
            name: &status.name,
            folder: found.folder_name(),
            file: &found.file,
            is_in_project: self.roots[root].is_in_project,
            plugin: plugin.map(|plugin| plugin.name.as_str()),
        };
        let mode = self.settings.mode(self.workspace, self.machine, &named);
        if let Some((state, reason, remedy)) =
            plugin.and_then(|plugin| self.plugin_obstacle(plugin))
        {
            status.set(state, reason, remedy);
        } else if let Some((state, reason)) = self.refusal(loaded) {
            status.set(state, reason, Remedy::Check);
        } else if let Some((mode, source)) = mode {
            let (state, what) = match mode {
                SkillMode::NameOnly => (Availability::Offered, "leaves out its description"),
                SkillMode::Manual => (Availability::Manual, "keeps it from the model"),
                SkillMode::On | SkillMode::Off => (Availability::Disabled, "turns it off"),
            };
            description.clear();
            status.set(
                state,
                format!("{source} {what}"),
                Remedy::Advice(format!("Change {source}")),
            );
        }
        Candidate {
            status,
            found,
            root,
            label,
            description,
            listed_size: 0,
            is_command: self.roots[root].holds_commands(),
        }
    }

    /// What keeps all skills of the plugin from the model.
    fn plugin_obstacle(&self, plugin: &Arc<Plugin>) -> Option<(Availability, String, Remedy)> {
        let installed =
            self.plugins.iter().find(|installed| Arc::ptr_eq(&installed.plugin, plugin))?;
        if let Some(switch) = &installed.switch {
            let reason = format!("Its plugin {} is off, since {}", code(&plugin.id), switch.reason);
            return Some((Availability::Disabled, reason, Remedy::Advice(switch.advice.clone())));
        }
        let fault = plugin.refusal()?;
        let file = self.machine.quote(&fault.file);
        let reason = format!("Its plugin {} does not load. {}", code(&plugin.id), fault.message);
        Some((
            Availability::Rejected,
            reason,
            Remedy::Advice(format!("Correct {file} in the plugin's source, and update the plugin")),
        ))
    }

    /// Applies the conditions that keep a loaded skill from the model. Runs after name collisions
    /// are resolved.
    pub fn apply_restrictions(&self, candidate: &mut Candidate) {
        let (skill, loaded) = (&mut candidate.status, &candidate.found.loaded[self.client_index]);
        if !skill.is_loaded() {
            return;
        }
        let fields = self.fields(candidate.found);
        let mut glob_fields = self.client().discovery.glob_fields.iter();
        let loss = loaded.reasons.iter().find(|reason| {
            matches!(
                reason.cause,
                Cause::Syntax | Cause::NoFrontmatter | Cause::Unclosed | Cause::Missing(_)
            )
        });
        if let Some(need) = requirements::unmet(
            self.workspace,
            self.machine,
            self.settings,
            &skill.name,
            loaded,
            fields,
        ) {
            skill.group_reason = Some("It requires something that this machine lacks".into());
            skill.set(
                Availability::Disabled,
                format!("It requires {need}"),
                Remedy::Advice(format!(
                    "Provide {need}, or take the requirement out of the frontmatter"
                )),
            );
        } else if loaded.is_manual_only {
            let remedy = if self.client().reads(MANUAL_ONLY) {
                "To let the model start it too, remove `disable-model-invocation` from SKILL.md"
            } else {
                "To let the model start it too, remove `allow_implicit_invocation` from `agents/openai.yaml`"
            };
            skill.set(
                Availability::Manual,
                "It is set so that only you can start it".into(),
                Remedy::Advice(remedy.into()),
            );
        } else if let Some(key) =
            glob_fields.find(|key| data::texts(&fields[key]).any(|glob| !glob.trim().is_empty()))
        {
            let remedy =
                Remedy::Advice(format!("If the model should always see it, take out `{key}`"));
            skill.set(
                Availability::Manual,
                format!("It is offered only once a file matches its `{key}`"),
                remedy,
            );
        } else if loaded.is_hidden {
            let reason = loss
                .or(loaded.reasons.first())
                .map_or("It is left out of the model's list".into(), |loss| {
                    format!("It has {}", loss.describe())
                });
            skill.set(Availability::Manual, reason, Remedy::Check);
        } else if let Some(loss) = loss.filter(|_| skill.reason.is_empty() && !candidate.is_command)
        {
            skill.set(skill.state, format!("It has {}", loss.describe()), Remedy::Check);
        }
    }
}

/// What the client calls a skill of this name.
fn with_prefix(plugin: Option<&Arc<Plugin>>, name: &str) -> String {
    match plugin.filter(|plugin| plugin.rules.prefixes_skills) {
        Some(plugin) => format!("{}:{name}", plugin.name),
        None => name.into(),
    }
}
