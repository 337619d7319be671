//! A record of known findings, so that only new ones fail a run.
//!
//! A finding is known by its file, its rule and what it is about, never by its line or its message.

mod base_folder;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::args::CheckArgs;
use super::diagnostic::Diagnostic;
use super::project::{Project, absolute};
use super::report::Report;
use super::scope::CheckScope;
use super::{Result, output};
use crate::cli::diagnostic::identity;
use crate::config::Selection;
use crate::document::Document;
use crate::fs::{FileSystem, describe_error};
use crate::host::{Disk, write};
use crate::lint::Finding;
use crate::lint::rules;
use crate::text::paths;

const VERSION: u64 = 1;
const MAX_PATHS_TRIED: usize = 1000;

pub struct Baseline {
    /// The number of recorded findings for each path, rule and identity.
    counts: BTreeMap<(String, String, String), usize>,
    /// The folder that the paths start from.
    base: PathBuf,
}

#[derive(Default, Serialize, Deserialize)]
struct BaselineFile {
    version: u64,
    /// The folder that the paths start from, relative to the baseline's folder. Optional.
    base: Option<String>,
    findings: Vec<BaselineEntry>,
}

#[derive(Serialize, Deserialize)]
struct BaselineEntry {
    path: String,
    rule: String,
    about: String,
    count: usize,
}

impl Baseline {
    /// The baseline that `--baseline` names, or else those that config files name.
    pub fn applicable(
        project: &Project,
        scope: &CheckScope,
        args: &CheckArgs,
    ) -> Result<Vec<Self>> {
        match (&args.baseline, &args.write_baseline) {
            // Refused before any fix is made.
            (_, Some(written)) => BaselineFile::to_replace(project, written).map(|_| Vec::new()),
            (Some(written), _) => {
                let (file, path) = (BaselineFile::read(written)?, absolute(written)?);
                let configured = base_folder::configured(project, scope).remove(&path);
                Ok(vec![Self::new(project, file, &path, configured)])
            }
            (None, None) => Self::of_configs(project, scope),
        }
    }

    pub fn of_configs(project: &Project, scope: &CheckScope) -> Result<Vec<Self>> {
        let advise = |error| format!("{error}. A config file names it; --write-baseline makes it");
        let mut baselines = Vec::new();
        for (path, base) in base_folder::configured(project, scope) {
            let file = BaselineFile::read(&path).map_err(advise)?;
            baselines.push(Self::new(project, file, &path, Some(base)));
        }
        Ok(baselines)
    }

    /// `configured` is the base folder implied by a config file that names this baseline.
    fn new(
        project: &Project,
        file: BaselineFile,
        path: &Path,
        configured: Option<PathBuf>,
    ) -> Self {
        let known = file.findings.iter().take(MAX_PATHS_TRIED);
        let known: Vec<&str> = known.map(|entry| entry.path.as_str()).collect();
        // The baseline may have been written from another folder, before the config named it.
        let is_plausible = |base: &PathBuf| {
            known.is_empty() || base_folder::count_existing(project, base, &known) > 0
        };
        let base = file
            .base
            .and_then(|relative| base_folder::recorded_base(project, path, &relative, &known))
            .or(configured.filter(is_plausible))
            .unwrap_or_else(|| base_folder::likely_base(project, path, &known));
        let mut counts = BTreeMap::new();
        for BaselineEntry { path, rule, about, count } in file.findings {
            let known: &mut usize = counts.entry((path, rule, about)).or_default();
            *known = known.saturating_add(count);
        }
        Self { counts, base }
    }

    pub fn write(
        project: &Project,
        scope: &CheckScope,
        written: &Path,
        diagnostics: &[Diagnostic],
    ) -> Result<Self> {
        let (workspace, path) = (&project.workspace, absolute(written)?);
        let old = BaselineFile::to_replace(project, written)?;
        let configured = base_folder::configured(project, scope).remove(&path);
        let Self { counts: old_counts, base } = Self::new(project, old, &path, configured);
        let mut counts = BTreeMap::new();
        for diagnostic in diagnostics.iter().filter(|found| found.rule != rules::INTERNAL_ERROR) {
            *counts.entry(key(project, &base, diagnostic)).or_default() += 1;
        }
        // Keep the recorded findings of files that this run did not check.
        for (key, count) in old_counts {
            let known = paths::join(&base, &key.0);
            if !scope.covers(workspace, &known) {
                counts.entry(key).or_insert(count);
            }
        }
        let entry = |((path, rule, about), count)| BaselineEntry { path, rule, about, count };
        let file = BaselineFile {
            version: VERSION,
            base: Some(paths::relative(paths::parent(&path), &base)),
            findings: counts.clone().into_iter().map(entry).collect(),
        };
        write::save(&path, output::to_json(&file)?.as_bytes())
            .map_err(|cause| format!("cannot write the baseline {}: {cause}", written.display()))?;
        Ok(Self { counts, base })
    }

    /// Removes the findings of one file that the baseline records.
    pub fn hide(&self, document: &Document, findings: &mut Vec<Finding>) {
        let (path, mut seen) = (paths::relative(&self.base, &document.path), BTreeMap::new());
        findings.retain(|finding| {
            let key = (path.clone(), finding.rule.name.to_string(), identity(document, finding));
            let recorded = self.counts.get(&key).copied().unwrap_or(0);
            *seen.entry(key).and_modify(|count| *count += 1).or_insert(1) > recorded
        });
    }

    /// Removes the recorded findings from the report. A finding in two baselines is counted against
    /// both.
    pub fn apply(
        mut baselines: Vec<Self>,
        project: &Project,
        scope: &CheckScope,
        report: &mut Report,
    ) {
        if baselines.is_empty() {
            return;
        }
        let before = report.diagnostics.len();
        report.diagnostics.retain(|diagnostic| {
            let mut is_new = true;
            for Self { counts, base } in &mut baselines {
                if let Some(remaining @ 1..) = counts.get_mut(&key(project, base, diagnostic)) {
                    *remaining -= 1;
                    is_new = false;
                }
            }
            is_new
        });
        report.in_baseline = Some(before - report.diagnostics.len());
        // Excluding a skill can take findings from the others too, such as a shared name.
        let Selection { select, ignore, exclude, .. } = &project.workspace.options.selection;
        if !select.is_empty() || !ignore.is_empty() || !exclude.is_empty() {
            return;
        }
        let workspace = &project.workspace;
        for Self { counts, base } in baselines {
            for ((path, ..), remaining) in counts {
                if remaining > 0 && scope.covers(workspace, &paths::join(&base, &path)) {
                    report.stale_in_baseline = report.stale_in_baseline.saturating_add(remaining);
                }
            }
        }
    }
}

impl BaselineFile {
    /// The baseline that `--write-baseline` would replace. Any other file there is an error.
    fn to_replace(project: &Project, written: &Path) -> Result<Self> {
        let (files, path) = (&project.workspace.files, absolute(written)?);
        if !files.is_regular_file(&path) || files.size(&path) == Some(0) {
            return Ok(Self::default());
        }
        Self::read(written).map_err(|error| format!("{error}. --write-baseline replaces only an earlier baseline, so nothing was written. Name another file, or repair or delete this one"))
    }

    fn read(path: &Path) -> Result<Self> {
        let refuse =
            |cause: String| format!("cannot read the baseline {}: {cause}", path.display());
        // Not through `FileCache`, which refuses the pipe of `--baseline <(git show ...)`.
        let bytes = Disk.read(path, u64::MAX).map_err(|error| refuse(describe_error(&error)))?;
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
