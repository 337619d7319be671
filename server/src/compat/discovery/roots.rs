//! The folders that a client scans on this machine.

use std::path::PathBuf;

use super::Machine;
use super::settings::Settings;
use crate::spec::clients::CLIENTS;
use crate::spec::fields::{SKILL_FILE, SKILLS_FOLDER};
use crate::spec::place::{Base, LooseFiles, Root};
use crate::text::paths;
use crate::workspace::Workspace;
use crate::workspace::client_folders::is_meant_as_skills_folder;

#[derive(Clone)]
pub struct OpenRoot {
    pub path: PathBuf,
    pub exists: bool,
    pub(super) is_in_project: bool,
    pub(super) loose_files: LooseFiles,
}

impl OpenRoot {
    fn new(
        workspace: &Workspace,
        path: PathBuf,
        is_in_project: bool,
        loose_files: LooseFiles,
    ) -> Self {
        Self { exists: workspace.is_folder(&path), path, is_in_project, loose_files }
    }

    pub fn holds_commands(&self) -> bool {
        self.loose_files == LooseFiles::Commands
    }
}

/// The strongest first.
pub fn of(workspace: &Workspace, machine: &Machine, settings: &Settings) -> Vec<OpenRoot> {
    let (client, mut roots) = (settings.client, Vec::new());
    let is_in_home = |root: &Root| root.base == Base::Home;
    for group in client
        .place
        .roots
        .chunk_by(|a, b| is_in_home(a) == is_in_home(b) && b.loose_files != LooseFiles::Commands)
    {
        // A nearer folder beats any that is further up.
        for level in 0..machine.levels.len() {
            for root in group {
                if let Some(path) =
                    machine.locate(client, root.base, root.path).into_iter().nth(level)
                {
                    roots.push(OpenRoot::new(workspace, path, !is_in_home(root), root.loose_files));
                }
            }
        }
    }
    let loose_files = client.place.roots.first().map_or(LooseFiles::None, |root| root.loose_files);
    for (path, is_in_project) in settings.extra_folders(machine) {
        // A client that reads loose files also takes the path of a skill's file.
        let is_file = loose_files != LooseFiles::None && paths::file_name(&path) == SKILL_FILE;
        let folder = if is_file { paths::parent(&path).into() } else { path };
        roots.push(OpenRoot::new(workspace, folder, is_in_project, loose_files));
    }
    // Started in the home folder, a client meets its own roots twice.
    let mut unique: Vec<OpenRoot> = Vec::new();
    for root in roots {
        match unique.iter_mut().find(|known| workspace.is_same(&known.path, &root.path)) {
            Some(known) => known.is_in_project &= root.is_in_project,
            None => unique.push(root),
        }
    }
    unique
}

/// Wherever somebody may have put a skill for a client: each client's folder at each base, under
/// any spelling.
pub fn of_any_client(workspace: &Workspace, machine: &Machine) -> Vec<OpenRoot> {
    let mut holders = Vec::new();
    for client in CLIENTS {
        for folder in
            client.place.searched_folders().chain(client.place.own_folders.iter().copied())
        {
            holders.extend(
                [Base::Parents, Base::Home]
                    .map(|base| machine.locate(client, base, folder))
                    .concat(),
            );
        }
    }
    holders.sort();
    holders.dedup();
    let mut paths: Vec<PathBuf> =
        machine.levels.iter().map(|level| level.join(SKILLS_FOLDER)).collect();
    for holder in holders {
        let Some(listing) = workspace.files.listing(&holder) else { continue };
        let names = listing.entries().iter().map(|entry| &entry.name);
        paths.extend(
            names
                .filter(|name| is_meant_as_skills_folder(&name.to_lowercase()))
                .map(|name| holder.join(name)),
        );
    }
    paths.into_iter().map(|path| OpenRoot::new(workspace, path, true, LooseFiles::None)).collect()
}
