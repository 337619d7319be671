//! The path from a skills folder down to one skill, and why a client may skip that path.

use std::path::{Path, PathBuf};

use crate::spec::discovery::{RootFile, ScanRules, SymlinkPolicy};
use crate::spec::fields::{SKILL_FILE, SKILLS_FOLDER};
use crate::text::paths;
use crate::text::words::code;
use crate::workspace::Workspace;
use crate::workspace::files::SKIPPED_FOLDERS;

pub struct SkillPath {
    /// Folder names from the root down. The last folder contains the file.
    pub folders: Vec<String>,
    /// The depth of the outermost skill that contains this skill.
    outer_skill: Option<usize>,
    pub has_root_file: bool,
    linked_folder: Option<SymlinkTarget>,
    linked_file: Option<SymlinkTarget>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum SymlinkTarget {
    /// Inside the root, or for a symlinked file, inside the file's folder.
    Inside,
    Outside,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SkipReason {
    /// The client does not look in the skills folder.
    OtherFolder,
    /// Like `OtherFolder`, but the project has another skill of this name where the client looks.
    OtherCopy,
    /// The client looks in such a folder only under the home folder.
    HomeFolderOnly,
    /// A slash command of the plugin has the skill's name. The text is its path from the plugin.
    Command(String),
    /// The skills folder has another name than the client scans, such as `skill`.
    MisspelledRoot,
    /// An ignore file in the skills folder matches the skill.
    Ignored,
    RootFileIgnored,
    BelowRootFile,
    InsideSkill,
    TooDeep(usize),
    DotFolder(String),
    SkippedFolder(String),
    Reserved(String),
    LinkedFolder,
    LinkedFile,
}

impl SkillPath {
    pub fn new(workspace: &Workspace, root: &Path, file: &Path) -> Self {
        let link = |path: &Path, bound: &Path| {
            let is_inside =
                workspace.resolve_symlink(path)?.resolves_within(&workspace.resolve_path(bound));
            Some(if is_inside { SymlinkTarget::Inside } else { SymlinkTarget::Outside })
        };
        let skill_folder = paths::parent(file);
        let mut skill_path = Self {
            folders: Vec::new(),
            outer_skill: None,
            has_root_file: workspace.is_file(&root.join(SKILL_FILE)),
            linked_folder: None,
            linked_file: link(file, skill_folder),
        };
        let mut folder = PathBuf::from(root);
        for name in skill_folder.strip_prefix(root).into_iter().flatten() {
            folder.push(name);
            skill_path.folders.push(name.to_string_lossy().into());
            if skill_path.linked_folder != Some(SymlinkTarget::Outside) {
                skill_path.linked_folder = link(&folder, root).or(skill_path.linked_folder);
            }
            let is_skill_folder = folder.as_os_str() == skill_folder.as_os_str();
            if skill_path.outer_skill.is_none()
                && !is_skill_folder
                && workspace.is_file(&folder.join(SKILL_FILE))
            {
                skill_path.outer_skill = Some(skill_path.folders.len());
            }
        }
        skill_path
    }

    pub fn has_symlink(&self) -> bool {
        self.linked_folder.is_some() || self.linked_file.is_some()
    }

    /// Whether the file belongs to another skill or to a dependency, which a move could break.
    pub fn is_in_package(&self) -> bool {
        self.outer_skill.is_some()
            || self.folders.iter().any(|name| SKIPPED_FOLDERS.contains(&name.as_str()))
    }

    /// Whether an installer's recursive search reaches the file. That search enters skills, and has
    /// its own depth limit.
    pub fn is_searched(&self, scan: &ScanRules) -> bool {
        (self.linked_folder.is_none() || scan.symlinked_folders == SymlinkPolicy::Followed)
            && self.folders.iter().all(|name| !scan.skipped_folders.contains(&name.as_str()))
    }

    pub fn skip_reason(&self, scan: &ScanRules, is_in_project: bool) -> Option<SkipReason> {
        let is_refused = |rule: SymlinkPolicy, link: Option<SymlinkTarget>| match rule {
            SymlinkPolicy::Followed => false,
            SymlinkPolicy::Ignored => link.is_some(),
            SymlinkPolicy::Confined => link == Some(SymlinkTarget::Outside),
        };
        if self.folders.is_empty() && scan.root_file == RootFile::Ignored {
            return Some(SkipReason::RootFileIgnored);
        }
        if !self.folders.is_empty()
            && self.has_root_file
            && scan.root_file == RootFile::ShadowsSubfolders
        {
            return Some(SkipReason::BelowRootFile);
        }
        if self.outer_skill.is_some() && !scan.finds_nested_skills {
            return Some(SkipReason::InsideSkill);
        }
        if let Some(depth) = scan.depth.filter(|depth| self.folders.len() > *depth) {
            return Some(SkipReason::TooDeep(depth));
        }
        for (index, name) in self.folders.iter().enumerate() {
            let is_in_skill = self.outer_skill.is_some_and(|outer| index >= outer);
            if name.starts_with('.') && !scan.enters_dot_folders {
                return Some(SkipReason::DotFolder(name.clone()));
            }
            if scan.skipped_folders.contains(&name.as_str())
                || (is_in_skill && scan.skipped_folders_in_skills.contains(&name.as_str()))
            {
                return Some(SkipReason::SkippedFolder(name.clone()));
            }
        }

        let may_leave = scan.symlinked_folders == SymlinkPolicy::Confined && !is_in_project;
        if is_refused(scan.symlinked_folders, self.linked_folder) && !may_leave {
            return Some(SkipReason::LinkedFolder);
        }
        is_refused(scan.symlinked_files, self.linked_file).then_some(SkipReason::LinkedFile)
    }
}

/// The wording of a skip reason, by the verb that it follows.
enum Phrase {
    Location(String),
    Property(String),
}

impl SkipReason {
    pub fn is_about_other_folder(&self) -> bool {
        matches!(self, Self::OtherFolder | Self::OtherCopy | Self::HomeFolderOnly)
    }

    pub fn as_sentence(&self, root: &str) -> String {
        match self.phrase(root) {
            _ if *self == Self::Ignored => format!("An ignore file in {} matches it", code(root)),
            Phrase::Location(location) => format!("It lies {location}"),
            Phrase::Property(fact) => format!("It has {fact}"),
        }
    }

    /// Completes "The skill has". `root` is the skills folder, formatted for display.
    pub fn describe(&self, root: &str) -> String {
        match self.phrase(root) {
            Phrase::Location(location) => format!("its folder {location}"),
            Phrase::Property(fact) => fact,
        }
    }

    fn phrase(&self, root: &str) -> Phrase {
        use Phrase::{Location, Property};
        let root_file = code(&format!("{root}/{SKILL_FILE}"));
        let parent = root.rsplit_once('/').map_or("", |(parent, _)| parent);
        let root = code(root);
        match self {
            Self::OtherFolder => Location(format!("in {root}, where the client does not look")),
            Self::OtherCopy => {
                Location(format!("in {root}, and the client takes the copy in its own folder"))
            }
            Self::HomeFolderOnly => {
                Location(format!("in {root}, which the client reads only in the home folder"))
            }
            Self::Command(path) => Property(format!("the same name as the command {}", code(path))),
            Self::MisspelledRoot => Location(format!("in {root}, not `{parent}/{SKILLS_FOLDER}`")),
            Self::Ignored => Location(format!("listed in an ignore file in {root}")),
            Self::RootFileIgnored => Property(format!("no folder of its own in {root}")),
            Self::BelowRootFile => Location(format!("below {root_file}, which hides it")),
            Self::InsideSkill => Location(format!("inside another skill in {root}")),
            Self::TooDeep(1) => Property(format!("a grouping folder inside {root}")),
            Self::TooDeep(depth) => Location(format!("over {depth} folders deep in {root}")),
            Self::DotFolder(name) => Location(format!("in the dot folder {}", code(name))),
            Self::SkippedFolder(name) => Location(format!("in a folder called {}", code(name))),
            Self::Reserved(name) => Property(format!("the reserved folder name {}", code(name))),
            Self::LinkedFolder => Property(format!("a folder in {root} that is a symlink")),
            Self::LinkedFile => Property(format!(
                "a SKILL.md in {root} that is a symlink, in place of a linked folder"
            )),
        }
    }
}
