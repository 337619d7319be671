//! The operating system's file system.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::fs::{FileSystem, FileType, Metadata};

pub struct Disk;

impl FileSystem for Disk {
    fn read(&self, path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
        let file = File::open(path)?;
        // The spare byte lets the second read see the end without growing the buffer.
        let mut bytes = Vec::with_capacity(file.metadata()?.len().min(max_bytes) as usize + 1);
        file.take(max_bytes).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileType)>> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            match entry.file_type() {
                // The entry was deleted after the folder was opened.
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                own_type => {
                    entries.push((composed(&entry.file_name()).into(), file_type(own_type?)))
                }
            }
        }
        Ok(entries)
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let own = fs::symlink_metadata(path)?;
        let is_symlink = own.is_symlink();
        let target = if is_symlink { fs::metadata(path).unwrap_or(own) } else { own };
        #[cfg(unix)]
        let is_executable = std::os::unix::fs::MetadataExt::mode(&target) & 0o111 != 0;
        #[cfg(not(unix))]
        let is_executable = true;
        let file_type = file_type(target.file_type());
        Ok(Metadata { file_type, is_symlink, len: target.len(), is_executable })
    }

    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        fs::read_link(path)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        let canonical = fs::canonicalize(path)?;
        let Some(text) = canonical.to_str().filter(|_| cfg!(windows)) else { return Ok(canonical) };
        // Paths are compared without the `\\?\` prefix, which the standard library adds back when needed.
        // The crate `dunce` keeps it on a long path, which would then not lie within its short parent.
        let share = text.strip_prefix(r"\\?\UNC\").map(|rest| format!(r"\\{rest}"));
        Ok(share.as_deref().or(text.strip_prefix(r"\\?\")).unwrap_or(text).into())
    }
}

fn file_type(own: fs::FileType) -> FileType {
    match own {
        _ if own.is_symlink() => FileType::Symlink,
        _ if own.is_dir() => FileType::Folder,
        _ if own.is_file() => FileType::File,
        _ => FileType::Special,
    }
}

/// Git on macOS commits a name in its composed form, and the file opens by that name too.
pub fn composed(name: &OsStr) -> Cow<'_, OsStr> {
    match cfg!(target_os = "macos").then(|| name.to_str()).flatten() {
        Some(name) => Cow::Owned(name.nfc().collect::<String>().into()),
        None => name.into(),
    }
}
