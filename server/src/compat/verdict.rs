//! What a client makes of a skill, and why.

use crate::text::Span;

/// In rising order of severity: a rejection outranks an unknown result, which outranks a known
/// loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Loads,
    Degraded,
    Unknown,
    Rejected,
}

impl Verdict {
    /// The words before a list of clients.
    pub fn heading(self) -> &'static str {
        match self {
            Self::Loads => "Loads in",
            Self::Degraded => "Works only partly in",
            Self::Unknown => "Not verified in",
            Self::Rejected => "Does not load in",
        }
    }

    /// For people.
    pub fn label(self) -> &'static str {
        match self {
            Self::Loads => "loads",
            Self::Degraded => "works only partly",
            Self::Unknown => "not verified",
            Self::Rejected => "does not load",
        }
    }

    /// For JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Loads => "loads",
            Self::Degraded => "degraded",
            Self::Unknown => "unknown",
            Self::Rejected => "rejected",
        }
    }
}

/// The property of the file that a `Reason` is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    Unreadable,
    FileName,
    FileSize,
    /// The client skips the skill in a folder of its own.
    Location,
    /// The skill lies in another client's folder.
    OtherFolder,
    /// A plugin's manifests keep the skill from the client.
    Plugin,
    ByteOrderMark,
    NoFrontmatter,
    FenceSpace,
    LineEnds,
    Unclosed,
    DashesInValue,
    Syntax,
    /// Valid YAML that the client's parser rejects.
    Parser,
    DuplicateKey,
    Comment,
    Missing(&'static str),
    Type(&'static str),
    Length(&'static str),
    NameForm,
    NameMismatch,
    ReservedWord,
    Tag,
    AngleBracket,
    ExtraField,
    MetadataValue,
    LostGuard,
    /// Text in the body that only other clients replace.
    Unexpanded(&'static str),
    /// The author asked for it, in `metadata` or `agents/openai.yaml`.
    OptedOut,
}

#[derive(Clone, Debug)]
pub struct Reason {
    pub verdict: Verdict,
    pub cause: Cause,
    pub span: Span,
    /// What the file has, such as "a byte order mark".
    pub fact: String,
    /// What is lost, for a degraded skill.
    pub loss: Option<&'static str>,
}

impl Reason {
    pub fn describe(&self) -> String {
        match (self.loss, self.verdict) {
            (Some(loss), _) => format!("{}: {loss}", self.fact),
            (None, Verdict::Unknown) => format!("{}: not verified", self.fact),
            (None, _) => self.fact.clone(),
        }
    }
}
