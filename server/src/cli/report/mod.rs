//! The result of a run, and its output formats.

mod github;
pub mod human;
pub mod json;
mod sarif;
pub mod verdicts;

use super::args::CheckFormat;
use super::diagnostic::Diagnostic;
use super::project::Project;
use super::scope::Scope;
use super::{Result, Status, output};
use crate::config::Level;
use crate::lint::{FixScope, rules};

pub struct Report {
    pub skills: usize,
    /// Sorted by path and place.
    pub diagnostics: Vec<Diagnostic>,
    pub fixed: usize,
    pub denies_warnings: bool,
    /// The number of findings left out, if there is a baseline.
    pub in_baseline: Option<usize>,
}

impl Report {
    pub fn new(skills: usize, mut diagnostics: Vec<Diagnostic>) -> Self {
        Diagnostic::sort(&mut diagnostics);
        Self { skills, diagnostics, fixed: 0, denies_warnings: false, in_baseline: None }
    }

    pub fn count(&self, level: Level) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.level == level).count()
    }

    pub fn status(&self) -> Status {
        let lowest_failing = if self.denies_warnings { Level::Warning } else { Level::Error };
        if self.diagnostics.iter().any(|diagnostic| diagnostic.level >= lowest_failing) {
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
            CheckFormat::Human => Ok(human::findings(self) + &human::summary(self)),
            CheckFormat::Github => Ok(github::annotations(self) + &human::summary(self)),
            CheckFormat::Json => output::to_json(&json::envelope(self, ())),
            CheckFormat::Sarif => output::to_json(&sarif::log(self)),
        }
    }

    pub fn print(&self, format: CheckFormat) -> Result<()> {
        let text = self.render(format)?;
        if matches!(format, CheckFormat::Json | CheckFormat::Sarif) {
            output::print_exact(&text)
        } else {
            output::print_styled(&text)
        }
    }
}

/// With a faulty config every other result would be in doubt, so its problems are the only output.
pub fn refuse_bad_config(project: &Project, scope: &Scope, format: CheckFormat) -> Result<()> {
    let problems =
        scope.configs().flat_map(|unit| Diagnostic::of_unit(project, unit, FixScope::Automatic));
    let report = Report::new(0, problems.collect());
    let Some(first) = report.diagnostics.iter().find(|diagnostic| diagnostic.level == Level::Error)
    else {
        return Ok(());
    };
    match format {
        CheckFormat::Human => output::aside(&human::findings(&report)),
        _ => report.print(format)?,
    }
    Err(format!(
        "the configuration is invalid: {}:{}: {}",
        first.path, first.region.start.line, first.message
    ))
}
