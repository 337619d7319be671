//! The one traversal of a folder tree, and the one rule for symlink loops. The index, discovery
//! and `pack` each decide which subfolders to enter.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::Workspace;
use super::files::EntryType;
use crate::text::paths;

/// A file or a folder, with the route that led to it.
#[derive(Clone)]
pub struct WalkPath {
    /// From the start of the traversal, through any symlinks.
    pub path: PathBuf,
    pub canonical: PathBuf,
    /// The canonical folders that contain the symlinks on the route.
    symlink_parents: Vec<PathBuf>,
}

impl WalkPath {
    pub fn start(path: PathBuf, canonical: PathBuf) -> Self {
        Self { path, canonical, symlink_parents: Vec::new() }
    }

    /// An entry of this folder that is not a symlink.
    pub fn child(&self, name: &OsStr) -> Self {
        Self {
            path: self.path.join(name),
            canonical: self.canonical.join(name),
            symlink_parents: self.symlink_parents.clone(),
        }
    }

    /// The symlink `name` in this folder, whose canonical path is `target`.
    pub fn symlink(&self, name: &OsStr, target: PathBuf) -> Self {
        let mut symlink = Self { canonical: target, ..self.child(name) };
        symlink.symlink_parents.push(self.canonical.clone());
        symlink
    }

    /// Any entry of this folder. `None` for a dangling symlink.
    pub fn entry(&self, workspace: &Workspace, name: &OsStr, item: EntryType) -> Option<Self> {
        if !item.is_symlink {
            return Some(self.child(name));
        }
        Some(self.symlink(name, workspace.files.canonicalize(&self.canonical.join(name))?))
    }

    /// Whether this folder contains a symlink on its own route, so that descending would reach
    /// that symlink again.
    pub fn is_loop(&self) -> bool {
        self.symlink_parents.iter().any(|parent| is_loop(parent, &self.canonical))
    }
}

/// Whether a symlink in the canonical folder `parent` leads back to itself through `target`.
pub(super) fn is_loop(parent: &Path, target: &Path) -> bool {
    paths::is_within(parent, target)
}

/// A folder to visit, and what the visitor passed down to it.
pub type Pending<S> = (WalkPath, S);

#[derive(Clone, Copy)]
pub struct Traversal {
    /// The starts have depth 0.
    pub max_depth: usize,
    /// A level that would exceed this total is left out whole, so that the result is deterministic.
    pub max_folders: usize,
    /// False where the caller must not wait for the thread pool.
    pub is_parallel: bool,
}

pub enum Cutoff {
    TooDeep,
    TooManyFolders,
}

pub struct Traversed<T> {
    /// One for each visited folder, in breadth-first order.
    pub results: Vec<T>,
    /// The limit that ended the traversal, and the first depth that was left out.
    pub cutoff: Option<(Cutoff, usize)>,
}

impl Traversal {
    pub const UNLIMITED: Self =
        Self { max_depth: usize::MAX, max_folders: usize::MAX, is_parallel: true };

    /// Visits `starts` and then, level by level, the subfolders that `visit` returns. The
    /// subfolders of a loop are never visited. Ends early if the workspace is cancelled.
    pub fn run<S: Send, T: Send>(
        self,
        workspace: &Workspace,
        starts: Vec<Pending<S>>,
        visit: impl Fn(&WalkPath, S) -> (T, Vec<Pending<S>>) + Sync,
    ) -> Traversed<T> {
        let visit = |(folder, state): Pending<S>| {
            let (result, subfolders) = visit(&folder, state);
            (result, if folder.is_loop() { Vec::new() } else { subfolders })
        };
        let (mut level, mut depth, mut results) = (starts, 0, Vec::new());
        while !level.is_empty() && !workspace.is_cancelled() {
            if depth > self.max_depth {
                return Traversed { results, cutoff: Some((Cutoff::TooDeep, depth)) };
            } else if results.len() + level.len() > self.max_folders {
                return Traversed { results, cutoff: Some((Cutoff::TooManyFolders, depth)) };
            }
            let folders = std::mem::take(&mut level);
            let visited: Vec<_> = if self.is_parallel {
                folders.into_par_iter().map(visit).collect()
            } else {
                folders.into_iter().map(visit).collect()
            };
            for (result, subfolders) in visited {
                results.push(result);
                level.extend(subfolders);
            }
            depth += 1;
        }
        Traversed { results, cutoff: None }
    }
}
