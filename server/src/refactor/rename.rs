//! Renames a skill, a file, a folder or a heading, with all that refers to it.

use std::path::Path;

use super::leftovers::{self, Renamed};
use super::preconditions::new_skill_folder;
use super::preconditions::{check_link_renames, check_writable};
use super::warnings;
use super::{Change, Result, anchors, moves, usages};
use crate::document::Document;
use crate::text::words::code;
use crate::text::{Edit, Location, apply_edits, paths};
use crate::workspace::{FileContext, Skill, Workspace};

pub fn rename_skill(workspace: &Workspace, skill: &Skill, name: &str) -> Result<Change> {
    let canonical = skill.canonical(workspace);
    let skill = canonical.as_ref().unwrap_or(skill);
    let folder = new_skill_folder(workspace, skill, name)?;
    check_writable(workspace, &skill.file)?;
    let renamed: Vec<_> =
        (folder != skill.root).then(|| (skill.root.clone(), folder)).into_iter().collect();
    let mut change = moves::edits_with_names(workspace, &renamed, &[(skill.clone(), name)]);
    check_link_renames(workspace, &change.renamed)?;
    change.renamed.extend(renamed);
    Ok(change)
}

pub fn rename_file(
    file: &FileContext,
    from: &Path,
    is_folder: bool,
    base: &Path,
    written: &str,
) -> Result<Change> {
    let workspace = &file.workspace;
    let skill = owner_of_bundled(file, from)?;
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

pub fn owner_of_bundled(file: &FileContext, path: &Path) -> Result<Skill> {
    match Skill::at_or_above(file.workspace, path) {
        Some(skill) if skill.file == path || skill.root == path => {
            Err("To rename a skill, rename its `name`.".into())
        }
        Some(skill) if file.is_inside_workspace(path) => Ok(skill),
        _ => Err("Only the files of a skill in the workspace can be renamed here.".into()),
    }
}

pub fn rename_heading(file: &FileContext, anchor: &Location, title: &str) -> Result<Change> {
    let workspace = &file.workspace;
    let current = workspace.document(&anchor.path);
    let slug = &current.markdown().slugs()[heading_index(&current, anchor)?];
    let indexed_path =
        workspace.resolve_path(&anchor.path).in_workspace.unwrap_or_else(|| anchor.path.clone());
    let referrers = usages::referrers(workspace, &[&anchor.path, &indexed_path], &[]);
    // Several paths may lead to the file, and all its edits must use the same path.
    let old = match usages::among(&referrers, &anchor.path) {
        Some(referrer) => referrer.document.clone(),
        None => current.clone(),
    };
    let Some(index) = old.markdown().slugs().iter().position(|old_slug| old_slug == slug) else {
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
    } else if old.unreadable.is_some() || !file.is_inside_workspace(&old.path) {
        return Err("That file is outside the workspace, or is not UTF-8.".into());
    }
    check_writable(workspace, &old.path)?;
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
    let renamed = Renamed::Anchor(&indexed_path, slug, Some(&slugs[index]));
    leftovers::add(workspace, (*slug != slugs[index]).then_some(renamed).as_slice(), &mut change);
    change
        .warnings
        .extend(file.skill.as_ref().and_then(|skill| warnings::identical_copies(workspace, skill)));
    Ok(change)
}

pub fn heading_index(document: &Document, anchor: &Location) -> Result<usize> {
    document
        .markdown()
        .heading_starting(anchor.span.start)
        .ok_or_else(|| "This anchor is an HTML id, not a heading.".into())
}
