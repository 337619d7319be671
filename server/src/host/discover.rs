//! Finds skills and their files under a folder, honouring `.gitignore`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use ignore::{DirEntry, WalkBuilder, WalkState};
use rustc_hash::{FxHashMap, FxHashSet};

use super::read::{describe_error, read_summary, real_path};
use crate::model::catalog::Catalog;
use crate::model::document::Format;
use crate::model::files::SKIPPED_FOLDERS;
use crate::model::{Skill, Workspace, paths};
use crate::spec::fields::SKILL_FILE;

#[derive(Debug, Default)]
pub struct Found {
    /// Each skill with its files, its skill file among them.
    pub skills: BTreeMap<Skill, Vec<PathBuf>>,
    /// Markdown and config files outside every skill.
    pub loose_files: Vec<PathBuf>,
    /// Every folder that was entered, and every link to a folder.
    pub folders: FxHashSet<PathBuf>,
    /// Folders that could not be read, with the cause.
    pub unreadable: Vec<(PathBuf, String)>,
}

impl Found {
    pub fn catalog(&self) -> Catalog {
        Catalog::new(self.skills.keys().map(|skill| Arc::new(read_summary(&skill.file))).collect())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    AllCores,
    /// For a scan that must leave the editor's core free.
    OneCore,
}

pub fn discover(workspace: &Workspace, roots: &[PathBuf], pace: Pace) -> Found {
    group(workspace, walk(roots, pace))
}

pub(super) fn files_under(roots: &[PathBuf]) -> Vec<PathBuf> {
    walk(roots, Pace::AllCores).files
}

fn walk(roots: &[PathBuf], pace: Pace) -> Walk {
    let mut walk = Walk::default();
    walk.run(roots, pace);
    if walk.links.is_empty() {
        return walk;
    }
    let mut walked: Vec<PathBuf> = roots.iter().filter_map(|root| real_path(root)).collect();
    while !walk.links.is_empty() {
        let linked = walk.take_linked_skills(&mut walked);
        walk.run(&linked, pace);
    }
    walk.drop_mirrored_files(&walked);
    walk
}

#[derive(Default)]
struct Walk {
    files: Vec<PathBuf>,
    links: Vec<PathBuf>,
    linked_skill_files: Vec<PathBuf>,
    found: Found,
}

impl Walk {
    fn run(&mut self, roots: &[PathBuf], pace: Pace) {
        let Some((first, others)) = roots.split_first() else { return };
        let mut builder = WalkBuilder::new(first);
        for root in others {
            builder.add(root);
        }
        builder
            .hidden(false)
            .require_git(false)
            // What one user ignores must not change the result for another.
            .git_global(false)
            .git_exclude(false)
            .ignore(false)
            .threads(if pace == Pace::OneCore { 1 } else { 0 })
            .filter_entry(|entry| !SKIPPED_FOLDERS.iter().any(|name| entry.file_name() == *name));
        let walk = Mutex::new(self);
        builder.build_parallel().run(|| {
            Box::new(|entry| {
                walk.lock().unwrap_or_else(PoisonError::into_inner).visit(entry);
                WalkState::Continue
            })
        });
    }

    fn visit(&mut self, entry: Result<DirEntry, ignore::Error>) {
        match entry {
            Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_dir()) => {
                self.found.folders.insert(entry.into_path());
            }
            Ok(entry) if entry.path_is_symlink() => self.links.push(entry.into_path()),
            Ok(entry) => self.files.push(entry.into_path()),
            Err(error) => {
                let cause = error.io_error().map(describe_error);
                self.found.unreadable.extend(path_of(&error).map(Path::to_path_buf).zip(cause));
            }
        }
    }

    /// Sorts out the symlinks, and returns the folders among them that lead to skills not yet seen.
    /// Following only those, and each once, keeps a link to `/` or to an ancestor harmless.
    fn take_linked_skills(&mut self, walked: &mut Vec<PathBuf>) -> Vec<PathBuf> {
        let mut links = std::mem::take(&mut self.links);
        links.sort();
        let mut follow = Vec::new();
        for link in links {
            let Some(real) = real_path(&link).filter(|real| real.is_dir()) else {
                let is_skill_file = paths::file_name(&link) == SKILL_FILE;
                if is_skill_file { &mut self.linked_skill_files } else { &mut self.files }
                    .push(link);
                continue;
            };
            let is_known = walked
                .iter()
                .any(|root| paths::is_within(&real, root) || paths::is_within(root, &real));
            if !is_known && (paths::file_name(&link) == "skills" || link.join(SKILL_FILE).is_file())
            {
                walked.push(real);
                follow.push(link.clone());
            }
            self.found.folders.insert(link);
        }
        follow
    }

    /// A SKILL.md that links to another one in the walk is the same skill, and is checked there.
    fn drop_mirrored_files(&mut self, walked: &[PathBuf]) {
        let is_walked = |real: PathBuf| {
            paths::file_name(&real) == SKILL_FILE
                && walked.iter().any(|root| paths::is_within(&real, root))
        };
        let own = self
            .linked_skill_files
            .drain(..)
            .filter(|link| !real_path(link).is_some_and(is_walked));
        self.files.extend(own);
    }
}

fn group(workspace: &Workspace, Walk { mut files, mut found, .. }: Walk) -> Found {
    files.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    files.dedup();
    let is_skill_file = |file: &&PathBuf| {
        Format::of(file) == Format::Skill
            && Skill::owning(workspace, file).is_some_and(|skill| skill.file == **file)
    };
    let skills: Vec<Skill> =
        files.iter().filter(is_skill_file).map(|file| Skill::at(file)).collect();
    let by_root: FxHashMap<_, _> =
        skills.iter().enumerate().map(|(index, skill)| (skill.root.as_os_str(), index)).collect();
    let mut members = vec![Vec::new(); skills.len()];
    for file in files {
        match file.ancestors().skip(1).find_map(|folder| by_root.get(folder.as_os_str())) {
            Some(&index) => members[index].push(file),
            None if matches!(Format::of(&file), Format::Markdown | Format::Config) => {
                found.loose_files.push(file)
            }
            None => {}
        }
    }
    found.skills = skills.into_iter().zip(members).collect();
    found.unreadable.sort();
    found
}

fn path_of(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::WithPath { path, .. } => Some(path),
        ignore::Error::WithDepth { err, .. } => path_of(err),
        _ => None,
    }
}
