//! Where a client is started, and on what machine.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::spec::client::Client;
use crate::spec::clients::CLIENTS;
use crate::spec::place::Base;
use crate::text::paths;
use crate::text::words::printable;
use crate::workspace::Workspace;

/// The root that no client owns and most of them read.
const COMMON_ROOT: &str = ".agents/skills";

pub struct Machine {
    /// The start folder, and those above it up to the root of its repository.
    pub levels: Vec<PathBuf>,
    /// `None` if it must not be read.
    pub home: Option<PathBuf>,
    pub variables: BTreeMap<String, String>,
    /// Paths in these folders are shown with the text in place of the folder.
    pub short_forms: Vec<(PathBuf, String)>,
}

impl Machine {
    pub fn new(
        workspace: &Workspace,
        start: &Path,
        home: Option<PathBuf>,
        variables: BTreeMap<String, String>,
    ) -> Self {
        let top = workspace.repository_of(start).unwrap_or(start);
        let levels = start.ancestors().take_while(|folder| paths::is_within(folder, top));
        let levels = levels.map(PathBuf::from).collect();
        Self { levels, home, variables, short_forms: Vec::new() }
    }

    /// Shows paths in the project from the start folder, and with `tilde` others from `~`.
    pub fn shorten_paths(&mut self, tilde: bool) {
        for (up, level) in self.levels.iter().enumerate() {
            if self.home.as_ref().is_none_or(|home| !paths::is_within(home, level)) {
                self.short_forms.push((level.clone(), "../".repeat(up)));
            }
        }
        if let Some(home) = self.home.clone().filter(|_| tilde) {
            self.short_forms.push((home, "~/".into()));
        }
    }

    pub fn start(&self) -> &Path {
        &self.levels[0]
    }

    /// The root of the repository, or else the start folder.
    pub fn top(&self) -> &Path {
        &self.levels[self.levels.len() - 1]
    }

    pub fn show(&self, path: &Path) -> String {
        for (folder, short) in &self.short_forms {
            if paths::is_within(path, folder) {
                return format!("{short}{}", paths::relative(folder, path));
            }
        }
        path.display().to_string()
    }

    pub(super) fn quote(&self, path: &Path) -> String {
        format!("`{}`", printable(&self.show(path)))
    }

    /// The paths that `path` stands for, the nearest first.
    pub(super) fn locate(&self, client: &Client, base: Base, path: &str) -> Vec<PathBuf> {
        let bases = match base {
            Base::Start => &self.levels[..1],
            Base::Parents => &self.levels[..],
            Base::Home => self.home.as_slice(),
        };
        if base == Base::Home
            && self.home.is_some()
            && let Some((variable, folder)) = client.place.home_variable
            && let Some(moved) = self.variables.get(variable).filter(|value| !value.is_empty())
            && let Some(rest) = path.strip_prefix(folder)
        {
            return vec![paths::join(&self.start().join(moved), rest.trim_start_matches('/'))];
        }
        bases.iter().map(|base| paths::join(base, path)).collect()
    }

    /// The clients that have a folder here. If none has, those that read a folder that is here.
    pub fn clients(&self, workspace: &Workspace) -> Vec<&'static Client> {
        let has = |client: &Client, path: &str| {
            let places = [Base::Parents, Base::Home].map(|base| self.locate(client, base, path));
            places.concat().iter().any(|path| workspace.is_folder(path))
        };
        let own: Vec<_> = CLIENTS
            .iter()
            .filter(|client| client.place.markers.iter().any(|path| has(client, path)))
            .collect();
        if !own.is_empty() {
            return own;
        }
        let reads_it =
            |client: &&Client| client.place.roots.iter().any(|root| root.path == COMMON_ROOT);
        Self::agents().filter(|client| reads_it(client) && has(client, COMMON_ROOT)).collect()
    }

    /// The clients that look for skills on their own.
    pub fn agents() -> impl Iterator<Item = &'static Client> {
        CLIENTS
            .iter()
            .filter(|client| !client.place.roots.is_empty() && client.place.source_depth.is_none())
    }
}
