//! The one walk. It rereads only the folders that a change has touched.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::folder::Folder;
use super::inherited::Inherited;
use super::{ChangedPaths, Workspace};
use crate::spec::clients::CLIENTS;
use crate::spec::fields::{SKILL_FILE, SKILLS_FOLDER};
use crate::text::paths;

const MANY_ROOTS: usize = 64;

/// Where to walk. The siblings of a root that is a skill, and the clients' folders above each
/// root, are always added as context.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    /// The folders whose skills are to be checked.
    pub checked: Vec<PathBuf>,
    /// Further folders, for the names and the links in them.
    pub context: Vec<PathBuf>,
    /// A level of folders that would go past this limit is left out.
    pub max_folders: Option<usize>,
}

/// Why a folder was read, the strongest reason first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    Checked,
    Context,
    /// As context for its own files only, since git ignores it and not its siblings.
    Ignored,
    /// As context, without the folders in it.
    Glance,
}

/// Keyed by the path's bytes, which hash much faster than its components.
pub type Folders = FxHashMap<OsString, (Arc<Folder>, Purpose)>;

pub fn walk(
    workspace: &Workspace,
    plan: &Plan,
    known: &Folders,
    changes: &ChangedPaths,
) -> Folders {
    let mut walk = Walk { max_folders: plan.max_folders, ..Walk::new(workspace, known, changes) };
    if plan.checked.len() > MANY_ROOTS {
        list_folders_above(workspace, &plan.checked);
    }
    let starts = plan.checked.iter().filter_map(|root| Some(walk.start_at(root)?.0)).collect();
    walk.descend(starts, Purpose::Checked);
    let starts = plan.context.iter().filter_map(|root| walk.start_at(root));
    let (context, ignored): (Vec<_>, Vec<_>) =
        starts.partition(|(_, purpose)| *purpose == Purpose::Context);
    for (starts, purpose) in [(context, Purpose::Context), (ignored, Purpose::Ignored)] {
        walk.descend(starts.into_iter().map(|(start, _)| start).collect(), purpose);
    }
    let roots = || plan.checked.iter().chain(&plan.context);
    let mut seen = FxHashSet::default();
    for folder in roots().flat_map(|root| root.ancestors()) {
        if seen.insert(folder.as_os_str()) {
            walk.add_client_folders(folder);
        }
    }
    seen.clear();
    for root in roots() {
        let is_skill =
            walk.folders.get(root.as_os_str()).is_some_and(|(folder, _)| folder.skill.is_some())
                || workspace.is_file(&root.join(SKILL_FILE));
        if is_skill && seen.insert(paths::parent(root).as_os_str()) {
            walk.add_siblings(paths::parent(root));
        }
    }
    walk.folders
}

/// Each folder above a root is asked for some twenty names, one after another. Listed in parallel
/// beforehand, it answers from the cache. Folders outside the workspace may be vast.
fn list_folders_above(workspace: &Workspace, roots: &[PathBuf]) {
    let Some(top) = workspace.roots.first() else { return };
    let mut folders = FxHashSet::default();
    for root in roots {
        let mut folder = paths::parent(root);
        while paths::is_within(folder, top) && folders.insert(folder.as_os_str()) {
            folder = paths::parent(folder);
        }
    }
    folders.into_par_iter().for_each(|folder| _ = workspace.files.list(Path::new(folder)));
}

/// `root` and the folders in it, the nearest first, up to `most`. Skills are left out, but for one
/// such as `skill-tester`, which may work on the others.
/// It stays on the caller's thread, since other threads of the pool may be waiting for it.
pub fn folders_with_tools(
    workspace: &Workspace,
    known: &Folders,
    root: &Path,
    most: usize,
) -> Vec<Arc<Folder>> {
    let changes = ChangedPaths::default();
    let mut walk = Walk::new(workspace, known, &changes);
    let first = walk.start_at(root).map(|(start, _)| walk.read_one(start));
    let mut folders: Vec<Arc<Folder>> = first.into_iter().collect();
    let is_about_skills = |skill: &Folder| paths::file_name(&skill.path).contains("skill");
    let mut next = 0;
    while let Some(folder) = folders.get(next).filter(|_| folders.len() < most).cloned() {
        let inner = folder.folders.iter().map(|name| walk.read_one(child(&folder, name)));
        folders.extend(inner.filter(|inner| inner.skill.is_none() || is_about_skills(inner)));
        next += 1;
    }
    folders
}

