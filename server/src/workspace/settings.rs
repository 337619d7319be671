//! The settings in force for one file: flags, then the config file, then the editor, then its place.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::client_folders::targets_by_places;
use super::{Skill, Workspace};
use crate::config::Selection;
use crate::config::file::ConfigFile;
use crate::config::globs::Globs;
use crate::config::{CONFIG_FILE, Config, DEFAULT_SKILLS_FOLDER, Level, Options, Override};
use crate::document::Document;
use crate::spec::client::Client;
use crate::spec::clients::client;
use crate::text::paths;

pub struct Settings<'a> {
    workspace: Workspace<'a>,
    options: &'a Options,
    /// The config file that applies.
    pub file: Option<Arc<Document>>,
    /// The folder that its globs start from.
    pub base: PathBuf,
    /// Indexes of the overrides that match, the strongest first.
    overrides: Vec<usize>,
    skill: Option<Skill>,
    targets: OnceLock<Vec<&'static Client>>,
}

impl<'a> Settings<'a> {
    pub fn load(workspace: &Workspace<'a>, path: &Path, skill: Option<&Skill>) -> Self {
        let nearest = || {
            let folder = skill.map_or(paths::parent(path), |skill| &skill.root);
            workspace
                .nearest(CONFIG_FILE, folder)
                .filter(|_| !workspace.options.selection.is_isolated)
        };
        let file = workspace
            .options
            .config_file
            .clone()
            .or_else(nearest)
            .map(|file| workspace.document(&file));
        Self::from_file(workspace, file, path, skill)
    }

    /// Like `load`, for a caller that knows the config file.
    pub(super) fn from_file(
        workspace: &Workspace<'a>,
        file: Option<Arc<Document>>,
        path: &Path,
        skill: Option<&Skill>,
    ) -> Self {
        // A file given by flag may lie anywhere, and then its globs start from the workspace.
        let beside =
            file.as_ref().map(|file| file.folder()).filter(|folder| paths::is_within(path, folder));
        let base =
            beside.or(workspace.roots.first().map(PathBuf::as_path)).unwrap_or(path).to_path_buf();
        let mut settings = Self {
            workspace: *workspace,
            options: workspace.options,
            file,
            base,
            overrides: Vec::new(),
            skill: skill.cloned(),
            targets: OnceLock::new(),
        };
        if let Some(file) = settings.config_file().filter(|file| !file.override_paths.is_empty()) {
            let relative = paths::relative(&settings.base, path);
            let indexes = (0..file.override_paths.len()).rev();
            settings.overrides =
                indexes.filter(|&index| file.override_paths[index].matches(&relative)).collect();
        }
        settings
    }

    pub fn config_file(&self) -> Option<&ConfigFile> {
        self.file.as_ref().map(|file| file.config())
    }

    pub fn skill(&self) -> Option<&Skill> {
        self.skill.as_ref()
    }

    pub fn strict(&self) -> bool {
        self.first(|config| config.strict.as_ref(), |item| item.strict.as_ref()).next()
            == Some(&true)
    }

    /// The clients that the skill must work in.
    pub fn targets(&self) -> &[&'static Client] {
        self.targets.get_or_init(|| {
            match self.first(|config| config.targets.as_ref(), |item| item.targets.as_ref()).next()
            {
                Some(ids) => ids.iter().filter_map(|id| client(id)).collect(),
                None => self
                    .skill
                    .iter()
                    .flat_map(|skill| targets_by_places(&self.workspace, skill))
                    .collect(),
            }
        })
    }

    pub fn has_target(&self, id: &str) -> bool {
        self.targets().iter().any(|target| target.id == id)
    }

    /// The level that the user gave a rule, under its name or one of these aliases.
    pub fn level(&self, name: &str, aliases: &[&str]) -> Option<Level> {
        let level_in = |rules: &BTreeMap<String, Level>| {
            rules.get(name).or_else(|| aliases.iter().find_map(|alias| rules.get(*alias))).copied()
        };
        self.first(|config| Some(&config.rules), |item| Some(&item.rules)).find_map(level_in)
    }

    /// Whether `--select` and `--ignore` let a finding with this rule and these aliases through.
    pub fn selects(&self, name: &str, aliases: &[&str]) -> bool {
        let Selection { select, ignore, .. } = &self.options.selection;
        let names_it = |word: &String| word == name || aliases.contains(&word.as_str());
        (select.is_empty() || select.iter().any(names_it)) && !ignore.iter().any(names_it)
    }

    pub(crate) fn has_select_flag(&self) -> bool {
        !self.options.selection.select.is_empty()
    }

    pub fn allows_field(&self, key: &str) -> bool {
        self.config_file()
            .is_some_and(|file| file.config.allowed_fields.iter().any(|field| field == key))
    }

    pub fn ignores_reference(&self, path: &str) -> bool {
        self.config_file()
            .is_some_and(|file| file.ignore_references.matches(path.trim_start_matches("./")))
    }

    pub fn excludes(&self, path: &Path) -> bool {
        let matches = |globs: &Globs, base: &Path| {
            !globs.is_empty() && globs.matches(&paths::relative(base, path))
        };
        let by_flag = |root: &PathBuf| matches(&self.options.selection.exclude, root);
        self.config_file().is_some_and(|file| matches(&file.exclude, &self.base))
            || self.workspace.roots.first().is_some_and(by_flag)
    }

    pub fn skills_folder(&self) -> &str {
        let configured = self.config_file().and_then(|file| file.config.skills_folder.as_deref());
        configured.unwrap_or(DEFAULT_SKILLS_FOLDER)
    }

    /// The values of one setting, the strongest first.
    fn first<'s, T: 's>(
        &'s self,
        of_config: fn(&Config) -> Option<&T>,
        of_override: fn(&Override) -> Option<&T>,
    ) -> impl Iterator<Item = &'s T> {
        let file = self.config_file().map(|file| &file.config);
        let overrides =
            self.overrides.iter().filter_map(move |&index| of_override(&file?.overrides[index]));
        let weaker = file.into_iter().chain([&self.options.editor]).filter_map(of_config);
        of_config(&self.options.flags).into_iter().chain(overrides).chain(weaker)
    }
}
