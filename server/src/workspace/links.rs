//! Paths that lead through symlinks or hard links.

use std::path::{Path, PathBuf};

use super::{Skill, Workspace};
use crate::text::paths;

impl Workspace<'_> {
    /// Whether two paths lead to the same file or folder.
    pub fn is_same(&self, one: &Path, other: &Path) -> bool {
        one == other
            || self
                .files
                .real_path(one)
                .is_some_and(|real| self.files.real_path(other) == Some(real))
    }

    /// Like `is_same`, and true of two hard links to one file too.
    pub(crate) fn is_one_file(&self, one: &Path, other: &Path) -> bool {
        let identity = |path| self.files.shared_identity(path);
        self.is_same(one, other) || identity(other).is_some_and(|own| identity(one) == Some(own))
    }

    /// Whether `path` is `holder` or lies in it, as it is spelled or by way of symlinks.
    pub fn leads_into(&self, path: &Path, holder: &Path) -> bool {
        let real = |path| self.files.real_path(path);
        paths::is_within(path, holder)
            || real(path)
                .zip(real(holder))
                .is_some_and(|(path, holder)| paths::is_within(&path, &holder))
    }

    /// The path with the symlinks above its last part followed. It need not exist.
    pub fn without_links_above(&self, path: &Path) -> PathBuf {
        for folder in path.ancestors().skip(1) {
            if let Some(real) = self.files.real_path(folder) {
                return paths::after_move(path, folder, &real);
            }
        }
        path.to_path_buf()
    }

    /// The path by which the index knows a file of a skill, whichever link `path` leads through.
    pub fn real_place(&self, path: &Path) -> PathBuf {
        let Some(skill) = Skill::owning(self, path) else { return path.to_path_buf() };
        // A link of another name is what a client calls the skill by.
        match skill.at_real_place(self).filter(|real| real.folder_name() == skill.folder_name()) {
            Some(real) if path == skill.file => real.file,
            // Of a folder with a linked SKILL.md, only that file is elsewhere.
            Some(real) if self.is_same(&real.root, &skill.root) => {
                paths::after_move(path, &skill.root, &real.root)
            }
            _ => path.to_path_buf(),
        }
    }

    /// A real path as each root that holds it spells it. A root may itself lie behind a link.
    pub fn in_roots(&self, real: &Path) -> impl Iterator<Item = PathBuf> {
        self.roots.iter().filter_map(move |root| {
            let real_root =
                self.files.real_path(root).filter(|root| paths::is_within(real, root))?;
            Some(paths::after_move(real, &real_root, root))
        })
    }

    /// Whether `path`, with its symlinks followed, stays in the workspace or in the folder `home`.
    /// Only such a file is shown or written on the word of a skill.
    pub fn confines(&self, path: &Path, home: &Path) -> bool {
        let Some(existing) = path
            .ancestors()
            .find(|part| self.files.probe(part).is_some() || self.files.is_dangling(part))
        else {
            return false;
        };
        let real = |path: &Path| self.files.real_path(path);
        // `home` counts only outside the workspace. Inside, it may be a symlink that leads out.
        let outside_home = self.root_of(home).is_none().then_some(home);
        let mut bounds =
            self.roots.iter().map(PathBuf::as_path).chain(outside_home).filter_map(real);
        real(existing).is_some_and(|path| bounds.any(|bound| paths::is_within(&path, &bound)))
    }
}
