//! The JSON envelope that `check`, `compat`, `list` and `get` share. Its fields are a public interface.

use serde::Serialize;

use super::{Report, Verbosity};
use crate::cli::Status;
use crate::cli::diagnostic::LineColumn;
use crate::config::Level;

const SCHEMA_VERSION: u32 = 1;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Envelope<'a, T> {
    schema_version: u32,
    status: &'static str,
    summary: JsonSummary,
    diagnostics: Vec<JsonDiagnostic<'a>>,
    /// Why files could not be written, one to a line.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    /// What the command adds.
    #[serde(flatten)]
    extra: T,
}

#[derive(Serialize)]
struct JsonSummary {
    skills: usize,
    errors: usize,
    warnings: usize,
    infos: usize,
    hints: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    baselined: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stale: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    suppressed: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rules: Option<Vec<RuleCount>>,
}

#[derive(Serialize)]
struct RuleCount {
    rule: &'static str,
    severity: &'static str,
    count: usize,
}

#[derive(Serialize)]
struct JsonDiagnostic<'a> {
    path: &'a str,
    rule: &'static str,
    aliases: &'static [&'static str],
    severity: &'static str,
    message: &'a str,
    start: LineColumn,
    end: LineColumn,
    fix: &'static str,
}

pub fn envelope<T>(report: &Report, extra: T) -> Envelope<'_, T> {
    let [errors, warnings, infos, hints] =
        [Level::Error, Level::Warning, Level::Info, Level::Hint].map(|level| report.count(level));
    let diagnostics = report.diagnostics.iter().map(|diagnostic| JsonDiagnostic {
        path: &diagnostic.path,
        rule: diagnostic.rule.name,
        aliases: diagnostic.aliases,
        severity: diagnostic.level.name(),
        message: &diagnostic.message,
        start: diagnostic.region.start,
        end: diagnostic.region.end,
        fix: diagnostic
            .fix
            .as_ref()
            .map_or("none", |fix| if fix.is_safe { "safe" } else { "unsafe" }),
    });
    Envelope {
        schema_version: SCHEMA_VERSION,
        status: match report.status() {
            Status::Failed => "failed",
            _ if report.exit_status().is_err() => "failed",
            Status::Passed if warnings > 0 => "warning",
            Status::Passed => "passed",
        },
        summary: JsonSummary {
            skills: report.skills,
            errors,
            warnings,
            infos,
            hints,
            baselined: report.in_baseline,
            stale: Some(report.stale_in_baseline).filter(|count| *count > 0),
            suppressed: Some(report.suppressed).filter(|count| *count > 0),
            rules: (report.verbosity == Verbosity::Counts).then(|| {
                let counts = report.statistics().into_iter();
                counts
                    .map(|(level, rule, count)| RuleCount { rule, severity: level.name(), count })
                    .collect()
            }),
        },
        diagnostics: diagnostics.collect(),
        error: (!report.failures.is_empty()).then(|| report.failures.join("\n")),
        extra,
    }
}
