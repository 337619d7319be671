//! What the paths on a command line stand for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::diagnostic::Diagnostic;
use super::progress::Progress;
use super::project::Project;
use super::{Result, output};
use crate::config::CONFIG_FILE;
use crate::host::Scoped;
use crate::host::discover::{Found, Pace, discover};
use crate::lint::{self, FixScope};
use crate::model::document::{Format, Unreadable};
use crate::model::reach::Reach;
use crate::model::settings::Settings;
use crate::model::{Document, Role, Skill, Subject, Workspace, guideline, paths};

#[derive(Default)]
pub struct Scope {
    /// Each skill with its files. Excluded skills are left out.
    pub skills: Vec<(Skill, Vec<PathBuf>)>,
    /// Guidelines outside every skill.
    pub guidelines: Vec<PathBuf>,
    /// Every config file that applies to something in scope.
    pub configs: BTreeSet<PathBuf>,
    /// The folders that were named, for the rules about `skills/`.
    folders: Vec<PathBuf>,
    found: Found,
}

impl Scope {
    /// Also adds the named folders to the project's roots.
    pub fn of(project: &mut Project, named: &[PathBuf]) -> Result<Self> {
        let mut scope = Self::default();
        let mut single_skills = BTreeSet::new();
        let mut loose_files = Vec::new();
        let whole_workspace = [project.folder.clone()];
        for written in if named.is_empty() { &whole_workspace } else { named } {
            let (path, workspace) = (project.locate(written)?, project.workspace());
            if workspace.is_folder(&path) {
                scope.folders.push(path);
            } else if !workspace.exists(&path) {
                return Err(format!("{} does not exist", written.display()));
            } else if let Some(skill) = Skill::owning(&workspace, &path) {
                single_skills.insert(skill);
            } else if workspace
                .subject(&path)
                .is_some_and(|subject| subject.role != Role::Instructions)
            {
                loose_files.push(path);
            } else if named.len() == 1 {
                output::note(&format!(
                    "{} is not part of a skill, so there is nothing to check.",
                    written.display()
                ));
            }
        }
        scope.found = discover(&project.workspace(), &scope.folders, Pace::AllCores);
        let mut skills = std::mem::take(&mut scope.found.skills);
        // A folder such as `references/` stands for its skill.
        let is_without_skill = |folder: &&PathBuf| {
            let first =
                skills.range(Skill { root: folder.to_path_buf(), file: PathBuf::new() }..).next();
            first.is_none_or(|(skill, _)| !paths::is_within(&skill.root, folder))
        };
        single_skills.extend(
            scope
                .folders
                .iter()
                .filter(is_without_skill)
                .filter_map(|folder| Skill::owning(&project.workspace(), folder)),
        );
        skills.extend(files_of(project, &single_skills));
        loose_files.append(&mut scope.found.loose_files);
        project.roots.extend(
            scope.folders.iter().chain(single_skills.iter().map(|skill| &skill.root)).cloned(),
        );
        project.roots.dedup();
        scope.admit(project, skills, loose_files);
        if scope.configs_name_guidelines(project) || !scope.guidelines.is_empty() {
            project.catalog =
                discover(&project.workspace(), &project.roots, Pace::AllCores).catalog();
        }
        Ok(scope)
    }

    /// One file whose text came from standard input.
    pub fn of_buffer(project: &mut Project, path: &Path) -> Self {
        let mut scope = Self::default();
        match Skill::owning(&project.workspace(), path) {
            Some(skill) => {
                scope.admit(project, [(skill, vec![path.to_path_buf()])].into(), Vec::new())
            }
            None => scope.admit(project, BTreeMap::new(), vec![path.to_path_buf()]),
        }
        scope
    }

    fn admit(
        &mut self,
        project: &Project,
        skills: BTreeMap<Skill, Vec<PathBuf>>,
        loose_files: Vec<PathBuf>,
    ) {
        let workspace = project.workspace();
        let settings = |path: &Path| Settings::load(&workspace, path, None);
        let is_ours =
            |path: &PathBuf| Format::of(path) == Format::Config || is_guideline(&workspace, path);
        let files: BTreeSet<PathBuf> = loose_files.into_par_iter().filter(is_ours).collect();
        let in_folders = self.folders.par_iter().map(|folder| folder.join(CONFIG_FILE));
        let all = in_folders
            .chain(skills.par_iter().map(|(skill, _)| skill.file.clone()))
            .chain(files.clone());
        self.configs = all.filter_map(|path| Some(settings(&path).file?.path.clone())).collect();
        let is_checked = |path: &Path| self.configs.is_empty() || !settings(path).excludes(path);
        self.skills = skills.into_iter().filter(|(skill, _)| is_checked(&skill.file)).collect();
        self.guidelines = files
            .into_iter()
            .filter(|path| Format::of(path) != Format::Config && is_checked(path))
            .collect();
    }

