//! The result of a run, and its output formats.

pub mod change;
mod digest;
mod github;
pub mod human;
pub mod json;
mod results;
mod sarif;
pub mod summary;
pub mod verdicts;

pub use results::{Report, Verbosity};

use super::args::CheckFormat;
use super::diagnostic::Diagnostic;
use super::project::Project;
use super::scope::CheckScope;
use super::{Result, output};
use crate::config::Level;
use crate::lint::FixScope;
use crate::text::paths;

impl Report {
    /// Counts the findings below the listed level instead of listing them. JSON, SARIF and
    /// `--statistics` stay whole, unless the level comes from the flag.
    pub fn hide_unlisted(&mut self, format: CheckFormat, has_level_flag: bool) {
        let is_for_programs = matches!(format, CheckFormat::Json | CheckFormat::Sarif);
        if has_level_flag || !(is_for_programs || self.verbosity == Verbosity::Counts) {
            let unlisted = self.diagnostics.extract_if(.., |found| !found.is_listed);
            self.below_level = unlisted.map(|found| found.level).collect();
        }
    }

    pub fn render(&self, format: CheckFormat) -> Result<String> {
        match format {
            CheckFormat::Human | CheckFormat::Concise if self.verbosity == Verbosity::Counts => {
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

/// With an invalid config no other result is reliable, so its findings are the only output.
pub fn require_valid_config(
    project: &Project,
    scope: &CheckScope,
    format: CheckFormat,
) -> Result<()> {
    let Some((reason, mut report)) = config_error(project, scope) else { return Ok(()) };
    report.adapt_paths(project, format);
    match format {
        CheckFormat::Human | CheckFormat::Concise => {
            output::eprint_styled(&human::findings(&report))
        }
        _ => report.print(format)?,
    }
    Err(reason)
}

/// If a config file has an error: a message about the first error, and all config findings.
pub fn config_error(project: &Project, scope: &CheckScope) -> Option<(String, Report)> {
    let problems =
        scope.configs().flat_map(|unit| Diagnostic::of_unit(project, unit, FixScope::Automatic));
    let report = Report::new(0, problems.collect());
    let first = report.diagnostics.iter().find(|diagnostic| diagnostic.level == Level::Error)?;
    let (path, line) = (&first.path, first.region.start.line);
    Some((format!("the configuration is invalid: {path}:{line}: {}", first.message), report))
}
