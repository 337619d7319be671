//! The edits that go with moving files and folders, a skill's own folder included.

use std::path::{Path, PathBuf};

use super::leftovers::{self, Renamed};
use super::preconditions::{check_link_renames, check_writable};
use super::preconditions::{check_name, check_untaken, why_folder_must_stay};
use super::rebase::{Rebase, moved};
use super::{Change, Result, names, usages};
use super::{baseline, imports, symlinks, warnings};
use crate::document::Role;
use crate::document::reference::Reference;
use crate::spec::fields::{SKILL_FILE, is_legal_name};
use crate::syntax::yaml::scalar;
use crate::text::words::code;
use crate::text::{Edit, Span, paths};
use crate::workspace::files::SKIPPED_FOLDERS;
use crate::workspace::name_index::SkillSummary;
use crate::workspace::{FileContext, Skill, Workspace};

/// Moves a file or a folder, and updates all references to it. Messages show paths relative to
/// `base`, which may also be written if it is outside the workspace.
pub fn move_path(workspace: &Workspace, from: &Path, to: &Path, base: &Path) -> Result<Change> {
    if to == from {
        return Ok(Change::default());
    }
    let shown = code(&paths::relative(base, to));
    let is_case_change =
        to.as_os_str().eq_ignore_ascii_case(from) && workspace.is_same_path(to, from);
    let skill = Skill::at_or_above(workspace, from);
    let is_skill_file = skill.as_ref().is_some_and(|skill| skill.file == from);
    let is_named_as_skill_file = paths::file_name(to).eq_ignore_ascii_case(SKILL_FILE);
    if !workspace.is_inside_workspace(paths::parent(from), base)
        || !workspace.is_inside_workspace(paths::parent(to), base)
    {
        return Err(format!("{shown}, or what is to move there, is outside the workspace."));
    } else if !workspace.is_free(to) && !is_case_change {
        return Err(format!("{shown} already exists."));
    } else if paths::is_within(to, from)
        || to.ancestors().skip(1).any(|folder| workspace.is_file(folder))
    {
        return Err(format!("{shown} would be inside a file, or inside itself."));
    } else if let Some(name) = SKIPPED_FOLDERS
        .iter()
        .find(|name| Path::new(&paths::relative(base, to)).iter().any(|part| part == **name))
    {
        return Err(format!("{shown} would be in `{name}`, where no skill is looked for."));
    } else if is_named_as_skill_file && skill.is_some() && !is_skill_file {
        return Err(format!("A file named `{SKILL_FILE}` would start a new skill."));
    } else if is_skill_file && paths::file_name(to) != SKILL_FILE {
        return Err(format!("A skill's file must be named `{SKILL_FILE}`."));
    }
    if let Some(skill) = skill.filter(|skill| skill.root == from) {
        let name = paths::file_name(to);
        if name != skill.folder_name() {
            check_name(name)?;
        }
        check_untaken(workspace, to, from)?;
        if let Some(reason) = why_folder_must_stay(workspace, &skill) {
            return Err(reason);
        }
    }
    // Only a skill's new name changes its SKILL.md.
    let is_renamed_skill =
        workspace.is_file(&from.join(SKILL_FILE)) && paths::file_name(from) != paths::file_name(to);
    if !workspace.is_symlink(from) {
        check_writable(
            workspace,
            &if is_renamed_skill { from.join(SKILL_FILE) } else { from.into() },
        )?;
    }
    check_writable(workspace, to)?;
    let mut change = edits_for(workspace, &[(from.into(), to.into())]);
    check_link_renames(workspace, &change.renamed)?;
    change.renamed.push((from.into(), to.into()));
    Ok(change)
}

