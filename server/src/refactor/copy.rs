//! Copies a file from outside into the skill, and points the skill's references at the copy.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::names::whole_words;
use super::preconditions::check_writable;
use super::rebase::{Rebase, respell};
use super::warnings;
use super::{Change, Result, new_file};
use crate::document::reference::{Base, Reference};
use crate::document::{Document, Format};
use crate::syntax::paths::is_binary_format;
use crate::syntax::script::is_script;
use crate::text::lines::line_ending;
use crate::text::{apply_edits, paths};
use crate::workspace::FileContext;
use crate::workspace::settings::Settings;

pub struct CopyPlan {
    pub source: PathBuf,
    pub destination: PathBuf,
    /// The skill has an identical file there already.
    pub is_present: bool,
    /// The source's text. `None` for a binary or executable file, which no text edit can create.
    pub document: Option<Arc<Document>>,
}

/// Plans the copy of the file that the reference at `offset` leads to. Other copies have the `taken` paths.
pub fn plan(file: &FileContext, offset: usize, taken: &[PathBuf]) -> Result<CopyPlan> {
    let workspace = &file.workspace;
    let source = (file.document.reference_at(offset))
        .and_then(|reference| target_of(file, reference))
        .filter(|path| file.is_inside_workspace(path))
        .ok_or("Only a file in the workspace can be copied.")?;
    let (parent, name) = (paths::file_name(paths::parent(&source)), paths::file_name(&source));
    let document = (!is_binary_format(name))
        .then(|| workspace.document(&source))
        .filter(|document| document.unreadable.is_none());
    let folder = match &document {
        Some(document) if is_script(parent, name) || document.text.starts_with("#!") => "scripts",
        Some(_) if !name.ends_with(".svg") => "references",
        _ => "assets",
    };
    let name = match Format::of(&source) {
        Format::Skill => format!("{parent}.md"),
        _ => name.replace(' ', "-"),
    };
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let namesake = file.fallback_root().join(folder).join(&name);
    let is_present = document.as_ref().is_some_and(|document| {
        workspace.is_file(&namesake)
            && !workspace.is_symlink(&namesake)
            && workspace.document(&namesake).text == document.text
            && !document.references().iter().any(Reference::is_link)
    });
    Ok(CopyPlan {
        is_present,
        destination: if is_present {
            namesake
        } else {
            new_file::free_path(file, folder, stem, extension, taken)?
        },
        // Markdown is always copied as text, since its links need edits.
        document: document
            .filter(|_| paths::is_markdown(&source) || !workspace.files.is_executable(&source)),
        source,
    })
}

impl CopyPlan {
    /// Whether the copy needs no other file, and its source is plainly meant for others to read.
    pub fn is_self_contained(&self, file: &FileContext) -> bool {
        let workspace = file.workspace;
        let folder = paths::parent(&self.source);
        let needs_others = |document: &Document| {
            let listing = workspace.files.listing(folder).unwrap_or_default();
            let mut others = listing
                .entries()
                .iter()
                .map(|entry| &*entry.name)
                .filter(|name| *name != paths::file_name(&self.source));
            // A script imports a module by its name without the extension.
            let is_named = |name: &str| {
                let word = if document.format.is_markdown() {
                    name
                } else {
                    paths::split_extension(name).0
                };
                whole_words(&document.text, word).next().is_some()
            };
            others.any(is_named)
                || document.references().iter().any(|own| own.is_link() && !own.path.is_empty())
        };
        let source = workspace.resolve_path(&self.source).in_workspace;
        let is_shared = |path: PathBuf| {
            let from_root = paths::relative(workspace.repository_root(&path), &path);
            !from_root.split('/').any(|name| name.starts_with('.'))
                && !workspace.would_be_ignored(&path, false)
        };
        source.is_some_and(is_shared)
            && !paths::is_within(&self.source, file.fallback_root())
            && Format::of(&self.source) != Format::Skill
            && (is_binary_format(paths::file_name(&self.source))
                || !needs_others(&workspace.document(&self.source)))
    }
}

pub fn copy_into_skill(file: &FileContext, offset: usize, taken: &[PathBuf]) -> Result<Change> {
    let CopyPlan { source, destination, is_present, document } = plan(file, offset, taken)?;
    check_writable(file.workspace, &file.document.path)?;
    let mut change = Change::default();
    change.warnings.extend(warnings::newly_ignored(file.workspace, None, &destination));
    let files = file
        .skill
        .iter()
        .flat_map(|skill| file.workspace.files_of(skill))
        .filter(|path| paths::is_markdown(path) && *path != file.document.path);
    let others: Vec<FileContext> = files
        .filter(|path| file.is_inside_workspace(path))
        .filter_map(|path| file.workspace.file_context(&path))
        .collect();
    for from in others.iter().chain([file]).filter(|from| from.document.unreadable.is_none()) {
        let references = from
            .document
            .references()
            .iter()
            .filter(|reference| matches!(reference.base, Base::Relative | Base::Skill));
        let edits = references
            .filter(|reference| {
                !reference.path.is_empty() && target_of(from, reference).as_ref() == Some(&source)
            })
            .map(|reference| {
                let base = if reference.is_link() && reference.base == Base::Relative {
                    from.document.folder()
                } else {
                    from.fallback_root()
                };
                respell(from.text(), reference, &paths::relative(base, &destination))
            });
        change.edit(&from.document, edits);
    }
    match document {
        _ if is_present => {}
        Some(document) => {
            let mut text = rebased_text(file, document, &destination);
            // A script keeps its line ends, since a shell cannot run it with CRLF.
            if paths::is_markdown(&destination) {
                text = text.replace("\r\n", "\n").replace('\n', line_ending(file.text()));
            }
            change.created.push((destination, text));
        }
        None => change.copied.push((source, destination)),
    }
    change.withhold_protected(file.workspace);
    Ok(change)
}

fn target_of(file: &FileContext, reference: &Reference) -> Option<PathBuf> {
    file.resolver()
        .resolve_nearby(reference)
        .target()
        .filter(|target| !target.is_folder)
        .map(|target| target.path.clone())
}

/// The document's text, with its links rewritten to resolve from `copy`.
fn rebased_text(file: &FileContext, document: Arc<Document>, copy: &Path) -> String {
    let settings = Settings::load(file.workspace, &document.path, None);
    let source = FileContext { document, skill: None, settings, ..*file };
    let rebase = Rebase::new(&source, copy.to_path_buf(), &[]);
    let links = source.document.references().iter().filter(|reference| reference.is_link());
    apply_edits(source.text(), &links.filter_map(|link| rebase.edit(link)).collect::<Vec<_>>())
}
