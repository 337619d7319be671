//! Keeps one finding for each cause, where a client's verdict repeats what a specific rule reports.

use rustc_hash::FxHashMap;

use super::finding::Finding;
use crate::compat::issues::IssueKey;

/// Gives each client verdict the span, message and fixes of the specific finding with the same
/// cause. Levels and suppressions then apply to each finding under its own rule's name.
pub fn align(findings: &mut [Finding]) {
    for (repeat, original) in pairs(findings) {
        let Finding { rule, level, .. } = findings[repeat];
        findings[repeat] = Finding {
            rule,
            level,
            is_general: true,
            strict_level: None,
            ..findings[original].clone()
        };
    }
}

/// Keeps the more severe finding of each pair. At the same level, keeps the specific finding.
pub fn keep_gravest(findings: &mut Vec<Finding>) {
    let mut is_kept = vec![true; findings.len()];
    for (repeat, original) in pairs(findings) {
        let is_graver = findings[repeat].level > findings[original].level;
        let (kept, dropped) = if is_graver { (repeat, original) } else { (original, repeat) };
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
    let mut general = Vec::new();
    for (index, finding) in findings.iter().enumerate() {
        match finding.obstacle_key() {
            Some(key) if finding.is_general => general.push((index, key)),
            Some(key) => _ = specific.insert(key, index),
            None => {}
        }
    }
    general.into_iter().filter_map(|(index, key)| Some((index, *specific.get(&key)?))).collect()
}
