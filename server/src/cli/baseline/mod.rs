//! A record of known findings, so that only new ones fail a run.
//!
//! A finding is known by its file, its rule and what it is about, never by its line or its message.

mod places;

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

#[derive(Default, Serialize, Deserialize)]
struct File {
    version: u64,
    /// The way from the file's folder to the one that the paths start from. It may be left out.
    base: Option<String>,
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
            (Some(written), _) => {
                let (file, path) = (File::read(written)?, absolute(written)?);
                let configured = places::configured(project, scope).remove(&path);
                Ok(vec![Self::new(project, file, &path, configured)])
            }
            (None, None) => Self::of_configs(project, scope),
        }
    }

    pub fn of_configs(project: &Project, scope: &Scope) -> Result<Vec<Self>> {
        let advise = |error| format!("{error}. A config file names it; --write-baseline makes it");
        let mut baselines = Vec::new();
        for (path, base) in places::configured(project, scope) {
            let file = File::read(&path).map_err(advise)?;
            baselines.push(Self::new(project, file, &path, Some(base)));
        }
        Ok(baselines)
    }

    /// `configured` is where the paths start by a config file that names `path`.
    fn new(project: &Project, file: File, path: &Path, configured: Option<PathBuf>) -> Self {
        let known = file.findings.iter().take(PATHS_TRIED);
        let known: Vec<&str> = known.map(|entry| entry.path.as_str()).collect();
        // It may have been written from another folder, before the config named it.
        let is_plausible =
            |base: &PathBuf| known.is_empty() || places::count_found(project, base, &known) > 0;
        let base = file
            .base
            .and_then(|way| places::recorded_base(project, path, &way, &known))
            .or(configured.filter(is_plausible))
            .unwrap_or_else(|| places::likely_base(project, path, &known));
        let mut counts = BTreeMap::new();
        for Entry { path, rule, about, count } in file.findings {
            let known: &mut usize = counts.entry((path, rule, about)).or_default();
            *known = known.saturating_add(count);
        }
        Self { counts, base }
    }

    pub fn write(
        project: &Project,
        scope: &Scope,
        written: &Path,
        diagnostics: &[Diagnostic],
    ) -> Result<Self> {
        let (workspace, path) = (project.workspace(), absolute(written)?);
        let mut old = File::default();
        if host::is_regular_file(&path) && workspace.files.size(&path) != Some(0) {
            match File::read(written) {
                Ok(file) => old = file,
                Err(error) => output::note(&format!(
                    "warning: {error}. The new one has only the findings of this run."
                )),
            }
        }
        let configured = places::configured(project, scope).remove(&path);
        let Self { counts: old_counts, base } = Self::new(project, old, &path, configured);
        let mut counts = BTreeMap::new();
        for diagnostic in diagnostics.iter().filter(|found| found.rule != rules::INTERNAL_ERROR) {
            *counts.entry(key(project, &base, diagnostic)).or_default() += 1;
        }
        // What this run did not look at stays known.
        for (key, count) in old_counts {
            let known = paths::join(&base, &key.0);
            if !scope.covers(&workspace, &known) && !workspace.is_free(&known) {
                counts.entry(key).or_insert(count);
            }
        }
        let entry = |((path, rule, about), count)| Entry { path, rule, about, count };
        let file = File {
            version: VERSION,
            base: Some(paths::relative(paths::parent(&path), &base)),
            findings: counts.clone().into_iter().map(entry).collect(),
        };
        write::save(&path, output::to_json(&file)?.as_bytes())
            .map_err(|cause| format!("cannot write the baseline {}: {cause}", written.display()))?;
        Ok(Self { counts, base })
    }

    /// Takes the known findings out of the report. One that two baselines know is stale in neither.
    pub fn apply(mut baselines: Vec<Self>, project: &Project, scope: &Scope, report: &mut Report) {
        if baselines.is_empty() {
            return;
        }
        let before = report.diagnostics.len();
        report.diagnostics.retain(|diagnostic| {
            let mut is_new = true;
            for Self { counts, base } in &mut baselines {
                if let Some(left @ 1..) = counts.get_mut(&key(project, base, diagnostic)) {
                    *left -= 1;
                    is_new = false;
                }
            }
            is_new
        });
        report.in_baseline = Some(before - report.diagnostics.len());
        // Excluding a skill can take findings from the others too, such as a shared name.
        let Selection { select, ignore, exclude, .. } = &project.snapshot.options.selection;
        if !select.is_empty() || !ignore.is_empty() || !exclude.is_empty() {
            return;
        }
        let workspace = project.workspace();
        for Self { counts, base } in baselines {
            for ((path, ..), left) in counts {
                if left > 0 && scope.covers(&workspace, &paths::join(&base, &path)) {
                    report.stale_in_baseline = report.stale_in_baseline.saturating_add(left);
                }
            }
        }
    }
}

impl File {
    fn read(path: &Path) -> Result<Self> {
        let refuse =
            |cause: String| format!("cannot read the baseline {}: {cause}", path.display());
        let bytes = host::read_whole(path).map_err(refuse)?;
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let value: serde_json::Value = serde_json::from_slice(json)
            .map_err(|error| refuse(format!("it is not JSON: {error}")))?;
        match value["version"].as_u64() {
            Some(VERSION) => {
                serde_json::from_value(value).map_err(|error| refuse(error.to_string()))
            }
            Some(other) => Err(refuse(format!(
                "it has version {other}, and this skill-lsp reads version {VERSION}"
            ))),
            None => Err(refuse("it has no `version`; make one with --write-baseline".into())),
        }
    }
}

fn key(project: &Project, base: &Path, diagnostic: &Diagnostic) -> (String, String, String) {
    let path = if base == project.folder {
        diagnostic.path.clone()
    } else {
        paths::relative(base, &paths::join(&project.folder, &diagnostic.path))
    };
    (path, diagnostic.rule.name.into(), diagnostic.identity.clone())
}
