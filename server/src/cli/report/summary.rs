//! The end of a report for people: counts, and what to do next.

use super::Report;
use crate::cli::diagnostic::FixSummary;
use crate::cli::output::{self, BOLD};
use crate::config::Level;
use crate::text::words::printable;
use crate::text::words::{count, join, thousands};
use std::collections::BTreeMap;

/// A row for each rule, and then the totals.
pub fn by_rule(report: &Report) -> String {
    let mut text = String::new();
    for (level, rule, findings) in report.statistics() {
        let style = output::style_of(level);
        text +=
            &format!("{:>6}  {style}{:<7}{style:#}  {rule}\n", thousands(findings), level.name());
    }
    if !text.is_empty() {
        text.push('\n');
    }
    text + &totals(report)
}

pub fn totals(report: &Report) -> String {
    let mut text = format!("{BOLD}{}{BOLD:#}\n", headline(report));
    let fixable = |is_counted: fn(&FixSummary) -> bool| {
        let fixes = report.diagnostics.iter().filter_map(|diagnostic| diagnostic.fix.as_ref());
        fixes.filter(|fix| is_counted(fix)).count()
    };
    let notes = [
        (report.fixed, "fixed"),
        (report.in_baseline.unwrap_or(0), "left out by the baseline"),
        (report.suppressed, "suppressed by comments"),
        (fixable(|fix| fix.is_safe), "can be fixed with --fix"),
        (
            fixable(|fix| !fix.is_safe),
            "can be fixed with --fix --unsafe-fixes; review those changes",
        ),
    ];
    for (number, what) in notes.into_iter().filter(|(number, _)| *number > 0) {
        text += &format!("{} {what}.\n", count(number, "finding"));
    }
    text += &protected_files(report);
    text += &unlisted(report);
    for (command, purpose) in &report.advice {
        text += &format!("\n{purpose}:\n  {BOLD}{command}{BOLD:#}\n");
    }
    text
}

/// Names the first file whose fixes are withheld, and counts the others.
fn protected_files(report: &Report) -> String {
    let protected = report
        .diagnostics
        .iter()
        .filter_map(|found| Some((&found.path, found.protection.as_ref()?)));
    let by_path: BTreeMap<_, _> = protected.collect();
    let Some((path, protection)) = by_path.first_key_value() else { return String::new() };
    let files = count(by_path.len(), "file");
    format!("--fix leaves {files} alone: {} {}.\n", printable(path), protection.explain())
}

fn unlisted(report: &Report) -> String {
    let Some(lowest) = report.below_level.iter().min() else { return String::new() };
    let counts =
        describe_counts(|level| report.below_level.iter().filter(|own| **own == level).count());
    let fails = report.denies_warnings && report.below_level.contains(&Level::Warning);
    let note = if fails { " --deny-warnings still counts the warnings." } else { "" };
    format!("Not listed: {counts}. Add --level {} to see all.{note}\n", lowest.name())
}

/// "1 error and 2 hints".
fn describe_counts(count_of: impl Fn(Level) -> usize) -> String {
    let levels = [Level::Error, Level::Warning, Level::Info, Level::Hint];
    let found = levels.into_iter().filter(|level| count_of(*level) > 0);
    join(found.map(|level| count(count_of(level), level.name())), "and")
}

fn headline(report: &Report) -> String {
    let (found, skills) =
        (describe_counts(|level| report.count(level)), count(report.skills, "skill"));
    match (report.checked_nothing, found.is_empty(), report.below_level.iter().max()) {
        (true, true, _) => "No skill was checked.".into(),
        (true, false, _) => format!("No skill was checked. Found {found}."),
        (false, false, _) => format!("Checked {skills}: {found}."),
        (false, true, None) => format!("Checked {skills}: no findings."),
        (false, true, Some(Level::Warning)) => format!("Checked {skills}: no errors."),
        (false, true, Some(_)) => format!("Checked {skills}: no errors or warnings."),
    }
}
