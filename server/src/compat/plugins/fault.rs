//! Something in a manifest that a client refuses or ignores.

use std::path::PathBuf;
use std::sync::Arc;

use crate::document::Document;
use crate::document::manifest::{Manifest, ManifestKind, Repair, Violation, ViolationKind};
use crate::spec::client::Client;
use crate::spec::manifest_schema::Constraint;
use crate::spec::plugins::PluginRules;
use crate::syntax::frontmatter::text_start;
use crate::text::{Edit, Span};
use crate::workspace::Workspace;

#[derive(Clone)]
pub struct Fault {
    pub kind: FaultKind,
    pub file: PathBuf,
    pub span: Span,
    /// What is wrong, as a sentence without its full stop.
    pub message: String,
    pub effect: Effect,
    /// The key that the object at `span` lacks, if that is the fault.
    pub missing_key: Option<&'static str>,
    pub repair: Option<Repair>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FaultKind {
    /// The file breaks JSON or its schema.
    Invalid,
    /// A `source` or a path in `skills` has the wrong form, or leads nowhere.
    Path,
    /// Two entries, or an entry and a plugin's manifest, do not go together.
    Conflict,
}

/// What the client does about a fault, the most severe first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    RefusesMarketplace,
    RefusesPlugin,
    LoadsNoSkill,
    IgnoresManifest,
    IgnoresValue,
}

impl Effect {
    pub fn is_refusal(self) -> bool {
        self <= Self::RefusesPlugin
    }

    /// A verb in the plural, and the rest of the sentence.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::RefusesMarketplace => ("refuse", "the whole marketplace"),
            Self::RefusesPlugin => ("refuse", "the plugin"),
            Self::LoadsNoSkill => ("load", "none of the plugin's skills"),
            Self::IgnoresManifest => ("ignore", "this file"),
            Self::IgnoresValue => ("ignore", "it"),
        }
    }
}

impl Fault {
    pub(super) fn new(
        kind: FaultKind,
        document: &Document,
        span: Span,
        message: String,
        effect: Effect,
    ) -> Self {
        Self {
            kind,
            file: document.path.clone(),
            span,
            message,
            effect,
            missing_key: None,
            repair: None,
        }
    }

    pub(super) fn of_violation(document: &Document, violation: &Violation, effect: Effect) -> Self {
        let Violation { span, message, repair, .. } = violation.clone();
        let is_path = violation.kind == ViolationKind::Constraint(&Constraint::RelativeOrDot);
        let kind = if is_path { FaultKind::Path } else { FaultKind::Invalid };
        let missing_key = (violation.kind == ViolationKind::Missing).then_some(violation.field);
        Self { missing_key, repair, ..Self::new(kind, document, span, message, effect) }
    }

    /// Why the client gets no JSON object from the file, if so.
    pub(super) fn of_reading(
        workspace: &Workspace,
        rules: &PluginRules,
        document: &Arc<Document>,
        effect: Effect,
    ) -> Option<Self> {
        let at_top = |message: &str| {
            Self::new(FaultKind::Invalid, document, document.first_line(), message.into(), effect)
        };
        if document.unreadable.is_some() {
            return Some(at_top("The manifest cannot be read"));
        } else if let Some(error) = &document.manifest().syntax_error {
            return Some(Self::of_violation(document, error, effect));
        }
        let mark = Span::new(0, text_start(&document.text));
        let has_mark = !mark.is_empty() || workspace.stored(document).has_byte_order_mark();
        (has_mark && !rules.skips_byte_order_mark).then(|| Self {
            repair: (!mark.is_empty()).then(|| Repair { edit: Edit::delete(mark), is_safe: true }),
            ..at_top("The file starts with a byte order mark, which JSON does not allow")
        })
    }
}

pub(super) fn refuses(
    client: &Client,
    rules: &PluginRules,
    manifest: &Manifest,
    violation: &Violation,
) -> bool {
    let is_absent = violation.kind == ViolationKind::Null
        && rules.accepts_null
        && manifest.kind != ManifestKind::PortablePlugin;
    violation.refused_by.contains(&client.id) && !is_absent
}
