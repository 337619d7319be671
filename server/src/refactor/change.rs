//! The one type for what fixes and refactorings do to files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::document::Document;
use crate::text::Location;
use crate::text::words::code;
use crate::text::{Edit, Span, first_overlap, merge_edits, paths};
use crate::workspace::Workspace;

/// The error is a sentence for the user.
pub type Result<T> = std::result::Result<T, String>;

/// Changes to several files. They apply in the order of the fields, so edits use the old paths.
#[derive(Clone, Debug, Default)]
pub struct Change {
    /// New files with their text. None of them exists yet.
    pub created: Vec<(PathBuf, String)>,
    /// Files to copy byte for byte and with their permissions, from and to.
    pub copied: Vec<(PathBuf, PathBuf)>,
    pub edits: BTreeMap<PathBuf, Vec<Edit>>,
    /// Files or folders, from and to.
    pub renamed: Vec<(PathBuf, PathBuf)>,
    /// Symlinks that need another target once the renames are made.
    pub relinked: Vec<Relink>,
    /// Sentences about what the change breaks and cannot edit.
    pub warnings: Vec<String>,
    /// Doubtful matches of the old name, which `edits` leave unchanged. Sorted by path and offset.
    pub leftovers: Vec<Leftover>,
    /// The words that the author should write next, in the text after the edits.
    pub selection: Option<Location>,
    /// The documents that the edits were computed from. Edits must not be applied to any other
    /// text.
    sources: BTreeMap<PathBuf, Arc<Document>>,
}

/// A symlink's path and its target as written, before and after a change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Relink {
    pub old_path: PathBuf,
    pub old_target: PathBuf,
    pub path: PathBuf,
    pub target: PathBuf,
}

impl Relink {
    pub fn reversed(&self) -> Self {
        let Self { old_path, old_target, path, target } = self.clone();
        Self { old_path: path, old_target: target, path: old_path, target: old_target }
    }
}

/// Text that may refer to a renamed item but is not edited. Always reported to the user.
#[derive(Clone, Debug)]
pub struct Leftover {
    pub document: Arc<Document>,
    pub span: Span,
    /// The new text, if the user confirms the edit. `None` in a file that we never edit.
    pub replacement: Option<String>,
}

impl Leftover {
    /// Counted from 1.
    pub fn line(&self) -> usize {
        self.document.lines().line_of(self.span.start) + 1
    }
}

impl Change {
    pub fn editing(document: &Arc<Document>, edits: Vec<Edit>) -> Self {
        let mut change = Self::default();
        change.edit(document, edits);
        change
    }

    pub fn creating(path: PathBuf, text: String) -> Self {
        Self { created: vec![(path, text)], ..Self::default() }
    }

    pub fn renaming(from: PathBuf, to: PathBuf) -> Self {
        Self { renamed: vec![(from, to)], ..Self::default() }
    }

    pub fn edit(&mut self, document: &Arc<Document>, edits: impl IntoIterator<Item = Edit>) {
        let mut edits = edits.into_iter().peekable();
        if edits.peek().is_some() {
            self.edits.entry(document.path.clone()).or_default().extend(edits);
            self.sources.insert(document.path.clone(), document.clone());
        }
    }

    /// Skips the edit if it overlaps an existing edit.
    pub fn edit_if_free(&mut self, document: &Arc<Document>, edit: Edit) {
        if !self.is_edited(&document.path, edit.span) {
            self.edit(document, [edit]);
        }
    }

    /// Like `add`, but an edit that would overlap one of ours becomes a leftover. A skill's `name`
    /// is exempt, since the fix that renames the skill has edited it.
    pub fn add_where_free(&mut self, mut other: Self) {
        let sources = std::mem::take(&mut other.sources);
        for (document, edits) in
            sources.values().zip(std::mem::take(&mut other.edits).into_values())
        {
            for edit in edits {
                if self.is_edited(&document.path, edit.span)
                    && document.name_span() != Some(edit.span)
                {
                    self.leave(document, edit.span, None);
                }
                self.edit_if_free(document, edit);
            }
        }
        self.add(other);
    }

