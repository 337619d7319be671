//! Applies fixes in rounds until none is left.

use std::collections::BTreeMap;

use super::edits::keeps_values;
use super::evaluate::check_without_cap;
use super::finding::{Finding, FixScope};
use super::fix::{Applicability, Fix};
use crate::document::Document;
use crate::refactor::Change;
use crate::refactor::Refactoring;
use crate::text::Span;
use crate::text::words::{code, join};
use crate::text::{Edit, apply_edits, edits_between, first_overlap};
use crate::workspace::FileContext;
use crate::workspace::reference_graph::ReferenceGraph;
use std::collections::BTreeSet;

/// The limit on rounds that do not lower the number of findings. Ordinary files need at most three.
const MAX_IDLE_ROUNDS: usize = 32;

#[derive(Debug, Default)]
pub struct FixOutcome {
    /// The fixed text, or `None` if no fix changed the file.
    pub text: Option<String>,
    /// The edits that give `text`, and the file operations of the fixes.
    pub change: Change,
    pub count: usize,
    /// The offsets in the original text of the references whose files are to be copied into the skill.
    /// That edits other files too, so the caller does it.
    pub copies: Vec<usize>,
    pub failure: Option<FixFailure>,
    /// The title of a fix that was left only because it is unsafe.
    pub left_unsafe: Option<String>,
}

/// Why fixes were not applied, with the names of their rules.
#[derive(Debug, PartialEq, Eq)]
pub enum FixFailure {
    /// None of the file's fixes was applied.
    DoesNotConverge(String),
    /// Only the rounds before the breaking round were applied.
    WouldBreakFile(String),
}

impl FixFailure {
    pub fn describe(&self) -> String {
        let what = match self {
            Self::DoesNotConverge(rules) => {
                format!("the fixes of {rules} do not settle, so none was applied")
            }
            Self::WouldBreakFile(rules) => {
                format!("the fixes of {rules} would break the file, and were left out")
            }
        };
        what + ". This is a fault in skill-lsp; please report it with the file"
    }
}

/// Applies each fix that is at least as safe as `applicability`, for the findings that are listed.
/// `hide` removes the findings that a baseline leaves out.
pub fn fix_all(
    file: &FileContext,
    graph: &ReferenceGraph,
    applicability: Applicability,
    hide: impl Fn(&Document, &mut Vec<Finding>),
) -> FixOutcome {
    let check = |file: &FileContext| {
        let mut findings = check_without_cap(file, graph, FixScope::Automatic).0;
        hide(&file.document, &mut findings);
        findings.retain(|finding| finding.is_listed);
        findings
    };
    fix_until_stable(file, check, |fix| fix.applicability <= applicability)
}

/// Moves every unknown field under `metadata`, also those that become JSON text.
pub fn move_unknown_fields(file: &FileContext) -> FixOutcome {
    let graph = ReferenceGraph::default();
    let check = |file: &FileContext| check_without_cap(file, &graph, FixScope::Automatic).0;
    fix_until_stable(file, check, |fix| fix.moves_field)
}

fn fix_until_stable(
    original: &FileContext,
    check: impl Fn(&FileContext) -> Vec<Finding>,
    accept: impl Fn(&Fix) -> bool,
) -> FixOutcome {
    let mut fixed = FixOutcome::default();
    let mut latest = None;
    let (mut fewest, mut idle_rounds) = (usize::MAX, 0);
    loop {
        let file = latest.as_ref().unwrap_or(original);
        let findings = check(file);
        let mut round = Round::default();
        for finding in &findings {
            match finding.automatic_fix().filter(|fix| accept(fix)) {
                Some(Fix { refactoring: Some(refactoring), .. }) => {
                    if let (Refactoring::CopyIntoSkill(offset), None) = (refactoring, &latest) {
                        fixed.copies.push(*offset);
                    }
                }
                // Other files change last, so such a fix comes up again in every round.
                Some(fix) if !fix.files.is_empty() => fixed.change = fix.files.clone(),
                Some(fix) => round.offer(finding, fix),
                None => {}
            }
        }
        if round.fixes.is_empty() {
            let mut left = findings.iter().filter_map(Finding::automatic_fix);
            fixed.left_unsafe = left.find(|fix| !accept(fix)).map(|fix| fix.title.clone());
            break;
        }
        idle_rounds += usize::from(findings.len() >= fewest);
        fewest = fewest.min(findings.len());
        if idle_rounds > MAX_IDLE_ROUNDS {
            return FixOutcome {
                failure: Some(FixFailure::DoesNotConverge(round.rule_names())),
                ..FixOutcome::default()
            };
        }
        let next = round.apply(file);
        if breaks_yaml(&file.document, &next.document)
            || next.document.unreadable.is_some()
            || first_overlap(&round.edits()).is_some()
        {
            fixed.failure = Some(FixFailure::WouldBreakFile(round.rule_names()));
            break;
        }
        fixed.count += round.fixes.len();
        latest = Some(next);
    }
    fixed.count += usize::from(!fixed.change.is_empty());
    if let Some(latest) = latest.filter(|latest| latest.text() != original.text()) {
        fixed.change.edit(&original.document, edits_between(original.text(), latest.text()));
        fixed.text = Some(latest.text().to_string());
    }
    fixed
}

