//! Runs the rules on one file or folder, then applies levels, suppressions, order and limits.

use std::cell::LazyCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::context::{Context, FolderContext, SkillContext};
use super::finding::{Finding, FindingSink, FixScope};
use super::fix::{Applicability, Fix};
use super::heuristics::templates::downgrade_for_templates;
use super::rule::{Rule, Scope};
use super::schema_overlap;
use super::suppress::Suppressions;
use super::{levels, merge, rules};
use crate::compat::issues::ClientIssue;
use crate::config::Level;
use crate::document::{Role, Unreadable};
use crate::spec::limits::FINDINGS_PER_FILE;
use crate::text::Span;
use crate::text::words::{count, printable, thousands};
use crate::workspace::FileContext;
use crate::workspace::reference_graph::ReferenceGraph;
use crate::workspace::settings::Settings;

/// The findings for one file, in the order of the text. Files of one skill may share a `ReferenceGraph`.
pub fn check(file: &FileContext, graph: &ReferenceGraph, fixes: FixScope) -> Vec<Finding> {
    check_and_count(file, graph, fixes).0
}

/// The findings, and how many more there would be without the file's suppression comments.
pub(super) fn check_and_count(
    file: &FileContext,
    graph: &ReferenceGraph,
    fixes: FixScope,
) -> (Vec<Finding>, usize) {
    let (mut findings, suppressed) = check_without_cap(file, graph, fixes);
    if findings.len() > FINDINGS_PER_FILE && !file.settings.selection.lifts_finding_limit {
        cap(&mut findings);
    }
    (findings, suppressed)
}

pub(super) fn check_without_cap(
    file: &FileContext,
    graph: &ReferenceGraph,
    fixes: FixScope,
) -> (Vec<Finding>, usize) {
    let context = Context::new(file, graph);
    let (mut findings, failed_rule) = run_rules(&context, fixes);
    let suppressed = finalize(&context, &mut findings);
    if let Some(name) = failed_rule {
        findings.push(internal_error(file.document.first_line(), &format!("in the rule `{name}`")));
    }
    findings.sort_by_key(|finding| (finding.span, finding.rule.name));
    (findings, suppressed)
}

/// `unreadable` is why the folder cannot be listed, if so.
pub(super) fn check_folder(context: &FolderContext, unreadable: Option<&str>) -> Vec<Finding> {
    let mut findings = Vec::new();
    if let Some(cause) = unreadable {
        let message = format!("This folder cannot be read: {}", printable(cause));
        findings.push(Finding::new(rules::UNREADABLE_FILE, Span::at(0), message));
    } else {
        for rule in rules::ALL.iter().filter(|rule| !levels::is_off(rule, context.settings)) {
            if let Scope::Workspace(check) = rule.scope {
                check(
                    context,
                    &mut FindingSink::new(rule, FixScope::None, Span::at(0), &mut findings),
                );
            }
        }
    }
    apply_levels(context.settings, &mut findings);
    for finding in &mut findings {
        finding.complete_message(Vec::new());
    }
    findings
}

/// The finding for a panic. Levels and suppressions do not apply to this finding.
pub(super) fn internal_error(span: Span, location: &str) -> Finding {
    let message = format!(
        "skill-lsp failed {location}, so this file was not fully checked. Please report it with the file."
    );
    Finding { topic: Some("failure".into()), ..Finding::new(rules::INTERNAL_ERROR, span, message) }
}

