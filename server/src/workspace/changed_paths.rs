//! The files and folders that have changed since an index was built.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::text::paths;

/// Keyed by the paths' bytes, which hash much faster than their components.
#[derive(Debug, Default)]
pub struct ChangedPaths {
    paths: FxHashSet<OsString>,
    parents: FxHashSet<OsString>,
}

impl ChangedPaths {
    pub fn is_empty(&self) -> bool {
        self.paths.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Path> {
        self.paths.iter().map(Path::new)
    }

    /// Whether an entry of `folder` has changed, or the folder itself may have been replaced.
    pub fn affect(&self, folder: &Path) -> bool {
        !self.is_empty() && (self.parents.contains(folder.as_os_str()) || self.cover(folder))
    }

    /// Whether `path`, or a folder above it, has changed.
    pub fn cover(&self, path: &Path) -> bool {
        paths::ancestors(path).any(|ancestor| self.paths.contains(ancestor.as_os_str()))
    }
}

impl FromIterator<PathBuf> for ChangedPaths {
    fn from_iter<I: IntoIterator<Item = PathBuf>>(changed: I) -> Self {
        let paths: FxHashSet<OsString> = changed.into_iter().map(OsString::from).collect();
        let parents = paths.iter().map(|path| paths::parent(Path::new(path)).into()).collect();
        Self { paths, parents }
    }
}
