//! Whether a client finds a skill. `Locator` answers for one skill, from its repository alone, and
//! `discover` for all skills on this machine. Both take the client's roots from `roots`, and ask
//! `ResolvedRoot::skip_reason` about each file.

mod client_files;
mod client_scan;
mod collisions;
mod copies;
mod installed;
mod inventory;
pub mod listing;
mod location;
mod machine;
mod remedies;
mod requirements;
mod roots;
mod scan;
mod settings;
mod shipping;
mod skill_path;
mod status;
mod unreachable;

use crate::text::words::count;
pub use location::{Location, Locator, Skipped};
pub use machine::Machine;
pub use shipping::Omission;
pub use skill_path::SkipReason;
pub use status::{Availability, Remedy, SkillStatus, Source};
use std::sync::Arc;

use std::path::PathBuf;

use self::client_files::ClientFiles;
use self::client_scan::Candidate;
use self::installed::InstalledPlugin;
use self::inventory::Inventory;
use self::listing::ListingUsage;
use self::roots::ResolvedRoot;
use self::settings::EffectiveSettings;
use crate::compat::plugins::Plugin;
use crate::spec::client::Client;
use crate::workspace::Workspace;
use rayon::prelude::*;

/// The skills that one client finds and does not find.
pub struct ClientReport {
    pub client: &'static Client,
    /// Every folder that the client would scan, in order of precedence.
    pub roots: Vec<ResolvedRoot>,
    /// In the order of the client's listing, followed by the skills that it does not find.
    pub skills: Vec<SkillStatus>,
    pub listing: Option<ListingUsage>,
    pub plugins: Vec<PluginUsage>,
    /// Messages about folders and settings files that could not be read.
    pub problems: Vec<String>,
}

/// An installed plugin, and its share of what the client offers.
pub struct PluginUsage {
    pub plugin: Arc<Plugin>,
    pub is_on: bool,
    pub offered: usize,
    /// Characters in the model's list, with those of its commands. 0 if the list's form is not known.
    pub listed_size: usize,
}

/// Each has skill files to report on, wherever they lie.
#[derive(Clone, Copy)]
pub enum SearchScope<'a> {
    /// The folders that the clients scan.
    OwnRoots(&'a [PathBuf]),
    /// Also the folders of all other clients.
    Everywhere(&'a [PathBuf]),
}

pub fn discover(
    workspace: &Workspace,
    machine: &Machine,
    clients: &[&'static Client],
    search_scope: SearchScope,
) -> Vec<ClientReport> {
    let setups: Vec<Setup> =
        clients.iter().map(|client| Setup::read(workspace, machine, client)).collect();
    let mut scanned: Vec<ResolvedRoot> =
        setups.iter().flat_map(|setup| setup.roots.clone()).collect();
    let (SearchScope::OwnRoots(others) | SearchScope::Everywhere(others)) = search_scope;
    if let SearchScope::Everywhere(_) = search_scope {
        scanned.extend(roots::of_any_client(workspace, machine));
    }
    let inventory = Inventory::gather(workspace, &scanned, others, clients);

    let report = |(client_index, Setup { settings, roots, plugins }): (usize, Setup)| {
        let discovery = client_scan::Discovery {
            workspace,
            machine,
            settings: &settings,
            inventory: &inventory,
            roots: &roots,
            plugins: &plugins,
            client_index,
        };
        let mut candidates = discovery.candidates();
        collisions::resolve_name_collisions(machine, settings.client, &roots, &mut candidates);
        for skill in &mut candidates {
            discovery.apply_restrictions(skill);
        }
        let listing = listing::fit(machine, &settings, &roots, &mut candidates);
        let unreachable = discovery.unreachable(&candidates);
        let mut problems = inventory.problems_in(machine, &roots);
        problems.extend(settings.problems.clone());
        let plugins =
            plugins.iter().map(|installed| PluginUsage::of(installed, &candidates)).collect();
        let skills = candidates
            .into_iter()
            .filter(|candidate| candidate.is_reported())
            .map(|candidate| candidate.status)
            .chain(unreachable)
            .collect();
        ClientReport { client: settings.client, roots, skills, listing, plugins, problems }
    };
    setups.into_par_iter().enumerate().map(report).collect()
}

/// What one client's files say about where it looks.
struct Setup {
    settings: EffectiveSettings,
    /// Those of plugins come last.
    roots: Vec<ResolvedRoot>,
    plugins: Vec<InstalledPlugin>,
}

impl Setup {
    fn read(workspace: &Workspace, machine: &Machine, client: &'static Client) -> Self {
        let mut settings = EffectiveSettings::read(workspace, machine, client);
        let mut files = ClientFiles {
            problems: std::mem::take(&mut settings.problems),
            ..ClientFiles::new(workspace, machine, client)
        };
        let plugins = installed::plugins(&mut files);
        settings.problems = files.problems;
        let mut roots = roots::of(workspace, machine, &settings);
        roots.extend(
            plugins
                .iter()
                .flat_map(|installed| ResolvedRoot::all_of_plugin(workspace, &installed.plugin)),
        );
        Self { settings, roots, plugins }
    }
}

impl PluginUsage {
    /// "3 skills offered, in 420 characters", or "off".
    pub fn share(&self) -> String {
        let offered = format!("{} offered", count(self.offered, "skill"));
        match self.listed_size {
            _ if !self.is_on => "off".into(),
            _ if self.plugin.refusal().is_some() => "does not load".into(),
            0 => offered,
            size => format!("{offered}, in {}", count(size, "character")),
        }
    }

    fn of(installed: &InstalledPlugin, candidates: &[Candidate]) -> Self {
        let is_own = |each: &&Candidate| {
            each.status.plugin.as_ref().is_some_and(|own| Arc::ptr_eq(own, &installed.plugin))
        };
        let offered = candidates
            .iter()
            .filter(is_own)
            .filter(|each| each.status.state == Availability::Offered);
        Self {
            plugin: installed.plugin.clone(),
            is_on: installed.switch.is_none(),
            offered: offered.clone().filter(|each| each.is_reported()).count(),
            listed_size: offered.map(|each| each.listed_size).sum(),
        }
    }
}

impl ClientReport {
    pub fn count(&self, state: Availability) -> usize {
        self.skills.iter().filter(|skill| skill.state == state).count()
    }
}
