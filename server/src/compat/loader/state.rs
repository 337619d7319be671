//! The state that the stages of a loader share.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::compat::verdict::{Cause, Reason, Verdict};
use crate::document::Document;
use crate::spec::client::Client;
use crate::spec::clients::{CLIENTS, NO_FIELDS, UNLISTED};
use crate::spec::dialect::Repair;
use crate::spec::outcome::Outcome;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::loading::{BlockParser, LoadedFields};
use crate::syntax::yaml::{Entry, SyntaxError, SyntaxErrorKind};
use crate::text::Span;
use crate::text::words::code;
use crate::workspace::{Skill, Workspace};

/// What is computed once per skill file, for all clients.
pub struct ParsedSkill<'a> {
    pub workspace: &'a Workspace,
    pub document: &'a Document,
    pub stored: Arc<Document>,
    pub skill: &'a Skill,
    pub is_regular: bool,
    pub blocks: BlockParser<'a>,
    /// One for each of the document's YAML faults.
    pub faults: Vec<Culprit>,
    pub duplicates: Vec<(&'a Entry, &'a Entry)>,
    /// The parts of top-level values that YAML takes for a tag, an anchor or a comment.
    pub dropped_parts: Vec<(&'a Entry, Span)>,
    pub first_line: Span,

    pub expansions: Vec<(&'static str, Span)>,
}

impl<'a> ParsedSkill<'a> {
    /// Leaves `expansions` empty.
    pub fn new(workspace: &'a Workspace, document: &'a Arc<Document>, skill: &'a Skill) -> Self {
        let (text, yaml) = (&document.text, document.yaml());
        let mut dropped_parts = Vec::new();
        // Of a key that is repeated, only the last value counts.
        let mut keys = FxHashSet::default();
        for entry in yaml.entries().iter().rev() {
            let may_drop_text = entry.value.has_properties || !yaml.comments.is_empty();
            if may_drop_text
                && CLIENTS.iter().any(|client| client.uses(&entry.key))
                && keys.insert(&entry.key)
            {
                let tail = yaml.accidental_comment(text, entry).filter(|_| !entry.value.is_null());
                let parts = [yaml.accidental_property(text, entry), tail];
                dropped_parts.extend(parts.into_iter().flatten().map(|part| (entry, part)));
            }
        }
        dropped_parts.sort_by_key(|(_, part)| *part);
        let block = document.yaml_span().filter(|_| !document.has_oversized_frontmatter());
        Self {
            workspace,
            document,
            stored: workspace.stored(document),
            skill,
            is_regular: is_regular(document),
            blocks: BlockParser::new(text, block.unwrap_or_default(), yaml),
            faults: yaml.errors.iter().map(culprit_for).collect(),
            duplicates: yaml.duplicates(),
            dropped_parts,
            first_line: document.first_line(),

            expansions: Vec::new(),
        }
    }

    /// The top-level entry as written. For a duplicate key, the last entry.
    pub fn entry(&self, key: &str) -> Option<&'a Entry> {
        let yaml = self.document.yaml();
        yaml.entries().iter().rfind(|entry| entry.key == key).or_else(|| yaml.entry(key))
    }
}

/// A part of the file that a `Reason` can be attributed to.
#[derive(Clone)]
pub struct Culprit {
    pub cause: Cause,
    pub span: Span,
    pub fact: Cow<'static, str>,
}

impl Culprit {
    pub fn new(cause: Cause, span: Span, fact: impl Into<Cow<'static, str>>) -> Self {
        Self { cause, span, fact: fact.into() }
    }
}

/// One client's loader, run on the file.
pub struct Loader<'a> {
    pub file: &'a ParsedSkill<'a>,
    pub client: &'static Client,
    pub reasons: Vec<Reason>,
    /// The client never reads the fields, so later stages are skipped.
    pub is_finished: bool,
    /// The span that the client treats as frontmatter.
    pub block: Option<Span>,
    /// What the client loses by cutting the frontmatter there. Reported only if the block parses.
    pub loss: Option<(Outcome, Culprit)>,
    /// Why the client's fields may differ from the written fields.
    pub culprit: Option<Culprit>,
    pub fields: Option<LoadedFields<'a>>,
    pub is_manual_only: bool,
    pub is_hidden: bool,
}

