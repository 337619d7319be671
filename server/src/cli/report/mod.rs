//! The result of a run, and its output formats.

pub mod change;
mod digest;
mod github;
pub mod human;
pub mod json;
mod sarif;
mod summary;
pub mod verdicts;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::args::CheckFormat;
use super::diagnostic::Diagnostic;
use super::project::Project;
use super::scope::Scope;
use super::{Result, Status, output};
use crate::config::Level;
use crate::lint::{FixScope, rules};
use crate::text::paths;

#[derive(Default)]
pub struct Report {
    pub skills: usize,
    /// Sorted by path and place.
    pub diagnostics: Vec<Diagnostic>,
    pub fixed: usize,
    pub denies_warnings: bool,
    /// The number of findings left out, if there is a baseline.
    pub in_baseline: Option<usize>,
    /// The number of findings that a baseline records, and that are gone.
    pub stale_in_baseline: usize,
    /// The number of findings that comments suppress.
    pub suppressed: usize,
    /// The level of each finding that `--level` leaves out. They still count for the status.
    pub below_level: Vec<Level>,
    /// There was no skill and no guideline to check.
    pub is_empty: bool,
    pub fails_if_empty: bool,
    pub detail: Detail,
    /// Commands to run next, each with what it is for.
    pub advice: Vec<(String, &'static str)>,
}

/// How much a report for people says.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Detail {
    Counts,
    /// A long report has only the commonest messages of each rule.
    Digest,
    #[default]
    EveryMessage,
}

/// A report with more findings than this says a repeated one once.
const MOST_LISTED: usize = 40;

impl Report {
    pub fn new(skills: usize, mut diagnostics: Vec<Diagnostic>) -> Self {
        Diagnostic::sort(&mut diagnostics);
        Self { skills, diagnostics, ..Self::default() }
    }

    pub fn is_long(&self) -> bool {
        self.diagnostics.len() > MOST_LISTED
    }

    pub fn is_refused_as_empty(&self) -> bool {
        self.fails_if_empty && self.is_empty
    }

    /// The number of findings of each rule at each level, the gravest level first.
    pub fn statistics(&self) -> Vec<(Level, &'static str, usize)> {
        let mut counts: BTreeMap<_, usize> = BTreeMap::new();
        for diagnostic in &self.diagnostics {
            *counts.entry((Reverse(diagnostic.level), diagnostic.rule.name)).or_default() += 1;
        }
        counts.into_iter().map(|((level, rule), count)| (level.0, rule, count)).collect()
    }

    pub fn count(&self, level: Level) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.level == level).count()
    }

    pub fn status(&self) -> Status {
        let lowest_failing = if self.denies_warnings { Level::Warning } else { Level::Error };
        if self.is_refused_as_empty()
            || self.below_level.iter().any(|level| *level >= lowest_failing)
            || self.diagnostics.iter().any(|diagnostic| diagnostic.level >= lowest_failing)
        {
            Status::Failed
        } else {
            Status::Passed
        }
    }

    /// The status to exit with. A file that could not be checked is a job not done.
    pub fn conclude(&self) -> Result<Status> {
        match self.diagnostics.iter().find(|diagnostic| diagnostic.rule == rules::INTERNAL_ERROR) {
            Some(failure) => Err(format!("{}: {}", failure.path, failure.message)),
            None => Ok(self.status()),
        }
    }

    pub fn render(&self, format: CheckFormat) -> Result<String> {
        match format {
            CheckFormat::Human | CheckFormat::Concise if self.detail == Detail::Counts => {
                Ok(summary::by_rule(self))
            }
            CheckFormat::Human if self.is_long() => {
                Ok(digest::findings(self) + &summary::by_rule(self))
            }
            CheckFormat::Human => Ok(human::findings(self) + &summary::by_rule(self)),
            CheckFormat::Concise => Ok(human::concise(self) + &summary::totals(self)),
            CheckFormat::Github => Ok(github::annotations(self) + &summary::by_rule(self)),
            CheckFormat::Json => output::to_json(&json::envelope(self, ())),
            CheckFormat::Sarif => output::to_json(&sarif::log(self)),
        }
    }

    pub fn print(&self, format: CheckFormat) -> Result<()> {
        match format {
            CheckFormat::Json | CheckFormat::Sarif => output::print_exact(&self.render(format)?),
            CheckFormat::Github => {
                output::print_exact(&github::annotations(self))?;
                output::print_styled(&summary::by_rule(self))
            }
            _ => output::print_styled(&self.render(format)?),
        }
    }

    /// GitHub takes paths to start from the root of the repository.
    pub fn adapt_paths(&mut self, project: &Project, format: CheckFormat) {
        let is_for_github = matches!(format, CheckFormat::Github | CheckFormat::Sarif);
        let Some(root) = project.git_root().filter(|root| is_for_github && *root != project.folder)
        else {
            return;
        };
        for diagnostic in &mut self.diagnostics {
            let related = diagnostic.related.iter_mut().map(|(path, ..)| path);
            for path in related.chain([&mut diagnostic.path]) {
                *path = paths::relative(root, &paths::join(&project.folder, path));
            }
        }
    }
}

/// With a faulty config every other result would be in doubt, so its problems are the only output.
pub fn refuse_bad_config(project: &Project, scope: &Scope, format: CheckFormat) -> Result<()> {
    let Some((reason, mut report)) = bad_config(project, scope) else { return Ok(()) };
    report.adapt_paths(project, format);
    match format {
        CheckFormat::Human | CheckFormat::Concise => output::aside(&human::findings(&report)),
        _ => report.print(format)?,
    }
    Err(reason)
}

/// If a config file has an error, the first in words, and all problems.
pub fn bad_config(project: &Project, scope: &Scope) -> Option<(String, Report)> {
    let problems =
        scope.configs().flat_map(|unit| Diagnostic::of_unit(project, unit, FixScope::Automatic));
    let report = Report::new(0, problems.collect());
    let first = report.diagnostics.iter().find(|diagnostic| diagnostic.level == Level::Error)?;
    let (path, line) = (&first.path, first.region.start.line);
    Some((format!("the configuration is invalid: {path}:{line}: {}", first.message), report))
}
