//! Finds the folder that the paths in a baseline are relative to.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::cli::project::Project;
use crate::cli::scope::CheckScope;
use crate::config::CONFIG_FILE;
use crate::text::paths;

/// Maps each baseline that a config file names to the folder of the outermost such config file.
pub(super) fn configured(project: &Project, scope: &CheckScope) -> BTreeMap<PathBuf, PathBuf> {
    let (workspace, git_root) = (&project.workspace, project.git_root());
    let has_config_flag = workspace.options.config_file.is_some();
    let mut configs = BTreeSet::new();
    for config in scope.configs().map(|unit| unit.path()) {
        configs.insert((paths::parent(config), config.to_path_buf()));
        // A check of the whole repository would also apply the baselines of outer config files.
        for folder in config.ancestors().skip(2) {
            let outer = folder.join(CONFIG_FILE);
            let is_inside = git_root.is_none_or(|root| paths::is_within(folder, root));
            if !has_config_flag && is_inside && workspace.is_file(&outer) {
                configs.insert((folder, outer));
            }
        }
    }
    let mut found = BTreeMap::new();
    for (folder, config) in configs {
        if let Some(written) = &workspace.document(&config).config().config.baseline {
            // A `--config` file may be anywhere. Paths then start from the workspace, as its globs
            // do.
            let is_unrelated = has_config_flag && !overlaps_workspace(project, folder);
            let base = if is_unrelated { &project.folder } else { folder };
            found.entry(paths::join(folder, written)).or_insert_with(|| base.to_path_buf());
        }
    }
    found
}

/// The base that the baseline `file` records as `relative`, unless the baseline was moved or
/// written in another clone. `known` is a sample of its paths.
pub(super) fn recorded_base(
    project: &Project,
    file: &Path,
    relative: &str,
    known: &[&str],
) -> Option<PathBuf> {
    let (workspace, base) = (&project.workspace, paths::join(paths::parent(file), relative));
    let git_root = workspace.git_root(&base);
    let is_same_repository = git_root == project.git_root()
        && (git_root.is_some() || overlaps_workspace(project, &base));
    if is_same_repository && count_existing(project, &base, known) > 0 { Some(base) } else { None }
}

/// The folder from which most of the `known` paths exist. Ties go to the workspace, or to the
/// repository's root if `file` is in the repository but outside the workspace.
pub(super) fn likely_base(project: &Project, file: &Path, known: &[&str]) -> PathBuf {
    let repository = project.repository();
    let is_above = !paths::is_within(file, &project.folder) && paths::is_within(file, repository);
    let default = if is_above { repository } else { &project.folder };
    let above = paths::ancestors_within(&project.folder, repository);
    let bases = [default].into_iter().chain(above).chain([paths::parent(file)]);
    bases.min_by_key(|base| Reverse(count_existing(project, base, known))).unwrap_or(default).into()
}

pub(super) fn count_existing(project: &Project, base: &Path, known: &[&str]) -> usize {
    let workspace = &project.workspace;
    known.iter().filter(|path| workspace.exists(&paths::join(base, path))).count()
}

fn overlaps_workspace(project: &Project, folder: &Path) -> bool {
    paths::is_within(&project.folder, folder) || paths::is_within(folder, &project.folder)
}
