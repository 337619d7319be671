//! Will a client load this skill? Verdicts follow from the client's traits and the parsed file.

mod body;
pub mod discovery;
mod fields;
mod framing;
mod loaded;
pub mod obstacles;
mod parsing;
pub mod place;
mod summary;
mod way;

pub use loaded::{Loaded, load};
pub use summary::{among_targets, grouped_reasons, headline};

use std::sync::Arc;

use crate::document::Document;
use crate::spec::client::{Client, LengthUnit, Limit, Outcome};
use crate::spec::clients::{BARE, CLIENTS};
use crate::syntax::yaml::Entry;
use crate::text::words::thousands;
use crate::text::{Span, Unit};
use crate::workspace::{Skill, Subject, Workspace};

/// In rising order of gravity: a sure refusal outweighs a doubt, and a doubt a sure loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Loads,
    Degraded,
    Unknown,
    Rejected,
}

impl Verdict {
    /// The words before a list of clients.
    pub fn lead(self) -> &'static str {
        match self {
            Self::Loads => "Loads in",
            Self::Degraded => "Degraded in",
            Self::Unknown => "Unknown in",
            Self::Rejected => "Rejected by",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Loads => "loads",
            Self::Degraded => "degraded",
            Self::Unknown => "unknown",
            Self::Rejected => "rejected",
        }
    }
}

/// What about the file a reason is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    Unreadable,
    FileName,
    FileSize,
    Place,
    ByteOrderMark,
    NoFrontmatter,
    FenceSpace,
    Unclosed,
    DashesInValue,
    Syntax,
    /// Valid YAML that the client's parser refuses all the same.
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

#[derive(Debug)]
pub struct Assessment {
    pub client: &'static Client,
    pub verdict: Verdict,
    pub reasons: Vec<Reason>,
}

/// One assessment for each client, in the order of `CLIENTS`.
pub fn assess(subject: &Subject, skill: &Skill) -> Vec<Assessment> {
    let file = File {
        workspace: subject.workspace,
        document: &subject.document,
        stored: subject.workspace.stored(&subject.document),
        skill,
        duplicates: subject.document.yaml().duplicates(),
        first_line: subject.document.first_line(),
        places: place::installed(&subject.workspace, skill),
        expansions: body::first_uses(&subject.document),
    };
    CLIENTS.iter().map(|client| file.assess(client)).collect()
}

struct File<'a> {
    workspace: Workspace<'a>,
    document: &'a Document,
    stored: Arc<Document>,
    skill: &'a Skill,
    duplicates: Vec<(&'a Entry, &'a Entry)>,
    first_line: Span,
    places: Vec<place::Installed>,
    expansions: Vec<(&'static str, Span)>,
}

impl File<'_> {
    fn assess(&self, client: &'static Client) -> Assessment {
        let mut loader = Loader { file: self, client, reasons: Vec::new(), has_ended: false };
        for stage in [framing::check, parsing::check, fields::check, body::check] {
            if !loader.has_ended {
                stage(&mut loader);
            }
        }
        let verdict = loader.reasons.iter().map(|reason| reason.verdict).max();
        Assessment { client, verdict: verdict.unwrap_or(Verdict::Loads), reasons: loader.reasons }
    }
}

/// One client's loader, run on the file.
struct Loader<'a> {
    file: &'a File<'a>,
    client: &'static Client,
    reasons: Vec<Reason>,
    /// The client never gets to see the fields, so later stages have nothing to add.
    has_ended: bool,
}

impl Loader<'_> {
    /// Notes what the client does about something that the file has.
    fn note(&mut self, outcome: Outcome, cause: Cause, span: Span, fact: impl FnOnce() -> String) {
        let (verdict, loss) = match outcome {
            Outcome::Loads => return,
            Outcome::Loses(_) if self.client.only_validates => return,
            Outcome::Loses(loss) => (Verdict::Degraded, Some(loss)),
            Outcome::Skips => (Verdict::Rejected, None),
            Outcome::Unknown => (Verdict::Unknown, None),
        };
        self.has_ended |= outcome == BARE || (outcome == Outcome::Skips && cause == Cause::Syntax);
        self.reasons.push(Reason { verdict, cause, span, fact: fact(), loss });
    }

    /// Returns the offset in `text` at which the limit is passed.
    fn excess(limit: &Limit, text: &str) -> Option<usize> {
        (text.len() > limit.most)
            .then(|| unit_of(limit).offset(text, limit.most))
            .filter(|&at| at < text.len())
    }
}

fn unit_of(limit: &Limit) -> Unit {
    match limit.unit {
        LengthUnit::CodePoints => Unit::CodePoints,
        LengthUnit::Utf16 => Unit::Utf16,
        LengthUnit::Bytes => Unit::Bytes,
    }
}

/// "1,024 bytes".
pub fn describe_limit(limit: &Limit) -> String {
    format!("{} {}", thousands(limit.most), unit_of(limit).label())
}
