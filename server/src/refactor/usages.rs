//! Finds what refers to a file, a heading or a skill.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{anchors, names};
use crate::document::Format;
use crate::document::reference::{Reference, encode_link};
use crate::text::{Location, paths};
use crate::workspace::files::Extent;
use crate::workspace::name_index::SkillSummary;
use crate::workspace::{FileContext, Folder, ResolvedPath, Skill, Workspace};

/// The references to a file, or to a folder and all in it.
pub fn of_path(workspace: &Workspace, path: &Path) -> Vec<Location> {
    let resolved = workspace.resolve_path(path);
    references_in(&referrers(workspace, &[path], &[]), |_, reference, target| {
        !reference.path.is_empty() && workspace.resolve_path(target).is_within(&resolved)
    })
}

pub fn of_anchor(workspace: &Workspace, anchor: &Location) -> Vec<Location> {
    references_in(&referrers(workspace, &[&anchor.path], &[]), |from, reference, _| {
        anchors::anchor_in(from, reference, &anchor.path) == Some(anchor.span)
    })
}

pub fn of_skill(workspace: &Workspace, skill: &Skill) -> Vec<Location> {
    let name = SkillSummary::of(&workspace.document(&skill.file)).id().to_string();
    let documents = referrers(workspace, &[&skill.root], &[&name]);
    let root = workspace.resolve_path(&skill.root);
    let is_in_skill = |path: &Path| workspace.resolve_path(path).is_within(&root);
    let mut found = references_in(&documents, |from, _, target| {
        is_in_skill(target) && !is_in_skill(&from.document.path)
    });
    for from in &documents {
        let spans = names::in_document(from, skill).into_iter().map(|usage| usage.span);
        found.extend(spans.map(|span| Location { path: from.document.path.clone(), span }));
    }
    found
}

fn references_in(
    documents: &[FileContext],
    accept: impl Fn(&FileContext, &Reference, &Path) -> bool,
) -> Vec<Location> {
    let mut found = Vec::new();
    for from in documents.iter().take_while(|from| !from.workspace.is_cancelled()) {
        let resolver = from.resolver();
        let is_accepted = |reference: &&Reference| {
            resolver
                .resolve(reference)
                .target()
                .is_some_and(|target| accept(from, reference, &target.path))
        };
        let accepted = from.document.references().iter().filter(is_accepted);
        found.extend(
            accepted.map(|reference| Location {
                path: from.document.path.clone(),
                span: reference.span,
            }),
        );
    }
    found
}

/// The documents that may refer to one of `targets`, are inside one, or contain one of `words`.
/// Each file appears once, however many links lead to it, and all are inside the workspace.
pub(super) fn referrers<'a>(
    workspace: &'a Workspace,
    targets: &[&Path],
    words: &[&str],
) -> Vec<FileContext<'a>> {
    let names = targets.iter().map(|target| paths::file_name(target));
    let mut words: Vec<String> = words.iter().map(|word| word.to_string()).collect();
    words.extend(names.flat_map(|name| [name.to_string(), encode_link(name)]));
    words.dedup();
    let mut candidates: BTreeSet<PathBuf> = workspace.buffers.keys().cloned().collect();
    let skills: Vec<Skill> =
        targets.iter().filter_map(|target| Skill::at_or_above(workspace, target)).collect();
    for skill in &skills {
        candidates.extend(workspace.files_of(skill));
    }
    for target in targets {
        if workspace.is_file(target) {
            candidates.insert(target.to_path_buf());
        }
        candidates.extend(workspace.folders_under(target).into_iter().flat_map(Folder::file_paths));
    }
    let has_word = |path: &PathBuf| {
        if Format::of(path) == Format::Other || workspace.is_cancelled() {
            return false;
        }
        let text = workspace.files.read(path, Extent::Whole).text;
        words.iter().any(|word| text.contains(word))
    };
    candidates.par_extend(searched_files(workspace, targets).into_par_iter().filter(has_word));

    let files = candidates
        .iter()
        .take_while(|_| !workspace.is_cancelled())
        .filter(|path| Format::of(path) != Format::Other)
        .filter_map(|path| workspace.file_context(path));
    let readable = files.filter(|file| {
        file.document.unreadable.is_none() && file.is_inside_workspace(&file.document.path)
    });
    let mut resolved: Vec<(ResolvedPath, FileContext)> =
        readable.map(|file| (workspace.resolve_path(&file.document.path), file)).collect();
    // Of several paths to one file, keep the open one. Otherwise prefer a path without symlinks.
    resolved.sort_by_cached_key(|(path, _)| {
        let is_open = workspace.buffers.contains_key(&path.spelled);
        let is_direct = path.in_workspace.as_ref().unwrap_or(&path.canonical) == &path.spelled;
        (!is_open, !is_direct)
    });
    let mut seen = FxHashSet::default();
    resolved.retain(|(path, _)| seen.insert(path.canonical.clone()));
    resolved.into_iter().map(|(_, file)| file).collect()
}

/// The referrer that is `file`, under any symlink.
pub(super) fn among<'s, 'a>(
    referrers: &'s [FileContext<'a>],
    file: &Path,
) -> Option<&'s FileContext<'a>> {
    let workspace = referrers.first()?.workspace;
    let file = workspace.resolve_path(file);
    referrers
        .iter()
        .find(|referrer| workspace.resolve_path(&referrer.document.path).is_same_path_as(&file))
}

/// Every file that might refer to one of `targets`.
pub(super) fn searched_files(workspace: &Workspace, targets: &[&Path]) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> =
        workspace.index.checked_folders().flat_map(Folder::file_paths).collect();
    let skills: BTreeSet<Skill> =
        targets.iter().filter_map(|target| Skill::at_or_above(workspace, target)).collect();
    for skill in skills.iter().filter(|skill| !workspace.index.is_checked(&skill.root)) {
        files.extend(files_of_siblings(workspace, skill));
    }
    files
}

/// For a skill that the walk of the workspace does not reach: one outside it, or one that git ignores.
fn files_of_siblings(workspace: &Workspace, skill: &Skill) -> Vec<PathBuf> {
    let siblings = workspace.siblings(skill);
    siblings
        .all()
        .skills()
        .iter()
        .flat_map(|sibling| workspace.files_of(&Skill::at(&sibling.file)))
        .collect()
}
