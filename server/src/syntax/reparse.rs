//! After an edit, parses only the section that holds it.
//!
//! A `#` heading at the margin closes every block before it, so what follows it does not depend on
//! what precedes it. Link and footnote definitions are the exception: with them, all is parsed again.

use super::markdown::{self, Heading, Link, Markdown, Region};
use crate::text::Span;
use crate::text::lines::line_at;

/// A text, and where its body starts.
#[derive(Clone, Copy)]
pub struct Body<'a> {
    pub text: &'a str,
    pub start: usize,
}

/// How the old body maps onto the new one.
pub struct Splice {
    old_body: Span,
    new_body: Span,
    /// The part that was parsed again, in the old text and in the new.
    pub old_part: Span,
    pub part: Span,
}

/// `None` if the edit reaches beyond its section, as an unclosed code fence does.
pub fn reparse(old: &Markdown, before: Body, after: Body) -> Option<(Markdown, Splice)> {
    let (old_body, new_body) =
        (Span::new(before.start, before.text.len()), Span::new(after.start, after.text.len()));
    let (prefix, suffix) =
        shared_ends(old_body.of(before.text).as_bytes(), new_body.of(after.text).as_bytes());
    let is_boundary = |heading: &&Heading| is_at_margin(before.text, heading);
    let unchanged =
        old.headings.partition_point(|heading| heading.span.start < old_body.start + prefix);
    let first =
        old.headings[..unchanged].iter().rev().filter(is_boundary).find(|heading| {
            line_at(before.text, heading.span.start).next < old_body.start + prefix
        });
    let last = old.headings[unchanged..]
        .iter()
        .filter(is_boundary)
        .find(|heading| heading.span.start > old_body.end - suffix);

    let old_part = Span::new(
        first.map_or(old_body.start, |heading| heading.span.start),
        last.map_or(old_body.end, |heading| heading.span.start),
    );
    let part = Span::new(
        new_body.start + (old_part.start - old_body.start),
        new_body.end - (old_body.end - old_part.end),
    );
    // The next heading is parsed too, to confirm that it is still a heading.
    let end = if last.is_some() { line_at(after.text, part.end).next } else { part.end };
    let new = (!old.has_definitions).then(|| markdown::parse(&after.text[..end], part.start))?;
    let ends_cleanly = last.is_none()
        || new.headings.last().is_some_and(|heading| {
            heading.span.start == part.end && is_at_margin(after.text, heading)
        });
    let splice = Splice { old_body, new_body, old_part, part };
    (ends_cleanly && !new.has_definitions).then(|| (splice.join_markdown(old, new), splice))
}

fn is_at_margin(text: &str, heading: &Heading) -> bool {
    let is_one_line = !heading.span.of(text).contains(['\n', '\r']);
    heading.is_top_level
        && is_one_line
        && text[heading.span.start..].starts_with('#')
        && text[..heading.span.start].ends_with('\n')
}

/// The lengths of the common start and, in what is left, of the common end.
fn shared_ends(old: &[u8], new: &[u8]) -> (usize, usize) {
    const STEP: usize = 64;
    let equal_bytes = |(a, b): (&[u8], &[u8])| (a == b).then_some(a.len());
    let prefix: usize = old.chunks(STEP).zip(new.chunks(STEP)).map_while(equal_bytes).sum();
    (
        prefix,
        old[prefix..].rchunks(STEP).zip(new[prefix..].rchunks(STEP)).map_while(equal_bytes).sum(),
    )
}

/// An item with spans in the body, which an edit may shift.
pub trait HasSpans: Clone {
    fn start(&self) -> usize;
    fn move_spans(&mut self, shift: impl Fn(&mut Span));
}

impl Splice {
    /// The old items around the part, with the new ones from inside it. Both lists are in order.
    pub fn join<T: HasSpans>(&self, old: &[T], new: impl IntoIterator<Item = T>) -> Vec<T> {
        let kept = |within: Span, new_start: usize| {
            let [first, last] =
                [within.start, within.end].map(|at| old.partition_point(|item| item.start() < at));
            old[first..last].iter().cloned().map(move |mut item| {
                item.move_spans(|span| {
                    *span = Span::sized(span.start - within.start + new_start, span.len())
                });
                item
            })
        };
        let inside = new.into_iter().filter(|item| self.part.contains(item.start()));
        let before = kept(Span::new(self.old_body.start, self.old_part.start), self.new_body.start);
        before
            .chain(inside)
            .chain(kept(Span::new(self.old_part.end, self.old_body.end), self.part.end))
            .collect()
    }

    fn join_markdown(&self, old: &Markdown, new: Markdown) -> Markdown {
        Markdown {
            headings: self.join(&old.headings, new.headings),
            links: self.join(&old.links, new.links),
            regions: self.join(&old.regions, new.regions),
            html_ids: self.join(&old.html_ids, new.html_ids),
            ..new
        }
    }
}

impl HasSpans for Heading {
    fn start(&self) -> usize {
        self.span.start
    }

    fn move_spans(&mut self, shift: impl Fn(&mut Span)) {
        [&mut self.span, &mut self.title_span].into_iter().for_each(shift);
    }
}

impl HasSpans for Link {
    fn start(&self) -> usize {
        self.span.start
    }

    fn move_spans(&mut self, shift: impl Fn(&mut Span)) {
        [&mut self.span, &mut self.destination].into_iter().for_each(shift);
    }
}

impl HasSpans for Region {
    fn start(&self) -> usize {
        self.span.start
    }

    fn move_spans(&mut self, shift: impl Fn(&mut Span)) {
        shift(&mut self.span);
    }
}

impl HasSpans for (String, Span) {
    fn start(&self) -> usize {
        self.1.start
    }

    fn move_spans(&mut self, shift: impl Fn(&mut Span)) {
        shift(&mut self.1);
    }
}
