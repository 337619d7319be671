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
}

/// All new texts are written as drafts first, so most failures leave everything as it was.
pub fn apply(change: &Change) -> Result<(), Failure> {
    let at = |path: &Path| {
        let path = path.to_path_buf();
        move |cause| Failure { path, cause }
    };
    let first = change.edits.keys().next().map_or(Path::new(""), PathBuf::as_path);
    let mut drafts = Vec::new();
    for (document, edits) in change.ordered_edits().map_err(at(first))? {
        let text = apply_edits(&document.text, &edits);
        drafts.push(draft_replacement(document, &text).map_err(at(&document.path))?);
    }
    for (from, to) in &change.renamed {
        ensure_free(to).map_err(at(from))?;
    }
    for (path, text) in &change.created {
        create(path, text).map_err(|error| describe_error(&error)).map_err(at(path))?;
    }
    for (draft, path) in drafts {
        draft.persist(&path).map_err(|error| describe_error(&error.error)).map_err(at(&path))?;
    }
    for (from, to) in &change.renamed {
        let moved = fs::create_dir_all(paths::parent(to)).and_then(|()| fs::rename(from, to));
        moved.map_err(|error| describe_error(&error)).map_err(at(from))?;
    }
    Ok(())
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
    fs::create_dir_all(paths::parent(path))?;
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
