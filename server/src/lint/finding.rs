//! What rules report, and the builder that they report through.

use std::path::{Path, PathBuf};

use super::fix::{Applicability, Fix};
use super::rule::Rule;
use super::rule::Scope;
use crate::compat::Cause;
use crate::compat::issues::IssueKey;
use crate::config::Level;
use crate::spec::limits::FINDINGS_PER_FILE;
use crate::text::Span;
use std::borrow::Cow;

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static Rule,
    /// Other tools' ids for this finding: a subset of `Rule::aliases`.
    pub aliases: &'static [&'static str],
    /// The level from the rule, until `levels::decide` replaces that with the final level.
    pub level: Level,
    pub span: Span,
    /// Whole sentences on one line. `evaluate` adds the affected clients and `help`.
    pub message: String,
    /// What to do, as a sentence without its full stop.
    pub(super) help: Option<Cow<'static, str>>,
    /// The level is one that reports for people list, and that bulk fixes act on.
    pub is_listed: bool,
    pub related: Vec<Related>,
    /// The best first. Empty outside the `FixScope`.
    pub fixes: Vec<Fix>,
    /// Identifies the finding in a baseline, in place of the marked text.
    pub topic: Option<Cow<'static, str>>,
    /// The level in strict mode, if that differs.
    pub(super) strict_level: Option<Level>,
    /// Only strict mode reports the finding.
    pub(super) is_strict_only: bool,
    /// The skill is a template or a sample in which the finding is expected.
    pub(super) is_downgraded: bool,
    /// Ties the finding to the clients that it affects.
    pub(super) cause: Option<Cause>,
    /// The finding comes from a client's verdict. A more specific rule may report the same cause.
    pub(super) is_client_verdict: bool,
    /// The rule of the duplicate that `merge` dropped. A suppression comment must name both rules.
    pub(super) merged_with: Option<&'static Rule>,
}

#[derive(Clone, Debug)]
pub struct Related {
    pub path: PathBuf,
    pub span: Span,
    pub message: &'static str,
}

/// Which findings get their fixes worked out. A keystroke needs none.
#[derive(Clone, Copy, Debug)]
pub enum FixScope {
    None,
    /// Only the fix that the command line could apply.
    Automatic,
    Touching(Span),
}

impl Finding {
    pub(super) fn new(rule: &'static Rule, span: Span, message: String) -> Self {
        Self {
            rule,
            aliases: rule.aliases,
            level: rule.level,
            span,
            message,
            help: None,
            is_listed: true,
            related: Vec::new(),
            fixes: Vec::new(),
            topic: None,
            strict_level: None,
            is_strict_only: false,
            is_downgraded: false,
            cause: None,
            is_client_verdict: false,
            merged_with: None,
        }
    }

    /// Whether the finding may keep a client from loading all of the skill.
    pub fn concerns_loading(&self) -> bool {
        self.cause.is_some() || matches!(self.rule.scope, Scope::InternalError)
    }

    /// Makes the message say what is wrong, then the `consequences`, then what to do.
    pub(super) fn complete_message(&mut self, consequences: Vec<String>) {
        let end_sentence = |text: &mut String| text.extend((!text.ends_with('?')).then_some('.'));
        end_sentence(&mut self.message);
        for sentence in consequences.iter().map(String::as_str).chain(self.help.take().as_deref()) {
            self.message.extend([" ", sentence]);
            end_sentence(&mut self.message);
        }
    }

    pub(super) fn issue_key(&self) -> Option<IssueKey> {
        Some(IssueKey::new(self.cause?, self.span))
    }

    /// The fix that the command line can apply.
    pub fn automatic_fix(&self) -> Option<&Fix> {
        self.fixes.first().filter(|fix| fix.applicability != Applicability::Manual)
    }
}

/// Where one rule puts its findings.
pub struct FindingSink<'a> {
    rule: &'static Rule,
    scope: FixScope,
    /// The span of a finding about the whole file or folder.
    start_span: Span,
    fixes_left: usize,
    /// Where this rule's findings start in `all`.
    first: usize,
    all: &'a mut Vec<Finding>,
}

