//! One client's look at what was found: what it reaches, and what of that loads.

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::found::{Findings, Found};
use super::roots::OpenRoot;
use super::scan::Kind;
use super::settings::{Mode, Named, Settings};
use super::{Machine, Remedy, Sighting, State, requirements};
use crate::compat::way::{Barrier, Way};
use crate::compat::{Cause, Loaded, Verdict, excess};
use crate::spec::client::{Client, Identity};
use crate::spec::place::LooseFiles;
use crate::syntax::data;
use crate::workspace::{Workspace, is_ignored_below};

pub struct Sight<'a> {
    pub workspace: &'a Workspace<'a>,
    pub machine: &'a Machine,
    pub settings: &'a Settings,
    pub found: &'a Findings,
    pub roots: &'a [OpenRoot],
    /// The client's place among those that were asked about.
    pub index: usize,
}

/// A file that the client reaches.
pub struct Seen<'a> {
    pub sighting: Sighting,
    pub found: &'a Found,
    /// An index into the client's roots.
    pub root: usize,
    /// The name and the description in the model's list.
    pub label: String,
    pub description: String,
    is_command: bool,
}

impl Seen<'_> {
    /// A command that does not load is no skill to report on.
    pub fn is_reported(&self) -> bool {
        !self.is_command || !matches!(self.sighting.state, State::Rejected | State::Unknown)
    }
}

