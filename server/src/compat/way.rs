//! The way from a skills folder down to one skill, and what stops a client on it.

use std::path::{Path, PathBuf};

use crate::spec::fields::SKILL_FILE;
use crate::spec::place::{Links, Place, RootFile, Scan};
use crate::text::paths;
use crate::text::words::code;
use crate::workspace::Workspace;
use crate::workspace::files::SKIPPED_FOLDERS;

pub struct Way {
    /// From the root down. The last one holds the file.
    pub folders: Vec<String>,
    /// How many of them lead to the first skill that holds this one.
    outer_skill: Option<usize>,
    pub has_root_file: bool,
    linked_folder: Option<Link>,
    linked_file: Option<Link>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Link {
    /// In the root, or for a file in its folder.
    Stays,
    Leaves,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Barrier {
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

impl Way {
    pub fn to(workspace: &Workspace, root: &Path, file: &Path) -> Self {
        let link = |path: &Path, bound: &Path| {
            workspace.files.probe(path).filter(|item| item.is_symlink)?;
            let [real, bound] = [path, bound].map(|path| workspace.files.real_path(path));
            Some(if paths::is_within(&real?, &bound?) { Link::Stays } else { Link::Leaves })
        };
        let own_folder = paths::parent(file);
        let mut way = Self {
            folders: Vec::new(),
            outer_skill: None,
            has_root_file: workspace.is_file(&root.join(SKILL_FILE)),
            linked_folder: None,
            linked_file: link(file, own_folder),
        };
        let mut folder = PathBuf::from(root);
        for name in own_folder.strip_prefix(root).into_iter().flatten() {
            folder.push(name);
            way.folders.push(name.to_string_lossy().into());
            if way.linked_folder != Some(Link::Leaves) {
                way.linked_folder = link(&folder, root).or(way.linked_folder);
            }
            let is_own = folder.as_os_str() == own_folder.as_os_str();
            if way.outer_skill.is_none() && !is_own && workspace.is_file(&folder.join(SKILL_FILE)) {
                way.outer_skill = Some(way.folders.len());
            }
        }
        way
    }

    pub fn has_link(&self) -> bool {
        self.linked_folder.is_some() || self.linked_file.is_some()
    }

    /// Whether the file is part of another skill or of a dependency, which may need it where it is.
    pub fn is_in_package(&self) -> bool {
        self.outer_skill.is_some()
            || self.folders.iter().any(|name| SKIPPED_FOLDERS.contains(&name.as_str()))
    }

    /// Whether a search of a whole tree gets here. It enters skills, and has its own depth.
    pub fn is_searched(&self, scan: &Scan) -> bool {
        (self.linked_folder.is_none() || scan.linked_folders == Links::Followed)
            && self.folders.iter().all(|name| !scan.skipped_folders.contains(&name.as_str()))
    }

    pub fn barrier(&self, place: &Place, is_in_project: bool) -> Option<Barrier> {
        let scan = &place.scan;
        let is_stopped = |rule: Links, link: Option<Link>| match rule {
            Links::Followed => false,
            Links::Ignored => link.is_some(),
            Links::Confined => link == Some(Link::Leaves),
        };
        if self.folders.is_empty() && scan.root_file == RootFile::Ignored {
            return Some(Barrier::RootFileIgnored);
        }
        if !self.folders.is_empty()
            && self.has_root_file
            && scan.root_file == RootFile::HidesTheRest
        {
            return Some(Barrier::BelowRootFile);
        }
        if self.outer_skill.is_some() && !scan.enters_skills {
            return Some(Barrier::InsideSkill);
        }
        if let Some(depth) = scan.depth.filter(|depth| self.folders.len() > *depth) {
            return Some(Barrier::TooDeep(depth));
        }
        for (index, name) in self.folders.iter().enumerate() {
            let is_in_skill = self.outer_skill.is_some_and(|outer| index >= outer);
            if name.starts_with('.') && !scan.enters_dot_folders {
                return Some(Barrier::DotFolder(name.clone()));
            }
            if scan.skipped_folders.contains(&name.as_str())
                || (is_in_skill && scan.skipped_in_skills.contains(&name.as_str()))
            {
                return Some(Barrier::SkippedFolder(name.clone()));
            }
        }
        if let Some(name) = self.folders.last()
            && place.reserves(name, is_in_project)
        {
            return Some(Barrier::Reserved(name.clone()));
        }
        let may_leave = scan.linked_folders == Links::Confined && !is_in_project;
        if is_stopped(scan.linked_folders, self.linked_folder) && !may_leave {
            return Some(Barrier::LinkedFolder);
        }
        is_stopped(scan.linked_files, self.linked_file).then_some(Barrier::LinkedFile)
    }
}

/// Words for a barrier, by the verb that they follow.
enum Phrase {
    Lies(String),
    Has(String),
}

impl Barrier {
    pub fn as_sentence(&self, root: &str) -> String {
        match self.phrase(root) {
            Phrase::Lies(place) => format!("It lies {place}"),
            Phrase::Has(fact) => format!("It has {fact}"),
        }
    }

    /// Follows "The skill has". `root` is the skills folder, as it is to be shown.
    pub fn describe(&self, root: &str) -> String {
        match self.phrase(root) {
            Phrase::Lies(place) => format!("a place {place}"),
            Phrase::Has(fact) => fact,
        }
    }

    fn phrase(&self, root: &str) -> Phrase {
        use Phrase::{Has, Lies};
        let root_file = code(&format!("{root}/{SKILL_FILE}"));
        let root = code(root);
        match self {
            Self::RootFileIgnored => Has(format!("no folder of its own in {root}")),
            Self::BelowRootFile => Lies(format!("below {root_file}, which hides it")),
            Self::InsideSkill => Lies(format!("inside another skill in {root}")),
            Self::TooDeep(1) => Has(format!("a grouping folder inside {root}")),
            Self::TooDeep(depth) => Lies(format!("over {depth} folders deep in {root}")),
            Self::DotFolder(name) => Lies(format!("in the dot folder {}", code(name))),
            Self::SkippedFolder(name) => Lies(format!("in a folder called {}", code(name))),
            Self::Reserved(name) => Has(format!("the reserved folder name {}", code(name))),
            Self::LinkedFolder => Has(format!("a folder in {root} that is a symlink")),
            Self::LinkedFile => {
                Has(format!("a SKILL.md in {root} that is a symlink, in place of a linked folder"))
            }
        }
    }
}
