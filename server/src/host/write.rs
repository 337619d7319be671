//! Applies a `Change` to the disk. Each file is at all times wholly old or wholly new.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::staged_file::StagedFile;
use super::{Disk, interrupt};
use crate::document::Document;
use crate::fs::{FileSystem, describe_error};
use crate::refactor::Change;
use crate::refactor::Relink;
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
    Relinked(&'a Relink),
    MadeFolder(&'a Path),
}

/// All new texts are staged first. If a later step fails, the earlier ones are taken back.
pub fn apply(change: &Change) -> Result<(), Failure> {
    let mut done = Vec::new();
    interrupt::deferred(|| {
        try_apply(change, &mut done).map_err(|(path, cause)| {
            let changed = done.iter().rev().filter_map(|step| step.undo().err()).collect();
            Failure { path: path.into(), cause, changed }
        })
    })
}

fn try_apply<'a>(change: &'a Change, done: &mut Vec<Step<'a>>) -> Result<(), (&'a Path, String)> {
    let first = change.edits.keys().next().map_or(Path::new(""), PathBuf::as_path);
    let mut staged_files = Vec::new();
    for (document, edits) in change.ordered_edits().map_err(|cause| (first, cause))? {
        let text = apply_edits(&document.text, &edits);
        staged_files.push((
            document,
            stage_replacement(document, &text).map_err(|cause| (&*document.path, cause))?,
        ));
    }
    for (from, to) in &change.renamed {
        ensure_free(from, to).map_err(|cause| (&**from, cause))?;
    }
    for (path, text) in &change.created {
        let created =
            make_parent(path, done).and_then(|()| StagedFile::new(path, text.as_bytes())?.create());
        created.map_err(|error| (&**path, describe_error(&error)))?;
        done.push(Step::Created(path));
    }
    for (from, to) in &change.copied {
        let copied = make_parent(to, done).and_then(|()| StagedFile::copy(from, to)?.create());
        copied.map_err(|error| (&**to, describe_error(&error)))?;
        done.push(Step::Created(to));
    }
    for (document, staged) in staged_files {
        staged.replace().map_err(|error| (&*document.path, describe_error(&error)))?;
        done.push(Step::Replaced(document));
    }
    for (from, to) in &change.renamed {
        // An earlier rename may have taken the path.
        ensure_free(from, to).map_err(|cause| (&**from, cause))?;
        let moved = make_parent(to, done).and_then(|()| fs::rename(from, to));
        moved.map_err(|error| (&**from, describe_error(&error)))?;
        done.push(Step::Renamed(from, to));
    }
    for link in &change.relinked {
        set_target(&link.path, &link.target)
            .map_err(|error| (&*link.path, describe_error(&error)))?;
        done.push(Step::Relinked(link));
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
            Self::Replaced(old) => (&*old.path, replace(&old.path, old.text.as_bytes()).is_ok()),
            Self::Renamed(from, to) => (to, fs::rename(to, from).is_ok()),
            Self::Relinked(link) => (&*link.path, set_target(&link.path, &link.old_target).is_ok()),
            Self::MadeFolder(path) => (path, fs::remove_dir(path).is_ok()),
        };
        if is_undone { Ok(()) } else { Err(path.into()) }
    }
}

fn stage_replacement(old: &Document, new: &str) -> Result<StagedFile, String> {
    let describe = |error: io::Error| describe_error(&error);
    if fs::metadata(&old.path).map_err(describe)?.permissions().readonly() {
        return Err("it is read-only".into());
    }
    let staged = StagedFile::new(&old.path, new.as_bytes()).map_err(describe)?;
    // A file that two skills link to is fixed by whichever comes first.
    let current = fs::read(&old.path).map_err(describe)?;
    if current != old.text.as_bytes() && current != new.as_bytes() {
        return Err("it changed while it was being checked".into());
    }
    Ok(staged)
}

/// Where case is ignored, the file that is to be renamed may itself be found under the new name.
fn ensure_free(from: &Path, to: &Path) -> Result<(), String> {
    let is_itself = from.as_os_str().eq_ignore_ascii_case(to) && !is_listed(to);
    if fs::symlink_metadata(to).is_ok() && !is_itself {
        return Err(format!("{} exists already", paths::file_name(to)));
    }
    Ok(())
}

/// Writes a file of our own, whether or not it exists.
pub(crate) fn save(path: &Path, bytes: &[u8]) -> Result<(), String> {
    if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        return Err("it is not a regular file".into());
    }
    let make_folder = || fs::create_dir_all(paths::parent(path));
    interrupt::deferred(|| make_folder().and_then(|()| replace(path, bytes)))
        .map_err(|error| describe_error(&error))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    StagedFile::new(path, bytes)?.replace()
}

/// Whether the path's folder has an entry that is spelled exactly so.
fn is_listed(path: &Path) -> bool {
    let entries = Disk.list(paths::parent(path)).unwrap_or_default();
    entries.iter().any(|(name, _)| Some(&**name) == path.file_name())
}

/// Gives the symlink its new target, if an editor has made the rename that broke it. No edit of
/// the protocol can do that.
pub fn finish_relink(link: &Relink) -> io::Result<()> {
    let is_due = fs::read_link(&link.path).is_ok_and(|target| target == link.old_target)
        && !link.path.exists()
        && paths::parent(&link.path).join(&link.target).exists();
    if is_due { set_target(&link.path, &link.target) } else { Ok(()) }
}

#[cfg(unix)]
fn set_target(link: &Path, target: &Path) -> io::Result<()> {
    let make = |path: &Path| std::os::unix::fs::symlink(target, path);
    let staged =
        tempfile::Builder::new().prefix(".skill-lsp-").make_in(paths::parent(link), make)?;
    staged.persist(link).map_err(|error| error.error)
}

/// Windows cannot rename over a link to a folder. The new link is made first, since that needs a privilege.
#[cfg(windows)]
fn set_target(link: &Path, target: &Path) -> io::Result<()> {
    use std::os::windows::fs::{FileTypeExt, symlink_dir, symlink_file};

    let staged = link.with_file_name(".skill-lsp-link");
    if fs::symlink_metadata(link)?.file_type().is_symlink_dir() {
        symlink_dir(target, &staged)?;
        fs::remove_dir(link)?;
    } else {
        symlink_file(target, &staged)?;
    }
    fs::rename(staged, link)
}
