//! A record of known findings, so that only new ones fail a run.
//!
//! A finding is known by its file, its rule and what it is about, never by its line or its message.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::diagnostic::Diagnostic;
use super::report::Report;
use super::{Result, output};
use crate::host::{self, write};
use crate::lint::rules;

const VERSION: u64 = 1;

/// How often each path, rule and identity is known.
pub struct Baseline(BTreeMap<(String, String, String), usize>);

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
    pub fn of(diagnostics: &[Diagnostic]) -> Self {
        let mut counts = BTreeMap::new();
        for diagnostic in
            diagnostics.iter().filter(|diagnostic| diagnostic.rule != rules::INTERNAL_ERROR)
        {
            *counts.entry(key(diagnostic)).or_default() += 1;
        }
        Self(counts)
    }

    pub fn read(path: &Path) -> Result<Self> {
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
        Ok(Self(counts))
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let entries = self.0.clone().into_iter().map(|((path, rule, about), count)| Entry {
            path,
            rule,
            about,
            count,
        });
        let json = output::to_json(&File { version: VERSION, findings: entries.collect() })?;
        write::save(path, &json)
            .map_err(|cause| format!("cannot write the baseline {}: {cause}", path.display()))
    }

    /// Takes the known findings out of the report.
    pub fn apply(mut self, report: &mut Report) {
        let before = report.diagnostics.len();
        report.diagnostics.retain(|diagnostic| {
            let left = self.0.get_mut(&key(diagnostic)).filter(|left| **left > 0);
            left.map(|left| *left -= 1).is_none()
        });
        report.in_baseline = Some(before - report.diagnostics.len());
    }
}

fn key(diagnostic: &Diagnostic) -> (String, String, String) {
    (diagnostic.path.clone(), diagnostic.rule.name.into(), diagnostic.identity.clone())
}
