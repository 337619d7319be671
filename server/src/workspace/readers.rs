//! Who reads a frontmatter key: a search of the scripts and workflows around a skill.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::dependencies::{Aspect, Changes, Dependencies, Dependency, Lookup};
use super::files::Extent;
use super::walk::folders_with_tools;
use super::{Skill, Workspace};
use crate::syntax::script;
use crate::text::{Span, paths};

/// Of folders, and of scripts. Past it, a search says that it is not complete.
const MOST_SEARCHED: usize = 50_000;

#[derive(Clone, Debug)]
pub enum Reading {
    Nobody,
    By(Reader),
    /// The search has yet to end.
    Pending,
    /// There are too many files to search.
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Reader {
    pub path: PathBuf,
    pub span: Span,
    /// As in `tools/index.py:4`.
    pub place: String,
}

/// The scripts that read frontmatter in one folder.
#[derive(Debug, Default)]
pub struct Survey {
    /// Those nearest to the folder first.
    scripts: Vec<Arc<Script>>,
    /// The scripts that were read and found to be about something else.
    others: Vec<Dependency>,
    is_complete: bool,
    dependencies: Dependencies,
}

#[derive(Debug, PartialEq)]
struct Script {
    path: PathBuf,
    /// The first use of each key, and its line.
    keys: FxHashMap<Box<str>, (Span, usize)>,
    mentions_metadata: bool,
}

/// The surveys that have been asked for, by folder. Threads share them.
#[derive(Debug, Default)]
pub struct Surveys {
    known: Mutex<FxHashMap<PathBuf, Arc<OnceLock<Arc<Survey>>>>>,
    /// Asked for by somebody who could not wait.
    wanted: Mutex<BTreeSet<PathBuf>>,
}

impl Workspace<'_> {
    /// Who reads `key` in this skill's frontmatter, at the top or else under `metadata`.
    pub fn reading(&self, skill: &Skill, key: &str, is_metadata: bool) -> Reading {
        let (mut reading, repository) = (Reading::Nobody, self.folder_to_survey(skill));
        for folder in [repository, &skill.root] {
            let Some(survey) = self.survey(folder) else {
                reading = Reading::Pending;
                continue;
            };
            if let Some(reader) = survey.reader(key, is_metadata, repository) {
                return Reading::By(reader);
            } else if !survey.is_complete {
                reading = Reading::Unknown;
            }
        }
        reading
    }

    /// Whether a script that reads frontmatter is named for a client, as `sync-hermes.py` is.
    pub fn has_script_for(&self, skill: &Skill, client: &str) -> bool {
        let is_for_client = |script: &Arc<Script>| paths::file_name(&script.path).contains(client);
        self.survey(self.folder_to_survey(skill))
            .is_some_and(|survey| survey.scripts.iter().any(is_for_client))
    }

    fn survey(&self, folder: &Path) -> Option<Arc<Survey>> {
        self.files.record(Dependency::on_index(Lookup::Readers(folder)));
        self.files
            .survey(folder, &|| Survey::of(self, folder, &Survey::default(), &Changes::default()))
    }

    /// The skill's repository. Without one, the workspace stands for it, as in a downloaded copy.
    fn folder_to_survey<'s>(&self, skill: &'s Skill) -> &'s Path {
        let is_read = |folder: &&Path| self.catalog.is_checked(folder);
        let around_skills = paths::parent(skill.parent());
        self.repository_of(&skill.root)
            .or_else(|| skill.root.ancestors().take_while(is_read).skip(1).last())
            .or(self.root_of(around_skills).map(|_| around_skills))
            .unwrap_or(&skill.root)
    }
}

