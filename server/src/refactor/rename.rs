//! Renames a skill, a file, a folder or a heading, with all that refers to it.

use std::path::{Path, PathBuf};

use super::leftovers::{self, Sought};
use super::{Change, Result, anchors, moves, usages};
use crate::document::Document;
use crate::spec::clients::CLIENTS;
use crate::spec::fields::{SKILL_FILE, is_legal_name, name_fault};
use crate::spec::limits;
use crate::text::words::code;
use crate::text::{Edit, Location, apply_edits, paths};
use crate::workspace::catalog::Summary;
use crate::workspace::{Skill, Subject, Workspace};

pub fn rename_skill(workspace: &Workspace, skill: &Skill, name: &str) -> Result<Change> {
    let is_link = workspace.files.probe(&skill.root).is_some_and(|item| item.is_symlink);
    let skill =
        &skill.at_real_place(workspace).filter(|_| !is_link).unwrap_or_else(|| skill.clone());
    let folder = new_skill_folder(workspace, skill, name)?;
    let renamed: Vec<_> =
        (folder != skill.root).then(|| (skill.root.clone(), folder)).into_iter().collect();
    let mut change = moves::edits_with_names(workspace, &renamed, &[(skill.clone(), name)]);
    change.renamed = renamed;
    Ok(change)
}

pub(super) fn check_name(name: &str) -> Result<()> {
    if is_legal_name(name) {
        return Ok(());
    }
    Err(match name_fault(name) {
        Some(fault) => format!("The name {} {fault}.", code(name)),
        None => format!("A name must have 1 to {} characters.", limits::NAME),
    })
}

/// Refuses `folder` for a skill if another one beside it has that name. `own` is where the skill is now.
pub(super) fn check_untaken(workspace: &Workspace, folder: &Path, own: &Path) -> Result<()> {
    let name = paths::file_name(folder);
    for other in workspace.skills().answering_to(name).filter(|other| other.root() != own) {
        if workspace.is_same(paths::parent(other.root()), paths::parent(folder)) {
            return Err(taken(name, other));
        }
    }
    Ok(())
}

fn taken(name: &str, sibling: &Summary) -> String {
    let folder = format!("../{}", sibling.folder_name());
    format!("The name {} is taken by the skill in {}.", code(name), code(&folder))
}

/// The folder that the skill would have under this name, or why it cannot have the name.
pub fn new_skill_folder(workspace: &Workspace, skill: &Skill, name: &str) -> Result<PathBuf> {
    check_name(name)?;
    let folder = skill.root.with_file_name(name);
    let siblings = workspace.siblings(skill);
    let rival = siblings.others_answering_to(name).next();
    let is_case_change =
        name.eq_ignore_ascii_case(skill.folder_name()) && workspace.is_same(&folder, &skill.root);
    match rival {
        Some(other) => Err(taken(name, other)),
        None if folder == skill.root => Ok(folder),
        None if !is_case_change && !workspace.is_free(&folder) => {
            Err(format!("The name {} is taken: that folder already exists.", code(name)))
        }
        None => why_folder_must_stay(workspace, skill).map_or(Ok(folder), Err),
    }
}

pub(super) fn why_folder_must_stay(workspace: &Workspace, skill: &Skill) -> Option<String> {
    if workspace.roots.contains(&skill.root) {
        return Some("The skill's folder is the workspace. Open the folder above it first.".into());
    } else if !workspace.confines(&skill.file, &skill.root) {
        return Some("A symlink leads this skill out of the workspace.".into());
    }
    // An edit cannot point a symlink elsewhere, and a client would lose the skill without a word.
    let (files, root) = (workspace.files, workspace.root_of(&skill.root).unwrap_or(skill.parent()));
    let holders = CLIENTS.iter().flat_map(|client| client.discovery.searched_folders());
    let places = holders.map(|holder| root.join(holder).join("skills").join(skill.folder_name()));
    let is_link_here = |place: &PathBuf| {
        files.probe(place).is_some_and(|item| item.is_symlink)
            && files.real_path(place) == files.real_path(&skill.root)
    };
    if let Some(twin) = hard_linked_skill(workspace, skill) {
        return Some(format!(
            "{} is a hard link to this skill's file, so its name would change too.",
            code(&paths::relative(root, twin))
        ));
    }
    let real = files.real_path(&skill.root);
    let mut links: Vec<PathBuf> = places.chain([skill.root.clone()]).filter(is_link_here).collect();
    // A link inside the skill moves with it.
    let is_outside = |place: &PathBuf| !workspace.leads_into(paths::parent(place), &skill.root);
    for place in workspace.other_places(skill).into_iter().filter(is_outside) {
        if is_link_here(&place) {
            links.push(place);
        } else if files.real_path(&place) != real {
            links.push(place.join(SKILL_FILE));
        }
    }
    let link = links.first()?;
    Some(format!(
        "The symlink {} would break. Remove it first, and make it again afterwards.",
        code(&paths::relative(root, link))
    ))
}

