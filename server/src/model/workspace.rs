//! The view that rules and editor features share: the disk, with open buffers laid over it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::catalog::Catalog;
use super::document::Format;
use super::files::Files;
use super::settings::Settings;
use super::{Document, Skill, guideline, paths};
use crate::config::{DEFAULT_SKILLS_FOLDER, Options};

#[derive(Clone, Copy)]
pub struct Workspace<'a> {
    pub files: &'a dyn Files,
    pub buffers: &'a Buffers,
    /// The folders that the user opened or named.
    pub roots: &'a [PathBuf],
    /// Every skill under the roots, as far as it is known.
    pub catalog: &'a Catalog,
    pub options: &'a Options,
}

pub type Buffers = FxHashMap<PathBuf, Buffer>;

/// Text that stands in for a file.
#[derive(Clone, Debug)]
pub struct Buffer {
    pub document: Arc<Document>,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// An editor decoded it from a file, and may have dropped a byte order mark on the way.
    /// If that file is deleted, links to it are broken although the buffer is still open.
    Editor,
    /// It has not been saved yet, and counts as a file.
    Unsaved,
}

/// What a document is to us. Anything without a role is left alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    SkillFile,
    /// Any other Markdown file of a skill.
    Bundled,
    Cases,
    Evals,
    OpenAi,
    /// A file of a skill that is not read, such as a script or an image.
    Asset,
    Config,
    Guideline,
    /// AGENTS.md or CLAUDE.md: never checked, but its mentions of skills are followed.
    Instructions,
    /// The folder of skills at a root, or a folder directly in it. Its document is empty.
    Folder,
}

/// A document with all that surrounds it.
pub struct Subject<'a> {
    pub workspace: Workspace<'a>,
    pub document: Arc<Document>,
    pub role: Role,
    pub skill: Option<Skill>,
    pub settings: Settings<'a>,
}

pub fn is_instructions(path: &Path) -> bool {
    matches!(paths::file_name(path), "AGENTS.md" | "CLAUDE.md" | "CLAUDE.local.md" | "GEMINI.md")
}

impl<'a> Workspace<'a> {
    pub fn document(&self, path: &Path) -> Arc<Document> {
        match self.buffers.get(path) {
            Some(buffer) => buffer.document.clone(),
            None => self.files.document(path),
        }
    }

    /// The file on disk behind an editor's buffer, or else the document itself.
    pub fn stored(&self, document: &Arc<Document>) -> Arc<Document> {
        match self.buffers.get(&document.path) {
            Some(buffer) if buffer.origin == Origin::Editor => self.files.document(&document.path),
            _ => document.clone(),
        }
    }

    pub fn is_unsaved(&self, path: &Path) -> bool {
        self.buffers.get(path).is_some_and(|buffer| buffer.origin == Origin::Unsaved)
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.files.probe(path).map_or_else(|| self.is_unsaved(path), |item| !item.is_folder)
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.files.probe(path).is_some_and(|item| item.is_folder)
    }

    pub fn exists(&self, path: &Path) -> bool {
        self.files.probe(path).is_some() || self.buffers.contains_key(path)
    }

    /// The file of this name in `folder`, or in the nearest folder above it that has one.
    pub fn nearest(&self, name: &str, folder: &Path) -> Option<PathBuf> {
        let mut file = folder.join(name);
        while !self.is_file(&file) {
            file.pop();
            file.pop().then(|| file.push(name))?;
        }
        Some(file)
    }

    /// Whether nothing at all has this path, so that a file can be given it.
    pub fn is_free(&self, path: &Path) -> bool {
        !self.exists(path) && !self.files.is_dangling(path)
    }

