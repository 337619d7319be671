//! Rules about the layout of a repository, and about our own configuration.

pub mod dead_link;
pub mod empty_skills_folder;
pub mod flat_skill_file;
pub mod invalid_config;
pub mod invalid_suppression;
pub mod missing_skill_file;

use std::path::Path;

use crate::spec::fields::SKILL_FILE;
use crate::workspace::Workspace;

/// Whether the folder has a SKILL.md in any letter case. True if unreadable, since
/// `unreadable-file` reports that.
fn is_skill(workspace: &Workspace, folder: &Path) -> bool {
    let Some(listing) = workspace.files.listing(folder) else { return true };
    listing.all_entries().any(|(name, _)| name.eq_ignore_ascii_case(SKILL_FILE))
}

/// Whether the folder has a skill at any depth, or git ignores something that could be a skill.
fn contains_skill(workspace: &Workspace, folder: &Path) -> bool {
    let is_link = workspace.index.folder(folder).is_none();
    let canonical = if is_link { workspace.files.canonicalize(folder) } else { None };
    let tree = workspace.folders_under(canonical.as_deref().unwrap_or(folder));
    // A symlink out of the workspace is not followed, so its target may contain skills.
    tree.is_empty()
        || tree.iter().any(|folder| {
            folder.may_hide_skill
                || folder.unreadable.is_some()
                || folder.files.iter().any(|name| name.eq_ignore_ascii_case(SKILL_FILE))
                || folder.links.iter().any(|link| is_skill(workspace, &link.path))
        })
}
