//! Finds what refers to a file, a heading or a skill.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{anchors, names};
use crate::document::Format;
use crate::document::reference::{Reference, encode_link};
use crate::text::{Location, paths};
use crate::workspace::catalog::Summary;
use crate::workspace::files::Extent;
use crate::workspace::{Folder, Skill, Subject, Workspace};

/// The references to a file, or to a folder and all in it.
pub fn of_path(workspace: &Workspace, path: &Path) -> Vec<Location> {
    references_in(&referrers(workspace, &[path], &[]), |_, reference, target| {
        !reference.path.is_empty() && workspace.leads_into(target, path)
    })
}

pub fn of_anchor(workspace: &Workspace, anchor: &Location) -> Vec<Location> {
    references_in(&referrers(workspace, &[&anchor.path], &[]), |from, reference, _| {
        anchors::anchor_in(from, reference, &anchor.path) == Some(anchor.span)
    })
}

pub fn of_skill(workspace: &Workspace, skill: &Skill) -> Vec<Location> {
    let name = Summary::of(&workspace.document(&skill.file)).id().to_string();
    let documents = referrers(workspace, &[&skill.root], &[&name]);
    let mut found = references_in(&documents, |from, _, target| {
        workspace.leads_into(target, &skill.root)
            && !workspace.leads_into(&from.document.path, &skill.root)
    });
    for from in &documents {
        let spans = names::in_document(from, skill).into_iter().map(|usage| usage.span);
        found.extend(spans.map(|span| Location { path: from.document.path.clone(), span }));
    }
    found
}

fn references_in(
    documents: &[Subject],
    accept: impl Fn(&Subject, &Reference, &Path) -> bool,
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
    workspace: &Workspace<'a>,
    targets: &[&Path],
    words: &[&str],
) -> Vec<Subject<'a>> {
    let names = targets.iter().map(|target| paths::file_name(target));
    let mut words: Vec<String> = words.iter().map(|word| word.to_string()).collect();
    words.extend(names.flat_map(|name| [name.to_string(), encode_link(name)]));
    words.dedup();
    let mut candidates: BTreeSet<PathBuf> = workspace.buffers.keys().cloned().collect();
    let skills: Vec<Skill> =
        targets.iter().filter_map(|target| Skill::holding(workspace, target)).collect();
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

    let subjects = candidates
        .iter()
        .take_while(|_| !workspace.is_cancelled())
        .filter(|path| Format::of(path) != Format::Other)
        .filter_map(|path| workspace.subject(path));
    let readable = subjects.filter(|subject| {
        subject.document.unreadable.is_none() && subject.confines(&subject.document.path)
    });
    let mut by_real_path: BTreeMap<PathBuf, Subject> = BTreeMap::new();
    for subject in readable {
        let path = &subject.document.path;
        let real = workspace.files.real_path(path).unwrap_or_else(|| path.clone());
        let rank = |path: &PathBuf| (workspace.buffers.contains_key(path), *path == real);
        if by_real_path.get(&real).is_none_or(|known| rank(&known.document.path) < rank(path)) {
            by_real_path.insert(real, subject);
        }
    }
    // Keep one hard link of each file: the open one, or else the one in a target's skill.
    let mut subjects: Vec<Subject> = by_real_path.into_values().collect();
    subjects.sort_by_key(|subject| {
        let path = &subject.document.path;
        (!workspace.buffers.contains_key(path), !skills.iter().any(|skill| skill.contains(path)))
    });
    let mut seen = BTreeSet::new();
    subjects.retain(|subject| {
        workspace
            .files
            .shared_identity(&subject.document.path)
            .is_none_or(|identity| seen.insert(identity))
    });
    subjects
}

/// The referrer that is `file`, under any symlink or hard link.
pub(super) fn among<'s, 'a>(referrers: &'s [Subject<'a>], file: &Path) -> Option<&'s Subject<'a>> {
    referrers.iter().find(|referrer| referrer.workspace.is_one_file(&referrer.document.path, file))
}

/// Every file that might refer to one of `targets`.
pub(super) fn searched_files(workspace: &Workspace, targets: &[&Path]) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> =
        workspace.catalog.checked_folders().flat_map(Folder::file_paths).collect();
    let skills: BTreeSet<Skill> =
        targets.iter().filter_map(|target| Skill::holding(workspace, target)).collect();
    for skill in skills.iter().filter(|skill| !workspace.catalog.is_checked(&skill.root)) {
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
