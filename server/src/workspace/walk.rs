//! Chooses the folders that the index holds, and rereads only those that a change affects.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::folder::Folder;
use super::inherited::InheritedRules;
use super::traverse::{Pending, Traversal, WalkPath};
use super::{ChangedPaths, Workspace};
use crate::spec::clients::CLIENTS;
use crate::spec::fields::{SKILL_FILE, SKILLS_FOLDER};
use crate::text::paths;

const MANY_ROOTS: usize = 64;

/// Where to walk. The siblings of a root that is a skill, and the clients' folders above each
/// root, are always added as context.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ScanPlan {
    /// The folders whose skills are to be checked.
    pub checked: Vec<PathBuf>,
    /// Further folders, for the names and the links in them.
    pub context: Vec<PathBuf>,
    /// A level of folders that would exceed this limit is left out.
    pub max_folders: Option<usize>,
}

/// How a folder was read, the strongest mode first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ScanMode {
    Checked,
    Context,
    /// As context for its own files only, since git ignores the folder and not its siblings.
    Ignored,
    /// As context, without its subfolders.
    Shallow,
}

/// Keyed by the path's bytes, which hash much faster than its components.
pub type Folders = FxHashMap<OsString, (Arc<Folder>, ScanMode)>;

pub fn walk(
    workspace: &Workspace,
    plan: &ScanPlan,
    known: &Folders,
    changes: &ChangedPaths,
) -> Folders {
    let mut walk = Walk { max_folders: plan.max_folders, ..Walk::new(workspace, known, changes) };
    if plan.checked.len() > MANY_ROOTS {
        list_folders_above(workspace, &plan.checked);
    }
    let starts = plan.checked.iter().filter_map(|root| Some(walk.start_at(root)?.0)).collect();
    walk.descend(starts, ScanMode::Checked);
    let starts = plan.context.iter().filter_map(|root| walk.start_at(root));
    let (context, ignored): (Vec<_>, Vec<_>) =
        starts.partition(|(_, mode)| *mode == ScanMode::Context);
    for (starts, mode) in [(context, ScanMode::Context), (ignored, ScanMode::Ignored)] {
        walk.descend(starts.into_iter().map(|(start, _)| start).collect(), mode);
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

/// Warms the cache: each ancestor of a root is probed for some twenty names, which one listing
/// answers. Folders outside the workspace may be huge, so they are not listed.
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

/// `root` and the folders in it, the nearest first.
pub fn folders_with_scripts(
    workspace: &Workspace,
    known: &Folders,
    root: &Path,
    max_folders: usize,
) -> Vec<Arc<Folder>> {
    let changes = ChangedPaths::default();
    let mut walk = Walk::new(workspace, known, &changes);
    let starts = Vec::from_iter(walk.start_at(root).map(|(start, _)| start));
    // Other threads of the pool may be blocked, waiting for this result.
    let traversal = Traversal { max_folders, is_parallel: false, ..Traversal::UNLIMITED };
    let found = traversal.run(workspace, starts, |route, outer| {
        let folder = walk.read_one(route, &outer);
        let inner = subfolders(&folder, route).collect();
        (folder, inner)
    });
    found.results
}

struct Walk<'a> {
    workspace: &'a Workspace,
    known: &'a Folders,
    changes: &'a ChangedPaths,
    max_folders: Option<usize>,
    folders: Folders,
    /// The canonical path of each ancestor of a root, and the rules in force inside it.
    ancestors: FxHashMap<OsString, Arc<(PathBuf, InheritedRules)>>,
}

/// A folder that is still to be read, and the rules in force in its parent.
type Start = Pending<InheritedRules>;

impl<'a> Walk<'a> {
    fn new(workspace: &'a Workspace, known: &'a Folders, changes: &'a ChangedPaths) -> Self {
        Self {
            workspace,
            known,
            changes,
            max_folders: None,
            folders: Folders::default(),
            ancestors: FxHashMap::default(),
        }
    }

    /// A root is read even if git ignores it. Also returns the mode that the root gets as context.
    fn start_at(&mut self, root: &Path) -> Option<(Start, ScanMode)> {
        self.workspace.files.probe(root).filter(|item| item.is_folder)?;
        let (canonical, mut outer) = self.locate(root);
        let mut mode = ScanMode::Context;
        if outer.ignores(self.workspace, root, true) {
            if !outer.ignores_all {
                mode = ScanMode::Ignored;
            }
            outer = outer.without_ignores();
        }
        Some(((WalkPath::start(root.into(), canonical), outer), mode))
    }

    /// A folder's canonical path, and the rules in force in its parent.
    fn locate(&mut self, folder: &Path) -> (PathBuf, InheritedRules) {
        let files = &self.workspace.files;
        let (Some(parent), Some(name)) = (folder.parent(), folder.file_name()) else {
            return (
                files.canonicalize(folder).unwrap_or_else(|| folder.into()),
                InheritedRules::default(),
            );
        };
        let (canonical_parent, outer) = &*self.enter(parent);
        // On Windows, case and short names also change the canonical path.
        let may_differ = cfg!(windows) || files.probe(folder).is_some_and(|item| item.is_symlink);
        let canonical = if may_differ { files.canonicalize(folder) } else { None };
        (canonical.unwrap_or_else(|| canonical_parent.join(name)), outer.clone())
    }

    /// Like `locate`, with the rules in force inside the folder. The folder is not listed.
    fn enter(&mut self, folder: &Path) -> Arc<(PathBuf, InheritedRules)> {
        if let Some(known) = self.ancestors.get(folder.as_os_str()) {
            return known.clone();
        }
        let (workspace, (canonical, outer)) = (self.workspace, self.locate(folder));
        let has = |name: &str| workspace.files.probe(&folder.join(name)).is_some();
        let found = Arc::new((canonical, outer.enter(workspace, folder, has)));
        self.ancestors.insert(folder.into(), found.clone());
        found
    }

    /// Reads the folders and all below them. Symlinks are followed afterwards, so that a skill is
    /// indexed under its own path wherever the walk reaches that.
    fn descend(&mut self, mut starts: Vec<Start>, mode: ScanMode) {
        while !starts.is_empty() {
            starts = self.read(starts, mode);
            if !starts.is_empty() {
                self.retain_unread_targets(&mut starts, mode);
            }
        }
    }

    /// Keeps one symlink to each folder that has not been read.
    fn retain_unread_targets(&self, symlinks: &mut Vec<Start>, mode: ScanMode) {
        let read = self.folders.values().filter(|(_, known)| *known <= mode);
        let read: FxHashSet<&Path> = read.map(|(folder, _)| &*folder.canonical).collect();
        let mut taken = FxHashSet::default();
        symlinks.sort_by(|(a, _), (b, _)| paths::parent(&a.path).cmp(paths::parent(&b.path)));
        symlinks.retain(|(link, _)| {
            !read.contains(&*link.canonical) && taken.insert(link.canonical.clone())
        });
    }

    /// A symlink in a folder such as `.claude/skills` gives a skill a target, wherever the skill
    /// is.
    fn add_client_folders(&mut self, folder: &Path) {
        if self.folders.contains_key(folder.as_os_str()) || !self.workspace.is_folder(folder) {
            return;
        }
        let entered = self.enter(folder);
        let (canonical, inner) = &*entered;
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
            let route = WalkPath::start(path, canonical.join(name));
            if let Some(client_folder) = self.read_shallow((route.clone(), inner.clone())) {
                let starts = subfolders(&client_folder, &route)
                    .filter(|(route, _)| paths::file_name(&route.path) == SKILLS_FOLDER);
                self.descend(starts.collect(), ScanMode::Context);
            }
        }
    }

    fn add_siblings(&mut self, parent: &Path) {
        let Some(((route, outer), _)) = self.start_at(parent) else { return };
        let Some(parent) = self.read_shallow((route.clone(), outer)) else { return };
        // Checked before the probes below, which a folder of thousands of skills makes slow.
        if parent.folders.len() > self.remaining_folders() {
            return;
        }
        let skills = subfolders(&parent, &route).filter(|(route, _)| {
            !self.folders.contains_key(route.path.as_os_str())
                && self.workspace.is_file(&route.path.join(SKILL_FILE))
        });
        self.read(skills.collect(), ScanMode::Shallow);
    }

    /// `None` if the folder has already been read with its subfolders.
    fn read_shallow(&mut self, start: Start) -> Option<Arc<Folder>> {
        let path = start.0.path.clone();
        self.read(vec![start], ScanMode::Shallow);
        let (folder, mode) = self.folders.get(path.as_os_str())?;
        (*mode == ScanMode::Shallow).then(|| folder.clone())
    }

    /// Reads the folders that have not been read in `mode` or a stronger one, and unless `mode` is
    /// shallow their subfolders. Returns the symlinks to skills that it did not follow.
    fn read(&mut self, mut starts: Vec<Start>, mode: ScanMode) -> Vec<Start> {
        let is_unread = |route: &WalkPath| {
            self.folders.get(route.path.as_os_str()).is_none_or(|(_, known)| *known > mode)
        };
        starts.retain(|(route, _)| is_unread(route));
        // One start may be inside another.
        let start_paths: FxHashSet<OsString> =
            starts.iter().map(|(route, _)| route.path.clone().into()).collect();
        let traversal = Traversal {
            max_depth: if mode == ScanMode::Shallow { 0 } else { usize::MAX },
            max_folders: self.remaining_folders(),
            // A limited walk may be for a keystroke, which must not queue behind a search in the pool.
            is_parallel: self.max_folders.is_none(),
        };
        let found = traversal.run(self.workspace, starts, |route, outer| {
            let folder = self.read_one(route, &outer);
            let inner = subfolders(&folder, route)
                .filter(|(route, _)| {
                    is_unread(route) && !start_paths.contains(route.path.as_os_str())
                })
                .collect();
            let symlinks: Vec<Start> = symlinks_to_skills(&folder, route).collect();
            ((folder, symlinks), inner)
        });
        let mut all_symlinks = Vec::new();
        for (folder, symlinks) in found.results {
            self.folders.insert(folder.path.clone().into(), (folder, mode));
            all_symlinks.extend(symlinks);
        }
        all_symlinks
    }

    fn remaining_folders(&self) -> usize {
        self.max_folders.map_or(usize::MAX, |max| max.saturating_sub(self.folders.len()))
    }

    fn read_one(&self, route: &WalkPath, outer: &InheritedRules) -> Arc<Folder> {
        if let Some((known, _)) = self.known.get(route.path.as_os_str())
            && known.parent_fingerprint == outer.fingerprint
            && known.canonical.as_os_str() == route.canonical.as_os_str()
            && !known.is_affected_by(self.changes)
        {
            return known.clone();
        }
        Arc::new(Folder::read(self.workspace, route.path.clone(), route.canonical.clone(), outer))
    }
}

fn subfolders(folder: &Folder, route: &WalkPath) -> impl Iterator<Item = Start> {
    folder.folders.iter().map(|name| (route.child(name), folder.rules.clone()))
}

/// Other symlinks are never followed, since they may lead to a huge tree such as `/`.
fn symlinks_to_skills(folder: &Folder, route: &WalkPath) -> impl Iterator<Item = Start> {
    folder.links.iter().filter_map(|link| {
        let name =
            link.path.file_name().filter(|name| link.skill.is_some() || *name == SKILLS_FOLDER)?;
        let route = route.symlink(name, link.canonical.clone());
        (!route.is_loop()).then(|| (route, folder.rules.without_ignores()))
    })
}
