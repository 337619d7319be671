//! A finding converted to lines and columns, so that its document can be dropped.

use std::ops::Range;
use std::sync::Arc;

use serde::Serialize;

use super::project::Project;
use crate::config::Level;
use crate::document::Document;
use crate::lint::FixScope;
use crate::lint::driver::{self, Checked, Unit};
use crate::lint::{Applicability, Finding, Rule};
use crate::text::words::{is_unprintable, one_line, printable, shorten};
use crate::text::{self, Span};
use crate::workspace::Protection;
use crate::workspace::Workspace;

const MAX_EXCERPT_LINES: usize = 4;
const MAX_BYTES_BEFORE_MARK: usize = 2000;
const MAX_BYTES_MARKED: usize = 400;
const MAX_BYTES_AFTER_MARK: usize = 80;
const MAX_IDENTITY_CHARACTERS: usize = 80;

pub struct Diagnostic {
    pub path: String,
    pub rule: &'static Rule,
    pub aliases: &'static [&'static str],
    pub level: Level,
    pub is_listed: bool,
    pub message: String,
    pub region: LineRange,
    pub related: Vec<(String, LineRange, &'static str)>,
    pub fix: Option<FixSummary>,
    /// Why the fix is withheld, in a file that is not ours to write.
    pub protection: Option<Protection>,
    pub excerpt: Option<Excerpt>,
    /// Identifies the finding in baselines and SARIF. Unchanged when lines move.
    pub identity: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct LineRange {
    pub start: LineColumn,
    pub end: LineColumn,
}

/// Counted from 1, the column in code points.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct LineColumn {
    pub line: usize,
    pub column: usize,
}

pub struct FixSummary {
    pub title: String,
    pub is_safe: bool,

    pub edits: Vec<(LineRange, String)>,
}

/// Text that is safe to print, from the finding's first line on.
pub struct Excerpt {
    pub text: String,
    pub marked: Range<usize>,
    /// Whether the start of the first line is omitted.
    pub is_cut: bool,
}

impl Diagnostic {
    /// Runs the rules on one unit.
    pub fn of_unit(project: &Project, unit: &Unit, fixes: FixScope) -> Vec<Self> {
        Self::of_unit_and_suppressed(project, unit, fixes).0
    }

    /// Like `of_unit`, with the number of findings that comments suppress.
    pub fn of_unit_and_suppressed(
        project: &Project,
        unit: &Unit,
        fixes: FixScope,
    ) -> (Vec<Self>, usize) {
        let (mut diagnostics, mut suppressed) = (Vec::new(), 0);
        driver::check(&project.workspace, unit, fixes, |workspace, checked| {
            suppressed += checked.suppressed;
            diagnostics.extend(Self::of_checked(project, workspace, checked));
        });
        (diagnostics, suppressed)
    }

    pub fn of_checked(project: &Project, workspace: &Workspace, checked: Checked) -> Vec<Self> {
        Self::all(project, workspace, &checked.document_or_blank(), checked.findings)
    }

    /// As in `skills/tides/SKILL.md:2:7`.
    pub fn location(&self) -> String {
        let LineColumn { line, column } = self.region.start;
        format!("{}:{line}:{column}", printable(&self.path))
    }

