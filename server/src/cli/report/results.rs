//! The results of a run, independent of the output format.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::cli::diagnostic::Diagnostic;
use crate::cli::{Result, Status};
use crate::config::Level;
use crate::lint::rules;

#[derive(Default)]
pub struct Report {
    pub skills: usize,
    /// Sorted by path and position.
    pub diagnostics: Vec<Diagnostic>,
    pub fixed: usize,
    pub denies_warnings: bool,
    /// The number of findings left out, if there is a baseline.
    pub in_baseline: Option<usize>,
    /// The number of findings that a baseline records, and that are gone.
    pub stale_in_baseline: usize,
    /// The number of findings that comments suppress.
    pub suppressed: usize,
    /// One message for each file that could not be written.
    pub failures: Vec<String>,
    /// The level of each finding that is counted and not listed. They still count for the status.
    pub below_level: Vec<Level>,
    /// There was no skill and no guideline to check.
    pub checked_nothing: bool,
    pub fails_if_empty: bool,
    pub verbosity: Verbosity,
    /// Commands to run next, each with what it is for.
    pub advice: Vec<(String, &'static str)>,
}

/// How much of the diagnostics is printed.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Verbosity {
    /// Only a count for each rule, as `--statistics` asks.
    Counts,
    /// A long report has only the commonest messages of each rule.
    Digest,
    #[default]
    EveryMessage,
}

/// A report with more findings than this groups those with the same message.
const MAX_LISTED_IN_FULL: usize = 40;

impl Report {
    pub fn new(skills: usize, mut diagnostics: Vec<Diagnostic>) -> Self {
        Diagnostic::sort(&mut diagnostics);
        Self { skills, diagnostics, ..Self::default() }
    }

    pub fn is_long(&self) -> bool {
        self.diagnostics.len() > MAX_LISTED_IN_FULL
    }

    pub fn fails_for_no_input(&self) -> bool {
        self.fails_if_empty && self.checked_nothing
    }

    /// The number of findings of each rule at each level, the most severe level first.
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

    /// Whether the findings fail the run.
    pub fn status(&self) -> Status {
        let lowest_failing = if self.denies_warnings { Level::Warning } else { Level::Error };
        if self.fails_for_no_input()
            || self.below_level.iter().any(|level| *level >= lowest_failing)
            || self.diagnostics.iter().any(|diagnostic| diagnostic.level >= lowest_failing)
        {
            Status::Failed
        } else {
            Status::Passed
        }
    }

    /// The status to exit with, or an error if a file could not be checked or written.
    pub fn exit_status(&self) -> Result<Status> {
        match self.diagnostics.iter().find(|diagnostic| diagnostic.rule == rules::INTERNAL_ERROR) {
            Some(failure) => Err(format!("{}: {}", failure.path, failure.message)),
            None => self.failures.last().map_or(Ok(self.status()), |failure| Err(failure.clone())),
        }
    }
}
