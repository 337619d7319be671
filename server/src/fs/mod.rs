//! The file system as the core sees it. `host` implements it for the disk.

mod memory;

pub use memory::MemoryFs;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

/// All paths are absolute. Nothing is cached or parsed here: `workspace::FileCache` does that.
pub trait FileSystem: Send + Sync {
    /// The first `max_bytes` of a file. Check its type first, since reading a pipe may never end.
    fn read(&self, path: &Path, max_bytes: u64) -> io::Result<Vec<u8>>;

    /// A folder's entries, in any order. Symlinks are not followed.
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileType)>>;

    fn metadata(&self, path: &Path) -> io::Result<Metadata>;

    /// A symlink's target, as it is written.
    fn read_link(&self, path: &Path) -> io::Result<PathBuf>;

    /// The path with every symlink followed.
    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileType {
    File,
    Folder,
    Symlink,
    /// A pipe, a socket or a device.
    Special,
}

/// Describes a symlink's target. Only a dangling symlink has the type `Symlink`.
#[derive(Clone, Copy, Debug)]
pub struct Metadata {
    pub file_type: FileType,
    pub is_symlink: bool,
    pub len: u64,
    /// True on a system that has no execute bit.
    pub is_executable: bool,
}

/// The system's message, without its error number.
pub fn describe_error(error: &io::Error) -> String {
    let message = error.to_string();
    message.split(" (os error").next().unwrap_or(&message).to_lowercase()
}
