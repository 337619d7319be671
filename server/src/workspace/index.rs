//! The index of a workspace: its folders, and each skill once, with every path that leads to it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::folder::Folder;
use super::name_index::{NameIndex, SkillSummary};
use super::script::ScriptIndex;
use super::walk::{Folders, ScanMode, ScanPlan, folders_with_scripts, walk};
use super::{ChangedPaths, Skill, Workspace, traverse};
use crate::spec::fields::SKILLS_FOLDER;
use crate::text::paths;

/// Bounds the wait for a local index, which a keystroke may build.
const MAX_LOCAL_FOLDERS: usize = 128;
/// A search for scripts ends after this many folders or scripts.
const MAX_SEARCHED: usize = 50_000;

/// Immutable. An update makes a new index, which shares the unchanged folders with the old one.
#[derive(Debug, Default)]
pub struct Index {
    folders: Folders,
    roots: FxHashSet<OsString>,
    /// Each skill once, under its preferred path.
    skills: Arc<NameIndex>,
    /// The skills that the plan asked to check.
    checked: Vec<Skill>,
    /// The skills directly in each folder, by the folder's canonical path.
    siblings: FxHashMap<PathBuf, Arc<NameIndex>>,
    /// Every path to a skill's folder, by the folder's canonical path.
    aliases: FxHashMap<PathBuf, Vec<PathBuf>>,
    /// By the folder that was searched. An empty cell is a search that a keystroke deferred.
    scripts: DashMap<PathBuf, Arc<OnceLock<Arc<ScriptIndex>>>>,
    /// Stand-ins for the skills that this index does not cover, by the skill's folder.
    local_indexes: DashMap<PathBuf, Arc<Index>>,
}

/// One folder or symlink through which the walk saw a skill.
struct Occurrence<'a> {
    skill: &'a Arc<SkillSummary>,
    /// The canonical path of the parent folder, joined with the entry's own name.
    location: PathBuf,
    mode: ScanMode,
    /// The entry is a symlink that the walk did not follow.
    is_link: bool,
}

impl Index {
    pub fn build(workspace: &Workspace, plan: &ScanPlan) -> Self {
        Self::default().update(workspace, plan, &ChangedPaths::default())
    }

