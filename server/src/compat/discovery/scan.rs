//! Lists every file in a skills folder that any client could find.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::spec::client_discovery::BUILT_IN_FOLDER;
use crate::spec::fields::SKILL_FILE;
use crate::text::paths;
use crate::text::words::thousands;
use crate::workspace::Workspace;
use crate::workspace::traverse::{Cutoff, Pending, Traversal, WalkPath};

/// Bound the time spent on a symlink to a huge tree, or on symlinks that fan out.
const MAX_FOLDERS: usize = 100_000;
const MAX_DEPTH: usize = 32;

#[derive(Default)]
pub struct Scanned {
    /// Sorted by path.
    pub entries: Vec<ScannedFile>,
    /// Folders that were not read, and why.
    pub problems: Vec<(PathBuf, Arc<str>)>,
}

pub struct ScannedFile {
    pub file: PathBuf,
    pub canonical_file: PathBuf,
    pub kind: FileKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    SkillFile,
    /// Another Markdown file, outside every skill.
    Loose,
    /// A dangling symlink where a skill's folder or file would be.
    DeadLink,
}

/// What a root is searched for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Contents {
    /// Skills, and whatever may be meant as one.
    Skills,
    /// Only files called SKILL.md.
    PluginSkills,
    /// Only the files directly in the root.
    Commands,
}

pub fn scan(workspace: &Workspace, root: &Path, contents: Contents) -> Scanned {
    let start = WalkPath::start(root.into(), workspace.resolve_path(root).canonical);
    let traversal = Traversal { max_depth: MAX_DEPTH, max_folders: MAX_FOLDERS, is_parallel: true };
    let found = traversal.run(
        workspace,
        vec![(start, contents == Contents::PluginSkills)],
        |folder, is_in_skill| {
            let (scanned, subfolders) = read(workspace, folder, folder.path == root, is_in_skill);
            (scanned, if contents == Contents::Commands { Vec::new() } else { subfolders })
        },
    );
    let mut all = Scanned::default();
    for scanned in found.results {
        all.entries.extend(scanned.entries);
        all.problems.extend(scanned.problems);
    }
    all.entries.sort_by(|a, b| a.file.cmp(&b.file));
    if let Some((cutoff, depth)) = found.cutoff {
        let excess = match cutoff {
            Cutoff::TooDeep => "its folders go too deep".into(),
            Cutoff::TooManyFolders => format!("it holds over {} folders", thousands(MAX_FOLDERS)),
        };
        let cause = format!("{excess}; those from depth {depth} on were left out");
        all.problems.push((root.into(), cause.into()));
    }
    all
}

/// The files in `folder`, and its subfolders, each with whether only a SKILL.md counts there, as inside a skill.
fn read(
    workspace: &Workspace,
    folder: &WalkPath,
    is_root: bool,
    is_in_skill: bool,
) -> (Scanned, Vec<Pending<bool>>) {
    let (mut scanned, mut subfolders) = (Scanned::default(), Vec::new());
    let listing = match workspace.files.list(&folder.path) {
        Ok(listing) => listing,
        Err(cause) => {
            scanned.problems.push((folder.path.clone(), cause));
            return (scanned, subfolders);
        }
    };
    let is_in_skill = is_in_skill || (!is_root && listing.has(SKILL_FILE));
    for (name, item) in listing.all_entries() {
        let is_skill_file = name == SKILL_FILE;
        // A loop's own SKILL.md counts: a repository that is a skill may link to itself.
        let is_skipped = (folder.is_loop() && !is_skill_file)
            || name == ".git"
            || (is_root && name == BUILT_IN_FOLDER);
        if is_skipped || (is_in_skill && !item.is_folder && !is_skill_file) {
            continue;
        }
        let (entry, kind) = match folder.entry(workspace, name, item) {
            Some(entry) if item.is_folder => {
                subfolders.push((entry, is_in_skill));
                continue;
            }
            Some(entry) if is_skill_file => (entry, FileKind::SkillFile),
            Some(entry) if paths::is_markdown(&entry.path) => (entry, FileKind::Loose),
            None if is_root || is_skill_file => (folder.child(name), FileKind::DeadLink),
            _ => continue,
        };
        scanned.entries.push(ScannedFile {
            file: entry.path,
            canonical_file: entry.canonical,
            kind,
        });
    }
    (scanned, subfolders)
}