struct Walk<'a> {
    workspace: &'a Workspace<'a>,
    known: &'a Folders,
    changes: &'a ChangedPaths,
    max_folders: Option<usize>,
    folders: Folders,
    /// The real path of each folder above a root, and what holds in it.
    above: FxHashMap<OsString, Arc<(PathBuf, Inherited)>>,
    /// The real paths of the folders above the roots.
    above_roots: FxHashSet<PathBuf>,
}

/// A folder that is still to be read.
struct Start {
    path: PathBuf,
    real: PathBuf,
    outer: Inherited,
}

impl<'a> Walk<'a> {
    fn new(workspace: &'a Workspace<'a>, known: &'a Folders, changes: &'a ChangedPaths) -> Self {
        Self {
            workspace,
            known,
            changes,
            max_folders: None,
            folders: Folders::default(),
            above: FxHashMap::default(),
            above_roots: FxHashSet::default(),
        }
    }

    /// A root is read even if git ignores it. The purpose is the one that it has as context.
    fn start_at(&mut self, root: &Path) -> Option<(Start, Purpose)> {
        self.workspace.files.probe(root).filter(|item| item.is_folder)?;
        let (real, mut outer) = self.locate(root);
        let mut purpose = Purpose::Context;
        if outer.ignores(self.workspace, root, true) {
            if !outer.ignores_all {
                purpose = Purpose::Ignored;
            }
            outer = outer.without_ignores();
        }
        Some((Start { path: root.to_path_buf(), real, outer }, purpose))
    }

    /// A folder's real path, and what holds in the folder above it.
    fn locate(&mut self, folder: &Path) -> (PathBuf, Inherited) {
        let files = self.workspace.files;
        let (Some(parent), Some(name)) = (folder.parent(), folder.file_name()) else {
            return (
                files.real_path(folder).unwrap_or_else(|| folder.into()),
                Inherited::default(),
            );
        };
        let (real_parent, outer) = &*self.inside(parent);
        // Windows has other spellings of a name too.
        let may_differ = cfg!(windows) || files.probe(folder).is_some_and(|item| item.is_symlink);
        let real = if may_differ { files.real_path(folder) } else { None };
        (real.unwrap_or_else(|| real_parent.join(name)), outer.clone())
    }

    /// Like `locate`, with what holds in the folder itself. The folder is not listed.
    fn inside(&mut self, folder: &Path) -> Arc<(PathBuf, Inherited)> {
        if let Some(known) = self.above.get(folder.as_os_str()) {
            return known.clone();
        }
        let (workspace, (real, outer)) = (self.workspace, self.locate(folder));
        let has = |name: &str| workspace.files.probe(&folder.join(name)).is_some();
        let found = Arc::new((real, outer.enter(workspace, folder, has)));
        self.above.insert(folder.into(), found.clone());
        found
    }

    /// Reads the folders and all below them, and then the skills that links in them lead to.
    fn descend(&mut self, mut starts: Vec<Start>, purpose: Purpose) {
        for start in &starts {
            self.add_root(&start.real);
        }
        while !starts.is_empty() {
            let mut with_links = Vec::new();
            while !starts.is_empty() && !self.workspace.is_cancelled() {
                for folder in self.read(std::mem::take(&mut starts), purpose) {
                    starts.extend(folder.folders.iter().map(|name| child(&folder, name)));
                    if !folder.links.is_empty() {
                        with_links.push(folder);
                    }
                }
            }
            with_links.sort_by(|a, b| a.path.cmp(&b.path));
            starts = self.follow_links(&with_links, purpose);
        }
    }

