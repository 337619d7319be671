//! The evaluator. Rules say what is wrong; levels, suppression, order and limits are settled here.

mod affected;
mod context;
mod edits;
pub mod example;
mod finding;
pub mod fix_all;
mod keys;
pub mod manual;
mod rule;
pub mod rules;
pub mod suppress;

pub use finding::{FileOperation, Finding, Fix, FixScope, Safety};
pub use rule::Rule;

use self::context::Context;
use self::finding::Findings;
use self::suppress::Suppressions;
use crate::config::Level;
use crate::model::Subject;
use crate::model::document::Unreadable;
use crate::model::reach::Reach;
use crate::spec::limits::FINDINGS_PER_FILE;
use crate::text::words::{count, thousands};

/// The findings for one file, in the order of the text. Files of one skill may share a `Reach`.
pub fn check(subject: &Subject, reach: &Reach, fixes: FixScope) -> Vec<Finding> {
    let mut findings = check_without_cap(subject, reach, fixes);
    if findings.len() > FINDINGS_PER_FILE {
        cap(&mut findings);
    }
    findings
}

fn check_without_cap(subject: &Subject, reach: &Reach, fixes: FixScope) -> Vec<Finding> {
    let context = Context::new(subject, reach);
    let mut findings = run_rules(&context, fixes);
    if findings.is_empty() {
        return findings;
    }
    let settings = &subject.settings;
    if settings.strict() {
        let refused = findings.iter_mut().filter(|finding| finding.fails_strict);
        refused.for_each(|finding| finding.level = Level::Error);
    }
    affected::settle(&context, &mut findings);
    let suppressions = Suppressions::of(&subject.document);
    findings.retain_mut(|finding| {
        finding.level = settings.level(finding.rule.name, finding.aliases).unwrap_or(finding.level);
        finding.level != Level::Off && !suppressions.covers(finding)
    });
    findings.sort_by_key(|finding| (finding.span, finding.rule.name));
    findings
}

fn run_rules(context: &Context, fixes: FixScope) -> Vec<Finding> {
    let unreadable = context.document.unreadable.as_ref();
    let has_text = matches!(unreadable, None | Some(Unreadable::InvalidByte(..)));
    let fixes = if unreadable.is_some() { FixScope::None } else { fixes };
    let rules = if has_text { rules::ALL } else { rules::FOR_UNREADABLE };
    let mut all = Vec::new();
    for rule in rules.iter().filter(|rule| rule.roles.contains(&context.subject.role)) {
        (rule.check)(context, &mut Findings::new(rule, fixes, &mut all));
    }
    all
}

/// Keeps the gravest findings, so that the cap never hides why a run failed.
fn cap(findings: &mut Vec<Finding>) {
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.level));
    let hidden = findings.split_off(FINDINGS_PER_FILE);
    findings.sort_by_key(|finding| finding.span);
    let message = format!(
        "{} {} not shown: the limit is {} for a file",
        count(hidden.len(), "more finding"),
        if hidden.len() == 1 { "is" } else { "are" },
        thousands(FINDINGS_PER_FILE)
    );
    let last = findings.last().map(|finding| finding.span).unwrap_or_default();
    let counter = Finding::new(rules::LIMIT_EXCEEDED, last.max(hidden[0].span), message);
    findings.push(Finding { level: hidden[0].level, topic: Some("findings"), ..counter });
}
