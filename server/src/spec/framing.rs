//! How a client cuts the frontmatter out of the raw text.

use super::client::Outcome::{self, Loads, Skips};

#[derive(Debug)]
pub struct Framing {
    pub byte_order_mark: Outcome,
    /// Lines that end in a carriage return alone.
    pub lone_return: Outcome,
    pub lead: Lead,
    pub open: Open,
    pub close: Close,
    /// With no closing fence, it takes the rest of the file for the block.
    pub reads_unclosed: bool,
    /// It finds no block.
    pub absent: Outcome,
    /// What it does with blank space before the block, or after a fence, is not verified.
    pub is_lead_unknown: bool,
    pub is_padding_unknown: bool,
}

/// What may stand before the opening `---`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lead {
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
pub enum Open {
    Line(Padding),
    /// The rest of the line names the block's language.
    Language,
    /// The block starts this many characters after the dashes, whatever they are.
    Prefix(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Close {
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
    lone_return: Skips,
    lead: Lead::Nothing,
    open: Open::Line(Padding::SpacesAndTabs),
    close: Close::Line(Padding::SpacesAndTabs),
    reads_unclosed: false,
    absent: Skips,
    is_lead_unknown: false,
    is_padding_unknown: false,
};

pub(super) const GRAY_MATTER: Framing =
    Framing { open: Open::Language, close: Close::Prefix, reads_unclosed: true, ..FRAMING };

/// A regular expression that wants a line end after the first `---`, and nothing after the second.
pub(super) const BY_PATTERN: Framing =
    Framing { open: Open::Line(Padding::Nothing), close: Close::Prefix, ..FRAMING };
