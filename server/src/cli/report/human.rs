//! Findings for people: with their source lines, or one to a line.

use annotate_snippets::{AnnotationKind, Group, Origin, Renderer, Snippet};
use rayon::prelude::*;

use super::Report;
use crate::cli::diagnostic::Diagnostic;
use crate::cli::output;
use crate::config::Level;
use crate::text::words::printable;

pub fn findings(report: &Report) -> String {
    report.diagnostics.par_iter().map(|diagnostic| finding(diagnostic, None)).collect()
}

pub fn concise(report: &Report) -> String {
    let line = |found: &Diagnostic| {
        let (style, level) = (output::style_of(found.level), found.level.name());
        format!(
            "{}: {style}{level}[{}]{style:#}: {}\n",
            found.location(),
            found.rule.name,
            found.message
        )
    };
    report.diagnostics.iter().map(line).collect()
}

/// `repeats` lists other locations with the same message.
pub(super) fn finding(diagnostic: &Diagnostic, repeats: Option<String>) -> String {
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
    if let Some(protection) = &diagnostic.protection {
        group = group.element(Label::NOTE.message(format!("This file {}.", protection.explain())));
    }
    if let Some(repeats) = repeats {
        group = group.element(Label::NOTE.message(repeats));
    }
    let renderer = if output::has_color() { Renderer::styled() } else { Renderer::plain() };
    renderer.term_width(120).render(&[group]) + "\n\n"
}
