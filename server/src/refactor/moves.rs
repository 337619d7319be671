//! The edits that go with moving files and folders, a skill's own folder included.

use std::path::{Path, PathBuf};

use super::rebase::{Rebase, moved};
use super::{Change, usages};
use crate::document::reference::Reference;
use crate::spec::fields::{SKILL_FILE, is_legal_name};
use crate::syntax::yaml::scalar;
use crate::text::{Edit, Span, paths};
use crate::workspace::catalog::Summary;
use crate::workspace::{Skill, Subject, Workspace};

/// The edits for `moves`, which have not happened yet. The moves themselves are not part of it.
pub fn edits_for(workspace: &Workspace, moves: &[(PathBuf, PathBuf)]) -> Change {
    let moves = &moves
        .iter()
        .map(|(from, to)| (in_real_folder(workspace, from), in_real_folder(workspace, to)))
        .collect::<Vec<_>>();
    let renamed_skills = moves.iter().filter_map(|(from, to)| {
        // Renaming a link leaves the skill as it is.
        workspace.files.probe(from).filter(|item| !item.is_symlink)?;
        let file = Some(from.join(SKILL_FILE)).filter(|file| workspace.is_file(file))?;
        let name = Some(paths::file_name(to))
            .filter(|name| is_legal_name(name) && *name != paths::file_name(from))?;
        Some((Skill::at(&file), name))
    });
    edits_with_names(workspace, moves, &renamed_skills.collect::<Vec<_>>())
}

/// The path without the links above it, as the index spells it if that is in the workspace.
fn in_real_folder(workspace: &Workspace, path: &Path) -> PathBuf {
    let real = workspace.without_links_above(path);
    workspace.in_roots(&real).next().unwrap_or_else(|| path.to_path_buf())
}

pub(super) fn edits_with_names(
    workspace: &Workspace,
    moves: &[(PathBuf, PathBuf)],
    new_names: &[(Skill, &str)],
) -> Change {
    let old_names: Vec<String> = new_names
        .iter()
        .map(|(skill, _)| Summary::of(&workspace.document(&skill.file)).id().to_string())
        .collect();
    let sources: Vec<&Path> = moves
        .iter()
        .map(|(from, _)| from.as_path())
        .chain(new_names.iter().map(|(skill, _)| skill.root.as_path()))
        .collect();
    let documents = usages::referrers(
        workspace,
        &sources,
        &old_names.iter().map(String::as_str).collect::<Vec<_>>(),
    );
    let mut change = Change::default();
    for from in &documents {
        let path = &from.document.path;
        let rebase = Rebase::new(from, moved(workspace, path, moves), moves);
        change.edit(
            &from.document,
            from.document.references().iter().filter_map(|reference| rebase.edit(reference)),
        );
    }
    for (skill, name) in new_names {
        let declaration = documents
            .iter()
            .find(|subject| subject.document.path == skill.file)
            .and_then(|subject| Some((skill.file.clone(), name_span(subject)?)));
        let usages = usages::names_of(workspace, &documents, skill)
            .into_iter()
            .map(|usage| (usage.path, usage.span));
        for own in documents.iter().filter(|subject| subject.skill.as_ref() == Some(skill)) {
            let rebased = change.edits.get(&own.document.path).cloned().unwrap_or_default();
            let mut edits = installed_paths(own, skill.folder_name(), name);
            edits.retain(|edit| !rebased.iter().any(|other| other.span.touches(edit.span)));
            change.edit(&own.document, edits);
        }
        for (path, span) in declaration.into_iter().chain(usages) {
            let document = workspace.document(&path);
            change.edit(&document, rewrite_name(&document.text, span, name));
        }
    }
    change
}

/// A skill may name its own files by where it will be installed: `~/.claude/skills/NAME/scripts/`.
fn installed_paths(own: &Subject, folder: &str, name: &str) -> Vec<Edit> {
    let (written, resolver) = (format!("/skills/{folder}/"), own.resolver());
    let spans = own
        .text()
        .match_indices(&written)
        .map(|(at, _)| Span::sized(at + "/skills/".len(), folder.len()));
    let is_elsewhere = |span: &Span| {
        let word = own.text()[..span.start]
            .rsplit(|c: char| c.is_whitespace() || "`\"'(".contains(c))
            .next();
        let is_followed = |reference: &Reference| {
            reference.is_link()
                || reference.path.of(own.text()).starts_with("..")
                || resolver.resolve(reference).target().is_some()
        };
        !word.is_some_and(|word| word.contains("://"))
            && !own.document.reference_at(span.start).is_some_and(is_followed)
    };
    spans.filter(is_elsewhere).map(|span| Edit::replace(span, name)).collect()
}

fn name_span(subject: &Subject) -> Option<Span> {
    let name = subject.document.yaml().get("name").filter(|name| name.text().is_some())?;
    Some(name.text_span(subject.text()).unwrap_or(name.span))
}

fn rewrite_name(text: &str, span: Span, name: &str) -> Option<Edit> {
    // As a bare YAML value, `2024` or `no` would not be a string.
    let is_bare_value = text[..span.start].trim_end_matches(' ').ends_with(':')
        && text[..span.start].ends_with(' ');
    (span.of(text) != name)
        .then(|| Edit::replace(span, if is_bare_value { scalar::write(name) } else { name.into() }))
}
