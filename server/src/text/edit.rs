use std::time::Duration;

use similar::{DiffTag, TextDiff};

use super::Span;

/// Replaces a span of a text. Spans of edits that belong together refer to the same original.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub fn insert(offset: usize, text: impl Into<String>) -> Self {
        Self::replace(Span::at(offset), text)
    }

    pub fn delete(span: Span) -> Self {
        Self::replace(span, "")
    }
}

/// The offset of the first edit that starts inside another edit.
pub fn first_overlap(edits: &[Edit]) -> Option<usize> {
    let mut spans: Vec<Span> = edits.iter().map(|edit| edit.span).collect();
    spans.sort();
    spans.windows(2).find(|pair| pair[1].start < pair[0].end).map(|pair| pair[1].start)
}

/// Sorts edits and joins those that touch, so that no editor has to guess their order.
/// An edit that overlaps an earlier one is dropped, which `Change` rules out first.
pub fn merge_edits(mut edits: Vec<Edit>) -> Vec<Edit> {
    edits.sort_by_key(|edit| edit.span);
    let mut merged: Vec<Edit> = Vec::with_capacity(edits.len());
    for edit in edits {
        match merged.last_mut() {
            Some(last) if edit.span.start < last.span.end => {}
            Some(last) if edit.span.start == last.span.end => {
                last.span.end = edit.span.end;
                last.text.push_str(&edit.text);
            }
            _ => merged.push(edit),
        }
    }
    merged
}

pub fn apply_edits(text: &str, edits: &[Edit]) -> String {
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for edit in merge_edits(edits.to_vec()) {
        result.push_str(&text[copied..edit.span.start]);
        result.push_str(&edit.text);
        copied = edit.span.end;
    }
    result + &text[copied..]
}

/// Line edits that turn `old` into `new`, so that an editor keeps its cursor and marks.
pub fn edits_between(old: &str, new: &str) -> Vec<Edit> {
    // Past the timeout the edits are coarser, but still exact.
    let diff = TextDiff::configure().timeout(Duration::from_millis(200)).diff_lines(old, new);
    let starts = |text: &str| -> Vec<usize> {
        let lines = super::lines::lines_in(text, Span::whole(text));
        lines.map(|line| line.start).chain([text.len()]).collect()
    };
    let (old_starts, new_starts) = (starts(old), starts(new));
    let changes = diff.ops().iter().map(|op| op.as_tag_tuple());
    let edits = changes.filter(|(tag, ..)| *tag != DiffTag::Equal).map(|(_, from, to)| {
        let span = Span::new(old_starts[from.start], old_starts[from.end]);
        Edit::replace(span, &new[new_starts[to.start]..new_starts[to.end]])
    });
    merge_edits(edits.collect())
}
