//! Where a client looks for skills, and which of the skills it finds reach the model.
//! `client_discovery` has the values.

use super::listing::ListingRules;
use super::outcome::{Limit, Outcome};

#[derive(Debug)]
pub struct DiscoveryRules {
    /// Folders, each holding `skills/`, that mark a skill as written for this client.
    pub own_folders: &'static [&'static str],
    /// The manifest that marks a plugin for this client.
    pub plugin_manifest: Option<&'static str>,
    /// Paths in a project or the home folder that show that the client is in use.
    pub markers: &'static [&'static str],
    /// In order of precedence, the highest first.
    pub roots: &'static [RootRule],
    pub home_variable: Option<HomeVariable>,
    /// Set for an installer, which searches a source repository: first the top folder and its
    /// children, and if they hold no skill, every folder to this depth.
    pub installer_search_depth: Option<usize>,
    pub scan: ScanRules,
    pub name_collisions: CollisionPolicy,
    /// A folder name that the client always skips, ignoring case.
    pub reserved_folder: Option<&'static str>,
    /// Folder names that the client skips only in a project's skills folder.
    pub reserved_in_project: &'static [&'static str],
    /// `skill.md` and other spellings.
    pub miscased_file: Outcome,
    pub file_limit: Option<Limit>,
    /// Keys that hold globs. A skill that sets one is offered only while a matching file is in use.
    pub glob_fields: &'static [&'static str],
    /// Keys of `metadata` under which `os` and `requires` list what the machine must have. The
    /// first key that is present counts.
    pub requirements: &'static [&'static str],
    pub settings: ClientSettings,
    /// How the list of skills in the model's prompt is built. `None` if its budget is unknown.
    pub listing: Option<ListingRules>,
    /// A condition for loading that cannot be checked from the client's files.
    pub caveat: Option<&'static str>,
}

/// An environment variable that moves a client's folder.
#[derive(Clone, Copy, Debug)]
pub struct HomeVariable {
    pub name: &'static str,
    /// The folder under the home folder that the value replaces. Empty for the home folder itself.
    pub folder: &'static str,
    /// Other paths under the home folder, which the client does not read while the variable is set.
    pub unread: &'static [&'static str],
}

/// Where a client records that the user trusts a folder. The paths start from the home folder.
#[derive(Clone, Copy, Debug)]
pub enum TrustRecord {
    /// `projects.FOLDER.hasTrustDialogAccepted`, in one of these files.
    Accepted(&'static [&'static str]),
    /// `projects.FOLDER.trust_level`.
    Level(&'static str),
    /// The list `trustedFolders`.
    Folders(&'static str),
}

/// A folder that a client scans.
#[derive(Debug)]
pub struct RootRule {
    pub base: RootBase,
    pub path: &'static str,
    pub loose_files: LooseFiles,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RootBase {
    /// The folder that the client is started in.
    Cwd,
    /// The start folder and its ancestors up to the repository's root. The nearest takes
    /// precedence.
    CwdAndAncestors,
    Home,
}

/// Which Markdown files of a root load, apart from SKILL.md.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LooseFiles {
    None,
    /// Files directly in the root.
    AtTop,
    /// Files in subfolders that have no SKILL.md.
    BelowTop,
    /// The root holds slash commands: top-level files that share their namespace and listing with
    /// skills.
    Commands,
}

#[derive(Debug)]
pub struct ScanRules {
    /// 1 is `ROOT/name/SKILL.md`.
    pub depth: Option<usize>,
    pub finds_nested_skills: bool,
    pub enters_dot_folders: bool,
    pub skipped_folders: &'static [&'static str],
    pub skipped_folders_in_skills: &'static [&'static str],
    /// A SKILL.md directly in the root.
    pub root_file: RootFile,
    pub symlinked_folders: SymlinkPolicy,
    pub symlinked_files: SymlinkPolicy,
    /// Files in a root, written like a `.gitignore`, that hide skills.
    pub ignore_files: &'static [&'static str],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RootFile {
    Ignored,
    Loads,
    ShadowsSubfolders,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymlinkPolicy {
    Followed,
    Ignored,
    /// A symlinked file must resolve inside its folder. In a project, a symlinked folder must
    /// resolve inside the root.
    Confined,
}

/// Which of several skills with one name is offered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CollisionPolicy {
    AllListed,
    /// The root with higher precedence wins, and within a root the first path.
    FirstByName,
    /// Like `FirstByName`, but skills collide by their folder's name.
    FirstByFolder,
    /// The root with higher precedence wins, and within a root the last path.
    LastByName,
    /// The root with higher precedence wins, and within a root all are listed.
    AllInFirstRoot,
    /// Skills collide only at the same relative path in two roots of the project, or two of the
    /// home folder.
    SamePath,
    /// The winner changes between runs.
    Undefined,
}

