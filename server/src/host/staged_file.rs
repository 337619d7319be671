//! Writes new content to a temporary file, which then replaces the target atomically.

use std::fs::{self, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::text::paths;

pub struct StagedFile {
    /// Closed, since a change may have more files than a process can keep open.
    file: TempPath,
    /// The target's canonical path, so that a symlink to the target stays a symlink.
    path: PathBuf,
}

impl StagedFile {
    /// The temporary file gets the mode, the owner and the attributes of any file that is at `path`.
    pub fn new(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        // The library passes paths to Windows as they are, and a long one needs the canonical form.
        let path = match fs::canonicalize(path) {
            Ok(canonical) => canonical,
            Err(_) => {
                fs::canonicalize(paths::parent(path))?.join(path.file_name().unwrap_or_default())
            }
        };
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let mut file = builder.prefix(".skill-lsp-").tempfile_in(paths::parent(&path))?;
        if let Ok(old) = fs::metadata(&path) {
            copy_attributes(file.as_file(), &path, &old);
            file.as_file().set_permissions(old.permissions())?;
        }
        file.as_file_mut().write_all(bytes)?;
        file.as_file().sync_all()?;
        Ok(Self { file: file.into_temp_path(), path })
    }

    /// Stages `path` with the bytes and the permissions of `source`.
    pub fn copy(source: &Path, path: &Path) -> io::Result<Self> {
        // Opening a pipe could block for ever.
        if !fs::metadata(source)?.is_file() {
            return Err(io::Error::other("the original is not a regular file"));
        }
        let staged = Self::new(path, &[])?;
        fs::copy(source, &staged.file)?;
        Ok(staged)
    }

    /// Other hard links to the old file keep the old text.
    pub fn replace(self) -> io::Result<()> {
        self.file.persist(self.path).map_err(|error| error.error)
    }

    pub fn create(self) -> io::Result<()> {
        self.file.persist_noclobber(self.path).map_err(|error| error.error)
    }
}

/// Copies the owner and the attributes where allowed: only root can give a file away, but any member can keep its group.
#[cfg(unix)]
fn copy_attributes(staged: &fs::File, original: &Path, metadata: &Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};

    use rustix::fs::{XattrFlags, fsetxattr, getxattr, listxattr};

    /// Linux allows no more for the list of names, or for a value.
    const MAX_BYTES: usize = 64 << 10;
    let _ = fchown(staged, None, Some(metadata.gid()));
    let _ = fchown(staged, Some(metadata.uid()), None);
    let (mut names, mut value) = (vec![0u8; MAX_BYTES], vec![0u8; MAX_BYTES]);
    let length = listxattr(original, &mut names[..]).unwrap_or(0);
    for name in names[..length].split(|byte| *byte == 0).filter(|name| !name.is_empty()) {
        if let Ok(length) = getxattr(original, name, &mut value[..]) {
            let _ = fsetxattr(staged, name, &value[..length], XattrFlags::empty());
        }
    }
}

#[cfg(not(unix))]
fn copy_attributes(_: &fs::File, _: &Path, _: &Metadata) {}
