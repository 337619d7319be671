//! Where a client looks for skills, and which of those it finds reach the model. `places` has the
//! values.

use super::client::{Limit, Outcome};
use super::client_settings::ClientSettings;
use super::listing::Listing;

#[derive(Debug)]
pub struct Place {
    /// Folders, each holding `skills/`, that mark a skill as written for this client.
    pub own_folders: &'static [&'static str],
    /// The manifest that marks a plugin for this client.
    pub plugin_manifest: Option<&'static str>,
    /// Paths in a project or the home folder that show that the client is in use.
    pub markers: &'static [&'static str],
    /// The strongest first.
    pub roots: &'static [Root],
    /// A variable of the environment, and the folder in the home folder that it replaces.
    pub home_variable: Option<(&'static str, &'static str)>,
    /// It installs from a source. It then also takes the source's own skill or its direct
    /// children, and if it finds none, all skills to this depth.
    pub source_depth: Option<usize>,
    pub scan: Scan,
    pub namesakes: Namesakes,
    /// Skipped wherever it lies, in any case.
    pub reserved_folder: Option<&'static str>,
    /// Names that it skips only in a project's own skills folder.
    pub reserved_in_project: &'static [&'static str],
    /// `skill.md` and other spellings.
    pub miscased_file: Outcome,
    pub file_limit: Option<Limit>,
    /// Fields of globs. A skill with one is offered only around a matching file.
    pub path_fields: &'static [&'static str],
    /// Keys of `metadata`. `os` and `requires` under the first one say what the machine must have.
    pub requirements: &'static [&'static str],
    pub settings: ClientSettings,
    /// `None` if no budget is known.
    pub listing: Option<Listing>,
    /// A condition that no file of the client tells us about.
    pub caveat: Option<&'static str>,
}

/// A folder that a client scans.
#[derive(Debug)]
pub struct Root {
    pub base: Base,
    pub path: &'static str,
    pub loose_files: LooseFiles,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    /// The folder that the client is started in.
    Start,
    /// That folder and those above it, up to the root of the repository. The nearest is strongest.
    Parents,
    Home,
}

/// Which Markdown files of a root load, apart from SKILL.md.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LooseFiles {
    None,
    /// Those directly in the root.
    AtTop,
    /// Those in its folders that have no SKILL.md.
    BelowTop,
    /// The root holds commands: files at its top, which share names and a list with the skills.
    Commands,
}

#[derive(Debug)]
pub struct Scan {
    /// 1 is `ROOT/name/SKILL.md`.
    pub depth: Option<usize>,
    pub enters_skills: bool,
    pub enters_dot_folders: bool,
    pub skipped_folders: &'static [&'static str],
    pub skipped_in_skills: &'static [&'static str],
    /// A SKILL.md directly in the root.
    pub root_file: RootFile,
    pub linked_folders: Links,
    pub linked_files: Links,
    /// Files in a root, written like a `.gitignore`, that hide skills.
    pub ignore_files: &'static [&'static str],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RootFile {
    Ignored,
    Loads,
    HidesTheRest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Links {
    Followed,
    Ignored,
    /// A file's link must stay in its folder. In a project, a folder's must stay in the root.
    Confined,
}

/// Which of several skills with one name is offered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Namesakes {
    AllListed,
    /// The stronger root wins, and within a root the first path.
    FirstByName,
    FirstByFolder,
    /// The stronger root wins, and within a root the last path.
    LastByName,
    /// The stronger root wins, and within a root all are listed.
    StrongerRoot,
    /// Only the same path below two roots counts. The project and the home folder do not compete.
    SamePath,
    /// The winner changes between runs.
    Undefined,
}

impl Place {
    /// Whether it skips a skill for the name of its folder.
    pub(crate) fn reserves(&self, folder: &str, is_in_project: bool) -> bool {
        self.reserved_folder.is_some_and(|reserved| folder.eq_ignore_ascii_case(reserved))
            || (is_in_project && self.reserved_in_project.contains(&folder))
    }

    /// The roots that are called `holder/NAME`, in a project or the home folder.
    pub fn roots_in(&self, holder: &str) -> impl Iterator<Item = (&'static Root, &'static str)> {
        self.roots.iter().filter(|root| root.loose_files != LooseFiles::Commands).filter_map(
            move |root| {
                let (own, name) = root.path.split_once('/')?;
                (own == holder && !name.contains('/')).then_some((root, name))
            },
        )
    }

    /// The folders, each holding `skills/`, that the client looks in.
    pub fn searched_folders(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.roots.iter().filter_map(|root| root.path.strip_suffix("/skills"))
    }
}
