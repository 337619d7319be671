//! One folder of the index, with the entries that git does not ignore.

use std::ffi::OsStr;
use std::hash::BuildHasher;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxBuildHasher;

use super::files::{EntryType, Extent, SKIPPED_FOLDERS};
use super::inherited::InheritedRules;
use super::name_index::SkillSummary;
use super::script::Script;
use super::{ChangedPaths, Skill, Workspace};
use crate::spec::fields::SKILL_FILE;
use crate::syntax::script;
use crate::text::paths;

#[derive(Debug, Default)]
pub struct Folder {
    pub path: PathBuf,
    pub canonical: PathBuf,
    /// Includes symlinks to files, and dangling symlinks.
    pub files: Vec<Box<OsStr>>,
    pub folders: Vec<Box<OsStr>>,
    pub links: Vec<Link>,
    pub skill: Option<Arc<SkillSummary>>,
    /// Why the folder cannot be listed.
    pub unreadable: Option<Arc<str>>,
    /// Git ignores a subfolder or a skill file here.
    pub may_hide_skill: bool,
    pub has_ignored_entries: bool,
    /// The rules in force inside the folder.
    pub rules: InheritedRules,
    /// The fingerprint of the parent's rules when the folder was read.
    pub(super) parent_fingerprint: u64,
    /// The entries also depend on files elsewhere, such as a symlink's target or git's index.
    has_outside_inputs: bool,
    /// Of all entries, ignored and skipped ones too, since a skill may refer to those.
    listing_hash: u64,
    scripts: OnceLock<Box<[Arc<Script>]>>,
}

/// A symlink to a folder.
#[derive(Debug, PartialEq)]
pub struct Link {
    pub path: PathBuf,
    pub canonical: PathBuf,
    /// Set if that folder is a skill.
    pub skill: Option<Arc<SkillSummary>>,
}

impl Folder {
    pub(super) fn read(
        workspace: &Workspace,
        path: PathBuf,
        canonical: PathBuf,
        outer: &InheritedRules,
    ) -> Self {
        let mut folder =
            Self { path, canonical, parent_fingerprint: outer.fingerprint, ..Self::default() };
        folder.fill(workspace, outer);
        // The folder is kept for as long as the server runs.
        folder.path.shrink_to_fit();
        folder.canonical.shrink_to_fit();
        folder.files.shrink_to_fit();
        folder.folders.shrink_to_fit();
        folder
    }

    pub fn file_paths(&self) -> impl Iterator<Item = PathBuf> {
        self.files.iter().map(|name| self.path.join(&**name))
    }

    /// Whether reading the folder again could give another result.
    pub fn is_affected_by(&self, changes: &ChangedPaths) -> bool {
        (self.has_outside_inputs && !changes.is_empty())
            || changes.affect(&self.path)
            || (self.canonical.as_os_str() != self.path.as_os_str()
                && changes.affect(&self.canonical))
    }

    /// Whether both have the same entries, skills and inherited rules.
    pub(super) fn has_same_layout(&self, other: &Self) -> bool {
        (&self.files, &self.folders, &self.links) == (&other.files, &other.folders, &other.links)
            && (&self.skill, &self.unreadable) == (&other.skill, &other.unreadable)
            && self.listing_hash == other.listing_hash
            && self.rules.fingerprint == other.rules.fingerprint
    }

    /// The scripts directly in the folder that read frontmatter. They are read on first use.
    pub(super) fn scripts(&self, workspace: &Workspace) -> &[Arc<Script>] {
        self.scripts.get_or_init(|| {
            let paths = self.script_names().map(|name| self.path.join(name));
            paths.filter_map(|path| Script::read(&workspace.files, path)).map(Arc::new).collect()
        })
    }

    pub(super) fn script_names(&self) -> impl Iterator<Item = &str> {
        let names = self.files.iter().filter_map(|name| name.to_str());
        names.filter(|name| script::is_script(paths::file_name(&self.path), name))
    }

