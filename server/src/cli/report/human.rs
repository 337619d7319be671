//! Findings with their source lines, and a summary by rule.

use std::collections::BTreeMap;

use annotate_snippets::{AnnotationKind, Group, Origin, Renderer, Snippet};
use rayon::prelude::*;

use super::Report;
use crate::cli::diagnostic::Diagnostic;
use crate::cli::output::{self, BOLD};
use crate::config::Level;
use crate::text::words::{count, join, printable, thousands};

pub fn findings(report: &Report) -> String {
    let renderer =
        if output::has_color() { Renderer::styled() } else { Renderer::plain() }.term_width(120);
    report
        .diagnostics
        .par_iter()
        .map(|diagnostic| finding(&renderer, diagnostic) + "\n\n")
        .collect()
}

fn finding(renderer: &Renderer, diagnostic: &Diagnostic) -> String {
    use annotate_snippets::Level as Label;
    let label = match diagnostic.level {
        Level::Error => Label::ERROR,
        Level::Warning => Label::WARNING,
        Level::Info => Label::INFO,
        Level::Hint | Level::Off => Label::HELP.with_name("hint"),
    };
    let start = diagnostic.region.start;
    let mut group =
        Group::with_title(label.primary_title(&diagnostic.message).id(diagnostic.rule.name));
    let path = printable(&diagnostic.path);
    // The renderer counts the column itself, which it cannot do in a line whose start is cut off.
    let has_origin = diagnostic.excerpt.as_ref().is_none_or(|excerpt| excerpt.is_cut);
    if has_origin {
        group =
            group.element(Origin::path(path.clone()).line(start.line).char_column(start.column));
    }
    if let Some(excerpt) = &diagnostic.excerpt {
        let snippet = Snippet::source(&excerpt.text)
            .path((!has_origin).then_some(path))
            .line_start(start.line)
            .fold(false);
        group =
            group.element(snippet.annotation(AnnotationKind::Primary.span(excerpt.marked.clone())));
    }
    if let Some(fix) = &diagnostic.fix {
        let name = if fix.is_safe { "fix" } else { "unsafe fix" };
        group = group.element(Label::HELP.with_name(name).message(printable(&fix.title)));
    }
    renderer.render(&[group])
}

pub fn summary(report: &Report) -> String {
    let mut by_rule: BTreeMap<_, usize> = BTreeMap::new();
    for diagnostic in &report.diagnostics {
        *by_rule.entry((std::cmp::Reverse(diagnostic.level), diagnostic.rule.name)).or_default() +=
            1;
    }
    let rows = by_rule.into_iter().map(|((level, rule), findings)| {
        let style = output::style_of(level.0);
        format!("{:>6}  {style}{:<7}{style:#}  {rule}\n", thousands(findings), level.0.name())
    });
    let mut text: String = rows.collect();
    if !text.is_empty() {
        text.push('\n');
    }
    text +=
        &format!("{BOLD}Checked {}: {}.{BOLD:#}\n", count(report.skills, "skill"), totals(report));
    let fixable = |is_safe| {
        report
            .diagnostics
            .iter()
            .filter_map(|diagnostic| diagnostic.fix.as_ref())
            .filter(|fix| fix.is_safe == is_safe)
            .count()
    };
    let notes = [
        (report.fixed, "fixed"),
        (report.in_baseline.unwrap_or(0), "left out by the baseline"),
        (fixable(true), "can be fixed with --fix"),
        (fixable(false), "can be fixed with --fix --unsafe-fixes"),
    ];
    text.extend(
        notes
            .into_iter()
            .filter(|(number, _)| *number > 0)
            .map(|(number, what)| format!("{} {what}.\n", count(number, "finding"))),
    );
    text
}

/// "1 error and 2 warnings".
fn totals(report: &Report) -> String {
    let levels = [Level::Error, Level::Warning, Level::Info, Level::Hint]
        .into_iter()
        .filter(|level| report.count(*level) > 0);
    let totals = join(levels.map(|level| count(report.count(level), level.name())), "and");
    if totals.is_empty() { "no findings".into() } else { totals }
}
