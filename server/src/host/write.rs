//! Applies a `Change` to the disk. Each file is at all times wholly old or wholly new.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::read::{describe_error, real_path};
use crate::document::Document;
use crate::refactor::Change;
use crate::text::{apply_edits, paths};

#[derive(Debug)]
pub struct Failure {
    pub path: PathBuf,
    pub cause: String,
    /// The files that were changed, and could not be put back.
    pub changed: Vec<PathBuf>,
}

/// What has been done, so that it can be taken back.
enum Step<'a> {
    Created(&'a Path),
    Replaced(&'a Document),
    Renamed(&'a Path, &'a Path),
    MadeFolder(&'a Path),
}

/// All new texts are written as drafts first. If a later step fails, the earlier ones are taken back.
pub fn apply(change: &Change) -> Result<(), Failure> {
    let mut done = Vec::new();
    try_apply(change, &mut done).map_err(|(path, cause)| {
        let changed = done.iter().rev().filter_map(|step| step.undo().err()).collect();
        Failure { path: path.into(), cause, changed }
    })
}

fn try_apply<'a>(change: &'a Change, done: &mut Vec<Step<'a>>) -> Result<(), (&'a Path, String)> {
    let first = change.edits.keys().next().map_or(Path::new(""), PathBuf::as_path);
    let mut drafts = Vec::new();
    for (document, edits) in change.ordered_edits().map_err(|cause| (first, cause))? {
        let text = apply_edits(&document.text, &edits);
        drafts.push((
            document,
            draft_replacement(document, &text).map_err(|cause| (&*document.path, cause))?,
        ));
    }
    for (from, to) in &change.renamed {
        ensure_free(to).map_err(|cause| (&**from, cause))?;
    }
    for (path, text) in &change.created {
        let created = make_parent(path, done).and_then(|()| create(path, text));
        created.map_err(|error| (&**path, describe_error(&error)))?;
        done.push(Step::Created(path));
    }
    for (document, (draft, path)) in drafts {
        draft.persist(&path).map_err(|error| (&*document.path, describe_error(&error.error)))?;
        done.push(Step::Replaced(document));
    }
    for (from, to) in &change.renamed {
        // An earlier one may have taken the place.
        ensure_free(to).map_err(|cause| (&**from, cause))?;
        let moved = make_parent(to, done).and_then(|()| fs::rename(from, to));
        moved.map_err(|error| (&**from, describe_error(&error)))?;
        done.push(Step::Renamed(from, to));
    }
    Ok(())
}

fn make_parent<'a>(path: &'a Path, done: &mut Vec<Step<'a>>) -> io::Result<()> {
    let missing: Vec<&Path> =
        path.ancestors().skip(1).take_while(|folder| !folder.exists()).collect();
    for folder in missing.into_iter().rev() {
        fs::create_dir_all(folder)?;
        done.push(Step::MadeFolder(folder));
    }
    Ok(())
}

impl Step<'_> {
    /// The error is the path that stays changed.
    fn undo(&self) -> Result<(), PathBuf> {
        let (path, is_undone) = match *self {
            Self::Created(path) => (path, fs::remove_file(path).is_ok()),
            Self::Replaced(old) => (&*old.path, save(&old.path, &old.text).is_ok()),
            Self::Renamed(from, to) => (to, fs::rename(to, from).is_ok()),
            Self::MadeFolder(path) => (path, fs::remove_dir(path).is_ok()),
        };
        if is_undone { Ok(()) } else { Err(path.into()) }
    }
}

/// The draft, and the path that it is to take. A symlink stays a symlink.
fn draft_replacement(old: &Document, new: &str) -> Result<(NamedTempFile, PathBuf), String> {
    let real = real_path(&old.path).ok_or("it no longer exists")?;
    let describe = |error: io::Error| describe_error(&error);
    let metadata = fs::metadata(&real).map_err(describe)?;
    if metadata.permissions().readonly() {
        return Err("it is read-only".into());
    }
    let draft = draft_beside(&real, new).map_err(describe)?;
    keep_owner(draft.as_file(), &metadata);
    draft.as_file().set_permissions(metadata.permissions()).map_err(describe)?;
    // A file that two skills link to is fixed by whichever comes first.
    let current = fs::read(&real).map_err(describe)?;
    if current != old.text.as_bytes() && current != new.as_bytes() {
        return Err("it changed while it was being checked".into());
    }
    Ok((draft, real))
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    draft_beside(path, text)?.persist_noclobber(path).map(drop).map_err(|error| error.error)
}

/// The folder is listed, since where case is ignored the file to be renamed would answer a probe.
fn ensure_free(path: &Path) -> Result<(), String> {
    let siblings = fs::read_dir(paths::parent(path)).into_iter().flatten().flatten();
    if siblings.map(|entry| entry.path()).any(|sibling| sibling == path) {
        return Err(format!("{} exists already", paths::file_name(path)));
    }
    Ok(())
}

/// Writes a file of our own, whether or not it exists.
pub(crate) fn save(path: &Path, text: &str) -> Result<(), String> {
    let write = || {
        let draft = draft_beside(path, text)?;
        if let Ok(metadata) = fs::metadata(path) {
            draft.as_file().set_permissions(metadata.permissions())?;
        }
        draft.persist(real_path(path).as_deref().unwrap_or(path)).map_err(|error| error.error)
    };
    write().map(drop).map_err(|error| describe_error(&error))
}

fn draft_beside(path: &Path, text: &str) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut draft = builder.prefix(".skill-lsp-").tempfile_in(paths::parent(path))?;
    draft.as_file_mut().write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

/// Only matters, and only works, when root fixes another user's file.
fn keep_owner(_draft: &fs::File, _original: &fs::Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(_draft, Some(_original.uid()), Some(_original.gid()));
    }
}