    /// Following only links to skills that the walk has not read, and each once, keeps a link to
    /// `/` or to an ancestor harmless.
    fn follow_links(&mut self, holders: &[Arc<Folder>], purpose: Purpose) -> Vec<Start> {
        let mut starts = Vec::new();
        if holders.is_empty() {
            return starts;
        }
        let read = self.folders.values().filter(|(_, known)| *known <= purpose);
        let mut known: FxHashSet<&Path> = read.map(|(folder, _)| &*folder.real).collect();
        for holder in holders {
            for link in &holder.links {
                let is_wanted =
                    link.skill.is_some() || paths::file_name(&link.path) == SKILLS_FOLDER;
                let is_loop = self.above_roots.contains(&link.real)
                    || paths::is_within(&holder.real, &link.real);
                if is_wanted && !is_loop && known.insert(&link.real) {
                    let outer = holder.inner.without_ignores();
                    starts.push(Start { path: link.path.clone(), real: link.real.clone(), outer });
                }
            }
        }
        starts
    }

    fn add_root(&mut self, real: &Path) {
        for folder in real.ancestors().skip(1) {
            if !self.above_roots.insert(folder.to_path_buf()) {
                break;
            }
        }
    }

    /// A link in `.claude/skills` and the like gives a skill a target, wherever the skill lies.
    fn add_client_folders(&mut self, folder: &Path) {
        if self.folders.contains_key(folder.as_os_str()) || !self.workspace.is_folder(folder) {
            return;
        }
        let inside = self.inside(folder);
        let (real, inner) = &*inside;
        if !inner.is_in_repository() && self.workspace.root_of(folder).is_none() {
            return;
        }
        for name in CLIENTS.iter().flat_map(|client| client.discovery.own_folders) {
            let path = folder.join(name);
            let is_there = self.workspace.is_folder(&path)
                && self.workspace.files.probe(&path.join(SKILLS_FOLDER)).is_some();
            if !is_there || inner.ignores(self.workspace, &path, true) {
                continue;
            }
            let start = Start { path, real: real.join(name), outer: inner.clone() };
            for holder in self.read(vec![start], Purpose::Glance) {
                let skills = holder.folders.iter().filter(|name| ***name == *SKILLS_FOLDER);
                self.descend(skills.map(|name| child(&holder, name)).collect(), Purpose::Context);
            }
        }
    }

    fn add_siblings(&mut self, parent: &Path) {
        let start = self.start_at(parent).map(|(start, _)| start);
        self.read(start.into_iter().collect(), Purpose::Glance);
        let Some((parent, Purpose::Glance)) = self.folders.get(parent.as_os_str()).cloned() else {
            return;
        };
        if self.would_exceed_limit(parent.folders.len()) {
            return;
        }
        let mut starts: Vec<Start> =
            parent.folders.iter().map(|name| child(&parent, name)).collect();
        starts.retain(|start| {
            !self.folders.contains_key(start.path.as_os_str())
                && self.workspace.is_file(&start.path.join(SKILL_FILE))
        });
        self.read(starts, Purpose::Glance);
    }

    /// Reads those of the folders that this walk has not yet read for as good a purpose.
    fn read(&mut self, mut starts: Vec<Start>, purpose: Purpose) -> Vec<Arc<Folder>> {
        starts.retain(|start| {
            self.folders.get(start.path.as_os_str()).is_none_or(|(_, known)| *known > purpose)
        });
        if self.would_exceed_limit(starts.len()) {
            return Vec::new();
        }
        // A limited walk may be for a keystroke, which must not queue behind a search in the pool.
        let read: Vec<Arc<Folder>> = if self.max_folders.is_some() {
            starts.into_iter().map(|start| self.read_one(start)).collect()
        } else {
            starts.into_par_iter().map(|start| self.read_one(start)).collect()
        };
        for folder in &read {
            self.folders.insert(folder.path.clone().into(), (folder.clone(), purpose));
        }
        read
    }

    fn would_exceed_limit(&self, added: usize) -> bool {
        self.max_folders.is_some_and(|max| self.folders.len() + added > max)
    }

    fn read_one(&self, start: Start) -> Arc<Folder> {
        if let Some((known, _)) = self.known.get(start.path.as_os_str())
            && known.read_under == start.outer.fingerprint
            && known.real.as_os_str() == start.real.as_os_str()
            && !known.is_affected_by(self.changes)
        {
            return known.clone();
        }
        Arc::new(Folder::read(self.workspace, start.path, start.real, &start.outer))
    }
}

fn child(folder: &Folder, name: &std::ffi::OsStr) -> Start {
    Start {
        path: folder.path.join(name),
        real: folder.real.join(name),
        outer: folder.inner.clone(),
    }
}
