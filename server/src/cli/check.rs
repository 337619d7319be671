//! `skill-lsp check`.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::args::{CheckArgs, CheckFormat, GlobalArgs};
use super::baseline::Baseline;
use super::diagnostic::Diagnostic;
use super::project::Project;
use super::report::{self, Report, Verbosity};
use super::scope::CheckScope;
use super::{Result, Status, advice, fix, output, parallel, settings};
use crate::config::{Config, Level};
use crate::document::Document;
use crate::fs::describe_error;
use crate::lint::{Applicability, FixScope};
use crate::spec::limits::FILE_BYTES;
use crate::text::words::count;

pub fn run(global: &GlobalArgs, args: &CheckArgs) -> Result<Status> {
    let format = if global.json { CheckFormat::Json } else { args.format };
    let mut project = open(global, args)?;
    let buffer = args
        .stdin_filename
        .as_deref()
        .map(|path| read_stdin(&mut project, path, &args.paths))
        .transpose()?;
    let mut scope = match &buffer {
        Some(path) => CheckScope::of_buffer(&mut project, path),
        None => CheckScope::of(&mut project, &args.paths)?,
    };
    report::require_valid_config(&project, &scope, format)?;
    if args.show_settings {
        let path = buffer.as_ref().or(args.paths.first());
        return settings::print(&project, path, format == CheckFormat::Json);
    }
    let baselines = Baseline::applicable(&project, &scope, args)?;
    Arc::make_mut(&mut project.workspace.options).selection.lifts_finding_limit =
        !baselines.is_empty() || args.write_baseline.is_some();

    if scope.is_empty()
        && args.paths.is_empty()
        && buffer.is_none()
        && project.workspace.skills().skills().is_empty()
    {
        output::note(
            "No SKILL.md was found. A folder that .gitignore excludes is checked only if it is named.",
        );
    }

    let applicability = if args.unsafe_fixes { Applicability::Unsafe } else { Applicability::Safe };
    if args.unsafe_fixes && !args.fix && !args.diff {
        output::note("--unsafe-fixes changes nothing without --fix or --diff.");
    }
    let policy = &fix::Policy { applicability, baselines: &baselines };
    let mut applied = fix::Applied::default();
    if args.diff {
        applied = fix::print_diff(&project, &scope, policy)?;
    } else if args.fix
        && let Some(path) = &buffer
    {
        applied = fix::print_fixed(&mut project, path, policy)?;
        project.clear_caches();
        scope = CheckScope::of_buffer(&mut project, path);
    } else if args.fix {
        applied = fix::write(&mut project, &mut scope, &args.paths, policy)?;
    }

    let mut report = make_report(&project, &scope, args, baselines);
    report.failures.append(&mut applied.failures);
    report.hide_unlisted(format, args.filters.level.is_some());
    report.fixed = applied.fixes;
    report.checked_nothing = scope.is_empty();
    report.fails_if_empty = args.deny_empty;
    report.advice = advice::commands(&report, args);
    report.adapt_paths(&project, format);
    match (args.diff, args.fix && buffer.is_some()) {
        (true, _) => {}
        // Standard output has the fixed text.
        (_, true) if matches!(format, CheckFormat::Human | CheckFormat::Concise) => {
            output::eprint_styled(&report.render(format)?)
        }
        (_, true) => output::eprint_exact(&report.render(format)?),
        _ => report.print(format)?,
    }
    // The process is about to end, and freeing the index piece by piece takes time.
    std::mem::forget(project);
    for failure in report.failures.iter().rev().skip(1).rev() {
        output::error(failure);
    }
    let status = report.exit_status()?;
    Ok(if args.exit_zero && !report.fails_for_no_input() { Status::Passed } else { status })
}

fn open(global: &GlobalArgs, args: &CheckArgs) -> Result<Project> {
    if args.filters.isolated && global.config.is_some() {
        return Err("--isolated uses no config file; give either it or --config".into());
    }
    let level = args.filters.level.as_deref().and_then(Level::from_name);
    let flags = Config { level, strict: args.strict.then_some(true), ..args.targets.as_flags() };
    let mut project = Project::open(global, flags)?;
    Arc::make_mut(&mut project.workspace.options).selection =
        args.filters.selection(&project.folder);
    Ok(project)
}

