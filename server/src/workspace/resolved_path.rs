//! Resolves a path through symlinks, once, into a `ResolvedPath`.

use std::path::{Path, PathBuf};

use super::Workspace;
use crate::text::paths;

#[derive(Clone, Debug)]
pub struct ResolvedPath {
    /// As the user, the editor or a skill wrote it.
    pub spelled: PathBuf,
    /// With every symlink followed. Components that do not exist are kept as they are.
    pub canonical: PathBuf,
    /// `canonical` under the spelling of the workspace root that contains it, since a root may
    /// itself be behind a symlink. `None` outside the workspace, or behind a dangling symlink.
    pub in_workspace: Option<PathBuf>,
    pub exists: bool,
    /// A symlink on the path cannot be followed, so `canonical` proves nothing.
    is_dangling: bool,
}

impl ResolvedPath {
    pub fn is_same_path_as(&self, other: &Self) -> bool {
        self.canonical == other.canonical
    }

    /// Whether the path is `folder` or inside it, as spelled or through symlinks.
    pub fn is_within(&self, folder: &Self) -> bool {
        paths::is_within(&self.spelled, &folder.spelled) || self.resolves_within(folder)
    }

    /// Whether the path is still inside `folder` once symlinks are followed.
    pub fn resolves_within(&self, folder: &Self) -> bool {
        folder.exists && !self.is_dangling && paths::is_within(&self.canonical, &folder.canonical)
    }
}

impl Workspace {
    /// `path` need not exist.
    pub fn resolve_path(&self, path: &Path) -> ResolvedPath {
        self.resolve_up_to(path, path)
    }

    /// Like `resolve_path`, but does not follow the last component. This is the directory entry
    /// that a rename would move.
    pub fn resolve_entry(&self, path: &Path) -> ResolvedPath {
        self.resolve_up_to(path, paths::parent(path))
    }

    /// Whether the last component is a symlink whose target exists. Cheaper than `resolve_path`.
    pub fn is_symlink(&self, path: &Path) -> bool {
        self.files.probe(path).is_some_and(|item| item.is_symlink)
    }

    /// `None` unless `is_symlink`.
    pub fn resolve_symlink(&self, path: &Path) -> Option<ResolvedPath> {
        self.is_symlink(path).then(|| self.resolve_path(path))
    }

    pub fn is_same_path(&self, one: &Path, other: &Path) -> bool {
        one == other || self.resolve_path(one).is_same_path_as(&self.resolve_path(other))
    }

    /// Stops a skill from making us read or write outside the workspace. `fallback_root` stands
    /// for the workspace when the user opened or named a skill that is outside every root.
    pub fn is_inside_workspace(&self, path: &Path, fallback_root: &Path) -> bool {
        let path = self.resolve_path(path);
        // A `fallback_root` that is spelled inside the workspace may be a symlink that leads out.
        path.in_workspace.is_some()
            || (self.root_of(fallback_root).is_none()
                && path.resolves_within(&self.resolve_path(fallback_root)))
    }

    /// Follows the symlinks in `last_followed`, which is `path` or its ancestor.
    fn resolve_up_to(&self, path: &Path, last_followed: &Path) -> ResolvedPath {
        let (mut canonical, mut is_dangling) = (path.to_path_buf(), false);
        for ancestor in last_followed.ancestors() {
            if let Some(target) = self.files.canonicalize(ancestor) {
                canonical = paths::after_move(path, ancestor, &target);
                break;
            }
            is_dangling |= self.files.is_dangling(ancestor) || self.files.probe(ancestor).is_some();
        }
        ResolvedPath {
            spelled: path.to_path_buf(),
            in_workspace: self.spell_from_root(&canonical, path).filter(|_| !is_dangling),
            canonical,
            exists: self.files.probe(path).is_some(),
            is_dangling,
        }
    }

    /// Roots can overlap through symlinks. The `preferred` spelling then wins, or else the first.
    fn spell_from_root(&self, canonical: &Path, preferred: &Path) -> Option<PathBuf> {
        let mut spellings = self.roots.iter().filter_map(|root| {
            let canonical_root = self.files.canonicalize(root)?;
            paths::is_within(canonical, &canonical_root)
                .then(|| paths::after_move(canonical, &canonical_root, root))
        });
        let first = spellings.next()?;
        if first == preferred {
            return Some(first);
        }
        Some(spellings.find(|spelling| spelling == preferred).unwrap_or(first))
    }
}
