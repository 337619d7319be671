//! Text shaped like `[label](target)` that Markdown does not take for a link to a file.
//! Purview checks it all the same, unless it stands in an unindented backtick fence.

use crate::model::Document;
use crate::text::Span;
use crate::text::lines::lines_in;

pub fn targets(document: &Document) -> Vec<Span> {
    let (text, references) = (&document.text, document.references());
    let is_real_link = |target: &Span| {
        let first = references.partition_point(|reference| reference.span.start < target.start);
        references
            .get(first)
            .is_some_and(|reference| reference.is_link() && target.contains(reference.span.start))
    };
    let mut in_fence = false;
    let outside_fences =
        lines_in(text, Span::new(document.body_start(), text.len())).filter(|line| {
            in_fence ^= line.text.starts_with("```");
            !in_fence
        });
    let shaped = outside_fences.flat_map(|line| {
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
    checked.filter(|target| !is_real_link(target)).collect()
}