impl DiscoveryRules {
    /// Whether the client skips a skill because of its folder's name.
    pub(crate) fn reserves(&self, folder: &str, is_in_project: bool) -> bool {
        self.reserved_folder.is_some_and(|reserved| folder.eq_ignore_ascii_case(reserved))
            || (is_in_project && self.reserved_in_project.contains(&folder))
    }

    /// The roots that are called `parent/NAME`, in a project or the home folder.
    pub fn roots_in(
        &self,
        parent: &str,
    ) -> impl Iterator<Item = (&'static RootRule, &'static str)> {
        self.roots.iter().filter(|root| root.loose_files != LooseFiles::Commands).filter_map(
            move |root| {
                let (root_parent, name) = root.path.split_once('/')?;
                (root_parent == parent && !name.contains('/')).then_some((root, name))
            },
        )
    }

    /// The folders, each holding `skills/`, that the client looks in.
    pub fn searched_folders(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.roots.iter().filter_map(|root| root.path.strip_suffix("/skills"))
    }
}

/// The settings of a client that disable a skill or add a folder. Keys are dotted paths.
#[derive(Debug)]
pub struct ClientSettings {
    /// In order of precedence, the lowest first.
    pub files: &'static [(RootBase, &'static str)],
    pub format: SettingsFormat,
    pub disable_key: Option<(&'static str, DisableSyntax)>,
    /// A key that turns all skills off when it is false.
    pub enable_all_key: Option<&'static str>,
    pub extra_folders: Option<ExtraFolders>,
    /// A project's file counts only once its folder is trusted.
    pub needs_trust: bool,
    pub trust: Option<TrustRecord>,
    /// A list of folders whose skills are left out.
    pub ignored_folders_key: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SettingsFormat {
    Json,
    /// With comments, trailing commas and bare keys.
    LooseJson,
    Toml,
    Yaml,
}

/// How the value of a key names the skills that are off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DisableSyntax {
    /// A map from folder names to `off`, `name-only` or `user-invocable-only`.
    Overrides,
    /// A list of names.
    Names,
    NamesInAnyCase,
    /// A list of tables with `enabled`, and a `name` or the `path` of the file.
    Tables,
    /// A map from patterns of names to `deny`. The last match counts.
    Permissions,
    /// `!pattern` in a list. A project's file covers only project skills, and a user's file only
    /// user skills.
    Exclusions,
    /// A map from names to tables with `enabled`.
    Entries,
}

#[derive(Debug)]
pub struct ExtraFolders {
    pub key: &'static str,
    /// An environment variable with more folders, separated by commas.
    pub variable: Option<&'static str>,
    pub expands_tilde: bool,
    /// A relative path starts from the settings file, and not from where the client is started.
    pub starts_at_file: bool,
}

/// What most clients do.
pub(super) const SCAN: ScanRules = ScanRules {
    depth: None,
    finds_nested_skills: false,
    enters_dot_folders: false,
    skipped_folders: &[],
    skipped_folders_in_skills: &[],
    root_file: RootFile::Loads,
    symlinked_folders: SymlinkPolicy::Followed,
    symlinked_files: SymlinkPolicy::Followed,
    ignore_files: &[],
};

pub(super) const DIRECT_CHILDREN: ScanRules =
    ScanRules { depth: Some(1), enters_dot_folders: true, root_file: RootFile::Ignored, ..SCAN };
