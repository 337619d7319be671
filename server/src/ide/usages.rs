//! Finds what refers to a file, a heading or a skill.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cursor::{self, Thing};
use super::{Location, navigation};
use crate::model::catalog::{Catalog, Summary};
use crate::model::document::Format;
use crate::model::reference::{Reference, encode_link};
use crate::model::{Role, Skill, Subject, Workspace, evals, paths};
use crate::text::Span;

/// The references to what the cursor is on, or else to the document itself.
pub fn find(subject: &Subject, offset: usize, include_declaration: bool) -> Vec<Location> {
    let workspace = &subject.workspace;
    let (declaration, mut found) = match cursor::thing_at(subject, offset)
        .map(|pointed| pointed.thing)
    {
        Some(Thing::Skill(skill)) => {
            (Some(navigation::name_of(workspace, &skill)), of_skill(workspace, &skill))
        }
        Some(Thing::Anchor(anchor)) => {
            let is_to_anchor = |from: &Subject, reference: &Reference| {
                cursor::anchor_of(from, reference, &anchor.path) == Some(anchor.span)
            };
            (Some(anchor.clone()), of_path(workspace, &anchor.path, is_to_anchor))
        }
        Some(Thing::File { path, .. }) => {
            (None, of_path(workspace, &path, |_, reference| !reference.path.is_empty()))
        }
        None => (
            None,
            of_path(workspace, &subject.document.path, |_, reference| !reference.path.is_empty()),
        ),
    };
    found.extend(declaration.filter(|_| include_declaration));
    found.sort();
    found.dedup();
    found
}

fn of_path(
    workspace: &Workspace,
    path: &Path,
    accept: impl Fn(&Subject, &Reference) -> bool,
) -> Vec<Location> {
    let leads_there = |target: &Path| paths::is_within(target, path);
    references_in(&referrers(workspace, &[path], &[]), |from, reference, target| {
        leads_there(target) && accept(from, reference)
    })
}

fn of_skill(workspace: &Workspace, skill: &Skill) -> Vec<Location> {
    let name = Summary::of(&workspace.document(&skill.file)).id().to_string();
    let documents = referrers(workspace, &[&skill.root], &[&name]);
    let mut found = references_in(&documents, |from, _, target| {
        skill.contains(target) && !skill.contains(&from.document.path)
    });
    found.extend(names_of(workspace, &documents, skill));
    found
}

fn references_in(
    documents: &[Subject],
    accept: impl Fn(&Subject, &Reference, &Path) -> bool,
) -> Vec<Location> {
    let mut found = Vec::new();
    for from in documents {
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

/// Where `documents` call the skill by name: in mentions, and in its eval files.
pub(super) fn names_of(
    workspace: &Workspace,
    documents: &[Subject],
    skill: &Skill,
) -> Vec<Location> {
    let summary = Summary::of(&workspace.document(&skill.file));
    // Every rival for the name has it in its text, and so is among the documents.
    let skill_files = documents.iter().filter(|subject| subject.role == Role::SkillFile);
    let catalog =
        Catalog::new(skill_files.map(|subject| Arc::new(Summary::of(&subject.document))).collect());
    let mut found = Vec::new();
    for from in documents {
        let (document, text) = (&from.document, from.text());
        let Some(from) = (Workspace { catalog: &catalog, ..from.workspace })
            .subject_in(&document.path, from.skill.clone())
        else {
            continue;
        };
        let mentions = document.mentions().iter().filter(|mention| {
            summary.answers_to(mention.name.of(text))
                && from.mentioned_skill(mention).is_some_and(|found| found.file == skill.file)
        });
        let in_evals = evals::skill_entry(document)
            .filter(|_| from.skill.as_ref() == Some(skill))
            .and_then(|entry| entry.value.text_span(text));
        let spans = mentions
            .map(|mention| mention.name)
            .chain(in_evals.filter(|span: &Span| summary.answers_to(span.of(text))));
        found.extend(spans.map(|span| Location { path: document.path.clone(), span }));
    }
    found
}

/// The documents that may refer to one of `targets`, lie in one, or have one of `words` in them.
/// Each real file is there once, and none lies outside the workspace by way of a symlink.
pub(super) fn referrers<'a>(
    workspace: &Workspace<'a>,
    targets: &[&Path],
    words: &[&str],
) -> Vec<Subject<'a>> {
    let skills: BTreeSet<Skill> =
        targets.iter().filter_map(|target| Skill::holding(workspace, target)).collect();
    let mut roots = workspace.roots.to_vec();
    let mut candidates: BTreeSet<PathBuf> = workspace.buffers.keys().cloned().collect();
    for skill in &skills {
        candidates.extend(skill.files(workspace));
        if workspace.root_of(&skill.root).is_none() {
            let siblings = workspace.files.skills_in(skill.parent()).unwrap_or_default();
            roots.extend(siblings.skills().iter().map(|sibling| sibling.root().to_path_buf()));
        }
    }
    let names = targets.iter().map(|target| paths::file_name(target));
    let names: Vec<String> = names.flat_map(|name| [name.to_string(), encode_link(name)]).collect();
    candidates.extend(workspace.files.search(
        &roots,
        &names.iter().map(String::as_str).chain(words.iter().copied()).collect::<Vec<_>>(),
    ));
    let folders: Vec<PathBuf> = targets
        .iter()
        .filter(|target| workspace.is_folder(target))
        .map(|target| target.to_path_buf())
        .collect();
    candidates.extend(workspace.files.search(&folders, &[""]));

    let subjects = candidates
        .iter()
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
    by_real_path.into_values().collect()
}
