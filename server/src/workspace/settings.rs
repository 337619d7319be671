//! The settings in force for one file. In order of precedence they come from flags, overrides,
//! the config file, the editor, and the folder that the skill is in.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::LoadedSchema;
use super::client_folders::inferred_targets;
use super::{Skill, Workspace};
use crate::config::HouseRules;
use crate::config::file::ConfigFile;
use crate::config::globs::Globs;
use crate::config::{CONFIG_FILE, DEFAULT_SKILLS_FOLDER, Level, Selection};
use crate::document::Document;
use crate::document::house_schema::HouseSchema;
use crate::spec::client::Client;
use crate::spec::clients::client;
use crate::text::paths;

#[derive(Clone, Default)]
pub struct Settings {
    /// The config file that applies.
    pub file: Option<Arc<Document>>,
    /// The folder that the config file's globs start from.
    pub base: PathBuf,
    pub selection: Selection,
    /// The folder that the globs of `--exclude` start from.
    root: Option<PathBuf>,
    strict: bool,
    /// From `--level`.
    level: Option<Level>,
    targets: Option<Vec<&'static Client>>,
    /// The clients that the skill's folders imply, for when no source names targets.
    inferred_targets: Vec<&'static Client>,
    /// The `rules` table of each source, in order of precedence.
    rule_levels: Vec<BTreeMap<String, Level>>,
    ignore_references: Globs,
    pub house: HouseRules,
    /// The schema that `house` names.
    pub schema: Option<Arc<LoadedSchema>>,
    /// The fields that this client reads are allowed.
    packed_for: Option<&'static Client>,
}

impl Settings {
    pub fn load(workspace: &Workspace, path: &Path, skill: Option<&Skill>) -> Self {
        let mut settings = Self::of_config(workspace, find_config(workspace, path, skill), path);
        settings.inferred_targets =
            skill.map(|skill| inferred_targets(workspace, skill)).unwrap_or_default();
        settings.for_file(workspace, path)
    }

    /// The settings for another file of the same skill, without another search of the disk.
    pub fn for_file(&self, workspace: &Workspace, path: &Path) -> Self {
        let (file, options) = (self.config_file(), &workspace.options);
        let overrides = file
            .filter(|file| !file.config.overrides.is_empty())
            .map(|file| file.overrides_for(&paths::relative(&self.base, path)));

        let house = file.map(|file| file.config.house.clone()).unwrap_or_default();
        let house =
            overrides.iter().flatten().rfold(house, |house, item| house.overridden_by(&item.house));
        let schema = self.file.as_ref().zip(house.schema.as_ref());

        let mut layers = vec![options.flags.layer()];
        layers.extend(overrides.into_iter().flatten().map(|item| item.layer()));
        layers.extend(file.map(|file| file.config.layer()));
        layers.push(options.editor_config(path).layer());

        let targets = layers.iter().find_map(|layer| layer.targets);
        let rule_levels = layers.iter().map(|layer| layer.rules).filter(|rules| !rules.is_empty());
        Self {
            strict: layers.iter().find_map(|layer| layer.strict) == Some(true),
            targets: targets.map(|ids| ids.iter().filter_map(|id| client(id)).collect()),
            level: options.flags.level,
            schema: schema.map(|(config, path)| workspace.house_schema(&config.path, path)),
            house,
            rule_levels: rule_levels.cloned().collect(),
            ..self.clone()
        }
    }

    /// Only the settings that no override can change, which is all that `excludes` needs.
    pub(super) fn of_config(
        workspace: &Workspace,
        file: Option<Arc<Document>>,
        path: &Path,
    ) -> Self {
        let root = workspace.roots.first();
        // A file given by flag may lie anywhere, and then its globs start from the workspace.
        let config_folder =
            file.as_ref().map(|file| file.folder()).filter(|folder| paths::is_within(path, folder));
        let ignore_references = file.as_ref().map(|file| file.config().ignore_references.clone());
        Self {
            base: config_folder.or(root.map(PathBuf::as_path)).unwrap_or(path).to_path_buf(),
            ignore_references: ignore_references.unwrap_or_default(),
            selection: workspace.options.selection.clone(),
            root: root.cloned(),
            file,
            ..Self::default()
        }
    }

