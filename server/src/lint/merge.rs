//! Keeps one finding for each cause, where a client's verdict repeats what a specific rule reports.

use rustc_hash::FxHashMap;

use super::finding::Finding;
use crate::compat::issues::IssueKey;

/// Gives each client verdict the span, message and fixes of the specific finding with the same
/// cause. Levels and suppressions then apply to each finding under its own rule's name.
pub fn align(findings: &mut [Finding]) {
    for (verdict, specific) in pairs(findings) {
        let Finding { rule, level, .. } = findings[verdict];
        findings[verdict] = Finding {
            rule,
            level,
            is_client_verdict: true,
            strict_level: None,
            ..findings[specific].clone()
        };
    }
}

/// Keeps the more severe finding of each pair. At the same level, keeps the specific finding.
pub fn keep_most_severe(findings: &mut Vec<Finding>) {
    let mut is_kept = vec![true; findings.len()];
    for (verdict, specific) in pairs(findings) {
        let is_more_severe = findings[verdict].level > findings[specific].level;
        let (kept, dropped) =
            if is_more_severe { (verdict, specific) } else { (specific, verdict) };
        findings[kept].merged_with = Some(findings[dropped].rule);
        is_kept[dropped] = false;
    }
    let mut is_kept = is_kept.into_iter();
    findings.retain(|_| is_kept.next() == Some(true));
}

/// The index of each client verdict that has a specific finding with the same cause, and that
/// finding's index.
fn pairs(findings: &[Finding]) -> Vec<(usize, usize)> {
    let mut specific: FxHashMap<IssueKey, usize> = FxHashMap::default();
    let mut verdicts = Vec::new();
    for (index, finding) in findings.iter().enumerate() {
        match finding.issue_key() {
            Some(key) if finding.is_client_verdict => verdicts.push((index, key)),
            Some(key) => _ = specific.insert(key, index),
            None => {}
        }
    }
    verdicts.into_iter().filter_map(|(index, key)| Some((index, *specific.get(&key)?))).collect()
}