    fn fill(&mut self, workspace: &Workspace, outer: &InheritedRules) {
        let listing = match workspace.files.list(&self.path) {
            Ok(listing) => listing,
            Err(cause) => {
                (self.rules, self.unreadable) = (outer.clone(), Some(cause));
                return;
            }
        };
        self.listing_hash = FxBuildHasher.hash_one(&listing);
        self.rules = outer.enter(workspace, &self.path, |name| listing.has(name));
        // A Python environment can have any name.
        let is_foreign = (listing.has("pyvenv.cfg") && !listing.has(SKILL_FILE))
            || (listing.has(".git") && outer.has_worktree_at(workspace, &self.path));
        if is_foreign && workspace.root_of(&self.path) != Some(&self.path) {
            return;
        }
        for (name, item) in listing.all_entries() {
            if !SKIPPED_FOLDERS.iter().any(|skipped| name == *skipped) {
                self.add(workspace, name, item);
            }
        }
    }

    fn add(&mut self, workspace: &Workspace, name: &OsStr, item: EntryType) {
        let is_skill_file = !item.is_folder && name.eq_ignore_ascii_case(SKILL_FILE);
        let is_plain_folder = item.is_folder && !item.is_symlink;
        let matches_rule = self.rules.has_ignore_rules()
            && self.rules.matches_ignore_rule(&self.path.join(name), is_plain_folder);
        // A miscased skill file counts only if no folder above has a skill.
        self.has_outside_inputs |=
            item.is_symlink || matches_rule || (is_skill_file && name != SKILL_FILE);
        if matches_rule && !self.rules.tracks(workspace, &self.path.join(name)) {
            self.may_hide_skill |= item.is_folder || is_skill_file;
            self.has_ignored_entries = true;
        } else if is_plain_folder {
            self.folders.push(name.into());
        } else if item.is_folder {
            self.add_link(workspace, self.path.join(name));
        } else {
            self.files.push(name.into());
            if is_skill_file && self.skill.is_none() {
                let file = self.path.join(name);
                if Skill::containing(workspace, &file).is_some_and(|skill| skill.file == file) {
                    self.skill = Some(self.summary(workspace, &file, &self.canonical, item));
                }
            }
        }
    }

    fn add_link(&mut self, workspace: &Workspace, path: PathBuf) {
        let Some(canonical) = workspace.files.canonicalize(&path) else { return };
        let file = path.join(SKILL_FILE);
        let item = workspace.files.probe(&file).filter(|item| !item.is_folder);
        let skill = item.map(|item| self.summary(workspace, &file, &canonical, item));
        self.links.push(Link { path, canonical, skill });
    }

    fn summary(
        &self,
        workspace: &Workspace,
        file: &Path,
        canonical_folder: &Path,
        item: EntryType,
    ) -> Arc<SkillSummary> {
        let canonical_file =
            if item.is_symlink { workspace.files.canonicalize(file) } else { None };
        // A SKILL.md that links to another one is the same skill.
        let mirrored =
            canonical_file.as_deref().filter(|canonical| paths::file_name(canonical) == SKILL_FILE);
        let canonical_root = mirrored.map_or(canonical_folder, paths::parent);
        let buffer =
            workspace.buffer(file).or_else(|| workspace.buffer(&canonical_root.join(SKILL_FILE)));
        let read = || match buffer {
            Some(buffer) => SkillSummary::of(&buffer.document),
            None if item.is_symlink
                && workspace.is_foreign_symlink(file, Some(&Skill::at(file))) =>
            {
                SkillSummary::default()
            }
            None => SkillSummary::of(&workspace.files.read(file, Extent::Frontmatter)),
        };
        // The skill stays in the index, so that checking it reports the failure.
        let mut summary = catch_unwind(AssertUnwindSafe(read)).unwrap_or_default();
        summary.file = file.to_path_buf();
        summary.canonical_root = canonical_root.to_path_buf();
        summary.is_excluded = self.rules.excludes(workspace, file);
        Arc::new(summary)
    }
}
