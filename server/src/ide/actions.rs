//! Code actions: the rules' fixes, fix-all, suppressions and refactorings.

use rustc_hash::FxHashSet;

use super::refactor::extract::{self, Section};
use super::refactor::{self, copy, rename};
use crate::lint::fix_all::{Fixed, fix_all, move_unknown_fields};
use crate::lint::{self, Finding, FixScope, Safety, rules, suppress};
use crate::model::change::Change;
use crate::model::reach::Reach;
use crate::model::{Role, Subject, paths};
use crate::text::words::{code, one_line, printable, shorten};
use crate::text::{Edit, Span, edits_between};

const SECTIONS_OFFERED: usize = 3;
const FINDINGS_SERVED: usize = 50;

pub struct Action {
    pub title: String,
    pub kind: Kind,
    /// The finding that it answers.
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
    /// It needs a search of the workspace, which should wait until the action is chosen.
    Deferred(Refactoring),
}

#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub enum Refactoring {
    /// The offset is that of the heading.
    Extract(usize),
    CopyIntoSkill(usize),
    RenameFolder,
}

impl Refactoring {
    pub fn run(self, subject: &Subject) -> refactor::Result<Change> {
        match (self, &subject.skill, subject.document.field_text("name")) {
            (Self::Extract(offset), ..) => extract::extract(subject, offset),
            (Self::CopyIntoSkill(offset), ..) => copy::copy_into_skill(subject, offset),
            (Self::RenameFolder, Some(skill), Some(name)) => {
                rename::rename_skill(&subject.workspace, skill, name)
            }
            (Self::RenameFolder, ..) => Err("The skill has no name.".into()),
        }
    }
}

pub fn quick_fixes(subject: &Subject, range: Span) -> Vec<Action> {
    let lines = Span::new(
        subject.document.line_at(range.start).start,
        subject.document.line_at(range.end).end.max(range.end),
    );
    let findings = lint::check(subject, &Reach::default(), FixScope::Touching(lines));
    // A finding can be one character wide, so beside all of them the whole line counts.
    let range =
        if findings.iter().any(|finding| finding.span.touches(range)) { range } else { lines };
    let unknown_fields =
        findings.iter().filter(|finding| finding.aliases == rules::UNKNOWN_FIELD.aliases).count();
    let touched =
        || findings.iter().filter(|finding| finding.span.touches(range)).take(FINDINGS_SERVED);
    let mut actions: Vec<Action> = touched().flat_map(|finding| fixes(subject, finding)).collect();
    if let Some(finding) = touched()
        .find(|finding| finding.fixes.iter().any(|fix| fix.moves_field))
        .filter(|_| unknown_fields > 1)
    {
        let all = Some(move_unknown_fields(subject))
            .filter(|fixed| fixed.count > 1)
            .and_then(|fixed| as_work(subject, fixed));
        actions.extend(
            all.map(|work| {
                answer(finding, "Move all unknown fields under `metadata`".into(), work)
            }),
        );
    }
    let mut offered = FxHashSet::default();
    let suppressions = touched().flat_map(|finding| suppressions(subject, finding));
    actions.extend(suppressions.filter(|action| offered.insert(action.title.clone())));
    actions
}

pub fn fix_everything(subject: &Subject) -> Option<Action> {
    let work = as_work(subject, fix_all(subject, &Reach::default(), Safety::Safe))?;
    Some(Action {
        title: "Apply all safe fixes".into(),
        kind: Kind::FixAll,
        finding: None,
        is_preferred: false,
        work,
    })
}

/// The section whose heading the range touches or, if the user asked for it, the one around the cursor.
pub fn extraction(subject: &Subject, range: Span, is_asked_for: bool) -> Option<Action> {
    let sections = extract::sections(subject);
    let by_heading = sections.iter().find(|section| section.heading.span.touches(range));
    let around =
        || sections.iter().rfind(|section| is_asked_for && section.span.has_cursor(range.start));
    let (title, work) = extraction_of(subject, *by_heading.or_else(around)?)?;
    Some(Action { title, kind: Kind::Extract, finding: None, is_preferred: false, work })
}

fn fixes(subject: &Subject, finding: &Finding) -> Vec<Action> {
    let own = finding.fixes.iter().enumerate().map(|(index, fix)| Action {
        is_preferred: index == 0 && fix.safety != Safety::Manual,
        ..answer(finding, fix.title.clone(), Work::Ready(fix.to_change(&subject.document.path)))
    });
    let refactorings: Vec<(String, Work)> = match finding.rule.name {
        "body-size" => extract::largest(subject, SECTIONS_OFFERED)
            .into_iter()
            .filter_map(|section| extraction_of(subject, section))
            .collect(),
        "name-mismatch" => folder_rename(subject).into_iter().collect(),
        "reference-outside-skill" => copying(subject, finding.span.start).into_iter().collect(),
        _ => Vec::new(),
    };
    own.chain(refactorings.into_iter().map(|(title, work)| answer(finding, title, work))).collect()
}

fn extraction_of(subject: &Subject, section: Section) -> Option<(String, Work)> {
    let path = paths::relative(subject.home(), &extract::destination(subject, section).ok()?);
    let title = format!(
        "Extract “{}” to {}",
        printable(&shorten(&one_line(&section.heading.title), 60)),
        code(&path)
    );
    let caveat = if extract::has_substitutions(subject, section) {
        " (Claude Code replaces no variables there)"
    } else {
        ""
    };
    Some((title + caveat, Work::Deferred(Refactoring::Extract(section.span.start))))
}

fn folder_rename(subject: &Subject) -> Option<(String, Work)> {
    let name = subject.document.field_text("name")?;
    rename::new_skill_folder(&subject.workspace, subject.skill.as_ref()?, name).ok()?;
    Some((
        format!("Rename the folder to {}", code(name)),
        Work::Deferred(Refactoring::RenameFolder),
    ))
}

fn copying(subject: &Subject, offset: usize) -> Option<(String, Work)> {
    let (_, copy) = copy::plan(subject, offset).ok()?;
    let title = format!("Copy into the skill as {}", code(&paths::relative(subject.home(), &copy)));
    Some((title, Work::Deferred(Refactoring::CopyIntoSkill(offset))))
}

fn suppressions(subject: &Subject, finding: &Finding) -> Vec<Action> {
    let document = &subject.document;
    if subject.role == Role::Config
        || document.unreadable.is_some()
        || finding.rule == rules::LIMIT_EXCEEDED
    {
        return Vec::new();
    }
    // Its line changes with every edit above it.
    let here =
        suppress::ignore_here(document, finding).filter(|_| finding.rule != rules::BODY_SIZE);
    let action = |(place, edit): (&str, Option<Edit>)| {
        Some(answer(
            finding,
            format!("Ignore `{}` {place}", finding.rule.name),
            Work::Ready(Change::editing(&document.path, vec![edit?])),
        ))
    };
    [("here", here), ("in this file", suppress::ignore_in_file(document, finding))]
        .into_iter()
        .filter_map(action)
        .collect()
}

fn answer(finding: &Finding, title: String, work: Work) -> Action {
    Action {
        title,
        kind: Kind::QuickFix,
        finding: Some(finding.clone()),
        is_preferred: false,
        work,
    }
}

fn as_work(subject: &Subject, fixed: Fixed) -> Option<Work> {
    Some(Work::Ready(Change::editing(
        &subject.document.path,
        edits_between(subject.text(), &fixed.text?),
    )))
}