impl Survey {
    /// Reads only the scripts that `old` has not seen as they are now.
    fn of(workspace: &Workspace, folder: &Path, old: &Self, changes: &Changes) -> Self {
        let (mut survey, dependencies) = Dependencies::of(workspace, |workspace| {
            workspace.files.record(Dependency::on_index(Lookup::Files(folder)));
            let folders = folders_with_tools(workspace, folder, MOST_SEARCHED);
            let mut files: Vec<PathBuf> = Vec::new();
            for folder in &folders {
                let holder = paths::file_name(&folder.path);
                let names = folder.files.iter().filter_map(|name| name.to_str());
                let scripts = names.filter(|name| script::is_script(holder, name));
                files.extend(scripts.map(|name| folder.path.join(name)));
            }
            let is_complete = folders.len() < MOST_SEARCHED && files.len() <= MOST_SEARCHED;
            let mut survey = Self { is_complete, ..Self::default() };
            for path in files.into_iter().take(MOST_SEARCHED) {
                survey.add(workspace, path, old, changes);
            }
            survey
        });
        survey.others.sort_unstable();
        Self { dependencies, ..survey }
    }

    fn add(&mut self, workspace: &Workspace, path: PathBuf, old: &Self, changes: &Changes) {
        let content = Dependency::on(Aspect::Content, &path);
        workspace.files.record(content);
        if !changes.contains(&content) && old.others.binary_search(&content).is_ok() {
            return self.others.push(content);
        }
        let document = workspace.files.read(&path, Extent::Whole);
        let text = &document.text;
        if !script::reads_frontmatter(text) {
            return self.others.push(content);
        }
        let mut keys = FxHashMap::default();
        for span in script::keys(text) {
            let line = document.lines().line_of(span.start) + 1;
            keys.entry(span.of(text).into()).or_insert((span, line));
        }
        self.scripts.push(Arc::new(Script {
            path,
            keys,
            mentions_metadata: text.contains("metadata"),
        }));
    }

    fn reader(&self, key: &str, is_metadata: bool, repository: &Path) -> Option<Reader> {
        let key = key.split('.').next()?;
        let mut scripts =
            self.scripts.iter().filter(|script| script.mentions_metadata || !is_metadata);
        let (script, &(span, line)) =
            scripts.find_map(|script| Some((script, script.keys.get(key)?)))?;
        let place = format!("{}:{line}", paths::relative(repository, &script.path));
        Some(Reader { path: script.path.clone(), span, place })
    }
}

impl Surveys {
    pub fn get_or_make(&self, folder: &Path, make: &dyn Fn() -> Survey) -> Arc<Survey> {
        let slot = self.known.lock().entry(folder.to_path_buf()).or_default().clone();
        slot.get_or_init(|| Arc::new(make())).clone()
    }

    /// If it is not there, `update` will make it.
    pub fn get_or_want(&self, folder: &Path) -> Option<Arc<Survey>> {
        let survey = self.known.lock().get(folder).and_then(|slot| slot.get().cloned());
        if survey.is_none() {
            self.wanted.lock().insert(folder.to_path_buf());
        }
        survey
    }

    pub fn has_wanted(&self) -> bool {
        !self.wanted.lock().is_empty()
    }

    /// Makes the surveys that are wanted or out of date. Returns the lookups with new answers.
    pub fn update(&self, workspace: &Workspace, changes: &Changes, from_scratch: bool) -> Changes {
        let mut due: FxHashMap<PathBuf, Arc<Survey>> = FxHashMap::default();
        for (folder, slot) in
            self.known.lock().iter().filter(|_| from_scratch || !changes.is_empty())
        {
            match slot.get() {
                Some(old) if !from_scratch && old.dependencies.are_touched_by(changes) => {
                    due.insert(folder.clone(), old.clone());
                }
                _ if from_scratch => _ = due.insert(folder.clone(), Arc::default()),
                _ => {}
            }
        }
        let mut answered = Changes::default();
        for (folder, old) in due {
            let new = Survey::of(workspace, &folder, &old, changes);
            if (&new.scripts, new.is_complete) != (&old.scripts, old.is_complete) {
                answered.insert(Dependency::on_index(Lookup::Readers(&folder)));
            }
            self.known.lock().insert(folder, Arc::new(Arc::new(new).into()));
        }
        let wanted = self.wanted.lock().clone();
        for folder in wanted {
            self.get_or_make(&folder, &|| {
                Survey::of(workspace, &folder, &Survey::default(), changes)
            });
            answered.insert(Dependency::on_index(Lookup::Readers(&folder)));
            self.wanted.lock().remove(&folder);
        }
        answered
    }
}
