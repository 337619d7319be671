//! The view that rules and editor features share: the disk, with open buffers laid over it.

pub mod catalog;
pub(crate) mod client_folders;
pub mod dependencies;
pub mod files;
mod folder;
pub mod guideline;
mod index;
mod inherited;
mod lookups;
mod outer_ignores;
mod plugin;
pub mod reach;
pub mod readers;
pub mod resolve;
mod scoped;
pub mod settings;
mod skill;
mod snapshot;
mod subject;
pub mod tracked;
mod walk;

pub use folder::Folder;
pub use index::Index;
pub use inherited::is_ignored_below;
pub use lookups::Siblings;
pub(crate) use outer_ignores::OuterIgnores;
pub use scoped::Scoped;
pub use skill::Skill;
pub use snapshot::Snapshot;
pub use subject::Subject;
pub use walk::Plan;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::dependencies::{Aspect, Dependency};
use self::files::Files;
use crate::config::Options;
use crate::document::Document;
use crate::text::paths;

#[derive(Clone, Copy)]
pub struct Workspace<'a> {
    pub files: &'a dyn Files,
    pub buffers: &'a Buffers,
    /// The folders that the user opened or named.
    pub roots: &'a [PathBuf],
    /// It may be empty. What lies around a skill is then read when it is needed.
    pub catalog: &'a Index,
    pub options: &'a Options,
}

pub type Buffers = FxHashMap<PathBuf, Buffer>;

/// Text that stands in for a file.
#[derive(Clone, Debug)]
pub struct Buffer {
    pub document: Arc<Document>,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// An editor decoded it from a file, and may have dropped a byte order mark on the way.
    /// If that file is deleted, links to it are broken although the buffer is still open.
    Editor,
    /// It has not been saved yet, and counts as a file.
    Unsaved,
}

impl<'a> Workspace<'a> {
    pub fn document(&self, path: &Path) -> Arc<Document> {
        match self.buffer(path) {
            Some(buffer) => buffer.document.clone(),
            None => self.files.document(path),
        }
    }

    pub fn buffer(&self, path: &Path) -> Option<&'a Buffer> {
        self.files.record(Dependency::on(Aspect::Content, path));
        self.buffers.get(path)
    }

    /// The file on disk behind an editor's buffer, or else the document itself.
    pub fn stored(&self, document: &Arc<Document>) -> Arc<Document> {
        match self.buffers.get(&document.path) {
            Some(buffer) if buffer.origin == Origin::Editor => self.files.document(&document.path),
            _ => document.clone(),
        }
    }

    pub fn is_unsaved(&self, path: &Path) -> bool {
        self.files.record(Dependency::on(Aspect::Item, path));
        self.buffers.get(path).is_some_and(|buffer| buffer.origin == Origin::Unsaved)
    }

    pub fn has_unsaved(&self) -> bool {
        self.files.record(Dependency::ON_UNSAVED_FILES);
        self.buffers.values().any(|buffer| buffer.origin == Origin::Unsaved)
    }

    pub fn is_file(&self, path: &Path) -> bool {
        match self.files.probe(path) {
            Some(item) => !item.is_folder,
            None => self.is_unsaved(path),
        }
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.files.probe(path).is_some_and(|item| item.is_folder)
    }

    pub fn exists(&self, path: &Path) -> bool {
        self.files.probe(path).is_some() || self.buffers.contains_key(path)
    }

    /// The file of this name in `folder`, or in the nearest folder above it that has one.
    pub fn nearest(&self, name: &str, folder: &Path) -> Option<PathBuf> {
        let mut file = folder.join(name);
        while !self.is_file(&file) {
            file.pop();
            if !file.pop() {
                return None;
            }
            file.push(name);
        }
        Some(file)
    }

    /// The nearest folder with a `.git`, from `folder` upwards.
    pub(crate) fn repository_of<'p>(&self, folder: &'p Path) -> Option<&'p Path> {
        folder.ancestors().find(|folder| self.files.probe(&folder.join(".git")).is_some())
    }

    /// Whether nothing at all has this path, so that a file can be given it.
    pub fn is_free(&self, path: &Path) -> bool {
        !self.exists(path) && !self.files.is_dangling(path)
    }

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

    /// The innermost root that holds `path`.
    pub fn root_of(&self, path: &Path) -> Option<&'a Path> {
        let holders = self.roots.iter().filter(|root| paths::is_within(path, root));
        holders.max_by_key(|root| root.as_os_str().len()).map(PathBuf::as_path)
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
