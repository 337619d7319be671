//! Which skills each client offers on this machine, and why not the rest.

mod client_scan;
mod collisions;
mod inventory;
pub mod listing;
mod machine;
mod remedies;
mod requirements;
mod roots;
mod scan;
mod settings;
mod status;
mod unreachable;

pub use machine::Machine;
pub use status::{Availability, Remedy, SkillStatus};

use std::path::PathBuf;

use self::inventory::Inventory;
use self::listing::ListingUsage;
use self::roots::ResolvedRoot;
use self::settings::EffectiveSettings;
use crate::spec::client::Client;
use crate::workspace::Workspace;

/// The skills that one client finds and does not find.
pub struct ClientReport {
    pub client: &'static Client,
    /// Every folder that the client would scan, in order of precedence.
    pub roots: Vec<ResolvedRoot>,
    /// In the order of the client's listing, followed by the skills that it does not find.
    pub skills: Vec<SkillStatus>,
    pub listing: Option<ListingUsage>,
    /// Messages about folders and settings files that could not be read.
    pub problems: Vec<String>,
}

#[derive(Clone, Copy)]
pub enum SearchScope<'a> {
    /// Only the folders that the clients scan.
    OwnRoots,
    /// Also the folders of all other clients, and these skill files.
    Everywhere(&'a [PathBuf]),
}

pub fn discover(
    workspace: &Workspace,
    machine: &Machine,
    clients: &[&'static Client],
    search_scope: SearchScope,
) -> Vec<ClientReport> {
    let settings: Vec<EffectiveSettings> =
        clients.iter().map(|client| EffectiveSettings::read(workspace, machine, client)).collect();
    let roots: Vec<Vec<ResolvedRoot>> =
        settings.iter().map(|settings| roots::of(workspace, machine, settings)).collect();
    let mut scanned: Vec<ResolvedRoot> = roots.concat();
    let mut others: &[PathBuf] = &[];
    if let SearchScope::Everywhere(files) = search_scope {
        scanned.extend(roots::of_any_client(workspace, machine));
        others = files;
    }
    let inventory = Inventory::gather(workspace, &scanned, others, clients);

    let mut reports = Vec::new();
    for (client_index, (settings, roots)) in settings.into_iter().zip(roots).enumerate() {
        let discovery = client_scan::Discovery {
            workspace,
            machine,
            settings: &settings,
            inventory: &inventory,
            roots: &roots,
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
        let skills = candidates
            .into_iter()
            .filter(|candidate| candidate.is_reported())
            .map(|candidate| candidate.status)
            .chain(unreachable)
            .collect();
        reports.push(ClientReport { client: settings.client, roots, skills, listing, problems });
    }
    reports
}

impl ClientReport {
    pub fn count(&self, state: Availability) -> usize {
        self.skills.iter().filter(|skill| skill.state == state).count()
    }
}
