//! What rules report, and the builder that they report through.

use std::path::{Path, PathBuf};

use super::Rule;
use crate::config::Level;
use crate::model::change::Change;
use crate::model::compat::Cause;
use crate::model::shape_check::{Mismatch, Repair};
use crate::spec::limits::FINDINGS_PER_FILE;
use crate::text::{Edit, Span};

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static Rule,
    /// Those of the rule's aliases that fit this finding.
    pub aliases: &'static [&'static str],
    pub level: Level,
    pub span: Span,
    /// One line.
    pub message: String,
    pub related: Vec<Related>,
    /// The best first. Empty outside the `FixScope`.
    pub fixes: Vec<Fix>,
    /// What tells it from its rule's other findings, where the marked text does not.
    pub topic: Option<&'static str>,
    pub(super) fails_strict: bool,
    /// Ties the finding to the clients that it affects.
    pub(super) cause: Option<Cause>,
}

#[derive(Clone, Debug)]
pub struct Related {
    pub path: PathBuf,
    pub span: Span,
    pub message: &'static str,
}

#[derive(Clone, Debug)]
pub struct Fix {
    pub title: String,
    pub safety: Safety,
    /// Edits of the file that has the finding.
    pub edits: Vec<Edit>,
    pub operation: Option<FileOperation>,
    /// It is a move under `metadata`.
    pub moves_field: bool,
    /// It adds something that other fixes would add too, so only one of them can apply at a time.
    pub(super) is_exclusive: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Safety {
    /// Keeps the meaning. `--fix` and fix-all apply it.
    Safe,
    /// A guess at the meaning. `--unsafe-fixes` applies it.
    Unsafe,
    /// Only ever applied by hand, in an editor.
    Manual,
}

#[derive(Clone, Debug)]
pub enum FileOperation {
    Create(PathBuf, String),
    /// Gives the file that has the finding this path.
    RenameTo(PathBuf),
}

/// Which findings get their fixes worked out. A keystroke needs none.
#[derive(Clone, Copy, Debug)]
pub enum FixScope {
    None,
    Touching(Span),
    All,
}

impl Finding {
    pub(super) fn new(rule: &'static Rule, span: Span, message: String) -> Self {
        Self {
            rule,
            aliases: rule.aliases,
            level: rule.level,
            span,
            message,
            related: Vec::new(),
            fixes: Vec::new(),
            topic: None,
            fails_strict: false,
            cause: None,
        }
    }

    /// Whether it is about something that keeps a client from loading the skill whole.
    pub fn concerns_loading(&self) -> bool {
        self.cause.is_some()
    }

    /// The fix that the command line can apply.
    pub fn automatic_fix(&self) -> Option<&Fix> {
        self.fixes.first().filter(|fix| fix.safety != Safety::Manual)
    }
}

impl Fix {
    pub(super) fn new(safety: Safety, title: impl Into<String>, edits: Vec<Edit>) -> Self {
        Self {
            title: title.into(),
            safety,
            edits,
            operation: None,
            moves_field: false,
            is_exclusive: false,
        }
    }

    pub(super) fn safe(title: impl Into<String>, edit: Edit) -> Self {
        Self::new(Safety::Safe, title, vec![edit])
    }

    pub(super) fn guess(title: impl Into<String>, edit: Edit) -> Self {
        Self::new(Safety::Unsafe, title, vec![edit])
    }

    pub(super) fn of_mismatch(mismatch: &Mismatch) -> Option<Self> {
        Some(match mismatch.repair.clone()? {
            Repair::Quote(edit) => Self::safe("Quote the value", edit),
            Repair::Use(word) => {
                Self::guess(format!("Change to `{word}`"), Edit::replace(mismatch.span, word))
            }
        })
    }

    /// The fix as a change to the workspace, for a finding in `path`.
    pub fn to_change(&self, path: &Path) -> Change {
        let mut change = Change::editing(path, self.edits.clone());
        match self.operation.clone() {
            Some(FileOperation::Create(path, text)) => change.created.push((path, text)),
            Some(FileOperation::RenameTo(to)) => change.renamed.push((path.to_path_buf(), to)),
            None => {}
        }
        change
    }
}

/// Where one rule puts its findings.
pub struct Findings<'a> {
    rule: &'static Rule,
    scope: FixScope,
    fixes_left: usize,
    all: &'a mut Vec<Finding>,
}

impl<'a> Findings<'a> {
    pub fn new(rule: &'static Rule, scope: FixScope, all: &'a mut Vec<Finding>) -> Self {
        Self { rule, scope, fixes_left: FINDINGS_PER_FILE, all }
    }

    pub fn add(&mut self, span: Span, message: impl Into<String>) -> Draft<'_> {
        let is_in_scope = match self.scope {
            FixScope::None => false,
            FixScope::Touching(scope) => scope.touches(span),
            FixScope::All => true,
        };
        let wants_fixes = is_in_scope && self.fixes_left > 0;
        self.fixes_left -= usize::from(wants_fixes);
        let index = self.all.len();
        self.all.push(Finding::new(self.rule, span, message.into()));
        Draft { finding: &mut self.all[index], wants_fixes }
    }
}

/// A finding that has been added, and can still be refined.
pub struct Draft<'a> {
    finding: &'a mut Finding,
    wants_fixes: bool,
}

impl Draft<'_> {
    pub fn level(self, level: Level) -> Self {
        self.finding.level = level;
        self
    }

    pub fn aliases(self, aliases: &'static [&'static str]) -> Self {
        self.finding.aliases = aliases;
        self
    }

    /// Strict mode makes it an error.
    pub fn fails_strict(self) -> Self {
        self.fails_strict_if(true)
    }

    pub fn fails_strict_if(self, condition: bool) -> Self {
        self.finding.fails_strict = condition;
        self
    }

    pub fn topic(self, topic: &'static str) -> Self {
        self.finding.topic = Some(topic);
        self
    }

    pub fn cause(self, cause: Cause) -> Self {
        self.finding.cause = Some(cause);
        if let Cause::Missing(key) | Cause::Length(key) = cause {
            self.finding.topic = Some(key);
        }
        self
    }

    pub fn related(self, path: &Path, span: Span, message: &'static str) -> Self {
        self.finding.related.push(Related { path: path.to_path_buf(), span, message });
        self
    }

    /// `make` runs only if somebody has asked for this finding's fixes.
    pub fn fix(self, make: impl FnOnce() -> Option<Fix>) -> Self {
        if self.wants_fixes {
            self.finding.fixes.extend(make());
        }
        self
    }
}
