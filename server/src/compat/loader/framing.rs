//! Whether a client finds the file, and the frontmatter in it.

use super::state::{Culprit, Loader, ParsedSkill};
use crate::compat::verdict::Cause;
use crate::document::Unreadable;
use crate::spec::outcome::Outcome::{self, Loses, Skips, Unknown};
use crate::syntax::loading::cut::{Cut, cut};
use crate::text::Span;

pub fn check(loader: &mut Loader) {
    let (file, framing) = (loader.file, &loader.client.framing);
    let (document, top) = (file.document, file.first_line);
    if let Some((outcome, fact)) = unreadable(loader) {
        loader.is_finished = true;
        return loader.note(outcome, Cause::Unreadable, top, || fact.into());
    }
    super::file::check(loader);
    if file.stored.has_byte_order_mark() || document.has_byte_order_mark() {
        loader.note(framing.byte_order_mark, Cause::ByteOrderMark, top, || {
            "a byte order mark".into()
        });
    }
    let line_end = &document.text[top.end..];
    if document.frontmatter().is_some()
        && line_end.starts_with('\r')
        && !line_end.starts_with("\r\n")
    {
        loader.note(framing.lone_cr, Cause::LineEnds, top, || {
            "lines that end in a carriage return alone".into()
        });
    }
    if file.is_regular {
        loader.block = document.yaml_span();
    } else if !loader.is_finished {
        cut_irregular(loader);
    }
}

fn unreadable(loader: &Loader) -> Option<(Outcome, &'static str)> {
    let document = loader.file.document;
    let stored =
        loader.file.stored.unreadable.as_ref().filter(|cause| !matches!(cause, Unreadable::Io(_)));
    match document.unreadable.as_ref().or(stored) {
        Some(Unreadable::Io(_)) => Some((Skips, "a file that cannot be read")),
        Some(Unreadable::OtherEncoding(_) | Unreadable::Binary | Unreadable::InvalidByte(..)) => {
            Some((Unknown, "a file that is not UTF-8"))
        }
        Some(Unreadable::TooLarge) => Some((Unknown, "a file too large to check")),
        None if document.has_oversized_frontmatter() || document.yaml().too_deep.is_some() => {
            Some((Unknown, "frontmatter too large to check"))
        }
        None => None,
    }
}

fn cut_irregular(loader: &mut Loader) {
    let (file, framing) = (loader.file, &loader.client.framing);
    let (text, our_block) = (&file.document.text, file.document.yaml_span());
    let cut = cut(text, framing);
    let culprit = culprit(file, cut);
    let is_unknown = match culprit.cause {
        Cause::NoFrontmatter => framing.is_lead_unknown && cut != Cut::Unopened,
        Cause::FenceSpace => framing.is_padding_unknown,
        _ => false,
    };
    if is_unknown {
        loader.blame(Unknown, &culprit);
    }
    match cut {
        Cut::Block(block) => {
            loader.block = Some(block);
            let is_short = our_block.is_some_and(|our_block| block.end < our_block.end);
            if culprit.cause == Cause::DashesInValue && is_short {
                loader.loss = Some((Loses("the frontmatter ends there"), culprit.clone()));
            }
            // With an indented closing fence, the two blocks differ only by that indentation.
            let is_same = our_block.is_some_and(|our_block| {
                our_block.start == block.start
                    && our_block.of(text).trim_end() == block.of(text).trim_end()
            });
            if is_same {
                loader.block = our_block;
                return;
            }
        }
        Cut::Unclosed(rest) if framing.reads_unclosed => {
            loader.block = Some(rest);
            loader.loss = Some((Loses("the body is lost"), culprit.clone()));
        }
        Cut::Unclosed(_) | Cut::Unopened => {
            loader.blame(framing.absent, &culprit);
            // Keep going, to report the client's other reasons too.
            loader.block = our_block.filter(|_| culprit.cause == Cause::FenceSpace);
            loader.is_finished |= loader.block.is_none();
            return;
        }
    }
    loader.culprit = Some(culprit);
}

/// The irregularity in the fences that explains the client's `cut`.
fn culprit(file: &ParsedSkill, cut: Cut) -> Culprit {
    let text = &file.document.text;
    let at_top = |fact| Culprit::new(Cause::NoFrontmatter, file.first_line, fact);
    let Some(frontmatter) = file.document.frontmatter() else { return at_top("no frontmatter") };
    if !frontmatter.leading.of(text).trim().is_empty() {
        return at_top("text before the opening `---`");
    }
    let end = match cut {
        Cut::Block(block) => Some(block.end).filter(|end| *end < frontmatter.yaml.end),
        _ => None,
    };
    if let Some(at) = end.and_then(|end| Some(end + text[end..].find("---")?)) {
        let dashes = Span::sized(at, 3);
        return Culprit::new(Cause::DashesInValue, dashes, "`---` inside the frontmatter");
    }
    if !frontmatter.leading.is_empty() {
        return at_top("blank space before the opening `---`");
    }
    let padded = |fence| Culprit::new(Cause::FenceSpace, fence, "a space after `---`");
    match frontmatter.close {
        _ if cut == Cut::Unopened => padded(frontmatter.open),
        None => Culprit::new(Cause::Unclosed, frontmatter.open, "no closing `---`"),
        Some(close) if frontmatter.body_start == close.end && matches!(cut, Cut::Unclosed(_)) => {
            Culprit::new(Cause::LineEnds, close, "no line end after the closing `---`")
        }
        Some(_) if frontmatter.open.len() > 3 => padded(frontmatter.open),
        Some(close) if close.len() > 3 => padded(close),
        Some(_) => Culprit::new(Cause::Parser, frontmatter.open, "unusual fences"),
    }
}
