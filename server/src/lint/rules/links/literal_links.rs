//! Strict mode's part of `broken-reference`. Purview takes every `[label](target)` literally, with no
//! variables and no patterns, and also in code, unless it stands in an unindented backtick fence.

use std::cell::LazyCell;

use memchr::memmem;

use crate::document::Document;
use crate::document::reference::{Base, Form};
use crate::lint::rules::prelude::*;
use crate::syntax::markdown::LinkKind;
use crate::text::lines::line_at;
use crate::text::paths;
use crate::workspace::resolve::Resolution;

pub fn check(context: &Context, out: &mut FindingSink) {
    for (reference, resolution) in context.references() {
        let is_literal = match resolution {
            _ if reference.base == Base::Repository => true,
            Resolution::Unknown => !reference.is_pattern && reference.base == Base::Relative,
            Resolution::Missing => true,
            _ => reference.base == Base::Relative,
        };
        if !is_literal && matches!(reference.form, Form::Link(LinkKind::Inline | LinkKind::Image)) {
            out.add(
                reference.span,
                "This link has a variable or a placeholder, which publishing checks take for a missing file",
            ).help("Write the plain path, or put it in backticks")
            .fails_strict()
            .strict_only_if(true);
        }
    }
    let folder = context.document.folder();
    for span in shaped_like_links(context.document) {
        let path = span.of(context.text);
        let is_found = match context.resolver.follow(folder, path) {
            Resolution::Found(target) => paths::is_within(&target.path, folder),
            _ => false,
        };
        if !is_found && !context.settings.ignores_reference(path) {
            let message = format!(
                "{} is not in the skill, and publishing checks take all that looks like a link for one",
                code(path)
            );
            out.add(span, message)
                .help("If it is an example, put it in a fenced code block")
                .fails_strict()
                .strict_only_if(true);
        }
    }
}

/// The targets of `[label](target)` text that Markdown does not parse as a link to a file.
fn shaped_like_links(document: &Document) -> Vec<Span> {
    let (text, references) = (&document.text, document.references());
    let is_real_link = |target: &Span| {
        let first = references.partition_point(|reference| reference.span.start < target.start);
        references
            .get(first)
            .is_some_and(|reference| reference.is_link() && target.contains(reference.span.start))
    };
    let (body, start) = (document.body().as_bytes(), document.body_start());
    let fences = LazyCell::new(|| {
        let marks = memmem::find_iter(body, "```");
        marks.filter(|&at| at == 0 || matches!(body[at - 1], b'\n' | b'\r')).collect::<Vec<_>>()
    });
    let is_in_fence =
        |target: &Span| fences.partition_point(|at| start + at < target.start) % 2 == 1;
    let mut next_line = 0;
    let lines_with_links = memmem::find_iter(body, "](").filter_map(|at| {
        let line = (start + at >= next_line).then(|| line_at(text, start + at))?;
        next_line = line.next;
        Some(line)
    });
    let shaped = lines_with_links.flat_map(|line| {
        let first_label = line.text.find('[').unwrap_or(line.text.len());
        let after_labels = line.text[first_label..].split("](").skip(1);
        after_labels
            .filter_map(|rest| rest.split_once(')')?.0.split_whitespace().next()?.split('#').next())
    });
    let is_exempt = |target: &str| {
        target.is_empty()
            || target.starts_with('/')
            || target.starts_with("mailto:")
            || target.contains("://")
    };
    let checked =
        shaped.filter(|target| !is_exempt(target)).filter_map(|target| Span::locate(text, target));
    checked.filter(|target| !is_real_link(target) && !is_in_fence(target)).collect()
}
