//! Which skills each client offers on this machine, and why not the rest.

mod found;
pub mod listing;
mod machine;
mod namesakes;
mod remedies;
mod requirements;
mod roots;
mod scan;
mod settings;
mod sight;
mod state;
mod unseen;

pub use machine::Machine;
pub use state::{Remedy, Sighting, State};

use std::path::PathBuf;

use self::found::Findings;
use self::listing::Usage;
use self::roots::OpenRoot;
use self::settings::Settings;
use crate::spec::client::Client;
use crate::workspace::Workspace;

/// What one client sees.
pub struct Outlook {
    pub client: &'static Client,
    /// Every folder that it would scan, the strongest first.
    pub roots: Vec<OpenRoot>,
    /// In the order of its list, and then those that it does not see.
    pub skills: Vec<Sighting>,
    pub listing: Option<Usage>,
    /// What could not be read, and was passed over.
    pub problems: Vec<String>,
}

#[derive(Clone, Copy)]
pub enum Breadth<'a> {
    /// Only the folders that the clients scan.
    OwnRoots,
    /// Also the folders of all other clients, and these skill files.
    Everywhere(&'a [PathBuf]),
}

pub fn examine(
    workspace: &Workspace,
    machine: &Machine,
    clients: &[&'static Client],
    breadth: Breadth,
) -> Vec<Outlook> {
    let settings: Vec<Settings> =
        clients.iter().map(|client| Settings::read(workspace, machine, client)).collect();
    let roots: Vec<Vec<OpenRoot>> =
        settings.iter().map(|settings| roots::of(workspace, machine, settings)).collect();
    let mut scanned: Vec<OpenRoot> = roots.concat();
    let mut others: &[PathBuf] = &[];
    if let Breadth::Everywhere(files) = breadth {
        scanned.extend(roots::of_any_client(workspace, machine));
        others = files;
    }
    let found = Findings::gather(workspace, &scanned, others, clients);

    let mut outlooks = Vec::new();
    for (index, (settings, roots)) in settings.into_iter().zip(roots).enumerate() {
        let sight = sight::Sight {
            workspace,
            machine,
            settings: &settings,
            found: &found,
            roots: &roots,
            index,
        };
        let mut seen = sight.in_roots();
        namesakes::settle(machine, settings.client, &roots, &mut seen);
        for skill in &mut seen {
            sight.restrict(skill);
        }
        let listing = listing::fit(machine, &settings, &roots, &mut seen);
        let unseen = sight.elsewhere(&seen);
        let mut problems = found.problems_in(machine, &roots);
        problems.extend(settings.problems.clone());
        let skills = seen
            .into_iter()
            .filter(|seen| seen.is_reported())
            .map(|seen| seen.sighting)
            .chain(unseen)
            .collect();
        outlooks.push(Outlook { client: settings.client, roots, skills, listing, problems });
    }
    outlooks
}

impl Outlook {
    pub fn count(&self, state: State) -> usize {
        self.skills.iter().filter(|skill| skill.state == state).count()
    }
}
