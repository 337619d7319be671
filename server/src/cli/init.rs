//! `skill-lsp init`.

use super::args::GlobalArgs;
use super::diagnostic::Diagnostic;
use super::project::Project;
use super::report::{Report, summary};
use super::scope::CheckScope;
use super::status::{Result, Status};
use super::{output, parallel, refactor};
use crate::config::{Config, Level};
use crate::lint::FixScope;
use crate::refactor::init;
use crate::text::words::count;

const HOW_TO_FIX: &str = "
`skill-lsp check` shows them, and `--fix` mends some. To fix them later, record them with
`skill-lsp check --write-baseline skill-lsp-baseline.json`, and name that file as `baseline`.
";

const NEXT_STEPS: &str = "
Next:
  1. Read both files. Drop what is only habit, and add rules of your own.
  2. Commit them. Editors, `skill-lsp check` and the agent hook then apply the same rules.
  3. Add a CI step that runs `skill-lsp check`. On GitHub, `--format github` marks the lines.
";

pub fn run(global: &GlobalArgs) -> Result<Status> {
    if global.config.is_some() {
        return Err("`init` writes a new config, so it takes no --config".into());
    }
    let mut root = None;
    refactor::run(global, false, |project| {
        init::create(&project.workspace, root.insert(project.workspace.roots[0].clone()))
    })?;
    if let Some(root) = root.filter(|_| !global.json) {
        let mut project = Project::open(global, Config::default())?;
        let scope = CheckScope::of(&mut project, &[root])?;
        let found = parallel::map(&scope.units, "Checking", |unit| {
            Diagnostic::of_unit(&project, unit, FixScope::None)
        });
        let report = Report::new(scope.skills, found.into_iter().flatten().collect());
        output::print_styled(&(what_is_left(report) + NEXT_STEPS))?;
    }
    Ok(Status::Passed)
}

fn what_is_left(mut report: Report) -> String {
    report.diagnostics.retain(|diagnostic| diagnostic.level >= Level::Warning);
    let skills = count(report.skills, "skill");
    if report.diagnostics.is_empty() {
        return format!("\nNothing is left to fix in {skills}.\n");
    }
    format!("\nLeft to fix:\n{}{HOW_TO_FIX}", summary::by_rule(&report))
}
