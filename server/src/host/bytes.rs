//! Files that need not be text.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use super::read::{describe_error, real_path};
use crate::text::paths;

/// False for a pipe, a socket or a device. Opening one of those may wait forever.
pub fn is_regular_file(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| metadata.is_file())
}

pub fn read_at_most(path: &Path, most: u64) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes));
    read.map_err(|error| describe_error(&error))?;
    Ok(bytes)
}

/// The file is at all times wholly old or wholly new. A symlink stays a symlink.
pub fn save(path: &Path, bytes: &[u8]) -> Result<(), String> {
    let real = real_path(path).unwrap_or_else(|| path.to_path_buf());
    if real.exists() && !is_regular_file(&real) {
        return Err("it is not a regular file".into());
    }
    replace(&real, bytes).map_err(|error| describe_error(&error))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = paths::parent(path);
    fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut draft = builder.prefix(".skill-lsp-").tempfile_in(folder)?;
    if let Ok(old) = fs::metadata(path) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(path).map(drop).map_err(|error| error.error)
}
