//! What rules and editor features read: the disk and its index, with the open buffers laid over them.

mod changed_paths;
pub(crate) mod client_folders;
mod derived;
mod file_context;
pub mod files;
mod folder;
pub mod generated;
mod git_ignores;
mod git_index;
pub mod guideline;
mod house_files;
mod index;
mod inherited;
mod listing;
mod lookups;
mod mentions;
pub mod name_index;

mod plugin;
mod protection;
pub mod readers;
pub mod reference_graph;
mod repository;
pub mod resolve;
mod resolved_path;
mod script;
pub mod settings;
mod skill;
mod skills_folders;
pub mod traverse;
mod walk;

pub use changed_paths::ChangedPaths;
pub use file_context::FileContext;
pub use files::FileCache;
pub use folder::Folder;
pub use git_ignores::{GitIgnores, IgnoreSettings};
pub use house_files::LoadedSchema;
pub use index::Index;
pub use inherited::{common_git_folder, git_folder, is_ignored_below};
pub use lookups::Siblings;
pub use protection::Protection;
pub use resolved_path::ResolvedPath;
pub use skill::Skill;
pub use walk::ScanPlan;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::FxHashMap;

use crate::config::Options;
use crate::document::Document;
use crate::fs::FileSystem;
use crate::text::paths;

/// Cheap to clone, and a clone can go to another thread.
#[derive(Clone)]
pub struct Workspace {
    pub files: Arc<FileCache>,
    /// Whether a program of this name is on `PATH`.
    pub is_on_path: fn(&str) -> bool,
    /// Whether a path is the user's home folder. Reads nothing there.
    pub is_home: fn(&Path) -> bool,
    /// Reads git's config files for a folder's repository.
    pub ignore_settings: fn(&Workspace, &Path) -> IgnoreSettings,
    pub buffers: Arc<Buffers>,
    /// The folders that the user opened or named.
    pub roots: Arc<Vec<PathBuf>>,
    /// May be empty. A skill's folder and its siblings are then read on demand.
    pub index: Arc<Index>,
    pub options: Arc<Options>,
    /// Set only for a refactoring, which warns of the links and settings there that it breaks.
    pub home: Option<PathBuf>,
    /// The skill file of the current request, if the editor opened it through a symlink.
    pub opened_through: Option<ResolvedPath>,
    /// The user is typing, so a result that takes a search of the repository is left out.
    pub is_interactive: bool,
    /// Set once nobody waits for the result. A long search then ends early.
    pub cancelled: Arc<AtomicBool>,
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

impl Workspace {
    /// Starts with no buffers and an empty index, and takes every program to be installed.
    pub fn new(fs: Arc<dyn FileSystem>, roots: Vec<PathBuf>, options: Options) -> Self {
        Self {
            files: Arc::new(FileCache::new(fs)),
            is_on_path: |_| true,
            is_home: |_| false,
            ignore_settings: |_, _| IgnoreSettings::default(),
            buffers: Arc::default(),
            roots: Arc::new(roots),
            index: Arc::default(),
            options: Arc::new(options),
            home: None,
            opened_through: None,
            is_interactive: false,
            cancelled: Arc::default(),
        }
    }

    /// The same workspace, with an index that is built afresh.
    pub fn indexed(mut self, plan: &ScanPlan) -> Self {
        self.index = Arc::new(Index::build(&self, plan));
        self
    }

    pub fn has_program(&self, name: &str) -> bool {
        (self.is_on_path)(name)
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    pub fn document(&self, path: &Path) -> Arc<Document> {
        match self.buffer(path) {
            Some(buffer) => buffer.document.clone(),
            None => self.files.document(path),
        }
    }

    pub fn buffer(&self, path: &Path) -> Option<&Buffer> {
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
        self.buffers.get(path).is_some_and(|buffer| buffer.origin == Origin::Unsaved)
    }

    pub fn has_unsaved(&self) -> bool {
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

    /// Whether nothing at all has this path, so that a file can be given it.
    pub fn is_free(&self, path: &Path) -> bool {
        !self.exists(path) && !self.files.is_dangling(path)
    }

    /// `path` for a message: from the outermost root that contains it, or from the home folder.
    pub fn display(&self, path: &Path) -> String {
        let roots = self.roots.iter().filter(|root| paths::is_within(path, root));
        match (roots.min_by_key(|root| root.as_os_str().len()), &self.home) {
            (Some(root), _) => paths::relative(root, path),
            (None, Some(home)) if paths::is_within(path, home) => {
                format!("~/{}", paths::relative(home, path))
            }
            (None, _) => path.display().to_string(),
        }
    }

    /// The innermost root that contains `path`.
    pub fn root_of(&self, path: &Path) -> Option<&Path> {
        let containing = self.roots.iter().filter(|root| paths::is_within(path, root));
        containing.max_by_key(|root| root.as_os_str().len()).map(PathBuf::as_path)
    }
}
