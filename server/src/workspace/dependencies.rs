//! What a result was computed from, so that a change rechecks only the results that depend on it.

use std::hash::{BuildHasher, Hash};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Workspace;
use super::files::{Extent, Files, Item, Listing};
use super::readers::Survey;
use super::tracked::Tracked;
use crate::document::Document;

/// One thing that can be asked about a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Aspect {
    /// Whether there is a file or a folder.
    Item,
    /// A file's text, or a folder's entries.
    Content,
    RealPath,
    /// Whether a program of that name is on `PATH`.
    Program,
}

/// One thing that can be asked of the index. Paths are real ones, but for `Files`.
pub enum Lookup<'a> {
    /// The skills directly in a folder.
    Siblings(&'a Path),
    /// Those of them that answer to a word.
    Sibling(&'a Path, &'a str),
    /// Those of them that have the feature with this hash.
    Feature(&'a Path, u64),
    Places(&'a Path),
    /// The files at any depth of a folder.
    Files(&'a Path),
    AllSkills,
    /// The scripts in a folder that read frontmatter.
    Readers(&'a Path),
}

/// Kept as a hash. A collision costs a needless recheck.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Dependency(u64);

/// The dependencies that no longer hold.
pub type Changes = FxHashSet<Dependency>;

#[derive(Debug, Default)]
pub struct Dependencies(Box<[Dependency]>);

impl Dependency {
    /// On whether any buffer stands for a file that is not there.
    pub const ON_UNSAVED_FILES: Self = Self(0);

    pub fn on(aspect: Aspect, path: &Path) -> Self {
        Self(FxBuildHasher.hash_one((aspect, path.as_os_str())))
    }

    pub fn on_index(lookup: Lookup) -> Self {
        let (path, word) = match lookup {
            Lookup::Sibling(path, word) => (path, word),
            Lookup::Feature(path, hash) => {
                return Self(FxBuildHasher.hash_one((hash, path.as_os_str())));
            }
            Lookup::Siblings(path)
            | Lookup::Places(path)
            | Lookup::Files(path)
            | Lookup::Readers(path) => (path, ""),
            Lookup::AllSkills => (Path::new(""), ""),
        };
        Self(FxBuildHasher.hash_one((std::mem::discriminant(&lookup), path.as_os_str(), word)))
    }
}

impl Dependencies {
    /// Runs `work`, and notes all that it asks of the workspace.
    pub fn of<T>(workspace: &Workspace, work: impl FnOnce(&Workspace) -> T) -> (T, Self) {
        let recorder = Recorder { files: workspace.files, recorded: Mutex::default() };
        let result = work(&Workspace { files: &recorder, ..*workspace });
        let mut recorded = recorder.recorded.into_inner();
        recorded.sort_unstable();
        recorded.dedup();
        (result, Self(recorded.into()))
    }

    pub fn are_touched_by(&self, changes: &Changes) -> bool {
        if changes.len() < self.0.len() {
            return changes.iter().any(|change| self.0.binary_search(change).is_ok());
        }
        self.iter().any(|dependency| changes.contains(&dependency))
    }

    pub fn iter(&self) -> impl Iterator<Item = Dependency> {
        self.0.iter().copied()
    }
}

struct Recorder<'a> {
    files: &'a dyn Files,
    recorded: Mutex<Vec<Dependency>>,
}

impl Recorder<'_> {
    fn asking(&self, aspect: Aspect, path: &Path) -> &dyn Files {
        self.record(Dependency::on(aspect, path));
        self.files
    }
}

impl Files for Recorder<'_> {
    fn list(&self, folder: &Path) -> Result<Arc<Listing>, Arc<str>> {
        self.asking(Aspect::Content, folder).list(folder)
    }

    fn probe(&self, path: &Path) -> Option<Item> {
        self.asking(Aspect::Item, path).probe(path)
    }

    fn document(&self, path: &Path) -> Arc<Document> {
        self.asking(Aspect::Content, path).document(path)
    }

    fn read(&self, path: &Path, extent: Extent) -> Document {
        self.asking(Aspect::Content, path).read(path, extent)
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.asking(Aspect::RealPath, path).real_path(path)
    }

    fn size(&self, path: &Path) -> Option<u64> {
        self.asking(Aspect::Content, path).size(path)
    }

    fn tracked(&self, git_index: &Path) -> Arc<Tracked> {
        self.asking(Aspect::Content, git_index).tracked(git_index)
    }

    fn survey(&self, folder: &Path, make: &dyn Fn() -> Survey) -> Option<Arc<Survey>> {
        self.files.survey(folder, make)
    }

    fn is_executable(&self, path: &Path) -> bool {
        self.asking(Aspect::Content, path).is_executable(path)
    }

    fn has_program(&self, name: &str) -> bool {
        self.asking(Aspect::Program, Path::new(name)).has_program(name)
    }

    fn is_dangling(&self, path: &Path) -> bool {
        self.files.is_dangling(path)
    }

    fn shared_identity(&self, path: &Path) -> Option<(u64, u64)> {
        self.files.shared_identity(path)
    }

    fn is_large(&self, folder: &Path) -> bool {
        self.files.is_large(folder)
    }

    fn record(&self, dependency: Dependency) {
        self.recorded.lock().push(dependency);
        self.files.record(dependency);
    }

    fn is_cancelled(&self) -> bool {
        self.files.is_cancelled()
    }
}