    /// The index after `changes`, or for another plan.
    pub fn update(&self, workspace: &Workspace, plan: &ScanPlan, changes: &ChangedPaths) -> Self {
        let folders = walk(workspace, plan, &self.folders, changes);
        let occurrences = occurrences(&folders);
        let (mut skills, mut checked) = (Vec::new(), Vec::new());
        let mut siblings: FxHashMap<&Path, Vec<Arc<SkillSummary>>> = FxHashMap::default();
        for same_skill in occurrences.chunk_by(|a, b| {
            a.skill.canonical_root.as_os_str() == b.skill.canonical_root.as_os_str()
        }) {
            let best = &same_skill[0];
            if !best.is_link {
                skills.push(best.skill.clone());
            }
            if !best.is_link && best.mode == ScanMode::Checked && !best.skill.is_excluded {
                checked.push(Skill::at(&best.skill.file));
            }
            for occurrence in same_skill {
                let group = siblings.entry(paths::parent(&occurrence.location)).or_default();
                if group
                    .last()
                    .is_none_or(|last| last.canonical_root != occurrence.skill.canonical_root)
                {
                    group.push(occurrence.skill.clone());
                }
            }
        }
        let names = |(folder, skills): (&Path, Vec<Arc<SkillSummary>>)| {
            let known = self.siblings.get(folder).filter(|known| known.skills() == skills);
            (
                folder.to_path_buf(),
                known.cloned().unwrap_or_else(|| Arc::new(NameIndex::new(skills))),
            )
        };
        let siblings: FxHashMap<PathBuf, Arc<NameIndex>> =
            siblings.into_iter().map(names).collect();
        // Most workspaces have all their skills in one folder.
        let same = siblings.values().find(|names| names.skills() == skills).cloned();
        Self {
            skills: same.unwrap_or_else(|| Arc::new(NameIndex::new(skills))),
            checked,
            siblings,
            aliases: aliases(&folders, &occurrences),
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
                other.folders.get(path).is_some_and(|(other, other_mode)| {
                    mode == other_mode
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
        let plan =
            ScanPlan { context, max_folders: Some(MAX_LOCAL_FOLDERS), ..ScanPlan::default() };
        // Other requests reuse the result, so a cancellation must not cut it short.
        let workspace = Workspace { cancelled: Arc::default(), ..workspace.clone() };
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
    pub fn inherit_scripts(&self, workspace: &Workspace, old: &Self, search_again: bool) -> bool {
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
        let folders = folders_with_scripts(workspace, &self.folders, root, MAX_SEARCHED);
        let (mut scripts, mut searched) = (Vec::new(), 0);
        for folder in &folders {
            searched += folder.script_names().count();
            if searched > MAX_SEARCHED {
                break;
            }
            scripts.extend_from_slice(folder.scripts(workspace));
        }
        ScriptIndex { scripts }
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

    /// The folder and its descendants, without the subtrees for which `enters` is false.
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

    pub(super) fn skills(&self) -> &NameIndex {
        &self.skills
    }

    pub(super) fn siblings_in(&self, canonical_folder: &Path) -> Option<&Arc<NameIndex>> {
        self.siblings.get(canonical_folder)
    }

    pub(super) fn aliases_of(&self, canonical_root: &Path) -> &[PathBuf] {
        self.aliases.get(canonical_root).map_or(&[], Vec::as_slice)
    }
}

/// Sorted by skill, and for each skill with its preferred path first.
fn occurrences(folders: &Folders) -> Vec<Occurrence<'_>> {
    let mut occurrences = Vec::new();
    for (folder, mode) in folders.values().filter(|(_, mode)| *mode != ScanMode::Ignored) {
        if let Some(skill) = &folder.skill {
            // A link that was followed is seen from the folder above too, under its own name.
            let above = folders.get(paths::parent(&folder.path).as_os_str());
            let location = match (above, folder.path.file_name()) {
                (Some((above, _)), Some(name)) => above.canonical.join(name),
                _ => folder.canonical.clone(),
            };
            occurrences.push(Occurrence { skill, location, mode: *mode, is_link: false });
        }
        for link in &folder.links {
            if let (Some(skill), Some(name)) = (&link.skill, link.path.file_name()) {
                let location = folder.canonical.join(name);
                occurrences.push(Occurrence { skill, location, mode: *mode, is_link: true });
            }
        }
    }
    occurrences.sort_unstable_by(|a, b| a.rank().cmp(&b.rank()));
    occurrences
}

impl Occurrence<'_> {
    fn rank(&self) -> impl Ord {
        let canonical_root = self.skill.canonical_root.as_os_str();
        let is_elsewhere = self.location.as_os_str() != canonical_root;
        (canonical_root, self.is_link, self.mode, is_elsewhere, self.skill.file.as_os_str())
    }
}

/// A skill that is seen only once, and not through a link, is left out.
fn aliases(folders: &Folders, occurrences: &[Occurrence]) -> FxHashMap<PathBuf, Vec<PathBuf>> {
    let mut aliases: FxHashMap<PathBuf, Vec<PathBuf>> = FxHashMap::default();
    let mut add = |skill: &SkillSummary, alias: PathBuf| {
        aliases.entry(skill.canonical_root.clone()).or_default().push(alias);
    };
    for same_skill in occurrences
        .chunk_by(|a, b| a.skill.canonical_root.as_os_str() == b.skill.canonical_root.as_os_str())
    {
        for occurrence in
            same_skill.iter().filter(|_| same_skill.len() > 1 || same_skill[0].is_link)
        {
            add(occurrence.skill, occurrence.skill.root().to_path_buf());
        }
    }
    let mut by_location = None;
    for (folder, _) in folders.values() {
        for link in folder.links.iter().filter(|link| link.skill.is_none()) {
            let is_loop = traverse::is_loop(&folder.canonical, &link.canonical);
            if is_loop && paths::file_name(&link.path) != SKILLS_FOLDER {
                continue;
            }
            let by_location: &BTreeMap<&Path, &SkillSummary> =
                by_location.get_or_insert_with(|| {
                    occurrences
                        .iter()
                        .map(|occurrence| (&*occurrence.location, &**occurrence.skill))
                        .collect()
                });
            let behind = by_location.range(&*link.canonical..);
            for (location, skill) in
                behind.take_while(|(at, _)| paths::is_within(at, &link.canonical))
            {
                add(skill, skill.root().to_path_buf());
                add(skill, paths::after_move(location, &link.canonical, &link.path));
            }
        }
    }
    for aliases in aliases.values_mut() {
        aliases.sort();
        aliases.dedup();
    }
    aliases
}
