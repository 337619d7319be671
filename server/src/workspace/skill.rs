use std::path::{Path, PathBuf};

use super::Workspace;
use crate::spec::fields::SKILL_FILE;
use crate::text::paths;

/// The spellings of the skill file that are looked for above a file, the right one first.
const SPELLINGS: [&str; 4] = [SKILL_FILE, "skill.md", "Skill.md", "SKILL.MD"];
/// Without a `.git` to stop at, a repository is taken to be at most this deep above a skill.
const LEVELS_ABOVE: usize = 6;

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

    /// The nearest skill above `path`. A miscased skill file counts only outside every real skill.
    pub fn owning(workspace: &Workspace, path: &Path) -> Option<Self> {
        if paths::file_name(path) == SKILL_FILE {
            return Some(Self::at(path));
        }
        let folders = || path.ancestors().skip(1);
        let mut folder = Some(paths::parent(path).to_path_buf());
        while let Some(file) = folder.and_then(|folder| workspace.nearest(SKILL_FILE, &folder)) {
            if is_spelled_so(workspace, &file) {
                return Some(Self::at(&file));
            }
            folder = paths::parent(&file).parent().map(PathBuf::from);
        }
        let own =
            paths::file_name(path).eq_ignore_ascii_case(SKILL_FILE).then(|| path.to_path_buf());
        let others =
            folders().flat_map(|folder| SPELLINGS[1..].iter().map(|name| folder.join(name)));
        let mut candidates = own
            .into_iter()
            .chain(others)
            .filter(|file| workspace.is_file(file) && is_spelled_so(workspace, file));
        candidates.find(|file| is_meant_as_skill(workspace, file)).map(|file| Self::at(&file))
    }

    /// Like `owning`, but a skill's own folder counts as part of it.
    pub fn holding(workspace: &Workspace, path: &Path) -> Option<Self> {
        Self::owning(workspace, &path.join("any"))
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

    /// The folders from just above the skill up to the root of its repository.
    pub fn folders_above<'a>(&'a self, workspace: &Workspace) -> Vec<&'a Path> {
        let above = self.root.ancestors().skip(1);
        match workspace.repository_of(&self.root) {
            Some(top) => above.take_while(|folder| paths::is_within(folder, top)).collect(),
            None => above.take(LEVELS_ABOVE).collect(),
        }
    }

    /// Like `folders_above`, starting with the skill's own.
    pub fn folders_up_to_repository<'a>(&'a self, workspace: &Workspace) -> Vec<&'a Path> {
        let mut folders = self.folders_above(workspace);
        folders.insert(0, &self.root);
        folders
    }

    /// The same skill at its real place, if links lead it to another place in the workspace.
    pub fn at_real_place(&self, workspace: &Workspace) -> Option<Self> {
        let files = workspace.files;
        let mirrored =
            files.real_path(&self.file).filter(|real| real.file_name() == self.file.file_name());
        let real =
            mirrored.or_else(|| Some(files.real_path(&self.root)?.join(self.file.file_name()?)))?;
        let places: Vec<PathBuf> = workspace.in_roots(&real).collect();
        if places.contains(&self.file) { None } else { places.first().map(|file| Self::at(file)) }
    }
}

/// Where case is ignored, a file answers to any spelling of its name.
fn is_spelled_so(workspace: &Workspace, file: &Path) -> bool {
    let (listing, name) = (workspace.files.listing(paths::parent(file)), paths::file_name(file));
    let stored = listing.as_ref().and_then(|listing| listing.find(name));
    stored.is_none_or(|entry| entry.name == name) || workspace.is_unsaved(file)
}

/// Tells a miscased skill file from a page of documentation called `skill.md`.
fn is_meant_as_skill(workspace: &Workspace, file: &Path) -> bool {
    let holder = paths::file_name(paths::parent(paths::parent(file)));
    holder == "skills" || workspace.document(file).yaml().entry("name").is_some()
}
