//! All that the most thorough client could come upon in one folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use crate::spec::client_discovery::BUILT_IN_FOLDER;
use crate::spec::fields::SKILL_FILE;
use crate::text::paths;
use crate::text::words::thousands;
use crate::workspace::Workspace;

/// A link to a huge tree, or links that fan out, must not keep us for long.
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
    /// A link that leads nowhere, where a skill's folder or file would be.
    DeadLink,
}

struct Folder {
    path: PathBuf,
    real: PathBuf,
    /// The real folders that hold the links which led here.
    left_through: Vec<PathBuf>,
    is_in_skill: bool,
    /// It holds the link that led here, so only its own SKILL.md is taken.
    is_loop: bool,
}

pub fn scan(workspace: &Workspace, root: &Path, max_depth: Option<usize>) -> Scanned {
    let real = workspace.files.real_path(root).unwrap_or_else(|| root.into());
    let mut level = vec![Folder {
        path: root.into(),
        real,
        left_through: Vec::new(),
        is_in_skill: false,
        is_loop: false,
    }];
    let (mut scanned, mut folders_read) = (Scanned::default(), 0);
    for depth in 0..=max_depth.unwrap_or(usize::MAX) {
        if level.is_empty() || workspace.is_cancelled() {
            break;
        }
        folders_read += level.len();
        if folders_read > MAX_FOLDERS || depth > MAX_DEPTH {
            let excess = if depth > MAX_DEPTH {
                "its folders go too deep".into()
            } else {
                format!("it holds over {} folders", thousands(MAX_FOLDERS))
            };
            let cause = format!("{excess}; those from depth {depth} on were left out");
            scanned.problems.push((root.into(), cause.into()));
            break;
        }
        let read: Vec<_> =
            level.par_iter().map(|folder| read(workspace, folder, depth == 0)).collect();
        level.clear();
        for (own, inner) in read {
            scanned.entries.extend(own.entries);
            scanned.problems.extend(own.problems);
            level.extend(inner);
        }
    }
    scanned.entries.sort_by(|a, b| a.file.cmp(&b.file));
    scanned
}

fn read(workspace: &Workspace, folder: &Folder, is_root: bool) -> (Scanned, Vec<Folder>) {
    let (mut own, mut inner) = (Scanned::default(), Vec::new());
    let listing = match workspace.files.list(&folder.path) {
        Ok(listing) => listing,
        Err(cause) => {
            own.problems.push((folder.path.clone(), cause));
            return (own, inner);
        }
    };
    let is_in_skill = folder.is_in_skill || (!is_root && listing.has(SKILL_FILE));
    for (name, item) in listing.everything() {
        let is_skill_file = name == SKILL_FILE;
        let is_passed_over = (folder.is_loop && !is_skill_file)
            || name == ".git"
            || (is_root && name == BUILT_IN_FOLDER);
        if is_passed_over || (is_in_skill && !item.is_folder && !is_skill_file) {
            continue;
        }
        let path = folder.path.join(name);
        let real = if item.is_symlink {
            workspace.files.real_path(&path)
        } else {
            Some(folder.real.join(name))
        };
        let Some(real) = real else {
            if is_root || is_skill_file {
                own.entries.push(ScannedFile {
                    canonical_file: folder.real.join(name),
                    file: path,
                    kind: FileKind::DeadLink,
                });
            }
            continue;
        };
        if item.is_folder {
            let mut left_through = folder.left_through.clone();
            if item.is_symlink {
                left_through.push(folder.real.clone());
            }
            let is_loop = left_through.iter().any(|left| paths::is_within(left, &real));
            inner.push(Folder { path, real, left_through, is_in_skill, is_loop });
        } else if is_skill_file {
            own.entries.push(ScannedFile {
                file: path,
                canonical_file: real,
                kind: FileKind::SkillFile,
            });
        } else if paths::is_markdown(&path) {
            own.entries.push(ScannedFile {
                file: path,
                canonical_file: real,
                kind: FileKind::Loose,
            });
        }
    }
    (own, inner)
}
