//! Turns the paths on a command line into the units to check.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::project::Project;
use super::{Result, output};
use crate::config::CONFIG_FILE;
use crate::config::file::ConfigFile;
use crate::lint::driver::{self, Unit};
use crate::lint::rules;
use crate::spec::fields::SKILL_FILE;
use crate::syntax::frontmatter;
use crate::text::paths;
use crate::workspace::settings::Settings;
use crate::workspace::{ChangedPaths, ScanPlan, Skill, Workspace, guideline};

pub struct CheckScope {
    pub units: Vec<Unit>,
    /// The number of skills. Excluded ones are left out.
    pub skills: usize,
    has_guidelines: bool,
    /// A flat file or a guideline counts as a skill here, and a manifest or a README does not.
    has_skills: bool,
}

/// The paths on a command line, sorted by kind.
#[derive(Default)]
struct PathArguments {
    folders: Vec<PathBuf>,
    /// Skills that were named by one of their files.
    skills: BTreeSet<Skill>,
    /// Files to check alone, each with its skill.
    files: Vec<(PathBuf, Option<Skill>)>,
}

impl CheckScope {
    /// Also adds the named folders to the project's roots, and fills its index.
    pub fn of(project: &mut Project, paths: &[PathBuf]) -> Result<Self> {
        let mut named = PathArguments::default();
        if paths.is_empty() {
            named.folders.push(project.folder.clone());
        }
        // There may be thousands of paths, so warm the cache in parallel for the loop below.
        paths.par_iter().for_each(|path| {
            if let Ok(path) = project.locate(path) {
                project.workspace.files.probe(&path.join(SKILL_FILE));
            }
        });
        for written in paths {
            let (path, workspace) = (project.locate(written)?, &project.workspace);
            if workspace.is_folder(&path) {
                named.folders.push(path);
            } else if !workspace.exists(&path) {
                return Err(format!("{} does not exist", written.display()));
            } else if paths::file_name(&path) == CONFIG_FILE {
                // A config file affects every skill below it.
                named.folders.push(paths::parent(&path).into());
            } else if let Some(skill) = Skill::containing(workspace, &path) {
                named.skills.insert(skill);
            } else if is_misnamed_skill_file(workspace, &path) {
                return Err(format!(
                    "{} was not checked: clients load only a file named {SKILL_FILE}, in a folder of the skill's name. Move it there, or pass its text with --stdin-filename NAME/{SKILL_FILE}",
                    written.display()
                ));
            } else if let Some(folder) = folder_meant_as_skill(project, &path) {
                named.folders.push(folder);
            } else if workspace.file_context(&path).is_some() {
                named.files.push((path, None));
            } else if paths.len() == 1 {
                output::note(&format!(
                    "{} is not part of a skill, so there is nothing to check.",
                    written.display()
                ));
            }
        }
        named.folders.sort();
        named.folders.dedup();
        Ok(Self::of_arguments(project, named))
    }

    /// One file whose text came from standard input.
    pub fn of_buffer(project: &mut Project, path: &Path) -> Self {
        let file = (path.to_path_buf(), Skill::containing(&project.workspace, path));
        Self::of_arguments(project, PathArguments { files: vec![file], ..PathArguments::default() })
    }

    /// Only the config file of these settings, if they have one.
    pub fn of_config(settings: &Settings) -> Self {
        let units = settings.file.iter().map(|file| Unit::Config(file.path.clone())).collect();
        Self { units, skills: 0, has_guidelines: false, has_skills: false }
    }

    fn of_arguments(project: &mut Project, mut named: PathArguments) -> Self {
        Arc::make_mut(&mut project.workspace.roots).extend(named.folders.iter().cloned());
        let mut plan = named.plan(project);
        fill_index(project, &plan);
        named.add_enclosing_skills(&project.workspace);
        project.workspace.roots = Arc::new(named.roots(project));
        let scope = Self::collect(&project.workspace, named);
        let known = plan.context.len();
        // A guideline's id must be unique in the whole workspace.
        plan.context
            .extend(scope.has_guidelines(&project.workspace).then(|| project.folder.clone()));
        plan.context.extend(scope.folders_of_comparing_configs(project));
        if plan.context.len() > known {
            fill_index(project, &plan);
        }
        scope
    }

