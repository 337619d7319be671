//! Whether a client finds the file, and the frontmatter in it.

use super::{Cause, Loader};
use crate::document::Unreadable;
use crate::spec::client::{Outcome, Parser};
use crate::syntax::frame::Frame;
use crate::syntax::second_reader;
use crate::text::Span;

pub fn check(loader: &mut Loader) {
    let (document, framing) = (loader.file.document, &loader.client.framing);
    let top = loader.file.first_line;
    if let Some((outcome, fact)) = unreadable(loader) {
        loader.has_ended = true;
        return loader.note(outcome, Cause::Unreadable, top, || fact.into());
    }
    super::place::check(loader);
    if loader.file.stored.has_byte_order_mark() || document.has_byte_order_mark() {
        loader.note(framing.byte_order_mark, Cause::ByteOrderMark, top, || {
            "a byte order mark".into()
        });
    }
    let Some(frame) = document.frame() else {
        loader.has_ended = true;
        return loader.note(framing.absent, Cause::NoFrontmatter, top, || "no frontmatter".into());
    };
    if !frame.leading.is_empty() {
        let (outcome, fact) = match frame.leading.of(&document.text).trim().is_empty() {
            true => (framing.blank_line_first, "blank space before the opening `---`"),
            false => (framing.absent, "text before the opening `---`"),
        };
        loader.note(outcome, Cause::NoFrontmatter, top, || fact.into());
        if outcome != Outcome::Loads {
            loader.has_ended = true;
            return;
        }
    }
    fences(loader, frame);
}

fn unreadable(loader: &Loader) -> Option<(Outcome, &'static str)> {
    let document = loader.file.document;
    let stored =
        loader.file.stored.unreadable.as_ref().filter(|cause| !matches!(cause, Unreadable::Io(_)));
    match document.unreadable.as_ref().or(stored) {
        Some(Unreadable::Io(_)) => Some((Outcome::Skips, "a file that cannot be read")),
        Some(Unreadable::OtherEncoding(_) | Unreadable::Binary | Unreadable::InvalidByte(..)) => {
            Some((Outcome::Unknown, "a file that is not UTF-8"))
        }
        Some(Unreadable::TooLarge) => Some((Outcome::Unknown, "a file too large to check")),
        None if document.has_oversized_frontmatter() || document.yaml().too_deep.is_some() => {
            Some((Outcome::Unknown, "frontmatter too large to check"))
        }
        None => None,
    }
}

fn fences(loader: &mut Loader, frame: &Frame) {
    let (document, client) = (loader.file.document, loader.client);
    if let Some(fence) =
        [Some(frame.open), frame.close].into_iter().flatten().find(|fence| fence.len() > 3)
    {
        // Only a space after both fences has been tried.
        let is_tried = frame.open.len() > 3 || client.framing.space_after_fence == Outcome::Loads;
        let outcome = if is_tried { client.framing.space_after_fence } else { Outcome::Unknown };
        loader.note(outcome, Cause::FenceSpace, fence, || "a space after `---`".into());
    }
    if frame.close.is_none() {
        loader.has_ended = true;
        return loader.note(client.framing.unclosed, Cause::Unclosed, frame.open, || {
            "no closing `---`".into()
        });
    }
    let yaml = frame.yaml.of(&document.text);
    if client.framing.ends_inside_value
        && let Some(at) = yaml.find("---")
    {
        let span = Span::sized(frame.yaml.start + at, 3);
        let keeps_name =
            document.yaml().entry("name").is_some_and(|name| name.key_span.start < span.start);
        let fails = client.yaml.parser == Parser::SerdeYaml
            && (!second_reader::loads_as_struct(&yaml[..at])
                || (!keeps_name && client.name.missing == Outcome::Skips));
        let outcome =
            if fails { Outcome::Skips } else { Outcome::Loses("the frontmatter ends there") };
        loader.note(outcome, Cause::DashesInValue, span, || "`---` inside the frontmatter".into());
    }
}