fn make_report(
    project: &Project,
    scope: &CheckScope,
    args: &CheckArgs,
    mut baselines: Vec<Baseline>,
) -> Report {
    let shows_fixes = !args.diff && args.write_baseline.is_none();
    let fixes = if shows_fixes { FixScope::Automatic } else { FixScope::None };
    let results = parallel::map(&scope.units, "Checking", |unit| {
        Diagnostic::of_unit_and_suppressed(project, unit, fixes)
    });
    let suppressed = results.iter().map(|(_, suppressed)| suppressed).sum();
    let mut report =
        Report::new(scope.skills, results.into_iter().flat_map(|(found, _)| found).collect());
    report.suppressed = suppressed;
    report.denies_warnings = args.deny_warnings;
    report.verbosity = match (
        args.statistics,
        args.filters.select.is_empty() && args.filters.level.as_deref() != Some("error"),
    ) {
        (true, _) => Verbosity::Counts,
        (false, true) => Verbosity::Digest,
        (false, false) => Verbosity::EveryMessage,
    };
    if let Some(path) = &args.write_baseline {
        match Baseline::write(project, scope, path, &report.diagnostics) {
            Ok(baseline) => {
                baselines.push(baseline);
                output::note(&format!(
                    "Recorded {} in {}.",
                    count(report.diagnostics.len(), "finding"),
                    path.display()
                ));
            }
            Err(failure) => report.failures.push(failure),
        }
    }
    Baseline::apply(baselines, project, scope, &mut report);
    if report.stale_in_baseline > 0 {
        let stale = count(report.stale_in_baseline, "stale finding");
        output::note(&format!(
            "The baseline has {stale}, which could hide a new one. Run --write-baseline to update it."
        ));
    }
    report
}

fn read_stdin(project: &mut Project, written: &Path, others: &[PathBuf]) -> Result<PathBuf> {
    if others.iter().any(|path| path != Path::new("-")) {
        return Err("--stdin-filename takes the place of PATH; give only one of them".into());
    }
    let path = project.locate(written)?;
    let mut bytes = Vec::new();
    let read = std::io::stdin().take(FILE_BYTES + 1).read_to_end(&mut bytes);
    read.map_err(|error| format!("cannot read standard input: {}", describe_error(&error)))?;
    project.add_buffer(Document::from_bytes(path.clone(), bytes));
    Ok(path)
}

#[cfg(test)]
mod tests {
    use clap::{Args, Command, FromArgMatches};

    use super::*;
    use crate::tests::support::{self, FaultyFs, SKILL, TABLES, skill};
    use crate::workspace::Workspace;

    #[test]
    fn a_panic_in_a_rule_fails_the_run_even_if_it_is_suppressed() {
        let body =
            "<!-- skill-lsp: ignore-file internal-error -->\n[a](references/tables.md#heights)";
        let files = support::Project::new(&[(SKILL, &skill("", body)), TABLES]);
        let fs = FaultyFs::panicking(&files, TABLES.0);
        let workspace = Workspace::new(fs, vec![files.root.clone()], Default::default());
        let mut project = Project { folder: files.root.clone(), workspace };
        let matches = CheckArgs::augment_args(GlobalArgs::augment_args(Command::new("check")))
            .get_matches_from(["check"]);
        let args = CheckArgs::from_arg_matches(&matches).unwrap();
        let scope = CheckScope::of(&mut project, &[]).unwrap();
        let report = make_report(&project, &scope, &args, Vec::new());
        assert_eq!(serde_json::json!(report::json::envelope(&report, ()))["status"], "failed");
        let error = report.exit_status().err().unwrap();
        assert!(
            error.contains("rule `broken-anchor`") && error.contains("Please report it"),
            "{error}"
        );
    }
}
