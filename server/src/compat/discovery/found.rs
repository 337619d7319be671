//! Each root scanned once and each file read once, for all the clients that are asked about.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use serde_json::Value;

use super::Machine;
use super::roots::OpenRoot;
use super::scan::{Entry, Kind, scan};
use crate::compat::way::Way;
use crate::compat::{self, Loaded};
use crate::spec::client::Client;
use crate::spec::fields::SKILL_FILE;
use crate::syntax::data;
use crate::text::paths;
use crate::workspace::files::Extent;
use crate::workspace::{Skill, Workspace};

pub struct Findings {
    pub roots: Vec<FoundRoot>,
    /// Skill files that lie in no root of skills.
    pub others: Vec<Found>,
}

pub struct FoundRoot {
    pub path: PathBuf,
    pub holds_commands: bool,
    pub files: Vec<Found>,
    problems: Vec<(PathBuf, Arc<str>)>,
}

pub struct Found {
    pub file: PathBuf,
    pub real_file: PathBuf,
    pub kind: Kind,
    pub way: Way,
    /// For each client that is asked about.
    pub loaded: Vec<Loaded>,
    /// The fields that decide where and when a client lists the skill.
    pub fields: Value,
    /// As the author meant it, whatever a client makes of the file.
    pub name: Option<String>,
    pub has_description: bool,
}

impl Findings {
    pub fn gather(
        workspace: &Workspace,
        roots: &[OpenRoot],
        others: &[PathBuf],
        clients: &[&'static Client],
    ) -> Self {
        let mut found = Self { roots: Vec::new(), others: Vec::new() };
        for root in roots.iter().filter(|root| root.exists) {
            if found.in_root(&root.path).is_none() {
                let holds_commands = root.holds_commands();
                let scanned = scan(workspace, &root.path, holds_commands.then_some(0));
                let files = scanned
                    .entries
                    .into_par_iter()
                    .map(|entry| Found::read(workspace, &root.path, entry, clients));
                found.roots.push(FoundRoot {
                    path: root.path.clone(),
                    holds_commands,
                    files: files.collect(),
                    problems: scanned.problems,
                });
            }
        }
        let is_outside = |file: &&PathBuf| {
            !found
                .roots
                .iter()
                .any(|root| !root.holds_commands && paths::is_within(file, &root.path))
        };
        let others = others.par_iter().filter(is_outside).filter_map(|file| {
            let entry = Entry {
                real_file: workspace.files.real_path(file)?,
                file: file.clone(),
                kind: Kind::SkillFile,
            };
            Some(Found::read(workspace, paths::parent(file), entry, clients))
        });
        found.others = others.collect();
        found
    }

    pub fn in_root(&self, path: &Path) -> Option<&FoundRoot> {
        self.roots.iter().find(|root| root.path == path)
    }

    pub fn problems_in(&self, machine: &Machine, roots: &[OpenRoot]) -> Vec<String> {
        let problems = roots
            .iter()
            .filter_map(|root| self.in_root(&root.path))
            .flat_map(|root| &root.problems);
        problems
            .map(|(folder, cause)| format!("Cannot read {}: {cause}", machine.quote(folder)))
            .collect()
    }
}

impl Found {
    fn read(workspace: &Workspace, root: &Path, entry: Entry, clients: &[&'static Client]) -> Self {
        let Entry { file, real_file, kind } = entry;
        let buffer = [&file, &real_file].into_iter().find_map(|path| workspace.buffers.get(path));
        let document = match buffer {
            Some(buffer) => buffer.document.clone(),
            None => Arc::new(workspace.files.read(&file, Extent::Whole)),
        };
        let mut fields = Value::Null;
        for client in clients {
            let place = client.place;
            let required = if place.requirements.is_empty() { None } else { Some("metadata") };
            for key in place
                .path_fields
                .iter()
                .copied()
                .chain(required)
                .chain(client.description.joined_with)
            {
                if let Some(value) = document.yaml().get(key) {
                    fields[key] = data::of_node(value);
                }
            }
        }
        Self {
            way: Way::to(workspace, root, &file),
            loaded: compat::load(workspace, &document, &Skill::at(&file), clients),
            name: document.field_text("name").map(String::from),
            has_description: document.field_text("description").is_some(),
            file,
            real_file,
            kind,
            fields,
        }
    }

    /// The name of the skill's folder, or of a loose file without its extension.
    pub fn folder_name(&self) -> &str {
        let name = paths::file_name(&self.file);
        if name.eq_ignore_ascii_case(SKILL_FILE) {
            paths::file_name(paths::parent(&self.file))
        } else if self.kind == Kind::DeadLink {
            name
        } else {
            paths::split_extension(name).0
        }
    }
}
