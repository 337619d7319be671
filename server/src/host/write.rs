//! Replaces a file so that it is at all times wholly old or wholly new.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use super::read::{describe_error, real_path};
use crate::model::paths;

/// Writes `new` over `path`, unless its content is no longer `old`. A symlink stays a symlink.
pub fn replace(path: &Path, old: &str, new: &str) -> Result<(), String> {
    let real = real_path(path).ok_or("it no longer exists")?;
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
    if current != old.as_bytes() && current != new.as_bytes() {
        return Err("it changed while it was being checked".into());
    }
    draft.persist(&real).map(drop).map_err(|error| describe(error.error))
}

/// Writes a file of our own, whether or not it exists.
pub fn save(path: &Path, text: &str) -> Result<(), String> {
    let write = || {
        let draft = draft_beside(path, text)?;
        if let Ok(metadata) = fs::metadata(path) {
            draft.as_file().set_permissions(metadata.permissions())?;
        }
        draft.persist(real_path(path).as_deref().unwrap_or(path)).map_err(|error| error.error)
    };
    write().map(drop).map_err(|error| describe_error(&error))
}

/// Renames a file, unless that would overwrite another.
pub fn rename(from: &Path, to: &Path) -> Result<(), String> {
    let siblings = fs::read_dir(paths::parent(to)).map_err(|error| describe_error(&error))?;
    if siblings.flatten().any(|entry| entry.path() == to) {
        return Err(format!("{} exists already", paths::file_name(to)));
    }
    fs::rename(from, to).map_err(|error| describe_error(&error))
}

fn draft_beside(path: &Path, text: &str) -> io::Result<tempfile::NamedTempFile> {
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
