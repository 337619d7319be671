//! Single reads, without a cache.

use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::model::Document;
use crate::model::catalog::Summary;
use crate::model::document::Unreadable;
use crate::model::files::{Item, Listing};
use crate::spec::limits::FILE_BYTES;

/// Changes whenever a file's content may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    pub len: u64,
    modified: Option<SystemTime>,
    /// On Unix, the inode and its change time, which a copy that keeps dates still alters.
    identity: (u64, i64),
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        fs::metadata(path).ok().map(|metadata| Self::from(&metadata))
    }

    fn from(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        let identity = {
            use std::os::unix::fs::MetadataExt;
            (metadata.ino(), metadata.ctime() ^ metadata.ctime_nsec())
        };
        #[cfg(not(unix))]
        let identity = (0, 0);
        Self { len: metadata.len(), modified: metadata.modified().ok(), identity }
    }
}

pub fn read_document(path: &Path) -> Document {
    read_stamped(path).0
}

pub fn read_stamped(path: &Path) -> (Document, Option<Stamp>) {
    let failed = |cause| Document::failed(path.to_path_buf(), cause);
    let metadata = match fs::metadata(path) {
        Ok(metadata) => metadata,
        Err(error) => return (failed(Unreadable::Io(explain(path, &error))), None),
    };
    // Opening a named pipe would wait for a writer.
    let document = if !metadata.is_file() {
        failed(Unreadable::Io("it is not a regular file".into()))
    } else if metadata.len() > FILE_BYTES {
        failed(Unreadable::TooLarge)
    } else {
        match read_bytes(path, metadata.len(), FILE_BYTES + 1) {
            Ok(bytes) => Document::from_bytes(path.to_path_buf(), bytes),
            Err(error) => failed(Unreadable::Io(explain(path, &error))),
        }
    };
    (document, Some(Stamp::from(&metadata)))
}

/// A skill's name and description, from the start of the file if the frontmatter fits there.
pub fn read_summary(path: &Path) -> Summary {
    const HEAD_BYTES: u64 = 4096;
    let head = fs::metadata(path)
        .is_ok_and(|metadata| metadata.is_file())
        .then(|| read_bytes(path, HEAD_BYTES, HEAD_BYTES));
    let head =
        head.and_then(Result::ok).map(|bytes| Document::from_bytes(path.to_path_buf(), bytes));
    match head.filter(|head| {
        head.frame()
            .is_some_and(|frame| frame.close.is_some() && frame.body_start < head.text.len())
    }) {
        Some(head) => Summary::of(&head),
        None => Summary::of(&read_document(path)),
    }
}

/// A file of our own, of any size.
pub fn read_whole(path: &Path) -> Result<Vec<u8>, String> {
    fs::read(path).map_err(|error| explain(path, &error))
}

pub fn read_listing(folder: &Path) -> Option<Listing> {
    let items = fs::read_dir(folder).ok()?.flatten().filter_map(|entry| {
        let kind = entry.file_type().ok()?;
        let item = match kind.is_symlink() {
            true => Item { is_folder: fs::metadata(entry.path()).ok()?.is_dir(), is_symlink: true },
            false => Item { is_folder: kind.is_dir(), is_symlink: false },
        };
        Some((entry.file_name().into_string().ok()?, item))
    });
    Some(Listing::new(items))
}

pub fn read_item(path: &Path) -> Option<Item> {
    let own = fs::symlink_metadata(path).ok()?;
    match own.is_symlink() {
        true => Some(Item { is_folder: fs::metadata(path).ok()?.is_dir(), is_symlink: true }),
        false => Some(Item { is_folder: own.is_dir(), is_symlink: false }),
    }
}

pub fn real_path(path: &Path) -> Option<PathBuf> {
    dunce::canonicalize(path).ok()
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
