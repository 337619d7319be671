//! Single reads, without a cache.

use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::document::{Document, Unreadable};
use crate::spec::fields::SKILL_FILE;
use crate::spec::limits::FILE_BYTES;
use crate::text::paths;
use crate::workspace::files::{Extent, Item, Listing};

/// Enough for nearly any frontmatter.
const HEAD_BYTES: u64 = 4096;

pub fn read_document(path: &Path, extent: Extent) -> Document {
    read_described(path, extent, &fs::metadata(path))
}

/// Like `read_document`, for a caller that has the file's metadata.
pub fn read_described(path: &Path, extent: Extent, metadata: &io::Result<Metadata>) -> Document {
    #[cfg(debug_assertions)]
    panic_for_tests(path);
    let failed = |cause| Document::failed(path.to_path_buf(), cause);
    let read = |expected: u64, most: u64| match read_bytes(path, expected, most) {
        Ok(bytes) => Document::from_bytes(path.to_path_buf(), bytes),
        Err(error) => failed(Unreadable::Io(explain(path, &error))),
    };
    let length = match metadata {
        Err(error) => return failed(Unreadable::Io(explain(path, error))),
        // Opening a named pipe would wait for a writer.
        Ok(metadata) if !metadata.is_file() => {
            return failed(Unreadable::Io("it is not a regular file".into()));
        }
        Ok(metadata) if metadata.len() > FILE_BYTES => return failed(Unreadable::TooLarge),
        Ok(metadata) => metadata.len(),
    };
    if extent == Extent::Frontmatter && length > HEAD_BYTES {
        let head = read(HEAD_BYTES, HEAD_BYTES);
        if head
            .frame()
            .is_some_and(|frame| frame.close.is_some() && frame.body_start < head.text.len())
        {
            return head;
        }
    }
    read(length, FILE_BYTES + 1)
}

/// A file of any size.
pub fn read_whole(path: &Path) -> Result<Vec<u8>, String> {
    fs::read(path).map_err(|error| explain(path, &error))
}

pub fn read_at_most(path: &Path, most: u64) -> Result<Vec<u8>, String> {
    read_bytes(path, 0, most).map_err(|error| explain(path, &error))
}

/// False for a pipe, a socket or a device. Opening one of those may wait forever.
pub fn is_regular_file(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| metadata.is_file())
}

pub fn read_listing(folder: &Path) -> Result<Listing, String> {
    let describe = |error: io::Error| describe_error(&error);
    let mut items = Vec::new();
    for entry in fs::read_dir(folder).map_err(describe)? {
        let entry = entry.map_err(describe)?;
        let kind = match entry.file_type() {
            // It was deleted after the folder was opened.
            Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
            kind => kind.map_err(describe)?,
        };
        let plain = Item { is_folder: kind.is_dir(), is_symlink: false };
        // Git on macOS commits the composed name, and the file answers to that too.
        let name = entry.file_name();
        let composed = name
            .to_str()
            .filter(|_| cfg!(target_os = "macos"))
            .map(|name| name.nfc().collect::<String>());
        items.push((
            composed.map_or(name, OsString::from),
            if kind.is_symlink() { linked_item(&entry.path()) } else { Some(plain) },
        ));
    }
    Ok(Listing::new(items.into_iter()))
}

pub fn has_more_entries_than(folder: &Path, count: usize) -> bool {
    fs::read_dir(folder).is_ok_and(|mut entries| entries.nth(count).is_some())
}

pub fn read_item(path: &Path) -> Option<Item> {
    let own = fs::symlink_metadata(path).ok()?;
    // Where case is ignored, `docs/skill.md` must not make a skill of its folder.
    if !cfg!(target_os = "linux") && paths::file_name(path) == SKILL_FILE && !is_listed(path) {
        return None;
    }
    if own.is_symlink() {
        return linked_item(path);
    }
    Some(Item { is_folder: own.is_dir(), is_symlink: false })
}

/// Whether its folder has an entry that is spelled exactly so.
pub fn is_listed(path: &Path) -> bool {
    let mut entries = fs::read_dir(paths::parent(path)).into_iter().flatten().flatten();
    entries.any(|entry| Some(&*entry.file_name()) == path.file_name())
}

fn linked_item(link: &Path) -> Option<Item> {
    Some(Item { is_folder: fs::metadata(link).ok()?.is_dir(), is_symlink: true })
}

#[cfg(unix)]
pub fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    fs::metadata(path).map_or(true, |metadata| metadata.permissions().mode() & 0o111 != 0)
}

#[cfg(not(unix))]
pub fn is_executable(_: &Path) -> bool {
    true
}

pub fn is_on_path(program: &Path) -> bool {
    which::which(program).is_ok()
}

/// Lets tests of a debug build see what a panic does: reading a file of this name causes one.
#[cfg(debug_assertions)]
fn panic_for_tests(path: &Path) {
    static NAME: std::sync::LazyLock<Option<std::ffi::OsString>> =
        std::sync::LazyLock::new(|| std::env::var_os("SKILL_LSP_PANIC_ON"));
    assert!(NAME.as_ref().is_none_or(|name| !path.ends_with(name)), "asked to fail");
}

pub fn real_path(path: &Path) -> Option<PathBuf> {
    let real = fs::canonicalize(path).ok()?;
    if !cfg!(windows) {
        return Some(real);
    }
    // Paths are compared without this prefix. The standard library adds it to a long one by itself.
    // The crate `dunce` keeps it on a long path, which would then not lie within its short parent.
    let text = real.to_str()?;
    let shared = text.strip_prefix(r"\\?\UNC\").map(|rest| format!(r"\\{rest}"));
    Some(shared.as_deref().or(text.strip_prefix(r"\\?\")).unwrap_or(text).into())
}

/// Equal for the hard links of one file. `None` for a file with one name, or where we cannot tell.
pub fn shared_identity(_path: &Path) -> Option<(u64, u64)> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let metadata = fs::metadata(_path).ok().filter(|metadata| metadata.nlink() > 1)?;
        Some((metadata.dev(), metadata.ino()))
    }
    #[cfg(not(unix))]
    None
}

fn read_bytes(path: &Path, expected: u64, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected as usize + 1);
    File::open(path)?.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn explain(path: &Path, error: &io::Error) -> String {
    match fs::read_link(path) {
        Ok(target) if error.kind() == io::ErrorKind::NotFound => {
            format!("it is a symlink to `{}`, which does not exist", target.display())
        }
        _ => describe_error(error),
    }
}

/// The system's words, without its error number.
pub fn describe_error(error: &io::Error) -> String {
    let words = error.to_string();
    words.split(" (os error").next().unwrap_or(&words).to_lowercase()
}