impl<'a> FindingSink<'a> {
    pub fn new(
        rule: &'static Rule,
        scope: FixScope,
        start_span: Span,
        all: &'a mut Vec<Finding>,
    ) -> Self {
        Self { rule, scope, start_span, fixes_left: FINDINGS_PER_FILE, first: all.len(), all }
    }

    /// Whether further findings of this rule will be cut off, so that suggestions for them are
    /// wasted work.
    pub fn is_full(&self) -> bool {
        self.all.len() - self.first >= FINDINGS_PER_FILE
    }

    pub fn add_at_start(&mut self, message: impl Into<String>) -> FindingBuilder<'_> {
        self.add(self.start_span, message)
    }

    pub fn add(&mut self, span: Span, message: impl Into<String>) -> FindingBuilder<'_> {
        let is_in_scope = match self.scope {
            FixScope::None => false,
            FixScope::Touching(scope) => scope.touches(span),
            FixScope::Automatic => true,
        };
        let wants_fixes = is_in_scope && self.fixes_left > 0;
        self.fixes_left -= usize::from(wants_fixes);
        let index = self.all.len();
        self.all.push(Finding::new(self.rule, span, message.into()));
        let wants_manual_fixes = wants_fixes && !matches!(self.scope, FixScope::Automatic);
        FindingBuilder { finding: &mut self.all[index], wants_fixes, wants_manual_fixes }
    }
}

/// A finding that has been added, and can still be refined.
pub struct FindingBuilder<'a> {
    finding: &'a mut Finding,
    wants_fixes: bool,
    wants_manual_fixes: bool,
}

impl FindingBuilder<'_> {
    pub fn level(self, level: Level) -> Self {
        self.finding.level = level;
        self
    }

    pub fn help(self, help: impl Into<Cow<'static, str>>) -> Self {
        self.finding.help = Some(help.into());
        self
    }

    pub fn aliases(self, aliases: &'static [&'static str]) -> Self {
        self.finding.aliases = aliases;
        self
    }

    pub fn strict_level(self, level: Level) -> Self {
        self.finding.strict_level = Some(level);
        self
    }

    /// Strict mode makes the finding an error.
    pub fn fails_strict(self) -> Self {
        self.strict_level(Level::Error)
    }

    pub fn fails_strict_if(self, condition: bool) -> Self {
        if condition { self.fails_strict() } else { self }
    }

    /// If `condition` holds, only strict mode reports the finding.
    pub fn strict_only_if(self, condition: bool) -> Self {
        self.finding.is_strict_only = condition;
        self
    }

    pub fn topic(self, topic: impl Into<Cow<'static, str>>) -> Self {
        self.finding.topic = Some(topic.into());
        self
    }

    /// For a missing or overlong field, also sets the topic to the field's key.
    pub fn cause(self, cause: Cause) -> Self {
        self.finding.cause = Some(cause);
        if let Cause::Missing(key) | Cause::Length(key) = cause {
            self.finding.topic = Some(key.into());
        }
        self
    }

    pub fn client_verdict(self) -> Self {
        self.finding.is_client_verdict = true;
        self
    }

    pub fn related(self, path: &Path, span: Span, message: &'static str) -> Self {
        self.finding.related.push(Related { path: path.to_path_buf(), span, message });
        self
    }

    /// `make` runs only if the finding is within the `FixScope`.
    pub fn fix(self, make: impl FnOnce() -> Option<Fix>) -> Self {
        if self.wants_fixes {
            self.finding.fixes.extend(make());
        }
        self
    }

    /// Fixes that only an editor offers, so that `make` does not run for the command line.
    pub fn manual_fixes<F: IntoIterator<Item = Fix>>(self, make: impl FnOnce() -> F) -> Self {
        if self.wants_manual_fixes {
            self.finding.fixes.extend(make());
        }
        self
    }
}