    fn configs_name_guidelines(&self, project: &Project) -> bool {
        self.configs
            .iter()
            .any(|path| !project.workspace().document(path).config().guidelines.is_empty())
    }

    /// Calls `visit` on every file in scope but the config files, skill by skill and in parallel.
    pub fn visit<T: Send>(
        &self,
        project: &Project,
        verb: &'static str,
        visit: impl Fn(&Subject, &Reach) -> Vec<T> + Sync,
    ) -> Vec<T> {
        let workspace = project.workspace();
        let progress = Progress::new(verb, self.skills.len());
        let visit_skill = |(skill, files): &(Skill, Vec<PathBuf>)| {
            let (reach, disk) = (Reach::default(), Scoped::new(&project.disk, &skill.root));
            let workspace = Workspace { files: &disk, ..workspace };
            // Of the files that are not read, only those under `references/` can have a finding.
            let references = skill.root.join("references");
            let checked = files.iter().filter(|file| {
                paths::is_within(file, &references) || Format::of(file) != Format::Other
            });
            let subjects =
                checked.filter_map(|file| workspace.subject_in(file, Some(skill.clone())));
            let results: Vec<T> = subjects
                .filter(|subject| subject.role != Role::Config)
                .flat_map(|subject| visit(&subject, &reach))
                .collect();
            progress.advance();
            results
        };
        let mut results: Vec<T> = self.skills.par_iter().flat_map_iter(visit_skill).collect();
        let guidelines = self.guidelines.iter().filter_map(|path| workspace.subject(path));
        results.extend(
            guidelines
                .chain(self.folder_subjects(project))
                .flat_map(|subject| visit(&subject, &Reach::default())),
        );
        results
    }

    /// Only the skill files and the guidelines, for commands that read nothing else.
    pub fn without_bundled_files(mut self, project: &Project) -> Self {
        let workspace = project.workspace();
        for (skill, files) in &mut self.skills {
            files.retain(|file| {
                *file == skill.file || (paths::is_markdown(file) && is_guideline(&workspace, file))
            });
        }
        self.folders.clear();
        self
    }

    pub fn config_problems(&self, project: &Project) -> Vec<Diagnostic> {
        let workspace = project.workspace();
        let subjects = self.configs.iter().filter_map(|path| workspace.subject_in(path, None));
        subjects
            .flat_map(|subject| {
                Diagnostic::all(
                    project,
                    &subject,
                    lint::check(&subject, &Reach::default(), FixScope::All),
                )
            })
            .collect()
    }

    fn folder_subjects<'a>(&self, project: &'a Project) -> Vec<Subject<'a>> {
        let workspace = project.workspace();
        let roots: BTreeSet<&PathBuf> = self.folders.iter().chain([&project.folder]).collect();
        let mut subjects: Vec<Subject> =
            roots.into_iter().flat_map(|root| workspace.folder_subjects(root)).collect();
        subjects.retain(|subject| self.found.folders.contains(&subject.document.path));
        let unreadable = self
            .found
            .unreadable
            .iter()
            .map(|(path, cause)| Document::failed(path.clone(), Unreadable::Io(cause.clone())));
        subjects.extend(
            unreadable
                .map(|folder| workspace.folder_subject(folder))
                .filter(|folder| !folder.settings.excludes(&folder.document.path)),
        );
        subjects
    }
}

fn is_guideline(workspace: &Workspace, path: &Path) -> bool {
    guideline::is_declared(workspace, &Settings::load(workspace, path, None), path)
}

fn files_of(project: &Project, skills: &BTreeSet<Skill>) -> BTreeMap<Skill, Vec<PathBuf>> {
    let roots: Vec<PathBuf> = skills.iter().map(|skill| skill.root.clone()).collect();
    let mut found = discover(&project.workspace(), &roots, Pace::AllCores).skills;
    // A skill file that was named is checked even if git ignores it.
    skills
        .iter()
        .map(|skill| {
            (skill.clone(), found.remove(skill).unwrap_or_else(|| vec![skill.file.clone()]))
        })
        .collect()
}
