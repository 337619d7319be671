//! Whether a skill may take a name, and whether a file or a folder may be changed.

use std::path::{Path, PathBuf};

use super::Result;
use crate::spec::fields::{is_legal_name, name_fault};
use crate::spec::limits;
use crate::text::paths;
use crate::text::words::code;
use crate::workspace::name_index::SkillSummary;
use crate::workspace::{Skill, Workspace};

pub fn check_name(name: &str) -> Result<()> {
    if is_legal_name(name) {
        return Ok(());
    }
    Err(match name_fault(name) {
        Some(fault) => format!(
            "The name {} {fault}. Use lowercase letters, digits and single hyphens.",
            code(name)
        ),
        None => format!("A name must have 1 to {} characters.", limits::NAME),
    })
}

/// Refuses `folder` for a skill if a sibling of `folder` already has that name.
pub fn check_untaken(workspace: &Workspace, folder: &Path, current_folder: &Path) -> Result<()> {
    let name = paths::file_name(folder);
    for other in workspace.skills().with_name(name).filter(|other| other.root() != current_folder) {
        if workspace.is_same_path(paths::parent(other.root()), paths::parent(folder)) {
            return Err(taken(name, other));
        }
    }
    Ok(())
}

fn taken(name: &str, sibling: &SkillSummary) -> String {
    let folder = format!("../{}", sibling.folder_name());
    format!("The name {} is taken by the skill in {}.", code(name), code(&folder))
}

/// The folder that the skill would have under this name, or why it cannot have the name.
pub fn new_skill_folder(workspace: &Workspace, skill: &Skill, name: &str) -> Result<PathBuf> {
    check_name(name)?;
    let folder = skill.root.with_file_name(name);
    let siblings = workspace.siblings(skill);
    let conflict = siblings.others_with_name(name).next();
    let is_case_change = name.eq_ignore_ascii_case(skill.folder_name())
        && workspace.is_same_path(&folder, &skill.root);
    match conflict {
        Some(other) => Err(taken(name, other)),
        None if folder == skill.root => Ok(folder),
        None if !is_case_change && !workspace.is_free(&folder) => {
            Err(format!("The name {} is taken: that folder already exists.", code(name)))
        }
        None => why_folder_must_stay(workspace, skill).map_or(Ok(folder), Err),
    }
}

pub fn why_folder_must_stay(workspace: &Workspace, skill: &Skill) -> Option<String> {
    if workspace.roots.contains(&skill.root) {
        return Some("The skill's folder is the workspace. Open the folder above it first.".into());
    }
    (!workspace.is_inside_workspace(&skill.file, &skill.root)).then(|| {
        "A symlink leads this skill out of the workspace. Make the change where it really is."
            .into()
    })
}

/// Refuses a refactoring of a file or a folder that is not ours to write.
pub fn check_writable(workspace: &Workspace, path: &Path) -> Result<()> {
    match workspace.protection(path) {
        Some(protection) => {
            Err(format!("{} {}.", code(&workspace.display(path)), protection.explain()))
        }
        None => Ok(()),
    }
}

/// Refuses to rename a skill if one of its links cannot follow.
pub(super) fn check_link_renames(
    workspace: &Workspace,
    renames: &[(PathBuf, PathBuf)],
) -> Result<()> {
    match renames
        .iter()
        .find(|(from, to)| !workspace.is_free(to) && !to.as_os_str().eq_ignore_ascii_case(from))
    {
        Some((from, to)) => Err(format!(
            "The link {} cannot get the new name, since {} already exists.",
            code(&workspace.display(from)),
            code(&workspace.display(to))
        )),
        None => Ok(()),
    }
}