/// The findings, and the name of the first rule that panicked.
fn run_rules(context: &Context, fixes: FixScope) -> (Vec<Finding>, Option<&'static str>) {
    let (document, role) = (context.document, context.file.role);
    let has_text = matches!(document.unreadable, None | Some(Unreadable::InvalidByte(..)));
    if document.unreadable.is_some() && matches!(role, Role::Prose | Role::Instructions) {
        return (Vec::new(), None);
    }
    let fixes = if document.unreadable.is_some() { FixScope::None } else { fixes };
    let bundled_in = context.skill.filter(|_| matches!(role, Role::Bundled | Role::Asset));
    let start_span = document.first_line();
    // A rule that is off still lends its message and its fixes to a target's issue with the
    // same cause, so it runs if there is such an issue.
    let has_target_issue =
        LazyCell::new(|| context.client_issues().all().iter().any(affects_a_target));
    let should_run = |rule: &Rule| {
        !levels::is_off(rule, context.settings) || (rule.level != Level::Off && *has_target_issue)
    };
    let (mut all, mut failed_rule) = (Vec::new(), None);
    for rule in if has_text { rules::ALL } else { rules::FOR_UNREADABLE } {
        let out = &mut FindingSink::new(rule, fixes, start_span, &mut all);
        let run = || match (&rule.scope, bundled_in) {
            (Scope::File(roles, check), _) if roles.contains(&role) && should_run(rule) => {
                check(context, out)
            }
            (Scope::Skill(check), Some(skill)) if should_run(rule) => {
                let Context { workspace, graph, .. } = *context;
                check(&SkillContext { workspace, skill, graph, path: &document.path }, out);
            }
            _ => {}
        };
        if catch_unwind(AssertUnwindSafe(run)).is_err() {
            failed_rule = failed_rule.or(Some(rule.name));
        }
    }
    (all, failed_rule)
}

fn affects_a_target(issue: &ClientIssue) -> bool {
    issue.clients.iter().any(|(_, is_target, _)| *is_target)
}

/// Applies levels and suppressions, leaves one finding for each cause, and names the clients that
/// each cause affects. Returns the number of findings that comments suppress.
fn finalize(context: &Context, findings: &mut Vec<Finding>) -> usize {
    findings.retain(|finding| levels::exists_in_mode(finding, context.settings));
    if findings.is_empty() {
        return 0;
    }
    schema_overlap::withhold_violating_fixes(context, findings);
    merge::align(findings);
    downgrade_for_templates(context, findings);
    apply_levels(context.settings, findings);
    let mut suppressed = Vec::new();
    if !context.settings.selection.ignores_suppressions {
        let suppressions = Suppressions::of(context.document);
        suppressed.extend(findings.extract_if(.., |finding| suppressions.covers(finding)));
    }
    merge::keep_most_severe(&mut suppressed);
    merge::keep_most_severe(findings);
    schema_overlap::keep_one(context, findings);
    withhold_fixes_if_protected(context, findings);
    for finding in findings {
        let issue = finding.issue_key().and_then(|key| context.client_issues().get(key));
        finding.complete_message(issue.map(ClientIssue::describe).unwrap_or_default());
    }
    suppressed.len()
}

fn apply_levels(settings: &Settings, findings: &mut Vec<Finding>) {
    findings.retain_mut(|finding| {
        finding.level = levels::decide(finding, settings);
        finding.is_listed = finding.level >= settings.lowest_listed_level();
        finding.level != Level::Off
    });
}

/// Keeps the most severe findings, so that the limit never hides why a run failed.
fn cap(findings: &mut Vec<Finding>) {
    findings.sort_by_key(|finding| {
        (finding.rule != rules::INTERNAL_ERROR, std::cmp::Reverse(finding.level))
    });
    let hidden = findings.split_off(FINDINGS_PER_FILE);
    findings.sort_by_key(|finding| finding.span);
    let message = format!(
        "{} {} not shown, since the limit is {} for a file.",
        count(hidden.len(), "more finding"),
        if hidden.len() == 1 { "is" } else { "are" },
        thousands(FINDINGS_PER_FILE)
    );
    let last = findings.last().map(|finding| finding.span).unwrap_or_default();
    let counter = Finding::new(rules::LIMIT_EXCEEDED, last.max(hidden[0].span), message);
    findings.push(Finding {
        level: hidden[0].level,
        is_listed: hidden[0].is_listed,
        topic: Some("findings".into()),
        ..counter
    });
}

/// In a file that is not ours to write, only the author can apply a fix.
fn withhold_fixes_if_protected(context: &Context, findings: &mut [Finding]) {
    let protection = LazyCell::new(|| context.workspace.protection(&context.document.path));
    let fixes = findings.iter_mut().flat_map(|finding| &mut finding.fixes);
    for fix in fixes.filter(|fix| fix.applicability != Applicability::Manual) {
        let Some(protection) = &*protection else { return };
        let manual = fix.clone().manual_because(protection.label());
        *fix = Fix { protection: Some(protection.clone()), ..manual };
    }
}
