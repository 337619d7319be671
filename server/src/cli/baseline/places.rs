//! Where baselines lie, and the folder that the paths in each start from.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::cli::project::Project;
use crate::cli::scope::Scope;
use crate::config::CONFIG_FILE;
use crate::text::paths;

/// Each baseline that a config file names, with the folder of the outermost one that does.
pub(super) fn configured(project: &Project, scope: &Scope) -> BTreeMap<PathBuf, PathBuf> {
    let (workspace, git_root) = (project.workspace(), project.git_root());
    let is_named = workspace.options.config_file.is_some();
    let mut configs = BTreeSet::new();
    for config in scope.configs().map(|unit| unit.path()) {
        configs.insert((paths::parent(config), config.to_path_buf()));
        // A check of the whole repository would apply the baselines of those above too.
        for folder in config.ancestors().skip(2) {
            let outer = folder.join(CONFIG_FILE);
            let is_inside = git_root.is_none_or(|root| paths::is_within(folder, root));
            if !is_named && is_inside && workspace.is_file(&outer) {
                configs.insert((folder, outer));
            }
        }
    }
    let mut found = BTreeMap::new();
    for (folder, config) in configs {
        if let Some(written) = &workspace.document(&config).config().config.baseline {
            // As for globs: a file given by flag may lie anywhere.
            let is_apart = is_named && !is_around_workspace(project, folder);
            let base = if is_apart { &project.folder } else { folder };
            found.entry(paths::join(folder, written)).or_insert_with(|| base.to_path_buf());
        }
    }
    found
}

/// The folder that `file` names by `way`, unless the file has been moved, or was written in
/// another copy of the repository. `known` has paths from it.
pub(super) fn recorded_base(
    project: &Project,
    file: &Path,
    way: &str,
    known: &[&str],
) -> Option<PathBuf> {
    let (workspace, base) = (project.workspace(), paths::join(paths::parent(file), way));
    let git_root = workspace.repository_of(&base);
    let is_here = git_root == project.git_root()
        && (git_root.is_some() || is_around_workspace(project, &base));
    if is_here && count_found(project, &base, known) > 0 { Some(base) } else { None }
}

/// The folder from which most of the `known` paths lead to something. In a tie, it is the
/// workspace, or the root of the repository if `file` lies outside the workspace but in that.
pub(super) fn likely_base(project: &Project, file: &Path, known: &[&str]) -> PathBuf {
    let repository = project.repository();
    let is_above = !paths::is_within(file, &project.folder) && paths::is_within(file, repository);
    let usual = if is_above { repository } else { &project.folder };
    let above =
        project.folder.ancestors().take_while(|folder| paths::is_within(folder, repository));
    let bases = [usual].into_iter().chain(above).chain([paths::parent(file)]);
    bases.min_by_key(|base| Reverse(count_found(project, base, known))).unwrap_or(usual).into()
}

pub(super) fn count_found(project: &Project, base: &Path, known: &[&str]) -> usize {
    let workspace = project.workspace();
    known.iter().filter(|path| workspace.exists(&paths::join(base, path))).count()
}

fn is_around_workspace(project: &Project, folder: &Path) -> bool {
    paths::is_within(&project.folder, folder) || paths::is_within(folder, &project.folder)
}
