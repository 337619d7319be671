//! Finds the skill that a path belongs to.

use std::path::{Path, PathBuf};

use super::Workspace;
use crate::spec::fields::SKILL_FILE;
use crate::text::paths;

/// The spellings of the skill file that are looked for above a file, the right one first.
const FILE_NAME_CASES: [&str; 4] = [SKILL_FILE, "skill.md", "Skill.md", "SKILL.MD"];

/// A folder with a skill file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Skill {
    pub root: PathBuf,
    pub file: PathBuf,
}

impl Skill {
    pub fn at(file: &Path) -> Self {
        Self { root: paths::parent(file).to_path_buf(), file: file.to_path_buf() }
    }

    /// The nearest skill above `path`. A miscased skill file counts only if no `SKILL.md` is above
    /// it.
    pub fn containing(workspace: &Workspace, path: &Path) -> Option<Self> {
        if paths::file_name(path) == SKILL_FILE {
            return Some(Self::at(path));
        }
        let folders = || path.ancestors().skip(1);
        let mut folder = Some(paths::parent(path).to_path_buf());
        while let Some(file) = folder.and_then(|folder| workspace.nearest(SKILL_FILE, &folder)) {
            if has_exact_case(workspace, &file) {
                return Some(Self::at(&file));
            }
            folder = paths::parent(&file).parent().map(PathBuf::from);
        }
        let itself =
            paths::file_name(path).eq_ignore_ascii_case(SKILL_FILE).then(|| path.to_path_buf());
        let others =
            folders().flat_map(|folder| FILE_NAME_CASES[1..].iter().map(|name| folder.join(name)));
        let mut candidates = itself
            .into_iter()
            .chain(others)
            .filter(|file| workspace.is_file(file) && has_exact_case(workspace, file));
        candidates.find(|file| is_meant_as_skill(workspace, file)).map(|file| Self::at(&file))
    }

    /// Like `containing`, but a skill's own folder counts as part of it.
    pub fn at_or_above(workspace: &Workspace, path: &Path) -> Option<Self> {
        Self::containing(workspace, &path.join("any"))
    }

    pub fn folder_name(&self) -> &str {
        paths::file_name(&self.root)
    }

    /// The folder that holds this skill and its siblings.
    pub fn parent(&self) -> &Path {
        paths::parent(&self.root)
    }

    pub fn contains(&self, path: &Path) -> bool {
        paths::is_within(path, &self.root)
    }

    /// The same skill at its canonical path, if symlinks lead it elsewhere in the workspace.
    pub fn canonical(&self, workspace: &Workspace) -> Option<Self> {
        let mut file = workspace.resolve_path(&self.file);
        // A SKILL.md that links to a file of another name is still this folder's skill.
        if !file.exists || file.canonical.file_name() != self.file.file_name() {
            file = workspace.resolve_entry(&self.file);
        }
        file.in_workspace.filter(|file| *file != self.file).map(|file| Self::at(&file))
    }
}

impl Workspace {
    /// The path by which the index knows a file of a skill, whichever symlink `path` leads through.
    pub fn canonical_skill_path(&self, path: &Path) -> PathBuf {
        let Some(skill) = Skill::containing(self, path) else { return path.to_path_buf() };
        // A symlink with another name is kept, since a client names the skill after the symlink.
        match skill.canonical(self).filter(|other| other.folder_name() == skill.folder_name()) {
            Some(canonical) if path == skill.file => canonical.file,
            // If only SKILL.md is a symlink, the folder's other files are not elsewhere.
            Some(canonical) if self.is_same_path(&canonical.root, &skill.root) => {
                paths::after_move(path, &skill.root, &canonical.root)
            }
            _ => path.to_path_buf(),
        }
    }
}

/// A case-insensitive file system finds a file under any case, so check the listing.
fn has_exact_case(workspace: &Workspace, file: &Path) -> bool {
    let (listing, name) = (workspace.files.listing(paths::parent(file)), paths::file_name(file));
    let stored = listing.as_ref().and_then(|listing| listing.find(name));
    stored.is_none_or(|entry| entry.name == name) || workspace.is_unsaved(file)
}

/// Tells a miscased skill file from a page of documentation called `skill.md`.
fn is_meant_as_skill(workspace: &Workspace, file: &Path) -> bool {
    let parent = paths::file_name(paths::parent(paths::parent(file)));
    parent == "skills" || workspace.document(file).yaml().entry("name").is_some()
}
