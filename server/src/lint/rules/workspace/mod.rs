//! Rules about the layout of a repository, and about our own configuration.

pub mod empty_skills_folder;
pub mod invalid_config;
pub mod invalid_suppression;
pub mod missing_skill_file;

use std::path::Path;

use super::prelude::Context;
use crate::model::files::SKIPPED_FOLDERS;
use crate::spec::fields::SKILL_FILE;

fn is_skills_folder(context: &Context) -> bool {
    context.document.path.ends_with(context.settings.skills_folder().trim_start_matches("./"))
}

/// Whether there is a skill file, in any letter case, at most `depth` folders down.
fn holds_skill(context: &Context, folder: &Path, depth: usize) -> bool {
    // What cannot be read has a finding of its own.
    let Some(listing) = context.workspace.files.listing(folder) else { return true };
    let mut folders = listing
        .entries()
        .iter()
        .filter(|entry| entry.item.is_folder && !SKIPPED_FOLDERS.contains(&entry.name.as_str()));
    listing.find(SKILL_FILE).is_some()
        || context.workspace.files.is_dangling(&folder.join(SKILL_FILE))
        || (depth > 0
            && folders.any(|entry| {
                holds_skill(
                    context,
                    &folder.join(&entry.name),
                    if entry.item.is_symlink { 0 } else { depth - 1 },
                )
            }))
}
