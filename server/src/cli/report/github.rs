//! Workflow commands that GitHub Actions turns into annotations.

use super::Report;
use crate::cli::diagnostic::{Diagnostic, LineRange};
use crate::config::Level;
use crate::text::words::printable;

pub fn annotations(report: &Report) -> String {
    report.diagnostics.iter().map(annotation).collect()
}

fn annotation(diagnostic: &Diagnostic) -> String {
    let command = match diagnostic.level {
        Level::Error => "error",
        Level::Warning => "warning",
        _ => "notice",
    };
    let LineRange { start, end } = diagnostic.region;
    // GitHub takes columns only within one line.
    let columns = if start.line == end.line {
        format!(",col={},endColumn={}", start.column, end.column)
    } else {
        String::new()
    };
    let file = escape(&diagnostic.path).replace(':', "%3A").replace(',', "%2C");
    // The runner keeps ten annotations of a level, and logs only the message of the others.
    let message = escape(&format!("{}: {}", diagnostic.location(), diagnostic.message));
    let rule = diagnostic.rule.name;
    format!(
        "::{command} file={file},line={},endLine={}{columns},title={rule}::{message}\n",
        start.line, end.line
    )
}

fn escape(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into()
}