impl<'a> Loader<'a> {
    pub fn new(file: &'a ParsedSkill<'a>, client: &'static Client) -> Self {
        Self {
            file,
            client,
            reasons: Vec::new(),
            is_finished: false,
            block: None,
            loss: None,
            culprit: None,
            fields: None,
            is_manual_only: false,
            is_hidden: false,
        }
    }

    /// The client's YAML repair, or `Repair::None` if it does not run on this file.
    pub fn repair(&self) -> Repair {
        let (file, repair) = (self.file, self.client.yaml.repair);
        let starts_with_plain_fence = || {
            !file.stored.has_byte_order_mark()
                && !file.document.has_byte_order_mark()
                && file.first_line.len() == 3
        };
        let is_skipped = repair == Repair::ColonsToBlocks && !starts_with_plain_fence();
        if is_skipped { Repair::None } else { repair }
    }

    /// Records a reason for `culprit`. Consecutive reasons with one culprit are merged: the first
    /// is kept, unless a later reason turns the verdict into a rejection.
    pub fn blame(&mut self, outcome: Outcome, culprit: &Culprit) {
        let is_same =
            |reason: &Reason| reason.cause == culprit.cause && reason.span == culprit.span;
        let earlier =
            self.reasons.last().filter(|reason| is_same(reason)).map(|reason| reason.verdict);
        match earlier {
            Some(verdict) if outcome != Outcome::Skips || verdict == Verdict::Rejected => {
                self.is_hidden |= outcome == UNLISTED;
                return;
            }
            Some(_) => _ = self.reasons.pop(),
            None => {}
        }
        self.note(outcome, culprit.cause, culprit.span, || culprit.fact.to_string());
    }

    /// Records what the client does about a property of the file.
    pub fn note(
        &mut self,
        outcome: Outcome,
        cause: Cause,
        span: Span,
        fact: impl FnOnce() -> String,
    ) {
        let (verdict, loss) = match outcome {
            Outcome::Loads => return,
            Outcome::Loses(_) if self.client.only_validates => return,
            Outcome::Loses(loss) => (Verdict::Degraded, Some(loss)),
            Outcome::Skips => (Verdict::Rejected, None),
            Outcome::Unknown => (Verdict::Unknown, None),
        };
        self.is_finished |= outcome == NO_FIELDS;
        self.is_hidden |= outcome == UNLISTED;
        self.reasons.push(Reason { verdict, cause, span, fact: fact(), loss });
    }
}

/// Whether every client finds the same frontmatter span as our parser.
fn is_regular(document: &Document) -> bool {
    let Some(frame @ Frontmatter { close: Some(close), .. }) = document.frontmatter() else {
        return false;
    };
    frame.leading.is_empty()
        && frame.open.len() == 3
        && close.len() == 3
        && frame.body_start > close.end
        && !frame.yaml.of(&document.text).contains("---")
}

fn culprit_for(fault: &SyntaxError) -> Culprit {
    let what = match &fault.kind {
        SyntaxErrorKind::Colon | SyntaxErrorKind::EntryAfterMetadata => {
            "an unquoted `: `".to_string()
        }
        SyntaxErrorKind::TwoKeys(key) | SyntaxErrorKind::IndentedKey(key) => {
            format!("a misplaced `{key}:`")
        }
        SyntaxErrorKind::TextAfterQuote => "text after the closing quote".into(),
        SyntaxErrorKind::UnclosedQuote => "an unclosed quote".into(),
        SyntaxErrorKind::BadEscape => "an unknown escape".into(),
        SyntaxErrorKind::Reserved('`') => "a leading backtick".into(),
        SyntaxErrorKind::Reserved(character) => format!("a leading `{character}`"),
        SyntaxErrorKind::Brackets => "unquoted brackets".into(),
        SyntaxErrorKind::Tab => "a tab as indentation".into(),
        SyntaxErrorKind::UnindentedContinuation => "an unindented line".into(),
        SyntaxErrorKind::MergeConflict => "a merge conflict".into(),
        SyntaxErrorKind::NoSpaceAfterColon
        | SyntaxErrorKind::MissingColon
        | SyntaxErrorKind::StrayText
        | SyntaxErrorKind::Indentation
        | SyntaxErrorKind::Other(_) => "invalid YAML".into(),
    };
    let key = &fault.entry_context.key;
    let fact = if key.is_empty() { what } else { format!("{what} in {}", code(key)) };
    Culprit::new(Cause::Syntax, fault.span, fact)
}
