//! Will a client load this skill? Each client's steps are run on the text: framing, parsing with its
//! repair, and a judgement of the fields that result.

mod blame;
pub(crate) mod body;
pub mod discovery;
mod field;
mod fields;
mod forgiving;
mod framing;
mod loaded;
mod meaning;
pub mod obstacles;
mod parsing;
pub mod place;
mod policy;
mod required;
mod summary;
mod way;

pub use loaded::{Loaded, load};
pub use summary::{among_targets, grouped_reasons, headline};

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::document::Document;
use crate::spec::client::{Client, LengthUnit, Limit, Outcome};
use crate::spec::clients::{BARE, CLIENTS, HIDDEN};
use crate::syntax::loading::{Blocks, Fields};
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
    LineEnds,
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
        places: place::installed(&subject.workspace, skill),
        expansions: body::first_uses(&subject.document),
        ..File::new(subject.workspace, &subject.document, skill)
    };
    let assess = |client| {
        let reasons = file.load(client).reasons;
        let verdict = reasons.iter().map(|reason| reason.verdict).max();
        Assessment { client, verdict: verdict.unwrap_or(Verdict::Loads), reasons }
    };
    CLIENTS.iter().map(assess).collect()
}

/// What is worked out once for all clients.
struct File<'a> {
    workspace: Workspace<'a>,
    document: &'a Document,
    stored: Arc<Document>,
    skill: &'a Skill,
    is_regular: bool,
    blocks: Blocks<'a>,
    /// One for each of the document's YAML faults.
    faults: Vec<Culprit>,
    duplicates: Vec<(&'a Entry, &'a Entry)>,
    /// The parts of top-level values that YAML takes for a tag, an anchor or a comment.
    swallowed: Vec<(&'a Entry, Span)>,
    first_line: Span,
    places: Vec<place::Installed>,
    expansions: Vec<(&'static str, Span)>,
}

impl<'a> File<'a> {
    /// Without its places and its body.
    fn new(workspace: Workspace<'a>, document: &'a Arc<Document>, skill: &'a Skill) -> Self {
        let (text, yaml) = (&document.text, document.yaml());
        let mut swallowed = Vec::new();
        // Of a key that is repeated, only the last value counts.
        let mut keys = FxHashSet::default();
        for entry in yaml.entries().iter().rev() {
            let may_swallow = entry.value.decorated || !yaml.comments.is_empty();
            if may_swallow
                && CLIENTS.iter().any(|client| client.uses(&entry.key))
                && keys.insert(&entry.key)
            {
                let tail = yaml.swallowed_tail(text, entry).filter(|_| !entry.value.is_null());
                let parts = [yaml.swallowed_head(text, entry), tail];
                swallowed.extend(parts.into_iter().flatten().map(|part| (entry, part)));
            }
        }
        swallowed.sort_by_key(|(_, part)| *part);
        let block = document.yaml_span().filter(|_| !document.has_oversized_frontmatter());
        Self {
            workspace,
            document,
            stored: workspace.stored(document),
            skill,
            is_regular: framing::is_regular(document),
            blocks: Blocks::new(text, block.unwrap_or_default(), yaml),
            faults: yaml.faults.iter().map(blame::fault).collect(),
            duplicates: yaml.duplicates(),
            swallowed,
            first_line: document.first_line(),
            places: Vec::new(),
            expansions: Vec::new(),
        }
    }

    /// The top-level entry as it is written. Of several, the last.
    fn entry(&self, key: &str) -> Option<&'a Entry> {
        let yaml = self.document.yaml();
        yaml.entries().iter().rfind(|entry| entry.key == key).or_else(|| yaml.entry(key))
    }

    fn load(&'a self, client: &'static Client) -> Loader<'a> {
        let mut loader = Loader {
            file: self,
            client,
            reasons: Vec::new(),
            has_ended: false,
            block: None,
            loss: None,
            culprit: None,
            fields: None,
            is_manual_only: false,
            is_hidden: false,
        };
        for stage in [framing::check, parsing::check, fields::check, body::check] {
            if !loader.has_ended {
                stage(&mut loader);
            }
        }
        loader
    }
}

/// Something in the file that a reason can be put down to.
#[derive(Clone)]
struct Culprit {
    cause: Cause,
    span: Span,
    fact: Cow<'static, str>,
}

impl Culprit {
    fn new(cause: Cause, span: Span, fact: impl Into<Cow<'static, str>>) -> Self {
        Self { cause, span, fact: fact.into() }
    }
}

/// One client's loader, run on the file.
struct Loader<'a> {
    file: &'a File<'a>,
    client: &'static Client,
    reasons: Vec<Reason>,
    /// The client never gets to see the fields, so later stages have nothing to add.
    has_ended: bool,
    /// What it takes for the frontmatter.
    block: Option<Span>,
    /// What its cut costs, provided that the block then parses.
    loss: Option<(Outcome, Culprit)>,
    /// Why its fields may differ from those that are written.
    culprit: Option<Culprit>,
    fields: Option<Fields<'a>>,
    is_manual_only: bool,
    is_hidden: bool,
}

impl Loader<'_> {
    /// If the last reason has the same culprit, that one stays, unless this one is the first refusal.
    fn blame(&mut self, outcome: Outcome, culprit: &Culprit) {
        let is_same = |own: &Reason| own.cause == culprit.cause && own.span == culprit.span;
        let earlier = self.reasons.last().filter(|own| is_same(own)).map(|own| own.verdict);
        match earlier {
            Some(verdict) if outcome != Outcome::Skips || verdict == Verdict::Rejected => {
                self.is_hidden |= outcome == HIDDEN;
                return;
            }
            Some(_) => _ = self.reasons.pop(),
            None => {}
        }
        self.note(outcome, culprit.cause, culprit.span, || culprit.fact.to_string());
    }

    /// Notes what the client does about something that the file has.
    fn note(&mut self, outcome: Outcome, cause: Cause, span: Span, fact: impl FnOnce() -> String) {
        let (verdict, loss) = match outcome {
            Outcome::Loads => return,
            Outcome::Loses(_) if self.client.only_validates => return,
            Outcome::Loses(loss) => (Verdict::Degraded, Some(loss)),
            Outcome::Skips => (Verdict::Rejected, None),
            Outcome::Unknown => (Verdict::Unknown, None),
        };
        self.has_ended |= outcome == BARE;
        self.is_hidden |= outcome == HIDDEN;
        self.reasons.push(Reason { verdict, cause, span, fact: fact(), loss });
    }
}

/// The offset in `text` at which the limit is passed.
fn excess(limit: &Limit, text: &str) -> Option<usize> {
    if text.len() <= limit.most {
        return None;
    }
    Some(unit_of(limit).offset(text, limit.most)).filter(|&at| at < text.len())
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