impl<'a> Sight<'a> {
    pub fn client(&self) -> &'static Client {
        self.settings.client
    }

    /// A file that several links lead to counts once.
    pub fn in_roots(&self) -> Vec<Seen<'a>> {
        let most =
            self.client().place.listing.as_ref().and_then(|rules| rules.most_loaded_per_root);
        let mut reached: Vec<(usize, &Found)> = Vec::new();
        for (index, root) in self.roots.iter().enumerate() {
            let files = self.found.in_root(&root.path).into_iter().flat_map(|root| &root.files);
            let files = files
                .filter(|found| self.reads(root, found) && self.hindrance(root, found).is_none());
            reached.extend(
                files
                    .take(most.map_or(usize::MAX, |most| self.settings.count(most)))
                    .map(|found| (index, found)),
            );
        }
        if let Some(depth) = self.client().place.source_depth {
            self.add_from_source(&mut reached, depth);
        }
        let mut files = FxHashSet::default();
        reached.retain(|(_, found)| files.insert(found.real_file.as_os_str()));
        reached.into_iter().map(|(root, found)| self.load(root, found)).collect()
    }

    fn add_from_source(&self, reached: &mut Vec<(usize, &'a Found)>, most_depth: usize) {
        let start = self.machine.start();
        let at_depths = |depths: std::ops::RangeInclusive<usize>| -> Vec<(usize, &'a Found)> {
            let all =
                self.found.roots.iter().flat_map(|root| &root.files).chain(&self.found.others);
            let is_there = |found: &&Found| {
                let way = found.file.strip_prefix(start);
                found.kind == Kind::SkillFile
                    && way.is_ok_and(|way| depths.contains(&(way.iter().count() - 1)))
                    && Way::to(self.workspace, start, &found.file)
                        .is_searched(&self.client().place.scan)
            };
            all.filter(is_there).map(|found| (0, found)).collect()
        };
        let own = at_depths(0..=0);
        if own.iter().any(|(_, found)| self.refusal(&found.loaded[self.index]).is_none()) {
            *reached = own;
            return;
        }
        reached.splice(..0, at_depths(1..=1));
        if reached.is_empty() {
            *reached = at_depths(0..=most_depth);
        }
    }

    /// Whether the file is of a kind that the client loads from this root.
    fn reads(&self, root: &OpenRoot, found: &Found) -> bool {
        let is_at_top = found.way.folders.is_empty();
        match (found.kind, root.loose_files) {
            (Kind::Loose, LooseFiles::Commands) => true,
            (Kind::Loose, LooseFiles::AtTop) => {
                is_at_top && found.has_description && !found.way.has_root_file
            }
            (Kind::Loose, LooseFiles::BelowTop) => !is_at_top && found.has_description,
            (Kind::SkillFile, rule) => rule != LooseFiles::Commands,
            _ => false,
        }
    }

    pub fn hindrance(&self, root: &OpenRoot, found: &Found) -> Option<Hindrance> {
        let place = self.client().place;
        if root.holds_commands() {
            None
        } else if let Some(barrier) = found.way.barrier(place, root.is_in_project) {
            Some(Hindrance::Barrier(barrier))
        } else if is_ignored_below(self.workspace, &root.path, &found.file, place.scan.ignore_files)
        {
            Some(Hindrance::Ignored)
        } else {
            None
        }
    }

    pub fn sighting(&self, found: &Found) -> Sighting {
        let name = found.loaded[self.index]
            .name
            .as_deref()
            .filter(|_| self.client().name.identity == Identity::Name);
        Sighting {
            name: name.unwrap_or(found.folder_name()).into(),
            aliases: [found.folder_name().into()].into_iter().chain(found.name.clone()).collect(),
            file: found.file.clone(),
            real_file: found.real_file.clone(),
            state: State::Offered,
            reason: String::new(),
            common_reason: None,
            is_over_budget: false,
            remedy: None,
        }
    }

    /// Null if the client gets no field at all.
    fn fields<'f>(&self, found: &'f Found) -> &'f Value {
        if found.loaded[self.index].has_fields { &found.fields } else { &Value::Null }
    }

    fn refusal(&self, loaded: &Loaded) -> Option<(State, String)> {
        let gravest = loaded.reasons.iter().rev().max_by_key(|reason| reason.verdict)?;
        let state = match gravest.verdict {
            Verdict::Rejected => State::Rejected,
            Verdict::Unknown => State::Unknown,
            _ => return None,
        };
        Some((state, format!("It has {}", gravest.describe())))
    }

    fn load(&self, root: usize, found: &'a Found) -> Seen<'a> {
        let (client, loaded) = (self.client(), &found.loaded[self.index]);
        let mut sighting = self.sighting(found);
        let mut label = sighting.name.clone();
        if let Some(name) = loaded
            .name
            .as_ref()
            .filter(|name| client.name.identity == Identity::Both && **name != label)
        {
            label += &format!(" ({name})");
        }
        let mut description =
            loaded.description.as_ref().or(loaded.stand_in.as_ref()).cloned().unwrap_or_default();
        if let Some(more) =
            client.description.joined_with.and_then(|key| self.fields(found)[key].as_str())
        {
            description += &format!(" - {}", more.trim());
        }
        if let Some(limit) = client.description.limit
            && let Some(at) = excess(&limit, &description)
        {
            description.replace_range(at.., "…");
        }
        let named = Named {
            name: &sighting.name,
            folder: found.folder_name(),
            file: &found.file,
            is_in_project: self.roots[root].is_in_project,
        };
        let mode = self.settings.mode(self.workspace, self.machine, &named);
        if let Some((state, reason)) = self.refusal(loaded) {
            sighting.set(state, reason, Remedy::Check);
        } else if let Some((mode, source)) = mode {
            let (state, what) = match mode {
                Mode::NameOnly => (State::Offered, "leaves out its description"),
                Mode::Manual => (State::Manual, "keeps it from the model"),
                Mode::On | Mode::Off => (State::Disabled, "turns it off"),
            };
            description.clear();
            sighting.set(
                state,
                format!("{source} {what}"),
                Remedy::Words(format!("Change {source}")),
            );
        }
        Seen {
            sighting,
            found,
            root,
            label,
            description,
            is_command: self.roots[root].holds_commands(),
        }
    }

    /// Applies what keeps a skill from the model although it has won against its namesakes.
    pub fn restrict(&self, seen: &mut Seen) {
        let (skill, loaded) = (&mut seen.sighting, &seen.found.loaded[self.index]);
        if !skill.is_loaded() {
            return;
        }
        let fields = self.fields(seen.found);
        let mut path_fields = self.client().place.path_fields.iter();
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
            skill.common_reason = Some("It requires something that this machine lacks".into());
            skill.set(
                State::Disabled,
                format!("It requires {need}"),
                Remedy::Words(format!(
                    "Provide {need}, or take the requirement out of the frontmatter"
                )),
            );
        } else if loaded.is_manual_only {
            let remedy = "If the model should use it, take out `disable-model-invocation`, or for Codex `allow_implicit_invocation`";
            skill.set(
                State::Manual,
                "It asks that only a person starts it".into(),
                Remedy::Words(remedy.into()),
            );
        } else if let Some(key) =
            path_fields.find(|key| data::texts(&fields[key]).any(|glob| !glob.trim().is_empty()))
        {
            let remedy =
                Remedy::Words(format!("If the model should always see it, take out `{key}`"));
            skill.set(
                State::Manual,
                format!("It is offered only once a file matches its `{key}`"),
                remedy,
            );
        } else if loaded.is_hidden {
            let reason = loss
                .or(loaded.reasons.first())
                .map_or("It is left out of the model's list".into(), |loss| {
                    format!("It has {}", loss.describe())
                });
            skill.set(State::Manual, reason, Remedy::Check);
        } else if let Some(loss) = loss.filter(|_| skill.reason.is_empty() && !seen.is_command) {
            skill.set(skill.state, format!("It has {}", loss.describe()), Remedy::Check);
        }
    }
}

pub enum Hindrance {
    Barrier(Barrier),
    Ignored,
}
