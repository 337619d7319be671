//! The paths that have been read, so that events about other paths cost nothing.

use std::ffi::OsString;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use dashmap::{DashMap, DashSet};
use rustc_hash::FxBuildHasher;

use super::disk::composed;
use crate::workspace::ChangedPaths;

/// The limit of Linux, which ends a loop of symlinks.
pub const MAX_SYMLINK_HOPS: usize = 40;

/// Every path here has the symlinks above its last part followed.
#[derive(Default)]
pub struct ObservedPaths {
    nodes: DashMap<OsString, Node, FxBuildHasher>,
    /// A hash of each path that was asked for by name. A collision costs a needless recheck.
    names: DashSet<u64, FxBuildHasher>,
}

#[derive(Clone)]
pub enum Node {
    /// `max_watches` is the highest limit under which a watch was tried.
    Folder {
        is_listed: bool,
        max_watches: usize,
    },
    Symlink {
        target: PathBuf,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EventKind {
    /// The file's text or permissions have changed.
    Modified,
    /// The path was created, removed or renamed.
    Replaced,
}

impl ObservedPaths {
    pub fn node(&self, path: &Path) -> Option<Node> {
        Some(self.nodes.get(&*composed(path.as_os_str()))?.clone())
    }

    pub fn add_node(&self, path: &Path, node: Node) {
        let mut known = self.nodes.entry(composed(path.as_os_str()).into()).or_insert(node.clone());
        if let (
            Node::Folder { is_listed, max_watches },
            Node::Folder { is_listed: lists, max_watches: max },
        ) = (&mut *known, node)
        {
            (*is_listed, *max_watches) = (*is_listed || lists, max.max(*max_watches));
        }
    }

    pub fn add_name(&self, path: &Path) {
        self.names.insert(hash(path));
    }

    /// Returns whether any folder or symlink was among the changes.
    pub fn remove_nodes(&self, changes: &ChangedPaths) -> bool {
        let has_node = changes.iter().any(|path| self.node(path).is_some());
        if has_node {
            self.nodes.retain(|path, _| !changes.cover(Path::new(path)));
        }
        has_node
    }

    /// The canonical form of an event's path, unless the event cannot change anything that was read.
    pub fn find(&self, path: &Path, kind: EventKind) -> Option<PathBuf> {
        let parent = self.canonicalize(path.parent()?, &mut 0)?;
        let path = parent.join(path.file_name()?);
        let changes_listing = kind == EventKind::Replaced
            && matches!(self.node(&parent), Some(Node::Folder { is_listed: true, .. }));
        (changes_listing || self.names.contains(&hash(&path)))
            .then(|| composed(path.as_os_str()).into_owned().into())
    }

    /// Works on an observed folder, without reading the disk.
    fn canonicalize(&self, folder: &Path, hops: &mut usize) -> Option<PathBuf> {
        let Some((parent, name)) = folder.parent().zip(folder.file_name()) else {
            return Some(folder.into());
        };
        let folder = self.canonicalize(parent, hops)?.join(name);
        let Node::Symlink { target } = self.node(&folder)? else { return Some(folder) };
        *hops += 1;
        if *hops > MAX_SYMLINK_HOPS { None } else { self.canonicalize(&target, hops) }
    }
}

fn hash(path: &Path) -> u64 {
    FxBuildHasher.hash_one(composed(path.as_os_str()))
}
