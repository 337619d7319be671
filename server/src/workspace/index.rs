//! The one owner of "the skills here": each once, with every path that leads to it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::catalog::{Catalog, Summary};
use super::folder::Folder;
use super::script::ScriptIndex;
use super::walk::{Folders, Plan, ScanMode, folders_with_scripts, walk};
use super::{ChangedPaths, Skill, Workspace, traverse};
use crate::spec::fields::SKILLS_FOLDER;
use crate::text::paths;

/// Bounds the wait for a local index, which a keystroke may build.
const MAX_LOCAL_FOLDERS: usize = 128;
/// Of folders, and of scripts. Past this limit, a search for scripts says that it is not complete.
const MAX_SEARCHED: usize = 50_000;

/// A value that never changes. An update makes a new one, which shares what stayed the same.
#[derive(Debug, Default)]
pub struct Index {
    folders: Folders,
    roots: FxHashSet<OsString>,
    /// Each skill at its best place.
    skills: Arc<Catalog>,
    /// Those of them that the plan asked to check.
    checked: Vec<Skill>,
    /// The skills directly in each folder, by its real path.
    siblings: FxHashMap<PathBuf, Arc<Catalog>>,
    /// Each folder that leads to a skill, by the skill's real folder.
    places: FxHashMap<PathBuf, Vec<PathBuf>>,
    /// By the folder that was searched. An empty cell is a search that was asked for and put off.
    scripts: DashMap<PathBuf, Arc<OnceLock<Arc<ScriptIndex>>>>,
    /// Stand-ins for the skills that this index does not cover, by the skill's folder.
    local_indexes: DashMap<PathBuf, Arc<Index>>,
}

/// A skill as one folder, or one link, shows it.
struct Sighting<'a> {
    skill: &'a Arc<Summary>,
    /// The real path of the folder or link, with its own name kept.
    location: PathBuf,
    mode: ScanMode,
    /// It is a link that the walk did not follow.
    is_link: bool,
}

impl Index {
    pub fn build(workspace: &Workspace, plan: &Plan) -> Self {
        Self::default().update(workspace, plan, &ChangedPaths::default())
    }

    /// The index after `changes`, or for another plan.
    pub fn update(&self, workspace: &Workspace, plan: &Plan, changes: &ChangedPaths) -> Self {
        let folders = walk(workspace, plan, &self.folders, changes);
        let sightings = sightings(&folders);
        let (mut skills, mut checked) = (Vec::new(), Vec::new());
        let mut siblings: FxHashMap<&Path, Vec<Arc<Summary>>> = FxHashMap::default();
        for same_skill in sightings
            .chunk_by(|a, b| a.skill.real_root.as_os_str() == b.skill.real_root.as_os_str())
        {
            let best = &same_skill[0];
            if !best.is_link {
                skills.push(best.skill.clone());
            }
            if !best.is_link && best.mode == ScanMode::Checked && !best.skill.is_excluded {
                checked.push(Skill::at(&best.skill.file));
            }
            for sighting in same_skill {
                let group = siblings.entry(paths::parent(&sighting.location)).or_default();
                if group.last().is_none_or(|last| last.real_root != sighting.skill.real_root) {
                    group.push(sighting.skill.clone());
                }
            }
        }
        let catalog = |(folder, skills): (&Path, Vec<Arc<Summary>>)| {
            let known = self.siblings.get(folder).filter(|known| known.skills() == skills);
            (folder.to_path_buf(), known.cloned().unwrap_or_else(|| Arc::new(Catalog::new(skills))))
        };
        let siblings: FxHashMap<PathBuf, Arc<Catalog>> =
            siblings.into_iter().map(catalog).collect();
        // Most workspaces have all their skills in one folder.
        let same = siblings.values().find(|catalog| catalog.skills() == skills).cloned();
        Self {
            skills: same.unwrap_or_else(|| Arc::new(Catalog::new(skills))),
            checked,
            siblings,
            places: places(&folders, &sightings),
            roots: plan.checked.iter().chain(&plan.context).map(OsString::from).collect(),
            folders,
            scripts: DashMap::new(),
            local_indexes: DashMap::new(),
        }
    }

