//! Copies a text file from outside into the skill, and points the skill's references at the copy.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::rebase::{Rebase, respell};
use super::{Change, Result, new_file};
use crate::document::reference::{Base, Reference};
use crate::document::{Document, Format};
use crate::syntax::paths::is_binary_format;
use crate::text::{apply_edits, paths};
use crate::workspace::Subject;
use crate::workspace::settings::Settings;

/// The file that the reference at `offset` leads to, and the path that its copy would have.
pub fn plan(subject: &Subject, offset: usize) -> Result<(Arc<Document>, PathBuf)> {
    let refusal = "Only a text file in the workspace can be copied.";
    let reference = subject.document.reference_at(offset).ok_or(refusal)?;
    let source = target_of(subject, reference).filter(|path| {
        subject.is_inside_workspace(path) && !is_binary_format(paths::file_name(path))
    });
    let source = source
        .map(|path| subject.workspace.document(&path))
        .filter(|document| document.unreadable.is_none())
        .ok_or(refusal)?;
    let name = match source.format {
        Format::Skill => format!("{}.md", paths::file_name(source.folder())),
        _ => paths::file_name(&source.path).replace(' ', "-"),
    };
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    Ok((source, new_file::free_path(subject, stem, extension)?))
}

pub fn copy_into_skill(subject: &Subject, offset: usize) -> Result<Change> {
    let (source, copy) = plan(subject, offset)?;
    let mut change = Change::default();
    let files = subject
        .skill
        .iter()
        .flat_map(|skill| subject.workspace.files_of(skill))
        .filter(|file| paths::is_markdown(file) && *file != subject.document.path);
    let others: Vec<Subject> = files
        .filter(|file| subject.is_inside_workspace(file))
        .filter_map(|file| subject.workspace.subject(&file))
        .collect();
    for from in others.iter().chain([subject]).filter(|from| from.document.unreadable.is_none()) {
        let references = from
            .document
            .references()
            .iter()
            .filter(|reference| matches!(reference.base, Base::Relative | Base::Skill));
        let edits = references
            .filter(|reference| {
                !reference.path.is_empty()
                    && target_of(from, reference).as_ref() == Some(&source.path)
            })
            .map(|reference| {
                let base = if reference.is_link() && reference.base == Base::Relative {
                    from.document.folder()
                } else {
                    from.home()
                };
                respell(from.text(), reference, &paths::relative(base, &copy))
            });
        change.edit(&from.document, edits);
    }
    change.created.push((copy.clone(), rebased_text(subject, source, &copy)));
    Ok(change)
}

fn target_of(subject: &Subject, reference: &Reference) -> Option<PathBuf> {
    subject
        .resolver()
        .resolve_nearby(reference)
        .target()
        .filter(|target| !target.is_folder)
        .map(|target| target.path.clone())
}

/// The text with its own links kept whole.
fn rebased_text(subject: &Subject, document: Arc<Document>, copy: &Path) -> String {
    let settings = Settings::load(&subject.workspace, &document.path, None);
    let source = Subject { document, skill: None, settings, ..*subject };
    let rebase = Rebase::new(&source, copy.to_path_buf(), &[]);
    let links = source.document.references().iter().filter(|reference| reference.is_link());
    apply_edits(source.text(), &links.filter_map(|link| rebase.edit(link)).collect::<Vec<_>>())
}