/// The last line of defence: no round of fixes may break YAML that parsed, or repeat a key in it.
fn breaks_yaml(before: &Document, after: &Document) -> bool {
    let parses =
        |document: &Document| document.yaml_span().is_some() && document.yaml().errors.is_empty();
    let repeats = |document: &Document| document.yaml().duplicates().len();
    parses(before) && (!parses(after) || repeats(after) > repeats(before))
}

/// Fixes that can be applied together.
#[derive(Default)]
struct Round<'a> {
    fixes: Vec<(&'a Finding, &'a Fix)>,
    /// The end of the longest edit that starts at each offset.
    taken: BTreeMap<usize, usize>,
    has_exclusive: bool,
}

impl<'a> Round<'a> {
    fn offer(&mut self, finding: &'a Finding, fix: &'a Fix) {
        let overlaps = |edit: &Edit| {
            self.taken
                .range(..edit.span.end)
                .next_back()
                .is_some_and(|(_, &end)| end > edit.span.start)
        };
        if (fix.is_exclusive && self.has_exclusive) || fix.edits.iter().any(overlaps) {
            return;
        }
        self.has_exclusive |= fix.is_exclusive;
        for edit in &fix.edits {
            let end = self.taken.entry(edit.span.start).or_default();
            *end = edit.span.end.max(*end);
        }
        self.fixes.push((finding, fix));
    }

    /// Drops fixes until those that remain are right together. A later round offers the rest again.
    fn apply<'f>(&mut self, file: &FileContext<'f>) -> FileContext<'f> {
        loop {
            let next = file.with_text(apply_edits(file.text(), &self.edits()));
            let about: Vec<Span> = self.fixes.iter().map(|(finding, _)| finding.span).collect();
            // A single fix has had its own proof.
            if self.fixes.len() == 1
                || keeps_values(file.document.yaml(), next.document.yaml(), &about)
            {
                return next;
            }
            self.fixes.truncate(self.fixes.len() / 2);
        }
    }

    fn edits(&self) -> Vec<Edit> {
        self.fixes.iter().flat_map(|(_, fix)| fix.edits.clone()).collect()
    }

    fn rule_names(&self) -> String {
        let names: BTreeSet<&str> =
            self.fixes.iter().map(|(finding, _)| finding.rule.name).collect();
        join(names.into_iter().map(code), "and")
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::document::Role;
    use crate::lint::rules;
    use crate::text::Span;
    use crate::workspace::Workspace;
    use crate::workspace::settings::Settings;

    /// No real rule is known to fail in this way, so the test builds the finding.
    fn fix_with(edit: Edit) -> FixOutcome {
        let workspace = Workspace::new(
            Arc::new(crate::fs::MemoryFs::default()),
            Vec::new(),
            Default::default(),
        );
        let document = Arc::new(Document::new("SKILL.md".into(), "---\na: b\n---\n".into()));
        let settings = Settings::load(&workspace, &document.path, None);
        let file = FileContext {
            workspace: &workspace,
            document,
            role: Role::SkillFile,
            skill: None,
            settings,
        };
        let check = |_: &FileContext| {
            let fixes = vec![Fix::safe_edit("Add", edit.clone())];
            vec![Finding { fixes, ..Finding::new(rules::BODY_SIZE, Span::at(0), String::new()) }]
        };
        fix_until_stable(&file, check, |_| true)
    }

    #[test]
    fn a_fix_that_stalls_is_named_and_not_applied() {
        for (added, cause) in [
            ("# more\n", "do not settle"),
            ("c: d: e\n", "would break the file"),
            ("a: c\n", "would break the file"),
        ] {
            let fixed = fix_with(Edit::insert("---\n".len(), added));
            assert!(fixed.text.is_none() && fixed.change.is_empty(), "{added}");
            let message = fixed.failure.unwrap().describe();
            assert!(message.starts_with(&format!("the fixes of `body-size` {cause}")), "{message}");
        }
    }
}