/// The edits for `moves`, which have not happened yet. The result does not include the moves,
/// only the renames of symlinks that go with them.
pub fn edits_for(workspace: &Workspace, moves: &[(PathBuf, PathBuf)]) -> Change {
    let moves = &moves
        .iter()
        .map(|(from, to)| (indexed_path(workspace, from), indexed_path(workspace, to)))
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

/// The directory entry that moves, as the index spells it.
fn indexed_path(workspace: &Workspace, path: &Path) -> PathBuf {
    let entry = workspace.resolve_entry(path);
    entry.in_workspace.unwrap_or(entry.spelled)
}

/// The edits for `moves` and for giving skills new names.
pub fn edits_with_names(
    workspace: &Workspace,
    moves: &[(PathBuf, PathBuf)],
    new_names: &[(Skill, &str)],
) -> Change {
    let link_renames = symlinks::link_renames(workspace, moves);
    let (own_moves, moves) = (moves, &[&link_renames, moves].concat());
    let old_names: Vec<String> = new_names
        .iter()
        .map(|(skill, _)| SkillSummary::of(&workspace.document(&skill.file)).id().to_string())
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
    let concerns_skills = |(from, to): &&(PathBuf, PathBuf)| {
        workspace.concerns_skills(from)
            || workspace.concerns_skills(to)
            || paths::file_name(to) == SKILL_FILE
    };
    let mut renamed: Vec<Renamed> =
        moves.iter().filter(concerns_skills).map(|(from, to)| Renamed::Path(from, to)).collect();
    for from in &documents {
        let (path, resolver) = (&from.document.path, from.resolver());
        let may_edit = |reference: &&Reference| {
            from.role != Role::Prose
                || !renamed.is_empty()
                || resolver.resolve(reference).target().is_some()
        };
        let rebase = Rebase::new(from, moved(workspace, path, moves), moves);
        for reference in from.document.references().iter().filter(may_edit) {
            match rebase.edit(reference) {
                Some(edit) if rebase.leaves_plugin(reference, &edit) => {
                    change.leave(&from.document, reference.path, None)
                }
                edit => change.edit(&from.document, edit),
            }
        }
    }
    for skill in moves.iter().filter_map(|(from, to)| leaving_its_plugin(workspace, from, to)) {
        for from in &documents {
            for usage in names::in_document(from, &skill) {
                if names::plugin_before(from.text(), usage.span).is_some() {
                    change.leave(&from.document, usage.span, None);
                }
            }
        }
    }
    for (skill, name) in new_names {
        for file in documents.iter().filter(|file| file.skill.as_ref() == Some(skill)) {
            let rebased = change.edits.get(&file.document.path).cloned().unwrap_or_default();
            let mut edits = installed_paths(file, skill.folder_name(), name);
            edits.retain(|edit| !rebased.iter().any(|other| other.span.touches(edit.span)));
            change.edit(&file.document, edits);
        }
        if let Some(file) = usages::among(&documents, &skill.file)
            && let Some(span) = file.document.name_span()
        {
            change.edit(&file.document, rewrite_name(file.text(), span, name));
        }
        for from in &documents {
            for usage in names::in_document(from, skill) {
                let Some(edit) = rewrite_name(from.text(), usage.span, name) else { continue };
                if usage.is_sure {
                    change.edit_if_free(&from.document, edit);
                } else {
                    change.leave(&from.document, edit.span, Some(edit.text));
                }
            }
        }
    }
    for ((skill, name), old) in
        new_names.iter().zip(&old_names).filter(|((_, name), old)| name != *old)
    {
        renamed.push(Renamed::Name(skill, old, name));
        change.warnings.extend(warnings::settings_naming(workspace, skill, old));
    }
    imports::add_broken(workspace, own_moves, &mut change);
    baseline::follow_moves(workspace, moves, &mut change);
    leftovers::add(workspace, &renamed, &mut change);
    change
        .warnings
        .extend(own_moves.iter().flat_map(|(from, to)| warnings_for(workspace, from, to)));
    change.relinked = symlinks::relinks(workspace, moves);
    change.renamed = link_renames;
    change
}

fn warnings_for(workspace: &Workspace, from: &Path, to: &Path) -> Vec<String> {
    let changes_skill = |skill: &Skill| skill.root != from || from.file_name() != to.file_name();
    let skill = Skill::at_or_above(workspace, from).filter(changes_skill);
    let mut all = warnings::links_in_home(workspace, from);
    all.extend(skill.and_then(|skill| warnings::identical_copies(workspace, &skill)));
    all.extend(warnings::newly_ignored(workspace, Some(from), to));
    all
}

/// The skill at `from`, if the move takes it out of its plugin, so that `plugin:name` breaks.
fn leaving_its_plugin(workspace: &Workspace, from: &Path, to: &Path) -> Option<Skill> {
    let skill = Skill::at_or_above(workspace, from).filter(|skill| skill.root == from)?;
    let plugin = skill.plugin_root(workspace).filter(|plugin| *plugin != from)?;
    (Skill::at(&to.join(SKILL_FILE)).plugin_root(workspace) != Some(plugin))
        .then_some(skill.clone())
}

/// Renames the folder in paths that assume an install location, such as
/// `~/.claude/skills/NAME/scripts/`.
fn installed_paths(file: &FileContext, folder: &str, name: &str) -> Vec<Edit> {
    let (written, resolver) = (format!("/skills/{folder}/"), file.resolver());
    let spans = file
        .text()
        .match_indices(&written)
        .map(|(at, _)| Span::sized(at + "/skills/".len(), folder.len()));
    let is_install_path = |span: &Span| {
        let word = file.text()[..span.start]
            .rsplit(|c: char| c.is_whitespace() || "`\"'(".contains(c))
            .next();
        let is_followed = |reference: &Reference| {
            reference.is_link()
                || reference.path.of(file.text()).starts_with("..")
                || resolver.resolve(reference).target().is_some()
        };
        !word.is_some_and(|word| word.contains("://"))
            && !file.document.reference_at(span.start).is_some_and(is_followed)
    };
    spans.filter(is_install_path).map(|span| Edit::replace(span, name)).collect()
}

fn rewrite_name(text: &str, span: Span, name: &str) -> Option<Edit> {
    // As a bare YAML value, `2024` or `no` would not be a string.
    let is_bare_value = text[..span.start].trim_end_matches(' ').ends_with(':')
        && text[..span.start].ends_with(' ');
    (span.of(text) != name)
        .then(|| Edit::replace(span, if is_bare_value { scalar::write(name) } else { name.into() }))
}