fn hard_linked_skill<'a>(workspace: &Workspace<'a>, skill: &Skill) -> Option<&'a Path> {
    workspace.files.shared_identity(&skill.file)?;
    let mut files = workspace.skills().skills().iter().map(|other| other.file.as_path());
    files.find(|file| {
        workspace.is_one_file(file, &skill.file) && !workspace.is_same(file, &skill.file)
    })
}

pub fn rename_file(
    subject: &Subject,
    from: &Path,
    is_folder: bool,
    base: &Path,
    written: &str,
) -> Result<Change> {
    let workspace = &subject.workspace;
    let skill = owner_of_bundled(subject, from)?;
    if written.is_empty()
        || written.contains(|c: char| c.is_control() || "\\:*?\"<>|#`".contains(c))
    {
        return Err(
            "A path cannot be empty or have any of `\\ : * ? \" < > | #` or a backtick.".into()
        );
    }
    let mut to = paths::join(base, written);
    if !is_folder && written.ends_with('/') {
        to.push(paths::file_name(from));
    } else if let (false, None, Some(extension)) = (is_folder, to.extension(), from.extension()) {
        to.set_extension(extension);
    }
    if !skill.contains(&to) {
        return Err(format!("{} is outside the skill.", code(&paths::relative(&skill.root, &to))));
    }
    moves::move_path(workspace, from, &to, &skill.root)
}

pub fn owner_of_bundled(subject: &Subject, path: &Path) -> Result<Skill> {
    match Skill::holding(&subject.workspace, path) {
        Some(skill) if skill.file == path || skill.root == path => {
            Err("To rename a skill, rename its `name`.".into())
        }
        Some(skill) if subject.confines(path) => Ok(skill),
        _ => Err("Only the files of a skill in the workspace can be renamed here.".into()),
    }
}

pub fn rename_heading(subject: &Subject, anchor: &Location, title: &str) -> Result<Change> {
    let workspace = &subject.workspace;
    let seen = workspace.document(&anchor.path);
    let slug = &seen.markdown().slugs()[heading_index(&seen, anchor)?];
    let real = workspace.files.real_path(&anchor.path);
    let place = real.and_then(|real| workspace.in_roots(&real).next());
    let place = place.unwrap_or_else(|| workspace.real_place(&anchor.path));
    let referrers = usages::referrers(workspace, &[&anchor.path, &place], &[]);
    // Of the paths that lead to the file, all its edits must use one.
    let old = match usages::among(&referrers, &anchor.path) {
        Some(own) => own.document.clone(),
        None => seen.clone(),
    };
    let Some(index) = old.markdown().slugs().iter().position(|own| own == slug) else {
        return Err(
            "This file is open under another path too, with other text. Save it first.".into()
        );
    };
    let heading = &old.markdown().headings[index];
    let gap = if heading.title_span.is_empty() { " " } else { "" };
    let edit = Edit::replace(heading.title_span, format!("{gap}{title}"));
    let new = Document::new(old.path.clone(), apply_edits(&old.text, std::slice::from_ref(&edit)));
    let slugs = new.markdown().slugs();
    if title.is_empty()
        || title.contains(['\n', '\r'])
        || slugs.len() != old.markdown().headings.len()
    {
        return Err("A heading must be one line of text.".into());
    } else if old.unreadable.is_some() || !subject.confines(&old.path) {
        return Err("That file is outside the workspace, or is not UTF-8.".into());
    }
    let mut change = Change::editing(&old, vec![edit]);
    for from in &referrers {
        // Repeated titles are numbered, so other headings' anchors can change too.
        let edits = from.document.references().iter().filter_map(|reference| {
            let index = old
                .markdown()
                .heading_starting(anchors::anchor_in(from, reference, &old.path)?.start)?;
            anchors::with_fragment(from.text(), reference, &slugs[index])
        });
        change.edit(&from.document, edits);
    }
    if *slug != slugs[index] {
        let sought = Sought::Anchor(&place, slug, Some(&slugs[index]));
        leftovers::add(workspace, &[sought], &mut change);
    }
    Ok(change)
}

pub fn heading_index(document: &Document, anchor: &Location) -> Result<usize> {
    document
        .markdown()
        .heading_starting(anchor.span.start)
        .ok_or_else(|| "This anchor is an HTML id, not a heading.".into())
}
