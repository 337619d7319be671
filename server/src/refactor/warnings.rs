//! Names what a refactoring breaks outside the files that it may edit.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::names::whole_words;
use crate::spec::clients::CLIENTS;
use crate::spec::discovery::RootBase;
use crate::spec::fields::SKILL_FILE;
use crate::text::paths;
use crate::text::words::{code, join_truncated};
use crate::workspace::{Skill, Workspace};

/// The clients' settings files that have the skill's old name. They also hold sign-in state, so
/// they are never quoted.
pub fn settings_naming(workspace: &Workspace, skill: &Skill, name: &str) -> Vec<String> {
    let mut files = BTreeSet::new();
    for (base, path) in CLIENTS.iter().flat_map(|client| client.discovery.settings.files) {
        let folders = match base {
            RootBase::Home => Vec::from_iter(workspace.home.as_deref()),
            _ => workspace.ancestors_in_repository(&skill.root),
        };
        files.extend(folders.into_iter().map(|folder| paths::join(folder, path)));
    }
    files.retain(|file| {
        workspace.is_file(file)
            && whole_words(&workspace.document(file).text, name).next().is_some()
    });
    let warn = |file: &PathBuf| {
        format!(
            "{} has the old name, {}. If that is a setting for this skill, it no longer applies until you change it.",
            code(&workspace.display(file)),
            code(name)
        )
    };
    files.iter().map(warn).collect()
}

/// The symlinks in the clients' home folders that lead to `from`, or into it.
pub fn links_in_home(workspace: &Workspace, from: &Path) -> Vec<String> {
    let Some(home) = &workspace.home else { return Vec::new() };
    let roots = CLIENTS.iter().flat_map(|client| client.discovery.roots);
    let roots: BTreeSet<PathBuf> = roots
        .filter(|root| root.base == RootBase::Home)
        .map(|root| paths::join(home, root.path))
        .collect();
    let (moved, mut warnings) = (workspace.resolve_entry(from), Vec::new());
    for root in roots {
        let listing = workspace.files.listing(&root).unwrap_or_default();
        let entries = listing.entries().iter().map(|entry| root.join(&entry.name));
        for link in entries.flat_map(|entry| [entry.join(SKILL_FILE), entry]).chain([root.clone()])
        {
            // A symlink in the workspace gets a new target.
            if workspace.resolve_symlink(&link).is_some_and(|link| link.resolves_within(&moved))
                && workspace.resolve_entry(&link).in_workspace.is_none()
            {
                warnings.push(format!("The symlink {} leads to the old path, so clients lose the skill until you link it again.", code(&workspace.display(&link))));
            }
        }
    }
    warnings
}

/// The other skills that have the same SKILL.md, and will now differ from this one.
pub fn identical_copies(workspace: &Workspace, skill: &Skill) -> Option<String> {
    let text = &workspace.document(&skill.file).text;
    let others = workspace.skills().with_name(skill.folder_name());
    let copies = others.filter(|other| {
        !workspace.is_same_path(&other.file, &skill.file)
            && workspace.document(&other.file).text == *text
    });
    let copies: Vec<String> = copies.map(|copy| code(&workspace.display(copy.root()))).collect();
    (!copies.is_empty()).then(|| {
        format!("This skill has an identical copy, which was not changed: {}. Make the same change there, or copy the skill again.", join_truncated(&copies))
    })
}

/// If git ignores the new path, and did not ignore the `old` one.
pub fn newly_ignored(workspace: &Workspace, old: Option<&Path>, new: &Path) -> Option<String> {
    let is_folder = old.is_some_and(|old| workspace.is_folder(old) && !workspace.is_symlink(old));
    let is_ignored = |path: &Path| workspace.would_be_ignored(path, is_folder);
    (is_ignored(new) && !old.is_some_and(is_ignored)).then(|| {
        format!("Git ignores {}, so no commit would have it. Choose another name, or stop git from ignoring it.", code(&workspace.display(new)))
    })
}