    fn collect(workspace: &Workspace, named: PathArguments) -> Self {
        let mut units = driver::units(workspace);
        let mut skills = workspace.index.checked_skills().len();
        let mut add = |unit: Unit, path: &Path| {
            let settings = Settings::load(workspace, path, None);
            units.extend(settings.file.iter().map(|file| Unit::Config(file.path.clone())));
            let is_config = settings.file.as_ref().is_some_and(|file| file.path == path);
            !is_config && !settings.excludes(path) && units.insert(unit)
        };
        // If several paths name one skill, prefer the canonical path.
        let mut named_skills: Vec<Skill> = named.skills.into_iter().collect();
        named_skills.sort_by_cached_key(|skill| skill.canonical(workspace).is_some());
        let mut seen = BTreeSet::new();
        named_skills.retain(|skill| seen.insert(workspace.canonical_skill_path(&skill.file)));
        for skill in named_skills {
            skills += usize::from(add(Unit::Skill(skill.clone()), &skill.file));
        }
        for (path, skill) in named.files {
            let is_in_skill = skill.is_some();
            skills += usize::from(add(Unit::File(path.clone(), skill), &path) && is_in_skill);
        }
        let outside = units.par_iter().filter_map(|unit| match unit {
            Unit::File(path, None) => Some(path),
            _ => None,
        });
        let has_guidelines = outside.clone().any(|path| is_guideline(workspace, path));
        let has_skills = has_guidelines
            || units.iter().any(|unit| matches!(unit, Unit::Skill(_) | Unit::File(_, Some(_))))
            || outside.any(|path| workspace.is_flat_skill(path));
        Self { units: units.into_iter().collect(), skills, has_guidelines, has_skills }
    }

    /// Whether this run checks `path`, so that a missing finding is really gone. `units` must be
    /// sorted.
    pub fn covers(&self, workspace: &Workspace, path: &Path) -> bool {
        let has = |unit: Unit| self.units.binary_search(&unit).is_ok();
        if has(Unit::Config(path.into())) {
            return true;
        }
        let (index, owner) = (&workspace.index, Skill::containing(workspace, path));
        let settings = Settings::load(workspace, path, owner.as_ref());
        if settings.excludes(path)
            || owner.as_ref().is_some_and(|skill| settings.excludes(&skill.file))
        {
            return false;
        }
        let skill = owner.filter(|skill| has(Unit::Skill(skill.clone())));
        if index.is_checked(path)
            || has(Unit::File(path.into(), None))
            || skill.as_ref().is_some_and(|skill| skill.file == path)
        {
            return true;
        }
        // The nearest indexed ancestor shows whether the walk skipped the path.
        for (entry, parent) in path.ancestors().zip(path.ancestors().skip(1)) {
            if let Some(folder) = index.folder(parent)
                && (index.is_checked(parent)
                    || skill.as_ref().is_some_and(|skill| skill.contains(parent)))
            {
                return workspace.is_free(path)
                    || folder.files.iter().any(|name| Some(&**name) == entry.file_name())
                    || folder.links.iter().any(|link| link.path == entry);
            }
        }
        false
    }

    pub fn is_empty(&self) -> bool {
        !self.has_skills
    }

    pub fn configs(&self) -> impl Iterator<Item = &Unit> {
        self.units.iter().filter(|unit| matches!(unit, Unit::Config(_)))
    }

    fn has_guidelines(&self, workspace: &Workspace) -> bool {
        let declares_some =
            |unit: &Unit| !workspace.document(unit.path()).config().guidelines.is_empty();
        self.has_guidelines || self.configs().any(declares_some)
    }

    /// The folder of each config with a house rule that looks at all skills, unless that folder is checked anyway.
    fn folders_of_comparing_configs(&self, project: &Project) -> Vec<PathBuf> {
        let workspace = &project.workspace;
        let compares = |config: &ConfigFile| {
            !config.lists.is_empty()
                || config.rule_names.iter().any(|(name, _)| name == rules::DIVERGED_COPY.name)
        };
        let configs =
            self.configs().filter(|unit| compares(workspace.document(unit.path()).config()));
        let folders = configs.map(|unit| paths::parent(unit.path()));
        // A config that is given by flag may lie anywhere.
        let folders = folders.map(|folder| {
            if workspace.options.config_file.is_some() { &project.folder } else { folder }
        });
        folders.filter(|folder| !workspace.index.is_checked(folder)).map(PathBuf::from).collect()
    }

    /// Only the skill files and the guidelines, for commands that read nothing else.
    pub fn without_bundled_files(self, project: &Project) -> Self {
        let workspace = &project.workspace;
        let narrow = |unit: Unit| match unit {
            Unit::Skill(skill) => {
                let mut files = workspace.files_of(&skill);
                files.retain(|file| {
                    *file == skill.file
                        || (paths::is_markdown(file) && is_guideline(workspace, file))
                });
                files.into_iter().map(|file| Unit::File(file, Some(skill.clone()))).collect()
            }
            Unit::File(path, None) if !is_guideline(workspace, &path) => Vec::new(),
            Unit::SkillsFolder(_) => Vec::new(),
            Unit::Folder(path)
                if workspace.files.list(&path).is_ok()
                    || workspace.files.is_dangling(&path)
                    || workspace.is_file(&path) =>
            {
                Vec::new()
            }
            other => vec![other],
        };
        Self { units: self.units.into_par_iter().flat_map_iter(narrow).collect(), ..self }
    }
}