    /// The strict settings for a copy of the file that is packed for `target`. The user's rule
    /// levels and `ignore-references` still apply, but `allowed-fields`, `exclude` and the house rules do not.
    pub fn for_packing(self, target: &'static Client) -> Self {
        Self {
            file: None,
            house: HouseRules::default(),
            schema: None,
            packed_for: Some(target),
            strict: true,
            targets: Some(vec![target]),
            ..self
        }
    }

    pub fn config_file(&self) -> Option<&ConfigFile> {
        self.file.as_ref().map(|file| file.config())
    }

    /// The schema for the frontmatter, unless it is faulty.
    pub fn house_schema(&self) -> Option<&HouseSchema> {
        self.schema.as_deref()?.as_ref().ok()
    }

    pub fn strict(&self) -> bool {
        self.strict
    }

    /// The lowest level that reports for people list. A rule that was selected is listed whole.
    pub fn lowest_listed_level(&self) -> Level {
        let of_selection = (!self.selection.select.is_empty()).then_some(Level::Hint);
        let of_config = || self.config_file()?.config.level;
        self.level.or(of_selection).or_else(of_config).unwrap_or(Level::Warning)
    }

    /// The clients that the skill must work in.
    pub fn targets(&self) -> &[&'static Client] {
        self.targets.as_ref().unwrap_or(&self.inferred_targets)
    }

    /// False if the targets follow from the folders that the skill is in.
    pub fn has_named_targets(&self) -> bool {
        self.targets.is_some()
    }

    pub fn has_target(&self, id: &str) -> bool {
        self.targets().iter().any(|target| target.id == id)
    }

    /// The level that the user gave a rule, under its name or one of these aliases.
    pub fn level(&self, name: &str, aliases: &[&str]) -> Option<Level> {
        self.rule_levels.iter().find_map(|rules| {
            rules.get(name).or_else(|| aliases.iter().find_map(|alias| rules.get(*alias))).copied()
        })
    }

    /// Whether `--select` and `--ignore` let a finding with this rule and these aliases through.
    pub fn selects(&self, name: &str, aliases: &[&str]) -> bool {
        let Selection { select, ignore, .. } = &self.selection;
        let names_rule = |word: &String| word == name || aliases.contains(&word.as_str());
        (select.is_empty() || select.iter().any(names_rule)) && !ignore.iter().any(names_rule)
    }

    pub fn allows_field(&self, key: &str) -> bool {
        let reads = |client: &Client| match key.strip_prefix("metadata.") {
            Some(nested) => client.fields.reads_metadata.contains(&nested),
            None => client.reads(key),
        };
        self.packed_for.is_some_and(reads)
            || self
                .config_file()
                .is_some_and(|file| file.config.allowed_fields.iter().any(|field| field == key))
    }

    /// Whether the config or the schema makes the key known. `key` may be `metadata.KEY`.
    pub fn knows_field(&self, key: &str) -> bool {
        self.allows_field(key) || self.house_schema().is_some_and(|schema| schema.declares(key))
    }

    /// Whether some `listed-in` of the config names this file.
    pub fn is_list_of_skills(&self, path: &Path) -> bool {
        self.file.as_ref().is_some_and(|file| {
            file.config().lists.iter().any(|(list, _)| paths::join(file.folder(), list) == path)
        })
    }

    pub fn ignores_reference(&self, path: &str) -> bool {
        self.ignore_references.matches(path.trim_start_matches("./"))
    }

    pub fn excludes(&self, path: &Path) -> bool {
        let matches = |globs: &Globs, base: &Path| {
            !globs.is_empty() && globs.matches(&paths::relative(base, path))
        };
        self.config_file().is_some_and(|file| matches(&file.exclude, &self.base))
            || self.root.as_ref().is_some_and(|root| matches(&self.selection.exclude, root))
    }

    pub fn skills_folder(&self) -> &str {
        let configured = self.config_file().and_then(|file| file.config.skills_folder.as_deref());
        configured.unwrap_or(DEFAULT_SKILLS_FOLDER)
    }
}

fn find_config(workspace: &Workspace, path: &Path, skill: Option<&Skill>) -> Option<Arc<Document>> {
    let path = match &workspace.options.config_file {
        Some(named) => named.clone(),
        None if workspace.options.selection.is_isolated => return None,
        None => workspace
            .nearest(CONFIG_FILE, skill.map_or(paths::parent(path), |skill| &skill.root))?,
    };
    Some(workspace.document(&path))
}
