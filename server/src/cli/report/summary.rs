//! The end of a report for people: counts, and what to do next.

use super::Report;
use crate::cli::diagnostic::FixSummary;
use crate::cli::output::{self, BOLD};
use crate::config::Level;
use crate::text::words::{count, join, thousands};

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
    let signed = fixable(|fix| fix.voids_signature);
    let in_signed = if signed == 1 {
        "in a signed skill needs --unsafe-fixes, since a fix voids the signature"
    } else {
        "in signed skills need --unsafe-fixes, since a fix voids the signature"
    };
    let fails_on_hidden = report.denies_warnings && report.below_level.contains(&Level::Warning);
    let below_level = if fails_on_hidden {
        "left out by --level; --deny-warnings still counts warnings"
    } else {
        "left out by --level"
    };
    let notes = [
        (report.fixed, "fixed"),
        (report.in_baseline.unwrap_or(0), "left out by the baseline"),
        (report.below_level.len(), below_level),
        (report.suppressed, "suppressed by comments"),
        (fixable(|fix| fix.is_safe), "can be fixed with --fix"),
        (
            fixable(|fix| !fix.is_safe && !fix.voids_signature),
            "can be fixed with --fix --unsafe-fixes",
        ),
        (signed, in_signed),
    ];
    for (number, what) in notes.into_iter().filter(|(number, _)| *number > 0) {
        text += &format!("{} {what}.\n", count(number, "finding"));
    }
    for (command, purpose) in &report.advice {
        text += &format!("\n{purpose}:\n  {BOLD}{command}{BOLD:#}\n");
    }
    text
}

fn headline(report: &Report) -> String {
    let levels = [Level::Error, Level::Warning, Level::Info, Level::Hint];
    let found = levels.into_iter().filter(|level| report.count(*level) > 0);
    let found = join(found.map(|level| count(report.count(level), level.name())), "and");
    match (report.checked_nothing, found.is_empty()) {
        (true, true) => "No skill was checked.".into(),
        (true, false) => format!("No skill was checked. Found {found}."),
        (false, true) => format!("Checked {}: no findings.", count(report.skills, "skill")),
        (false, false) => format!("Checked {}: {found}.", count(report.skills, "skill")),
    }
}
