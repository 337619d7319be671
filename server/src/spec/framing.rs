//! How a client cuts the frontmatter out of the raw text.

use super::outcome::Outcome::{self, Loads, Skips};

#[derive(Debug)]
pub struct Framing {
    pub byte_order_mark: Outcome,
    /// Lines that end in a carriage return alone.
    pub lone_cr: Outcome,
    pub lead: LeadingText,
    pub open: OpeningFence,
    pub close: ClosingFence,
    /// With no closing fence, the client reads the rest of the file as frontmatter.
    pub reads_unclosed: bool,
    /// The client finds no frontmatter.
    pub absent: Outcome,
    /// What the client does with white space before the frontmatter, or after a fence, is not
    /// verified.
    pub is_lead_unknown: bool,
    pub is_padding_unknown: bool,
}

/// What may stand before the opening `---`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeadingText {
    Nothing,
    Indentation,
    BlankLines,
}

/// What may follow `---` on its line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Padding {
    Nothing,
    SpacesAndTabs,
    WhiteSpace,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpeningFence {
    Line(Padding),
    /// The rest of the line names the block's language.
    Language,
    /// The block starts this many characters after the dashes, whatever they are.
    Prefix(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClosingFence {
    Line(Padding),
    /// The line may be indented, and padded with any white space.
    TrimmedLine,
    /// The line may be padded with any white space, and needs a line end.
    EndedLine,
    /// Any line that starts with `---`.
    Prefix,
    /// The next `---`, even inside a value.
    Anywhere,
}

/// What most clients do.
pub(super) const FRAMING: Framing = Framing {
    byte_order_mark: Loads,
    lone_cr: Skips,
    lead: LeadingText::Nothing,
    open: OpeningFence::Line(Padding::SpacesAndTabs),
    close: ClosingFence::Line(Padding::SpacesAndTabs),
    reads_unclosed: false,
    absent: Skips,
    is_lead_unknown: false,
    is_padding_unknown: false,
};

pub(super) const GRAY_MATTER: Framing = Framing {
    open: OpeningFence::Language,
    close: ClosingFence::Prefix,
    reads_unclosed: true,
    ..FRAMING
};

/// A regular expression that wants a line end after the first `---`, and nothing after the second.
pub(super) const BY_PATTERN: Framing =
    Framing { open: OpeningFence::Line(Padding::Nothing), close: ClosingFence::Prefix, ..FRAMING };
