//! Which of a skill's files SKILL.md refers to, directly or through other files.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::resolve::Resolver;
use super::{Skill, Workspace};
use crate::config::globs::Globs;
use crate::document::Document;
use crate::document::reference::Reference;
use crate::text::paths;

/// Scripts and data larger than this are not searched for file names.
const MAX_SEARCHED_BYTES: u64 = 256 << 10;

/// Bounds the time spent compiling globs.
const MAX_GLOBS: usize = 200;

/// Computed on first use, and shared by all files of one skill.
#[derive(Default)]
pub struct ReferenceGraph {
    direct: OnceLock<Referenced>,
    all: OnceLock<Referenced>,
    words_in_scripts: OnceLock<FxHashSet<String>>,
}

/// Everything that a set of documents refers to.
#[derive(Clone, Default)]
struct Referenced {
    /// Files and folders.
    paths: FxHashSet<PathBuf>,
    /// The file names of references that did not resolve.
    names: FxHashSet<String>,
    /// Relative to the skill.
    patterns: Vec<String>,
    globs: OnceLock<Globs>,
}

impl ReferenceGraph {
    /// Whether SKILL.md itself names the file, a folder that holds it, or a glob that matches it.
    pub fn is_direct(&self, workspace: &Workspace, skill: &Skill, path: &Path) -> bool {
        self.direct(workspace, skill).includes(skill, path)
    }

    /// Whether SKILL.md leads to the file through any number of Markdown files.
    pub fn is_reached(&self, workspace: &Workspace, skill: &Skill, path: &Path) -> bool {
        self.is_direct(workspace, skill, path)
            || self.all.get_or_init(|| self.transitive(workspace, skill)).includes(skill, path)
    }

    /// Whether a script or a data file has the file's name in it.
    pub fn is_named_by_script(&self, workspace: &Workspace, skill: &Skill, path: &Path) -> bool {
        let words = self.words_in_scripts.get_or_init(|| {
            let is_small = |file: &Path| {
                workspace.files.size(file).is_some_and(|size| size <= MAX_SEARCHED_BYTES)
            };
            let scripts = workspace
                .files_of(skill)
                .into_iter()
                .filter(|file| !paths::is_markdown(file) && is_small(file));
            scripts.flat_map(|file| file_names_in(&workspace.document(&file).text)).collect()
        });
        words.contains(paths::file_name(path))
    }

    fn direct(&self, workspace: &Workspace, skill: &Skill) -> &Referenced {
        self.direct.get_or_init(|| {
            let mut referenced = Referenced::default();
            referenced.paths.insert(skill.file.clone());
            referenced.add(workspace, skill, &workspace.document(&skill.file));
            referenced
        })
    }

    fn transitive(&self, workspace: &Workspace, skill: &Skill) -> Referenced {
        let mut referenced = self.direct(workspace, skill).clone();
        let markdown =
            workspace.files_of(skill).into_iter().filter(|file| paths::is_markdown(file));
        let mut unread: FxHashSet<PathBuf> = markdown.collect();
        unread.remove(&skill.file);
        loop {
            // Resolved paths are queued directly. Folders, names and globs need another pass over
            // the unread files.
            let mut queue: VecDeque<PathBuf> =
                unread.iter().filter(|file| referenced.includes(skill, file)).cloned().collect();
            if queue.is_empty() {
                return referenced;
            }
            while let Some(file) = queue.pop_front() {
                if unread.remove(&file) {
                    queue.extend(referenced.add(workspace, skill, &workspace.document(&file)));
                }
            }
        }
    }
}

impl Referenced {
    /// Adds what `document` names, and returns the paths that are new.
    fn add(&mut self, workspace: &Workspace, skill: &Skill, document: &Document) -> Vec<PathBuf> {
        let resolver = Resolver::new(workspace, document, Some(skill));
        let mut added = Vec::new();
        for reference in document.references() {
            match resolver.resolve_nearby(reference).target() {
                Some(target)
                    if target.path == document.path || self.paths.contains(&target.path) => {}
                Some(target) => {
                    self.paths.insert(target.path.clone());
                    added.push(target.path.clone());
                }
                None => self.add_unresolved(skill, document, reference),
            }
        }
        added
    }

    fn add_unresolved(&mut self, skill: &Skill, document: &Document, reference: &Reference) {
        let written = reference.decoded(&document.text);
        if !reference.is_pattern {
            self.names.insert(written.rsplit('/').next().unwrap_or_default().to_string());
            // `skills/pdf/references/` from the repository's root is this skill's folder too.
            let in_skill =
                written.rsplit_once(&format!("{}/", skill.folder_name())).map(|(_, rest)| rest);
            self.paths.extend(in_skill.map(|rest| paths::join(&skill.root, rest)));
            return;
        }
        let pattern = as_glob(&written);
        // A pattern that starts with a wildcard refers to the user's project.
        if pattern.contains('/') && !pattern.trim_start_matches(['.', '/']).starts_with('*') {
            let from_document =
                paths::relative(&skill.root, &paths::join(document.folder(), &pattern));
            for pattern in [pattern, from_document] {
                if self.patterns.len() < MAX_GLOBS && !self.patterns.contains(&pattern) {
                    self.patterns.push(pattern);
                    self.globs = OnceLock::new();
                }
            }
        }
    }

    fn includes(&self, skill: &Skill, path: &Path) -> bool {
        let mut ancestors =
            path.ancestors().take_while(|ancestor| ancestor.as_os_str() != skill.root.as_os_str());
        ancestors.any(|ancestor| self.paths.contains(ancestor))
            || self.names.contains(paths::file_name(path))
            || (!self.patterns.is_empty()
                && self.globs().matches(&paths::relative(&skill.root, path)))
    }

    fn globs(&self) -> &Globs {
        self.globs.get_or_init(|| Globs::anchored(&self.patterns))
    }
}

/// Turns each placeholder, and whatever follows it in the same name, into `*`.
fn as_glob(pattern: &str) -> String {
    let name_as_glob =
        |name: &str| match name.find(['<', '{', '[', '$', '%', '…']).or(name.find("...")) {
            Some(at) => format!("{}*", &name[..at]),
            None => name.to_string(),
        };
    pattern.split('/').map(name_as_glob).collect::<Vec<_>>().join("/")
}

fn file_names_in(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric() && !"._-".contains(c));
    words.filter(|word| word.contains('.')).map(str::to_string).collect()
}
