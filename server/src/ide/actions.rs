//! Code actions: the rules' fixes, fix-all, suppressions and refactorings.

use rustc_hash::FxHashSet;

use crate::document::Role;
use crate::lint::fix_all::{FixFailure, FixOutcome, fix_all, move_unknown_fields};
use crate::lint::{self, Applicability, Finding, Fix, FixScope, rules, suppress};
use crate::refactor::{Change, Refactoring, extract};
use crate::text::paths;
use crate::text::{Edit, Span};
use crate::workspace::FileContext;
use crate::workspace::reference_graph::ReferenceGraph;

const MAX_FINDINGS: usize = 50;
const MAX_DESTINATIONS: usize = 12;

pub struct Action {
    pub title: String,
    pub kind: Kind,
    /// The finding that the action fixes or suppresses.
    pub finding: Option<Finding>,
    pub is_preferred: bool,
    pub work: Work,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    QuickFix,
    FixAll,
    Extract,
}

pub enum Work {
    Ready(Change),
    /// Needs a search of the workspace, which waits until the user picks the action.
    Deferred(Refactoring),
}

pub fn quick_fixes(file: &FileContext, range: Span) -> Vec<Action> {
    let lines = Span::new(
        file.document.line_at(range.start).start,
        file.document.line_at(range.end).end.max(range.end),
    );
    let findings = lint::check(file, &ReferenceGraph::default(), FixScope::Touching(lines));
    // A finding can be one character wide, so if the range touches none, use its whole lines.
    let range =
        if findings.iter().any(|finding| finding.span.touches(range)) { range } else { lines };
    let unknown_fields =
        findings.iter().filter(|finding| finding.aliases == rules::UNKNOWN_FIELD.aliases).count();
    let touched =
        || findings.iter().filter(|finding| finding.span.touches(range)).take(MAX_FINDINGS);
    let mut actions = Vec::new();
    for finding in touched() {
        for (index, fix) in finding.fixes.iter().enumerate() {
            let is_preferred = index == 0 && fix.applicability != Applicability::Manual;
            actions.push(Action {
                is_preferred,
                ..quick_fix(finding, fix.title.clone(), work_of(file, fix))
            });
        }
    }
    let movable = touched().find(|finding| finding.fixes.iter().any(|fix| fix.moves_field));
    if let Some(finding) = movable.filter(|_| unknown_fields > 1) {
        let fixed = move_unknown_fields(file);
        if fixed.count > 1 {
            let title = "Move all unknown fields under `metadata`".into();
            actions.insert(1, quick_fix(finding, title, Work::Ready(fixed.change)));
        }
    }
    let mut offered = FxHashSet::default();
    let suppressions = touched().flat_map(|finding| suppressions(file, finding));
    actions.extend(suppressions.filter(|action| offered.insert(action.title.clone())));
    actions
}

/// Fix-all's action, if there is anything to fix, and what it leaves out.
pub struct FixAll {
    pub action: Option<Action>,
    pub failure: Option<FixFailure>,
    /// The title of an unsafe fix.
    pub left_unsafe: Option<String>,
}

pub fn fix_everything(file: &FileContext) -> FixAll {
    let FixOutcome { change, failure, left_unsafe, .. } =
        fix_all(file, &ReferenceGraph::default(), Applicability::Safe, |_, _| ());
    let action = (!change.is_empty()).then(|| Action {
        title: "Apply all safe fixes".into(),
        kind: Kind::FixAll,
        finding: None,
        is_preferred: false,
        work: Work::Ready(change),
    });
    FixAll { action, failure, left_unsafe }
}

/// Offers to extract the sections whose headings the range touches or, on an explicit request, the
/// section around the cursor. A selection or a request also gets the skill's references to add to.
pub fn extractions(file: &FileContext, range: Span, is_asked_for: bool) -> Vec<Action> {
    let is_deliberate = is_asked_for || !range.is_empty();

    let all = extract::sections(file);
    // A selection of whole lines ends at the start of the next line.
    let range = if range.is_empty() { range } else { range.trim_end(file.text()) };
    let mut sections = extract::outermost(
        all.iter().copied().filter(|section| section.heading.span.touches(range)).collect(),
    );
    if sections.is_empty() && is_asked_for {
        sections.extend(all.iter().rfind(|section| section.span.has_cursor(range.start)));
    }
    let folder = file.fallback_root().join("references");
    let listing = (is_deliberate && !sections.is_empty())
        .then(|| file.workspace.files.listing(&folder))
        .flatten()
        .unwrap_or_default();
    let existing = listing
        .entries()
        .iter()
        .map(|entry| folder.join(&entry.name))
        .filter(|path| paths::is_markdown(path));
    let destinations = [None].into_iter().chain(existing.take(MAX_DESTINATIONS).map(Some));
    destinations
        .filter_map(|to| Refactoring::extracting(file, &sections, to.as_deref()))
        .map(|(title, refactoring)| Action {
            title,
            kind: Kind::Extract,
            finding: None,
            is_preferred: false,
            work: Work::Deferred(refactoring),
        })
        .collect()
}

fn suppressions(file: &FileContext, finding: &Finding) -> Vec<Action> {
    let document = &file.document;
    if file.role == Role::Config
        || document.unreadable.is_some()
        || [rules::LIMIT_EXCEEDED, rules::INTERNAL_ERROR].contains(&finding.rule)
    {
        return Vec::new();
    }
    // `body-size` is reported on a line that moves with every edit above it.
    let here =
        suppress::ignore_here(document, finding).filter(|_| finding.rule != rules::BODY_SIZE);
    let action = |(scope, edit): (&str, Option<Edit>)| {
        Some(quick_fix(
            finding,
            format!("Ignore `{}` {scope}", finding.rule.name),
            Work::Ready(Change::editing(document, vec![edit?])),
        ))
    };
    [("here", here), ("in this file", suppress::ignore_in_file(document, finding))]
        .into_iter()
        .filter_map(action)
        .collect()
}

fn quick_fix(finding: &Finding, title: String, work: Work) -> Action {
    Action {
        title,
        kind: Kind::QuickFix,
        finding: Some(finding.clone()),
        is_preferred: false,
        work,
    }
}

fn work_of(file: &FileContext, fix: &Fix) -> Work {
    match fix.refactoring.clone() {
        Some(refactoring) => Work::Deferred(refactoring),
        None => match &fix.files.renamed[..] {
            [(from, to)] => Work::Deferred(Refactoring::moving(file, from, to)),
            _ => Work::Ready(fix.to_change(&file.document)),
        },
    }
}