    /// Leaves the files that are not ours to write as they are, and says so.
    pub(super) fn withhold_protected(&mut self, workspace: &Workspace) {
        for path in Vec::from_iter(self.edits.keys().cloned()) {
            let Some(protection) = workspace.protection(&path) else { continue };
            let shown = code(&workspace.display(&path));
            self.warnings
                .push(format!("{shown} was not edited, since it {}.", protection.explain()));
            if let Some((document, edits)) =
                self.sources.remove(&path).zip(self.edits.remove(&path))
            {
                edits.iter().for_each(|edit| self.leave(&document, edit.span, None));
            }
        }
        self.leftovers.sort_by(|a, b| {
            (&a.document.path, a.span.start).cmp(&(&b.document.path, b.span.start))
        });
        for in_file in self.leftovers.chunk_by_mut(|a, b| a.document.path == b.document.path) {
            if workspace.protection(&in_file[0].document.path).is_some() {
                in_file.iter_mut().for_each(|leftover| leftover.replacement = None);
            }
        }
    }

    /// Makes the edits that are otherwise only offered.
    pub fn accept_doubtful(&mut self) {
        for leftover in std::mem::take(&mut self.leftovers) {
            match leftover.replacement {
                Some(text) => {
                    self.edit_if_free(&leftover.document, Edit::replace(leftover.span, text))
                }
                None => self.leftovers.push(leftover),
            }
        }
    }

    pub fn leave(&mut self, document: &Arc<Document>, span: Span, replacement: Option<String>) {
        self.leftovers.push(Leftover { document: document.clone(), span, replacement });
    }

    pub fn is_edited(&self, path: &Path, span: Span) -> bool {
        let overlaps = |edit: &Edit| edit.span.start < span.end && span.start < edit.span.end;
        self.edits.get(path).is_some_and(|edits| edits.iter().any(overlaps))
    }

    pub fn add(&mut self, other: Self) {
        self.created.extend(other.created);
        self.copied.extend(other.copied);
        self.renamed.extend(other.renamed);
        self.relinked.extend(other.relinked);
        self.warnings.extend(other.warnings);
        self.leftovers.extend(other.leftovers);
        for (document, edits) in other.sources.values().zip(other.edits.into_values()) {
            self.edit(document, edits);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.edits.is_empty() && !self.has_file_operations()
    }

    pub fn has_file_operations(&self) -> bool {
        !self.created.is_empty() || !self.copied.is_empty() || !self.renamed.is_empty()
    }

    /// The documents that are edited, as they were.
    pub fn sources(&self) -> impl Iterator<Item = &Arc<Document>> {
        self.sources.values()
    }

    /// Where `path` is once the renames are made.
    pub fn path_after(&self, path: &Path) -> PathBuf {
        self.renamed.iter().fold(path.into(), |path, (from, to)| paths::after_move(&path, from, to))
    }

    pub fn source(&self, path: &Path) -> Option<&Arc<Document>> {
        self.sources.get(path)
    }

    /// Each edited document with its edits in order. Edits that overlap are an error.
    pub fn ordered_edits(&self) -> Result<Vec<(&Arc<Document>, Vec<Edit>)>> {
        let mut all = Vec::new();
        for (document, edits) in self.sources.values().zip(self.edits.values()) {
            if let Some(offset) = first_overlap(edits) {
                return Err(format!(
                    "Two edits overlap on line {} of {}, so nothing was changed. This is a fault in \
                     skill-lsp; please report it.",
                    document.lines().line_of(offset) + 1,
                    code(paths::file_name(&document.path)),
                ));
            }
            all.push((document, merge_edits(edits.clone())));
        }
        Ok(all)
    }
}
