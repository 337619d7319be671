//! A document together with its role, its skill and its settings.

use crate::spec::manifests::EXTENSION_FILE;
use crate::spec::manifests::PORTABLE_SCHEMAS;
use std::path::Path;
use std::sync::Arc;

use super::client_folders::clients_searching;
use super::settings::Settings;
use super::{Folder, Skill, Workspace, guideline};
use crate::document::Unreadable;
use crate::document::{Document, Format, Role, manifest};
use crate::spec::client::Client;
use crate::spec::discovery::LooseFiles;
use crate::spec::manifests::{MARKETPLACE_FILE, PROMPT_FOLDERS};
use crate::text::paths;

#[derive(Clone)]
pub struct FileContext<'a> {
    pub workspace: &'a Workspace,
    pub document: Arc<Document>,
    pub role: Role,
    pub skill: Option<Skill>,
    pub settings: Settings,
}

impl Workspace {
    /// `None` for a file that has nothing to do with skills, or that the config excludes.
    pub fn file_context(&self, path: &Path) -> Option<FileContext<'_>> {
        self.file_context_in(path, Skill::containing(self, path))
    }

    /// Like `file_context`, for a caller that knows the file's skill.
    pub fn file_context_in(&self, path: &Path, skill: Option<Skill>) -> Option<FileContext<'_>> {
        let settings = Settings::load(self, path, skill.as_ref());
        self.file_context_with(path, skill, settings)
    }

    /// Like `file_context_in`, for a caller that also has the file's settings.
    pub fn file_context_with(
        &self,
        path: &Path,
        skill: Option<Skill>,
        settings: Settings,
    ) -> Option<FileContext<'_>> {
        let format = Format::of(path);
        let is_named_config = self.options.config_file.as_deref() == Some(path);
        let role = match &skill {
            _ if format == Format::Config || is_named_config => Role::Config,
            _ if settings.excludes(path) => return None,
            Some(skill) if skill.file.as_os_str() == path.as_os_str() => Role::SkillFile,
            Some(skill) if settings.excludes(&skill.file) => return None,
            _ if format == Format::Manifest && self.is_manifest(path, skill.as_ref()) => {
                Role::Manifest
            }
            _ if format == Format::Markdown
                && guideline::is_declared(self, &settings, path, skill.as_ref()) =>
            {
                Role::Guideline
            }
            Some(skill) => format.role_in_skill(path, &skill.root),
            None if self.is_instructions(path) => Role::Instructions,
            None if self.is_flat_skill(path) => Role::Flat,
            None if paths::is_markdown(path) => Role::Prose,
            None => return None,
        };
        let is_foreign = role != Role::Asset && self.is_foreign_symlink(path, skill.as_ref());
        let role = if is_foreign && role != Role::SkillFile { Role::Asset } else { role };
        let document = match role {
            Role::Asset => self.asset(path, skill.as_ref(), &settings),
            _ if is_foreign => {
                let cause = "it is a symlink to a file outside the workspace".into();
                Arc::new(Document::failed(path.to_path_buf(), Unreadable::Io(cause)))
            }
            _ => self.document(path),
        };
        Some(FileContext { workspace: self, document, role, skill, settings })
    }

    /// An asset has text only if a pattern of the config applies to it, and it is a text file.
    fn asset(&self, path: &Path, skill: Option<&Skill>, settings: &Settings) -> Arc<Document> {
        let has_pattern = |skill: &Skill| {
            settings.house.patterns_for(&paths::relative(&skill.root, path)).next().is_some()
        };
        let is_read = settings.house.patterns.is_some()
            && skill.is_some_and(has_pattern)
            && !self.is_foreign_symlink(path, skill);
        let text = if is_read { self.document(path).text.clone() } else { String::new() };
        Arc::new(Document::new(path.to_path_buf(), text))
    }

    /// Whether `path` is a symlink to a file that may be private, so that no message may quote it.
    /// A linked skill and a linked config are not private, and nor is a file that the user opened.
    pub(super) fn is_foreign_symlink(&self, path: &Path, skill: Option<&Skill>) -> bool {
        let Some(link) = self.resolve_symlink(path) else { return false };
        let is_in = |folder: &Path| link.resolves_within(&self.resolve_path(folder));
        let is_in_linked_skill = |skill: &Skill| {
            let file = self.resolve_path(&skill.file).canonical;
            file.file_name() == skill.file.file_name() && is_in(paths::parent(&file))
        };
        link.in_workspace.is_none()
            && self.buffer(path).is_none()
            && !(Format::of(path) == Format::Config
                && link.canonical.extension() == path.extension())
            && !self.git_root(path).is_some_and(is_in)
            && !skill.is_some_and(is_in_linked_skill)
    }

    /// Other programs have a `plugin.json` too, and a skill may bundle one as a sample.
    pub fn is_manifest(&self, path: &Path, skill: Option<&Skill>) -> bool {
        let root = manifest::root_of(path);
        skill.is_none_or(|skill| skill.root == root.unwrap_or(paths::parent(path)))
            && (root.is_some() || self.has_content_of_manifest(path))
    }

    fn has_content_of_manifest(&self, path: &Path) -> bool {
        let has = |word| self.document(path).text.contains(word);
        match paths::file_name(path) {
            EXTENSION_FILE => true,
            MARKETPLACE_FILE => {
                paths::parent(path) == self.repository_root(paths::parent(path))
                    && has("\"plugins\"")
            }
            _ => has("\"skills\"") || has(PORTABLE_SCHEMAS),
        }
    }

    fn is_instructions(&self, path: &Path) -> bool {
        let is_owner =
            |folder: &Path| paths::file_name(folder).starts_with('.') || self.is_plugin(folder);
        let holds_prompts = |folder: &Path| {
            PROMPT_FOLDERS.contains(&paths::file_name(folder)) && is_owner(paths::parent(folder))
        };
        matches!(
            paths::file_name(path),
            "AGENTS.md" | "CLAUDE.md" | "CLAUDE.local.md" | "GEMINI.md"
        ) || (paths::is_markdown(path) && path.ancestors().skip(1).take(3).any(holds_prompts))
    }

    /// Whether the path lies in a skill, or is a folder with skills in it.
    pub fn concerns_skills(&self, path: &Path) -> bool {
        Skill::at_or_above(self, path).is_some() || self.contains_skills(path)
    }

    pub fn contains_skills(&self, folder: &Path) -> bool {
        let has_skill = |folder: &Folder| {
            folder.skill.is_some() || folder.links.iter().any(|link| link.skill.is_some())
        };
        self.folders_under(folder).into_iter().any(has_skill)
    }

    /// Whether the file has a skill's fields, but lies loose where a client looks only for folders.
    pub fn is_flat_skill(&self, path: &Path) -> bool {
        let folder = paths::parent(path);
        let skips_loose_files = |client: &Client| {
            let mut roots = client.discovery.roots_in(paths::file_name(paths::parent(folder)));
            roots.all(|(root, _)| root.loose_files != LooseFiles::AtTop)
                && client.discovery.installer_search_depth.is_none()
        };
        paths::is_markdown(path)
            && clients_searching(folder).any(skips_loose_files)
            && !paths::file_name(path).eq_ignore_ascii_case("README.md")
            && self.document(path).field_text("description").is_some()
    }
}

impl FileContext<'_> {
    pub fn text(&self) -> &str {
        &self.document.text
    }

    /// The same file with other text, as a fix would leave it.
    pub fn with_text(&self, text: String) -> Self {
        let document = Arc::new(Document::new(self.document.path.clone(), text));
        Self { document, settings: self.settings.clone(), skill: self.skill.clone(), ..*self }
    }

    /// The folder that is trusted when the document lies outside every root.
    pub fn fallback_root(&self) -> &Path {
        self.skill.as_ref().map_or(self.document.folder(), |skill| &skill.root)
    }

    pub fn is_inside_workspace(&self, path: &Path) -> bool {
        self.workspace.is_inside_workspace(path, self.fallback_root())
    }
}