    /// Whether both have the same folders, files and skills.
    pub fn has_same_layout(&self, other: &Self) -> bool {
        self.folders.len() == other.folders.len()
            && self.folders.iter().all(|(path, (folder, mode))| {
                other.folders.get(path).is_some_and(|(other, other_purpose)| {
                    mode == other_purpose
                        && (Arc::ptr_eq(folder, other) || folder.has_same_layout(other))
                })
            })
    }

    /// An index of one skill. It has the skill's siblings too, unless they are many.
    pub(super) fn local_index(&self, workspace: &Workspace, skill: &Skill) -> Arc<Self> {
        if let Some(known) = self.local_indexes.get(&skill.root) {
            return known.clone();
        }
        let context = vec![skill.root.clone()];
        let plan = Plan { context, max_folders: Some(MAX_LOCAL_FOLDERS), ..Plan::default() };
        // Other requests reuse the result, so a cancellation must not cut it short.
        let workspace = Workspace { cancelled: &AtomicBool::new(false), ..*workspace };
        let index = Arc::new(Self::build(&workspace, &plan));
        self.local_indexes.insert(skill.root.clone(), index.clone());
        index
    }

    /// Searches on first use. `None` if an interactive caller would have to wait for the search.
    pub(super) fn scripts_in(
        &self,
        workspace: &Workspace,
        folder: &Path,
    ) -> Option<Arc<ScriptIndex>> {
        let cell = self.scripts.entry(folder.into()).or_default().clone();
        if workspace.is_interactive {
            return cell.get().cloned();
        }
        Some(cell.get_or_init(|| Arc::new(self.search_scripts(workspace, folder))).clone())
    }

    pub fn has_pending_script_search(&self) -> bool {
        self.scripts.iter().any(|cell| cell.get().is_none())
    }

    pub fn run_pending_script_searches(&self, workspace: &Workspace) {
        let folders: Vec<PathBuf> = self.scripts.iter().map(|cell| cell.key().clone()).collect();
        for folder in folders {
            self.scripts_in(workspace, &folder);
        }
    }

    /// Gives this index the script searches of `old`, so that findings do not flicker.
    /// With `search_again`, they are redone. Returns whether any has another result.
    pub fn take_over_scripts(&self, workspace: &Workspace, old: &Self, search_again: bool) -> bool {
        let searched =
            old.scripts.iter().filter_map(|cell| Some((cell.key().clone(), cell.get()?.clone())));
        let mut has_changed = false;
        for (folder, mut scripts) in searched.collect::<Vec<_>>() {
            if search_again {
                let found = self.search_scripts(workspace, &folder);
                has_changed |= found != *scripts;
                scripts = Arc::new(found);
            }
            self.scripts.insert(folder, Arc::new(scripts.into()));
        }
        has_changed
    }

    fn search_scripts(&self, workspace: &Workspace, root: &Path) -> ScriptIndex {
        let (folders, has_all_folders) =
            folders_with_scripts(workspace, &self.folders, root, MAX_SEARCHED);
        let (mut scripts, mut searched) = (Vec::new(), 0);
        for folder in &folders {
            searched += folder.script_names().count();
            if searched > MAX_SEARCHED {
                break;
            }
            scripts.extend_from_slice(folder.scripts(workspace));
        }
        ScriptIndex { scripts, is_complete: has_all_folders && searched <= MAX_SEARCHED }
    }

    /// The skills to check. Excluded ones are left out.
    pub fn checked_skills(&self) -> &[Skill] {
        &self.checked
    }

    pub fn checked_folders(&self) -> impl Iterator<Item = &Folder> {
        let checked = self.folders.values().filter(|(_, mode)| *mode == ScanMode::Checked);
        checked.map(|(folder, _)| &**folder)
    }

    pub fn folders_affected_by(&self, changes: &ChangedPaths) -> impl Iterator<Item = &Folder> {
        let folders = self.folders.values().map(|(folder, _)| &**folder);
        folders.filter(|folder| folder.is_affected_by(changes))
    }

    pub fn folder(&self, path: &Path) -> Option<&Folder> {
        Some(&self.folders.get(path.as_os_str())?.0)
    }

    /// Whether the skill's files and its siblings have been read.
    pub fn covers(&self, skill: &Skill) -> bool {
        let is_read =
            |folder: &Path| self.mode(folder).is_some_and(|mode| mode != ScanMode::Shallow);
        self.roots.contains(skill.root.as_os_str())
            || (is_read(&skill.root) && is_read(skill.parent()))
    }