    /// `None` for a file that is not ours, or that the config excludes.
    pub fn subject(&self, path: &Path) -> Option<Subject<'a>> {
        self.subject_in(path, Skill::owning(self, path))
    }

    /// Like `subject`, for a caller that knows the file's skill.
    pub fn subject_in(&self, path: &Path, skill: Option<Skill>) -> Option<Subject<'a>> {
        let settings = Settings::load(self, path, skill.as_ref());
        let format = Format::of(path);
        let is_named_config = self.options.config_file.as_deref() == Some(path);
        let root_of_data = |skill: &Skill| paths::parent(paths::parent(path)) == skill.root;
        let role = match (&skill, format) {
            _ if format == Format::Config || is_named_config => Role::Config,
            _ if settings.excludes(path) => return None,
            (Some(skill), _) if skill.file == path => Role::SkillFile,
            (_, Format::Markdown) if guideline::is_declared(self, &settings, path) => {
                Role::Guideline
            }
            (Some(_), Format::Skill | Format::Markdown) => Role::Bundled,
            (Some(skill), Format::Cases) if root_of_data(skill) => Role::Cases,
            (Some(skill), Format::Evals) if root_of_data(skill) => Role::Evals,
            (Some(skill), Format::OpenAi) if root_of_data(skill) => Role::OpenAi,
            (Some(_), _) => Role::Asset,
            (None, _) if is_instructions(path) => Role::Instructions,
            (None, _) => return None,
        };
        let document = match role {
            Role::Asset => Arc::new(Document::new(path.to_path_buf(), String::new())),
            _ => self.document(path),
        };
        Some(Subject { workspace: *self, document, role, skill, settings })
    }

    /// The `skills/` folder of `root` and the folders directly in it, unless they are excluded.
    pub fn folder_subjects(&self, root: &Path) -> Vec<Subject<'a>> {
        let settings = Settings::load(self, &root.join(DEFAULT_SKILLS_FOLDER), None);
        let skills = paths::join(root, settings.skills_folder());
        let Some(listing) = self.is_folder(&skills).then(|| self.files.listing(&skills)).flatten()
        else {
            return Vec::new();
        };
        let children = listing.entries().iter().filter(|entry| entry.item.is_folder);
        let subject = |folder: PathBuf| self.folder_subject(Document::new(folder, String::new()));
        let folders = children.map(|entry| skills.join(&entry.name)).chain([skills.clone()]);
        folders
            .map(subject)
            .filter(|folder| !folder.settings.excludes(&folder.document.path))
            .collect()
    }

    pub fn folder_subject(&self, folder: Document) -> Subject<'a> {
        let settings = Settings::load(self, &folder.path, None);
        Subject {
            workspace: *self,
            document: Arc::new(folder),
            role: Role::Folder,
            skill: None,
            settings,
        }
    }

    /// The innermost root that holds `path`.
    pub fn root_of(&self, path: &Path) -> Option<&'a Path> {
        let holders = self.roots.iter().filter(|root| paths::is_within(path, root));
        holders.max_by_key(|root| root.as_os_str().len()).map(PathBuf::as_path)
    }

    /// Whether `path`, with its symlinks followed, stays in the workspace or in the folder `home`.
    /// Only such a file is shown or written on the word of a skill.
    pub fn confines(&self, path: &Path, home: &Path) -> bool {
        let Some(existing) = path
            .ancestors()
            .find(|part| self.files.probe(part).is_some() || self.files.is_dangling(part))
        else {
            return false;
        };
        let real = |path: &Path| self.files.real_path(path);
        // A home that a link in the workspace leads to is no better than that link.
        let outside_home = self.root_of(home).is_none().then_some(home);
        let mut bounds =
            self.roots.iter().map(PathBuf::as_path).chain(outside_home).filter_map(real);
        real(existing).is_some_and(|path| bounds.any(|bound| paths::is_within(&path, &bound)))
    }
}

impl Subject<'_> {
    pub fn text(&self) -> &str {
        &self.document.text
    }

    /// The same file with other text, as a fix would leave it.
    pub fn with_text(&self, text: String) -> Self {
        let document = Arc::new(Document::new(self.document.path.clone(), text));
        let settings = Settings::load(&self.workspace, &document.path, self.skill.as_ref());
        Self { document, settings, skill: self.skill.clone(), ..*self }
    }

    /// The folder that is trusted when the document lies outside every root.
    pub fn home(&self) -> &Path {
        self.skill.as_ref().map_or(self.document.folder(), |skill| &skill.root)
    }

    pub fn confines(&self, path: &Path) -> bool {
        self.workspace.confines(path, self.home())
    }
}
