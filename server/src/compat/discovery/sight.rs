//! One client's look at what was found: what it reaches, what loads, and what it passes over.

use std::path::Path;

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::found::{Findings, Found};
use super::remedies::Remedies;
use super::roots::OpenRoot;
use super::scan::Kind;
use super::settings::{Mode, Named, Settings};
use super::{Machine, Remedy, Sighting, State, requirements};
use crate::compat::way::Barrier;
use crate::compat::{Cause, Loaded, Verdict};
use crate::spec::client::{Client, Identity};
use crate::spec::fields::SKILL_FILE;
use crate::spec::place::LooseFiles;
use crate::syntax::data;
use crate::text::paths;
use crate::text::words::{code, shorten};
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
    fn client(&self) -> &'static Client {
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
        let at_depths = |depths: std::ops::RangeInclusive<usize>| -> Vec<(usize, &'a Found)> {
            let all =
                self.found.roots.iter().flat_map(|root| &root.files).chain(&self.found.others);
            let is_there = |found: &&Found| {
                let way = found.file.strip_prefix(self.machine.start());
                found.kind == Kind::SkillFile
                    && way.is_ok_and(|way| depths.contains(&(way.iter().count() - 1)))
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

    fn hindrance(&self, root: &OpenRoot, found: &Found) -> Option<Hindrance> {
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

    fn sighting(&self, found: &Found) -> Sighting {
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
        let mut description = loaded.description.clone().unwrap_or_default();
        if let Some(more) =
            client.description.joined_with.and_then(|key| found.fields[key].as_str())
        {
            description += &format!(" - {}", more.trim());
        }
        if let Some(limit) = client.description.limit {
            description = shorten(&description, limit.most).into();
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
        let fields = if loaded.has_fields { &seen.found.fields } else { &Value::Null };
        let mut path_fields = self.client().place.path_fields.iter();
        let loss = loaded.reasons.iter().find(|reason| {
            matches!(
                reason.cause,
                Cause::Syntax | Cause::NoFrontmatter | Cause::Unclosed | Cause::Missing(_)
            )
        });
        if let Some(need) =
            requirements::unmet(self.workspace, self.machine, self.settings, &skill.name, fields)
        {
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
        } else if let Some(key) = path_fields.find(|key| data::texts(&fields[key]).next().is_some())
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

    /// The skills that the client does not reach by any way.
    pub fn elsewhere(&self, seen: &[Seen]) -> Vec<Sighting> {
        let mut files: FxHashSet<&Path> = seen.iter().map(|seen| &*seen.found.real_file).collect();
        let loaded: FxHashSet<&str> = seen
            .iter()
            .filter(|seen| seen.sighting.is_loaded())
            .map(|seen| &*seen.sighting.name)
            .collect();
        let mut unseen = Vec::new();
        if self.roots.is_empty() {
            return unseen;
        }
        let remedies =
            Remedies::new(self.workspace, self.machine, self.client(), self.roots, self.found);
        let own = |path: &Path| self.roots.iter().find(|root| root.path == path);
        let mut roots: Vec<_> =
            self.found.roots.iter().filter(|root| !root.holds_commands).collect();
        roots.sort_by_key(|root| own(&root.path).is_none());
        let in_roots =
            roots.iter().flat_map(|root| root.files.iter().map(|found| (Some(&*root.path), found)));
        for (root, found) in in_roots.chain(self.found.others.iter().map(|found| (None, found))) {
            let own_root = root.and_then(own);
            if !is_meant_as_skill(found, own_root.is_some()) || !files.insert(&found.real_file) {
                continue;
            }
            let mut skill = self.sighting(found);
            let (reason, remedy) = match own_root {
                Some(root) => self.passed_over(root, found, &remedies),
                None => {
                    let folder = root.unwrap_or(paths::parent(paths::parent(&found.file)));
                    if root.is_none() {
                        skill.common_reason =
                            Some("It lies outside the skills folders of all clients".into());
                    }
                    let reason = format!(
                        "It lies in {}, where this client does not look",
                        self.machine.quote(folder)
                    );
                    (reason, remedies.install(found, folder))
                }
            };
            skill.set(State::Unseen, reason, remedy);
            // Many repositories keep a copy for each client.
            if own_root.is_none() && loaded.contains(&*skill.name) {
                skill.common_reason = Some("It lies elsewhere, but a namesake is loaded".into());
                skill.remedy = None;
            }
            unseen.push(skill);
        }
        unseen
    }

    /// Why the client does not take a file in one of its own roots.
    fn passed_over(&self, root: &OpenRoot, found: &Found, remedies: &Remedies) -> (String, Remedy) {
        let name = paths::file_name(&found.file);
        match (found.kind, self.hindrance(root, found)) {
            (Kind::DeadLink, _) => (
                "It is a symlink that leads nowhere".into(),
                Remedy::RemoveLink(found.file.clone()),
            ),
            (Kind::Loose, _) if name.eq_ignore_ascii_case(SKILL_FILE) => (
                format!("Its file is called {}, not `{SKILL_FILE}`", code(name)),
                remedies.bring(found, root, true),
            ),
            (Kind::Loose, _) => (
                format!("It is a flat file, not `NAME/{SKILL_FILE}`"),
                remedies.bring(found, root, true),
            ),
            (_, Some(Hindrance::Barrier(barrier))) => (
                barrier.as_sentence(&self.machine.show(&root.path)),
                remedies.get_past(&barrier, root, found),
            ),
            (_, Some(Hindrance::Ignored)) => {
                let place = self.machine.quote(&root.path);
                (
                    format!("An ignore file in {place} matches it"),
                    Remedy::Words(format!("Take its pattern out of the ignore file in {place}")),
                )
            }
            (_, None) => match self
                .client()
                .place
                .listing
                .as_ref()
                .and_then(|rules| rules.most_loaded_per_root)
            {
                Some(most) => {
                    let reason = format!(
                        "Only the first {} skills in {} are loaded",
                        self.settings.count(most),
                        self.machine.quote(&root.path)
                    );
                    (reason, Remedy::Words(format!("Raise `{}`", most.setting)))
                }
                None => {
                    let file = self.machine.quote(&self.machine.start().join(SKILL_FILE));
                    (
                        format!("The search ends at {file}"),
                        Remedy::Words(format!("Move {file} into a folder of its own")),
                    )
                }
            },
        }
    }
}

enum Hindrance {
    Barrier(Barrier),
    Ignored,
}

/// Tells a misplaced skill from a page of notes, and from a dependency's files.
fn is_meant_as_skill(found: &Found, is_in_own_root: bool) -> bool {
    let name = paths::file_name(&found.file);
    match found.kind {
        Kind::SkillFile => {
            is_in_own_root || found.way.folders.iter().all(|name| name != "node_modules")
        }
        Kind::DeadLink => is_in_own_root,
        Kind::Loose if name.eq_ignore_ascii_case(SKILL_FILE) => true,
        Kind::Loose => {
            let is_in_client_folder = is_in_own_root
                && found
                    .file
                    .ancestors()
                    .nth(2)
                    .is_some_and(|holder| paths::file_name(holder).starts_with('.'));
            let is_named_as_notes =
                paths::split_extension(name).0.chars().all(|c| !c.is_lowercase());
            found.way.folders.is_empty()
                && (found.has_description || is_in_client_folder && !is_named_as_notes)
                && !name.eq_ignore_ascii_case("README.md")
        }
    }
}
