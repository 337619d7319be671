//! The environment that a client runs in: the start folder, the home folder and variables.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::spec::client::Client;
use crate::spec::clients::CLIENTS;
use crate::spec::discovery::RootBase;
use crate::text::paths;
use crate::text::words::printable;
use crate::workspace::Workspace;

/// The root that no client owns and most of them read.
const COMMON_ROOT: &str = ".agents/skills";

pub struct Machine {
    /// The start folder and its ancestors up to the repository's root.
    pub project_folders: Vec<PathBuf>,
    /// `None` if the home folder must not be read.
    pub home: Option<PathBuf>,
    pub variables: BTreeMap<String, String>,
    /// Folders, each with the prefix that replaces it in displayed paths.
    pub short_forms: Vec<(PathBuf, String)>,
}

impl Machine {
    pub fn new(
        workspace: &Workspace,
        start: &Path,
        home: Option<PathBuf>,
        variables: BTreeMap<String, String>,
    ) -> Self {
        let top = workspace.git_root(start).unwrap_or(start);
        let project_folders = paths::ancestors_within(start, top).map(PathBuf::from).collect();
        Self { project_folders, home, variables, short_forms: Vec::new() }
    }

    /// Makes `show` print project paths relative to the start folder, and with `tilde`, other paths
    /// relative to `~`.
    pub fn shorten_paths(&mut self, tilde: bool) {
        for (up, folder) in self.project_folders.iter().enumerate() {
            if self.home.as_ref().is_none_or(|home| !paths::is_within(home, folder)) {
                self.short_forms.push((folder.clone(), "../".repeat(up)));
            }
        }
        if let Some(home) = self.home.clone().filter(|_| tilde) {
            self.short_forms.push((home, "~/".into()));
        }
    }

    pub fn start(&self) -> &Path {
        &self.project_folders[0]
    }

    /// The root of the repository, or else the start folder.
    pub fn project_root(&self) -> &Path {
        &self.project_folders[self.project_folders.len() - 1]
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

    /// The folder that an environment variable names, if it is set.
    pub(super) fn folder_in(&self, variable: &str) -> Option<PathBuf> {
        let value = self.variables.get(variable).filter(|value| !value.is_empty())?;
        Some(paths::join(self.start(), value))
    }

    /// Joins `path` to each folder of `base`, the nearest first.
    pub(super) fn locate(&self, client: &Client, base: RootBase, path: &str) -> Vec<PathBuf> {
        let bases = match base {
            RootBase::Cwd => &self.project_folders[..1],
            RootBase::CwdAndAncestors => &self.project_folders[..],
            RootBase::Home => self.home.as_slice(),
        };
        if base == RootBase::Home
            && self.home.is_some()
            && let Some(variable) = client.discovery.home_variable
            && let Some(moved) = self.folder_in(variable.name)
        {
            if variable.unread.contains(&path) {
                return Vec::new();
            } else if let Ok(rest) = Path::new(path).strip_prefix(variable.folder) {
                return vec![paths::normalize(&moved.join(rest))];
            }
        }
        bases.iter().map(|base| paths::join(base, path)).collect()
    }

    /// The clients whose marker folder exists. If there are none, the clients that read an existing
    /// `.agents/skills`.
    pub fn clients(&self, workspace: &Workspace) -> Vec<&'static Client> {
        let has = |client: &Client, path: &str| {
            let candidates = [RootBase::CwdAndAncestors, RootBase::Home]
                .map(|base| self.locate(client, base, path));
            candidates.concat().iter().any(|path| workspace.is_folder(path))
        };
        let detected: Vec<_> = CLIENTS
            .iter()
            .filter(|client| client.discovery.markers.iter().any(|path| has(client, path)))
            .collect();
        if !detected.is_empty() {
            return detected;
        }
        let reads_common_root =
            |client: &&Client| client.discovery.roots.iter().any(|root| root.path == COMMON_ROOT);
        Self::agents()
            .filter(|client| reads_common_root(client) && has(client, COMMON_ROOT))
            .collect()
    }

    /// The clients that scan folders for skills, as opposed to installers and validators.
    pub fn agents() -> impl Iterator<Item = &'static Client> {
        CLIENTS.iter().filter(|client| {
            !client.discovery.roots.is_empty() && client.discovery.installer_search_depth.is_none()
        })
    }
}