impl PathArguments {
    fn plan(&self, project: &Project) -> ScanPlan {
        let workspace = &project.workspace;
        let in_files = self.files.iter().filter_map(|(_, skill)| skill.clone());
        let enclosing = self.folders.iter().filter_map(|folder| enclosing_skill(workspace, folder));
        let skills = self.skills.iter().cloned().chain(in_files).chain(enclosing);
        let mut context: Vec<PathBuf> = skills.map(|skill| skill.root).collect();
        // A symlink anywhere in the repository can give a skill a target. Outside a repository the
        // folder may be huge, so it is not walked.
        if project.git_root().is_some()
            && self
                .folders
                .iter()
                .chain(&context)
                .any(|path| paths::is_within(path, &project.folder))
        {
            context.push(project.folder.clone());
        }
        ScanPlan { checked: self.folders.clone(), context, max_folders: None }
    }

    /// A folder such as `references/` stands for its skill.
    fn add_enclosing_skills(&mut self, workspace: &Workspace) {
        for folder in &self.folders {
            if let Some(skill) = enclosing_skill(workspace, folder)
                && workspace.folders_under(folder).iter().all(|inner| inner.skill.is_none())
            {
                self.skills.insert(skill);
            }
        }
    }

    /// The workspace and the named folders, without skills whose canonical path is already inside
    /// the workspace.
    fn roots(&self, project: &Project) -> Vec<PathBuf> {
        let workspace = &project.workspace;
        let canonical = workspace.resolve_path(&project.folder).canonical;
        let adds_nothing = |path: &Path| {
            let skill = workspace.index.folder(path).filter(|folder| folder.skill.is_some());
            path == project.folder
                || skill.is_some_and(|skill| {
                    paths::is_within(path, &project.folder)
                        && paths::is_within(&skill.canonical, &canonical)
                })
        };
        let named = self.folders.iter().chain(self.skills.iter().map(|skill| &skill.root));
        let others = named.filter(|path| !adds_nothing(path));
        [&project.folder].into_iter().chain(others).cloned().collect()
    }
}

/// Fills the project's index as a check of these paths would.
pub fn index_as_for_check(project: &mut Project, paths: &[PathBuf]) -> Result<()> {
    CheckScope::of(project, paths).map(drop)
}

fn fill_index(project: &mut Project, plan: &ScanPlan) {
    let index = project.workspace.index.update(&project.workspace, plan, &ChangedPaths::default());
    project.workspace.index = Arc::new(index);
}

/// The skill that a folder lies in, unless the folder is a skill itself.
fn enclosing_skill(workspace: &Workspace, folder: &Path) -> Option<Skill> {
    if workspace.is_file(&folder.join(SKILL_FILE)) {
        None
    } else {
        Skill::containing(workspace, folder)
    }
}

/// The child of `skills/` that contains `file`, which belongs to no skill. Its SKILL.md may be
/// missing.
fn folder_meant_as_skill(project: &Project, file: &Path) -> Option<PathBuf> {
    let workspace = &project.workspace;
    let parents = workspace.skills_folders(&project.folder);
    let folder = file
        .ancestors()
        .skip(1)
        .find(|folder| parents.iter().any(|parent| folder.parent() == Some(parent)))?;
    // Naming the README of a grouping folder must not check every skill in the group.
    let listing = workspace.files.listing(folder)?;
    let is_group = listing
        .entries()
        .iter()
        .any(|entry| workspace.is_file(&folder.join(&entry.name).join(SKILL_FILE)));
    (!is_group).then(|| folder.into())
}

fn is_guideline(workspace: &Workspace, path: &Path) -> bool {
    let settings = Settings::load(workspace, path, None);
    guideline::is_declared(workspace, &settings, path, None) && !settings.excludes(path)
}

/// Whether the file is a skill under a name that a download or a copy gave it, as in `SKILL (1).md`.
fn is_misnamed_skill_file(workspace: &Workspace, path: &Path) -> bool {
    let name = paths::file_name(path).to_lowercase();
    let is_copy = |rest: &str| {
        let (suffix, extension) = rest.split_once('.').unwrap_or((rest, ""));
        !suffix.replace("copy", "").contains(char::is_alphabetic)
            && matches!(extension, "md" | "md.txt" | "md.md" | "txt")
    };
    let has_description = || {
        let text = &workspace.document(path).text;
        frontmatter::at_top(text).is_some_and(|block| block.yaml.of(text).contains("description:"))
    };
    name != "skill.md"
        && name.strip_prefix("skill").is_some_and(is_copy)
        && !workspace.is_flat_skill(path)
        && has_description()
}
