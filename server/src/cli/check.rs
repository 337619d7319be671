//! `skill-lsp check`.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::args::{Check, CheckFormat, Global};
use super::baseline::Baseline;
use super::diagnostic::Diagnostic;
use super::project::Project;
use super::report::{self, Report};
use super::scope::Scope;
use super::{Result, Status, fix, output};
use crate::config::Config;
use crate::document::Document;
use crate::host::describe_error;
use crate::lint::{FixScope, Safety};
use crate::spec::limits::FILE_BYTES;
use crate::text::words::count;

pub fn run(global: &Global, args: &Check) -> Result<Status> {
    let format = if global.json { CheckFormat::Json } else { args.format };
    let flags = Config { strict: args.strict.then_some(true), ..args.targets.as_flags() };
    let baseline = args.baseline.as_deref().map(Baseline::read).transpose()?;
    let mut project = Project::open(global, flags)?;
    let buffer = args
        .stdin_filename
        .as_deref()
        .map(|path| read_stdin(&mut project, path, &args.paths))
        .transpose()?;
    let find_scope = |project: &mut Project, paths: &[PathBuf]| match &buffer {
        Some(path) => Ok(Scope::of_buffer(project, path)),
        None => Scope::of(project, paths),
    };
    let mut scope = find_scope(&mut project, &args.paths)?;
    report::refuse_bad_config(&project, &scope, format)?;

    if scope.is_empty() && args.paths.is_empty() && buffer.is_none() {
        output::note(
            "No SKILL.md was found. A folder that .gitignore excludes is checked only if it is named.",
        );
    }

    let safety = if args.unsafe_fixes { Safety::Unsafe } else { Safety::Safe };
    let mut applied = fix::Applied::default();
    if args.diff {
        applied = fix::print_diff(&project, &scope, safety)?;
    } else if args.fix {
        applied = match &buffer {
            Some(path) => fix::print_fixed(&mut project, path, safety)?,
            None => fix::write(&project, &scope, safety),
        };
        let paths =
            args.paths.iter().map(|path| applied.follow(&project, path)).collect::<Vec<_>>();
        project.forget_disk();
        scope = find_scope(&mut project, &paths)?;
    }

    let shows_fixes = !args.diff && args.write_baseline.is_none();
    let fixes = if shows_fixes { FixScope::Automatic } else { FixScope::None };
    let diagnostics = scope
        .run("Checking", |unit, found| found.extend(Diagnostic::of_unit(&project, unit, fixes)));
    let mut report = Report::new(scope.skills, diagnostics);
    (report.fixed, report.denies_warnings) = (applied.fixes, args.deny_warnings);
    if let Some(path) = &args.write_baseline {
        let baseline = Baseline::of(&report.diagnostics);
        baseline.write(path)?;
        output::note(&format!(
            "Recorded {} in {}.",
            count(report.diagnostics.len(), "finding"),
            path.display()
        ));
        baseline.apply(&mut report);
    } else if let Some(baseline) = baseline {
        baseline.apply(&mut report);
    }
    match (args.diff, args.fix && buffer.is_some()) {
        (true, _) => {}
        // Standard output has the fixed text.
        (_, true) => output::aside(&report.render(format)?),
        _ => report.print(format)?,
    }
    // The process is about to end, and freeing the index piece by piece takes time.
    std::mem::forget(project);
    applied.into_result()?;
    report.conclude()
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
