//! A long report for people. Findings with the same message are grouped, and errors come last, so
//! that they stay on screen.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{Report, Verbosity, human};
use crate::cli::diagnostic::Diagnostic;
use crate::config::Level;
use crate::text::words::{count, thousands};

const MAX_OTHER_LOCATIONS: usize = 3;

pub fn findings(report: &Report) -> String {
    let mut by_rule: BTreeMap<(Level, &str), BTreeMap<&str, Vec<&Diagnostic>>> = BTreeMap::new();
    for found in &report.diagnostics {
        let by_message = by_rule.entry((found.level, found.rule.name)).or_default();
        by_message.entry(&found.message).or_default().push(found);
    }
    let mut text = String::new();
    for ((level, rule), by_message) in by_rule {
        let mut groups: Vec<Vec<&Diagnostic>> = by_message.into_values().collect();
        groups.sort_by_key(|group| (Reverse(group.len()), &group[0].path, group[0].region));
        let shown = groups.len().min(messages_shown(report.verbosity, level));
        for group in &groups[..shown] {
            text += &human::finding(group[0], repeats(group));
        }
        let left_out: usize = groups[shown..].iter().map(Vec::len).sum();
        if left_out > 0 {
            let more = count(left_out, &format!("more {}", level.name()));
            text += &format!("{more} of this rule; `--select {rule}` shows all.\n\n");
        }
    }
    text
}

fn messages_shown(verbosity: Verbosity, level: Level) -> usize {
    match level {
        _ if verbosity == Verbosity::EveryMessage => usize::MAX,
        Level::Error => 20,
        Level::Warning => 3,
        _ => 1,
    }
}

fn repeats(group: &[&Diagnostic]) -> Option<String> {
    let others = group.get(1..).filter(|others| !others.is_empty())?;
    let mut lines = vec![format!("{} times in all; also at", thousands(group.len()))];
    lines.extend(others.iter().take(MAX_OTHER_LOCATIONS).map(|other| other.location()));
    if others.len() > MAX_OTHER_LOCATIONS {
        lines.push(format!("and {} more", thousands(others.len() - MAX_OTHER_LOCATIONS)));
    }
    Some(lines.join("\n"))
}
