//! Whether a skill may take a name, and whether its folder may move.

use std::path::{Path, PathBuf};

use super::Result;
use crate::spec::clients::CLIENTS;
use crate::spec::fields::{SKILL_FILE, SKILLS_FOLDER, is_legal_name, name_fault};
use crate::spec::limits;
use crate::text::paths;
use crate::text::words::code;
use crate::workspace::name_index::SkillSummary;
use crate::workspace::{ResolvedPath, Skill, Workspace};

pub fn check_name(name: &str) -> Result<()> {
    if is_legal_name(name) {
        return Ok(());
    }
    Err(match name_fault(name) {
        Some(fault) => format!("The name {} {fault}.", code(name)),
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
    } else if !workspace.is_inside_workspace(&skill.file, &skill.root) {
        return Some("A symlink leads this skill out of the workspace.".into());
    }
    let root = workspace.root_of(&skill.root).unwrap_or(skill.parent());
    let shown = |path: &Path| code(&paths::relative(root, path));
    if let Some(hard_link) = hard_linked_skill(workspace, skill) {
        return Some(format!(
            "{} is a hard link to this skill's file, so its name would change too.",
            shown(hard_link)
        ));
    }
    // An edit cannot retarget a symlink, and a client would silently lose a skill behind a broken one.
    let link = symlink_to(workspace, skill, root)?;
    Some(format!(
        "The symlink {} would break. Remove it first, and make it again afterwards.",
        shown(&link)
    ))
}

/// A symlink outside the skill that points to its folder or its file.
fn symlink_to(workspace: &Workspace, skill: &Skill, root: &Path) -> Option<PathBuf> {
    let folder = workspace.resolve_path(&skill.root);
    let links_here = |path: &PathBuf| {
        workspace.resolve_symlink(path).is_some_and(|link| link.is_same_path_as(&folder))
    };
    // The index lacks the symlinks that git ignores, so probe the clients' folders too.
    let client_folders = CLIENTS.iter().flat_map(|client| client.discovery.searched_folders());
    let installed =
        client_folders.map(|name| root.join(name).join(SKILLS_FOLDER).join(skill.folder_name()));
    if let Some(link) = installed.chain([skill.root.clone()]).find(links_here) {
        return Some(link);
    }
    // A symlink inside the skill moves with it.
    let is_outside =
        |path: &PathBuf| !workspace.resolve_path(paths::parent(path)).is_within(&folder);
    workspace.alias_paths(skill).into_iter().filter(is_outside).find_map(|alias| {
        if links_here(&alias) {
            return Some(alias);
        }
        (!workspace.is_same_path(&alias, &skill.root)).then(|| alias.join(SKILL_FILE))
    })
}

fn hard_linked_skill<'a>(workspace: &'a Workspace, skill: &Skill) -> Option<&'a Path> {
    let file = Some(workspace.resolve_path(&skill.file)).filter(ResolvedPath::has_hard_links)?;
    let mut others = workspace.skills().skills().iter().map(|other| other.file.as_path());
    others.find(|other| workspace.resolve_path(other).is_hard_link_to(&file))
}
