//! A record of known findings, so that only new ones fail a run.
//!
//! A finding is known by its file, its rule and what it is about, never by its line or its message.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::args::Check;
use super::diagnostic::Diagnostic;
use super::project::{Project, absolute};
use super::report::Report;
use super::scope::Scope;
use super::{Result, output};
use crate::config::Selection;
use crate::host::{self, write};
use crate::lint::rules;
use crate::text::paths;

const VERSION: u64 = 1;
const PATHS_TRIED: usize = 1000;

pub struct Baseline {
    /// How often each path, rule and identity is known.
    counts: BTreeMap<(String, String, String), usize>,
    /// The folder that the paths start from.
    base: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct File {
    version: u64,
    findings: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    path: String,
    rule: String,
    about: String,
    count: usize,
}

impl Baseline {
    /// The one that the flag names, or else those of the config files.
    pub fn in_force(project: &Project, scope: &Scope, args: &Check) -> Result<Vec<Self>> {
        match (&args.baseline, &args.write_baseline) {
            (_, Some(_)) => Ok(Vec::new()),
            (Some(path), _) => Ok(vec![Self::open(project, scope, path)?]),
            (None, None) => Self::of_configs(project, scope),
        }
    }

    pub fn of_configs(project: &Project, scope: &Scope) -> Result<Vec<Self>> {
        let read = |(path, base): (PathBuf, PathBuf)| {
            let advice =
                |error| format!("{error}. A config file names it; --write-baseline makes it");
            Self::read(&path, base).map_err(advice)
        };
        configured(project, scope).into_iter().map(read).collect()
    }

    /// The file does not say where its paths start. Unless a config names it, that is the folder
    /// from which most of them lead to something, the workspace first.
    fn open(project: &Project, scope: &Scope, written: &Path) -> Result<Self> {
        let path = absolute(written)?;
        if let Some(base) = configured_base(project, scope, &path) {
            return Self::read(written, base);
        }
        let mut baseline = Self::read(written, project.folder.clone())?;
        let found_from = |base: &&Path| {
            let known = baseline.counts.keys().take(PATHS_TRIED);
            known.filter(|(path, ..)| project.workspace().exists(&paths::join(base, path))).count()
        };
        let above = project
            .folder
            .ancestors()
            .take_while(|folder| paths::is_within(folder, project.repository()));
        let best = above.chain([paths::parent(&path)]).min_by_key(|base| Reverse(found_from(base)));
        baseline.base = best.unwrap_or(&project.folder).into();
        Ok(baseline)
    }

    fn read(path: &Path, base: PathBuf) -> Result<Self> {
        let refuse =
            |cause: String| format!("cannot read the baseline {}: {cause}", path.display());
        let bytes = host::read_whole(path).map_err(refuse)?;
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let value: serde_json::Value = serde_json::from_slice(json)
            .map_err(|error| refuse(format!("it is not JSON: {error}")))?;
        match value["version"].as_u64() {
            Some(VERSION) => {}
            Some(other) => {
                return Err(refuse(format!(
                    "it has version {other}, and this skill-lsp reads version {VERSION}"
                )));
            }
            None => {
                return Err(refuse("it has no `version`; make one with --write-baseline".into()));
            }
        }
        let file: File =
            serde_json::from_value(value).map_err(|error| refuse(error.to_string()))?;
        let mut counts = BTreeMap::new();
        for Entry { path, rule, about, count } in file.findings {
            let known: &mut usize = counts.entry((path, rule, about)).or_default();
            *known = known.saturating_add(count);
        }
        Ok(Self { counts, base })
    }

    pub fn write(
        project: &Project,
        scope: &Scope,
        path: &Path,
        diagnostics: &[Diagnostic],
    ) -> Result<Self> {
        let (workspace, file) = (project.workspace(), absolute(path)?);
        let old = Self::open(project, scope, path).ok();
        let Self { mut counts, base } = old.unwrap_or_else(|| Self {
            counts: BTreeMap::new(),
            base: new_base(project, scope, &file),
        });
        // What this run did not look at stays known.
        counts.retain(|(path, ..), _| {
            let path = paths::join(&base, path);
            !scope.covers(&workspace, &path) && !workspace.is_free(&path)
        });
        for diagnostic in diagnostics.iter().filter(|found| found.rule != rules::INTERNAL_ERROR) {
            *counts.entry(key(project, &base, diagnostic)).or_default() += 1;
        }
        let entry = |((path, rule, about), count)| Entry { path, rule, about, count };
        let findings = counts.clone().into_iter().map(entry).collect();
        write::save(&file, output::to_json(&File { version: VERSION, findings })?.as_bytes())
            .map_err(|cause| format!("cannot write the baseline {}: {cause}", path.display()))?;
        Ok(Self { counts, base })
    }

    /// Takes the known findings out of the report.
    pub fn apply(mut self, project: &Project, scope: &Scope, report: &mut Report) {
        let before = report.diagnostics.len();
        report.diagnostics.retain(|diagnostic| {
            let left = self.counts.get_mut(&key(project, &self.base, diagnostic));
            left.filter(|left| **left > 0).map(|left| *left -= 1).is_none()
        });
        *report.in_baseline.get_or_insert(0) += before - report.diagnostics.len();
        let Selection { select, ignore, exclude, .. } = &project.snapshot.options.selection;
        let looks_at_all = select.is_empty() && ignore.is_empty() && exclude.is_empty();
        for ((path, ..), left) in self.counts.iter().filter(|(_, left)| looks_at_all && **left > 0)
        {
            let path = paths::join(&self.base, path);
            if scope.covers(&project.workspace(), &path) {
                report.stale_in_baseline = report.stale_in_baseline.saturating_add(*left);
            }
        }
    }
}

/// Each baseline that a config file names, and the folder that its paths start from.
fn configured(project: &Project, scope: &Scope) -> Vec<(PathBuf, PathBuf)> {
    let mut found = Vec::new();
    for unit in scope.configs() {
        let file = project.workspace().document(unit.path());
        if let Some(written) = &file.config().config.baseline {
            // As for globs: a file given by flag may lie anywhere.
            let is_around = paths::is_within(&project.folder, file.folder())
                || paths::is_within(file.folder(), &project.folder);
            let is_named = project.snapshot.options.config_file.is_some();
            let base = if is_named && !is_around { &project.folder } else { file.folder() };
            found.push((paths::join(file.folder(), written), base.to_path_buf()));
        }
    }
    found
}

fn configured_base(project: &Project, scope: &Scope, file: &Path) -> Option<PathBuf> {
    configured(project, scope).into_iter().find(|(own, _)| own == file).map(|(_, base)| base)
}

/// The workspace, or the root of the repository if the file lies outside the workspace but in that.
fn new_base(project: &Project, scope: &Scope, file: &Path) -> PathBuf {
    let is_above =
        !paths::is_within(file, &project.folder) && paths::is_within(file, project.repository());
    let usual = if is_above { project.repository() } else { &project.folder };
    configured_base(project, scope, file).unwrap_or_else(|| usual.into())
}

fn key(project: &Project, base: &Path, diagnostic: &Diagnostic) -> (String, String, String) {
    let path = match base == project.folder {
        true => diagnostic.path.clone(),
        false => paths::relative(base, &paths::join(&project.folder, &diagnostic.path)),
    };
    (path, diagnostic.rule.name.into(), diagnostic.identity.clone())
}
