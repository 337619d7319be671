//! Keeps the workspace's symlinks working when files or folders move.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::change::Relink;
use super::rebase::moved;
use crate::spec::fields::{SKILL_FILE, SKILLS_FOLDER};
use crate::text::paths;
use crate::workspace::Workspace;

/// If a skill's folder gets another name, the same rename for each of its links that has the old
/// name, since clients call a skill by the link's name. A folder with a linked SKILL.md counts.
pub fn link_renames(
    workspace: &Workspace,
    moves: &[(PathBuf, PathBuf)],
) -> Vec<(PathBuf, PathBuf)> {
    let mut renames = Vec::new();
    let links = symlinks(workspace);
    for (from, to) in moves {
        let (file, name) = (from.join(SKILL_FILE), paths::file_name(from));
        if workspace.is_symlink(from) || name == paths::file_name(to) || !workspace.is_file(&file) {
            continue;
        }
        for link in &links {
            let alias =
                if paths::file_name(link) == SKILL_FILE { paths::parent(link) } else { link };
            if paths::file_name(alias) == name
                && workspace.resolve_entry(alias).canonical
                    != workspace.resolve_entry(from).canonical
                && workspace.is_same_path(&alias.join(SKILL_FILE), &file)
                && !moves.iter().any(|(other, _)| other == alias)
            {
                renames.push((alias.to_path_buf(), alias.with_file_name(paths::file_name(to))));
            }
        }
    }
    renames
}

/// The new target of each symlink that `moves` would break.
pub fn relinks(workspace: &Workspace, moves: &[(PathBuf, PathBuf)]) -> Vec<Relink> {
    let relink = |link: PathBuf| {
        let old_target = workspace.files.read_link(&link)?;
        // The next step only, since that may be a symlink which is renamed too.
        let next = paths::normalize(
            &paths::parent(&workspace.resolve_entry(&link).canonical).join(&old_target),
        );
        let next = workspace.resolve_entry(&next);
        let next = next.in_workspace.unwrap_or(next.canonical);
        let (path, new_next) = (moved(workspace, &link, moves), moved(workspace, &next, moves));
        let canonical = |path: &Path| workspace.resolve_entry(path).canonical;
        let (folder, new_next) =
            (paths::parent(&canonical(&path)).to_path_buf(), canonical(&new_next));
        let is_intact = (path == link && new_next == canonical(&next))
            || paths::normalize(&folder.join(&old_target)) == new_next;
        let target = if old_target.is_absolute() {
            new_next
        } else {
            paths::relative(&folder, &new_next).replace('/', std::path::MAIN_SEPARATOR_STR).into()
        };
        (!is_intact).then_some(Relink { old_path: link, old_target, path, target })
    };
    symlinks(workspace).into_iter().filter_map(relink).collect()
}

/// The working symlinks in the workspace, each under one path.
fn symlinks(workspace: &Workspace) -> BTreeSet<PathBuf> {
    let mut paths = Vec::new();
    for folder in workspace.index.checked_folders() {
        paths.extend(folder.links.iter().map(|link| link.path.clone()).chain(folder.file_paths()));
    }
    // The index lacks what git ignores, so list the skills folders wherever it left something out.
    let entries = |folder: &Path| {
        let listing = workspace.files.listing(folder).unwrap_or_default();
        Vec::from_iter(listing.entries().iter().map(|entry| folder.join(&entry.name)))
    };
    for folder in workspace.index.checked_folders().filter(|folder| folder.has_ignored_entries) {
        for entry in entries(&folder.path) {
            let is_dotted = paths::file_name(&entry).starts_with('.');
            let skills = if is_dotted { entry.join(SKILLS_FOLDER) } else { entry.clone() };
            let installed =
                if skills.ends_with(SKILLS_FOLDER) { entries(&skills) } else { Vec::new() };
            paths.extend(
                installed
                    .into_iter()
                    .chain([entry, skills])
                    .flat_map(|path| [path.join(SKILL_FILE), path]),
            );
        }
    }
    let links = paths.into_iter().filter(|path| workspace.is_symlink(path));
    links.filter_map(|link| workspace.resolve_entry(&link).in_workspace).collect()
}
