//! Makes the built-in rules about fields agree with the repository's schema.

use std::cell::LazyCell;

use super::context::Context;
use super::{Finding, rules};
use crate::text::apply_edits;

/// Drops each fix that would give a field a form or a place that the schema does not allow.
pub fn withhold_violating_fixes(context: &Context, findings: &mut [Finding]) {
    let Some(schema) = context.settings.house_schema() else { return };
    let before = LazyCell::new(|| schema.violations(context.document));
    for finding in
        findings.iter_mut().filter(|finding| rules::RESHAPING_FIELDS.contains(&finding.rule))
    {
        finding.fixes.retain(|fix| {
            let fixed = context.file.with_text(apply_edits(context.text, &fix.edits));
            schema
                .violations(&fixed.document)
                .iter()
                .all(|new| before.iter().any(|old| old.message == new.message))
        });
    }
}

/// Where the schema and a built-in rule report one fault, keeps the more severe finding, with the
/// fixes of both. At the same level, keeps the built-in one.
pub fn keep_one(context: &Context, findings: &mut Vec<Finding>) {
    let fence = context.document.frontmatter().map(|frontmatter| frontmatter.open);
    let violations: Vec<Finding> =
        findings.extract_if(.., |finding| finding.rule == rules::SCHEMA_VIOLATION).collect();
    for mut violation in violations {
        let (span, topic) = (violation.span, violation.topic.clone());
        let is_same = |other: &Finding| {
            // The fence stands for every missing field, and a value may be too long and wrong besides.
            let needs_topic = Some(span) == fence || other.rule == rules::FIELD_LENGTH;
            (rules::RESHAPING_FIELDS.contains(&other.rule)
                || rules::JUDGING_FIELDS.contains(&other.rule))
                && other.span.touches(span)
                && (!needs_topic || other.topic == topic)
        };
        if let Some(kept) =
            findings.iter_mut().find(|other| is_same(other) && other.level >= violation.level)
        {
            kept.merged_with.get_or_insert(violation.rule);
            continue;
        }
        for milder in findings.extract_if(.., |other| is_same(other)) {
            violation.merged_with = Some(milder.rule);
            violation.fixes.extend(milder.fixes.into_iter().filter(|fix| !fix.edits.is_empty()));
        }
        violation.fixes.dedup_by(|a, b| a.edits == b.edits);
        findings.push(violation);
    }
}
