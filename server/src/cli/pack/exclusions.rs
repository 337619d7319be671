//! Which files of a skill stay out of its zip, and why.

use std::path::{Path, PathBuf};

use super::earlier_pack;
use super::secrets;
use crate::spec::client::Client;
use crate::spec::clients::CLAUDE_AI;
use crate::spec::manifests::CLAUDE_PLUGIN_FOLDER;
use crate::text::paths;
use crate::workspace::GitIgnores;
use crate::workspace::Workspace;
use crate::workspace::files::SKIPPED_FOLDERS;

const VERSION_CONTROL: [&str; 4] = [".git", ".hg", ".jj", ".svn"];
const CACHES: [&str; 8] = [
    "__pycache__",
    ".cache",
    ".ipynb_checkpoints",
    ".mypy_cache",
    ".nox",
    ".pytest_cache",
    ".ruff_cache",
    ".tox",
];
const OS_METADATA: [&str; 4] = [".ds_store", "__macosx", "desktop.ini", "thumbs.db"];

/// All paths here are canonical, so that a symlink cannot get a file past these rules.
pub struct Exclusions<'a> {
    workspace: &'a Workspace,
    git: GitIgnores<'a>,
    target: &'a Client,
    root: &'a Path,
    output: PathBuf,
}

impl<'a> Exclusions<'a> {
    pub fn new(
        workspace: &'a Workspace,
        root: &'a Path,
        output: &Path,
        target: &'a Client,
    ) -> Self {
        let git = GitIgnores::of(workspace, root);
        Self { workspace, git, target, root, output: workspace.resolve_path(output).canonical }
    }

    /// Why an entry of a folder that is packed stays out.
    pub fn reason(&self, path: &Path) -> Option<&'static str> {
        let (workspace, name) = (&self.workspace, paths::file_name(path));
        let item = workspace.files.probe(path);
        let is_folder = item.is_some_and(|item| item.is_folder);
        let is_at_top = paths::parent(path) == self.root;
        let is_ignored =
            || self.git.ignore(path, is_folder && item.is_some_and(|item| !item.is_symlink));
        let own_name = paths::file_name(self.root);
        let is_own_pack = || {
            (name.ends_with(".zip") || name.ends_with(".skill"))
                && earlier_pack::skill_name(path).as_deref() == Some(own_name)
        };
        if path == self.output {
            Some("it is the zip itself")
        } else if (is_at_top && name.strip_suffix(".zip") == Some(own_name)) || is_own_pack() {
            Some("it is an earlier zip of the skill")
        } else if is_at_top && is_folder && name == "evals" {
            Some("evals are not part of an upload")
        } else if name == CLAUDE_PLUGIN_FOLDER && self.target.id == CLAUDE_AI {
            Some("the upload refuses a plugin's manifest in a skill")
        } else if let Some(reason) = reason_by_name(name) {
            Some(reason)
        } else if is_folder && workspace.is_file(&path.join("pyvenv.cfg")) {
            Some("it holds installed packages")
        } else if is_ignored() {
            Some("git ignores it")
        } else {
            None
        }
    }

    /// Why a link that leads to `target` stays out.
    pub fn reason_for_link(&self, target: &Path) -> Option<&'static str> {
        if !paths::is_within(target, self.root) {
            return Some("it is a link that leaves the skill");
        }
        let mut ancestors = target.ancestors().take_while(|part| *part != self.root);
        ancestors
            .any(|part| self.reason(part).is_some())
            .then_some("it is a link to what stays out")
    }
}

fn reason_by_name(name: &str) -> Option<&'static str> {
    let name = &*name.to_lowercase();
    // Where `\` separates folders, such a name could be unpacked anywhere.
    if name.is_empty() || name.contains('\\') || name.contains(char::is_control) {
        Some("a zip cannot hold its name")
    } else if let Some(reason) = secrets::reason_by_name(name) {
        Some(reason)
    } else if VERSION_CONTROL.contains(&name) {
        Some("it belongs to version control")
    } else if CACHES.contains(&name) || name.ends_with(".pyc") || name.ends_with(".pyo") {
        Some("it is a cache")
    } else if SKIPPED_FOLDERS.contains(&name) {
        Some("it holds installed packages")
    } else if OS_METADATA.contains(&name) || name.starts_with("._") {
        Some("the operating system left it")
    } else {
        None
    }
}