    pub fn is_checked(&self, folder: &Path) -> bool {
        self.mode(folder) == Some(ScanMode::Checked)
    }

    fn mode(&self, folder: &Path) -> Option<ScanMode> {
        Some(self.folders.get(folder.as_os_str())?.1)
    }

    /// The folder and those at any depth in it. `enters` decides for each of the latter.
    pub(super) fn tree(&self, path: &Path, enters: impl Fn(&Folder) -> bool) -> Vec<&Folder> {
        let mut tree: Vec<&Folder> = self.folder(path).into_iter().collect();
        let mut next = 0;
        while let Some(&folder) = tree.get(next) {
            let inner =
                folder.folders.iter().filter_map(|name| self.folder(&folder.path.join(&**name)));
            tree.extend(inner.filter(|inner| enters(inner)));
            next += 1;
        }
        tree
    }

    pub(super) fn skills(&self) -> &Catalog {
        &self.skills
    }

    pub(super) fn siblings_in(&self, real_folder: &Path) -> Option<&Arc<Catalog>> {
        self.siblings.get(real_folder)
    }

    pub(super) fn places_of(&self, real_root: &Path) -> &[PathBuf] {
        self.places.get(real_root).map_or(&[], Vec::as_slice)
    }
}

/// Sorted by skill, and for each skill with its best place first.
fn sightings(folders: &Folders) -> Vec<Sighting<'_>> {
    let mut sightings = Vec::new();
    for (folder, mode) in folders.values().filter(|(_, mode)| *mode != ScanMode::Ignored) {
        if let Some(skill) = &folder.skill {
            // A link that was followed is seen from the folder above too, under its own name.
            let above = folders.get(paths::parent(&folder.path).as_os_str());
            let location = match (above, folder.path.file_name()) {
                (Some((above, _)), Some(name)) => above.real.join(name),
                _ => folder.real.clone(),
            };
            sightings.push(Sighting { skill, location, mode: *mode, is_link: false });
        }
        for link in &folder.links {
            if let (Some(skill), Some(name)) = (&link.skill, link.path.file_name()) {
                let location = folder.real.join(name);
                sightings.push(Sighting { skill, location, mode: *mode, is_link: true });
            }
        }
    }
    sightings.sort_unstable_by(|a, b| a.rank().cmp(&b.rank()));
    sightings
}

impl Sighting<'_> {
    fn rank(&self) -> impl Ord {
        let real_root = self.skill.real_root.as_os_str();
        let is_elsewhere = self.location.as_os_str() != real_root;
        (real_root, self.is_link, self.mode, is_elsewhere, self.skill.file.as_os_str())
    }
}

/// A skill that is seen only once, and not through a link, is left out.
fn places(folders: &Folders, sightings: &[Sighting]) -> FxHashMap<PathBuf, Vec<PathBuf>> {
    let mut places: FxHashMap<PathBuf, Vec<PathBuf>> = FxHashMap::default();
    let mut add = |skill: &Summary, place: PathBuf| {
        places.entry(skill.real_root.clone()).or_default().push(place);
    };
    for same_skill in
        sightings.chunk_by(|a, b| a.skill.real_root.as_os_str() == b.skill.real_root.as_os_str())
    {
        for sighting in same_skill.iter().filter(|_| same_skill.len() > 1 || same_skill[0].is_link)
        {
            add(sighting.skill, sighting.skill.root().to_path_buf());
        }
    }
    let mut by_location = None;
    for (folder, _) in folders.values() {
        for link in folder.links.iter().filter(|link| link.skill.is_none()) {
            let is_loop = traverse::is_loop(&folder.real, &link.real);
            if is_loop && paths::file_name(&link.path) != SKILLS_FOLDER {
                continue;
            }
            let by_location: &BTreeMap<&Path, &Summary> = by_location.get_or_insert_with(|| {
                sightings.iter().map(|sighting| (&*sighting.location, &**sighting.skill)).collect()
            });
            let behind = by_location.range(&*link.real..);
            for (location, skill) in behind.take_while(|(at, _)| paths::is_within(at, &link.real)) {
                add(skill, skill.root().to_path_buf());
                add(skill, paths::after_move(location, &link.real, &link.path));
            }
        }
    }
    for places in places.values_mut() {
        places.sort();
        places.dedup();
    }
    places
}