    pub fn all(
        project: &Project,
        workspace: &Workspace,
        document: &Arc<Document>,
        findings: Vec<Finding>,
    ) -> Vec<Self> {
        if findings.is_empty() {
            return Vec::new();
        }
        let is_link = workspace.is_symlink(&document.path);
        let may_show = !document.text.is_empty()
            && (!is_link
                || workspace
                    .file_context(&document.path)
                    .is_some_and(|file| file.is_inside_workspace(&document.path)));
        let path = project.display(&document.path);
        let convert = |finding: Finding| {
            let related = finding.related.iter().map(|related| {
                let other = if related.path == document.path {
                    document.clone()
                } else {
                    workspace.document(&related.path)
                };
                (
                    project.display(&related.path),
                    LineRange::of(&other, related.span),
                    related.message,
                )
            });
            let fix = finding.automatic_fix().map(|fix| FixSummary {
                title: fix.title.clone(),
                is_safe: fix.applicability == Applicability::Safe,

                edits: text::merge_edits(fix.edits.clone())
                    .into_iter()
                    .map(|edit| (LineRange::of(document, edit.span), edit.text))
                    .collect(),
            });
            Self {
                path: path.clone(),
                region: LineRange::of(document, finding.span),
                related: related.collect(),
                fix,
                protection: finding.fixes.first().and_then(|fix| fix.protection.clone()),
                excerpt: may_show.then(|| Excerpt::of(document, finding.span)),
                identity: identity(document, &finding),
                rule: finding.rule,
                aliases: finding.aliases,
                level: finding.level,
                is_listed: finding.is_listed,
                message: finding.message,
            }
        };
        findings.into_iter().map(convert).collect()
    }

    pub fn sort(diagnostics: &mut [Self]) {
        diagnostics.sort_by(|a, b| {
            (&a.path, a.region, a.rule.name).cmp(&(&b.path, b.region, b.rule.name))
        });
    }
}

pub fn identity(document: &Document, finding: &Finding) -> String {
    let is_about_file = finding.span.start <= document.first_line().start
        && finding.span.end == document.first_line().end;
    match &finding.topic {
        Some(topic) => topic.to_string(),
        None if is_about_file => String::new(),
        None => shorten(
            &one_line(&shorten(finding.span.of(&document.text), 4 * MAX_IDENTITY_CHARACTERS)),
            MAX_IDENTITY_CHARACTERS,
        )
        .into(),
    }
}

impl LineRange {
    fn of(document: &Document, span: Span) -> Self {
        let convert = |offset: usize| {
            let position = document.lines().position(
                &document.text,
                document.text.floor_char_boundary(offset),
                text::ColumnUnit::CodePoints,
            );
            // No editor counts a byte order mark as a column.
            let mark = usize::from(
                position.line == 0 && position.column > 0 && document.has_byte_order_mark(),
            );
            LineColumn { line: position.line + 1, column: position.column + 1 - mark }
        };
        Self { start: convert(span.start), end: convert(span.end) }
    }
}

impl Excerpt {
    fn of(document: &Document, span: Span) -> Self {
        let (text, lines) = (&document.text, document.lines());
        let first = lines.line_of(span.start);
        let last = lines.line_of(span.trim_end(text).end).min(first + MAX_EXCERPT_LINES - 1);
        let whole = Span::new(lines.line_span(text, first).start, lines.line_span(text, last).end);
        let marked_start = span.start.min(whole.end);
        let marked_end =
            text.floor_char_boundary(marked_start + MAX_BYTES_MARKED).min(span.end).min(whole.end);
        let start = text
            .ceil_char_boundary(marked_start.saturating_sub(MAX_BYTES_BEFORE_MARK))
            .max(whole.start);
        let end = text.floor_char_boundary(marked_end + MAX_BYTES_AFTER_MARK).min(whole.end);
        let ellipsis = |is_cut: bool| if is_cut { "…" } else { "" };
        let before =
            format!("{}{}", ellipsis(start > whole.start), sanitize(&text[start..marked_start]));
        let marked = sanitize(&text[marked_start..marked_end]);
        Self {
            is_cut: start > whole.start,
            marked: before.len()..before.len() + marked.len(),
            text: [&before, &marked, &sanitize(&text[marked_end..end]), ellipsis(end < whole.end)]
                .concat(),
        }
    }
}

fn sanitize(text: &str) -> String {
    let replace = |character| match character {
        '\r' => '\n',
        '\n' | '\t' => character,
        _ if is_unprintable(character) || character == '\u{feff}' => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.replace("\r\n", "\n").chars().map(replace).collect()
}
