//! Short summaries of assessments, shared by the terminal and the editor.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::assessment::Assessment;
use super::verdict::Verdict;
use crate::text::words::{count, join_truncated};
use crate::workspace::settings::Settings;

/// One reason, and the names of the clients that have it.
pub struct ReasonGroup {
    pub verdict: Verdict,
    pub reason: String,
    pub clients: Vec<&'static str>,
}

/// "Loads in 12 of 16 clients (1 of them only partly)". A degraded skill does load.
pub fn headline(assessments: &[Assessment]) -> String {
    let with =
        |verdict| assessments.iter().filter(|assessment| assessment.verdict == verdict).count();
    let caveats = [(Verdict::Degraded, "of them only partly"), (Verdict::Unknown, "not verified")];
    let caveats = caveats.into_iter().filter(|(verdict, _)| with(*verdict) > 0);
    let caveats: Vec<String> =
        caveats.map(|(verdict, words)| format!("{} {words}", with(verdict))).collect();
    let headline = format!(
        "Loads in {} of {}",
        with(Verdict::Loads) + with(Verdict::Degraded),
        count(assessments.len(), "client")
    );
    if caveats.is_empty() { headline } else { format!("{headline} ({})", caveats.join(", ")) }
}

/// The most severe verdict among the targets, such as "Does not load in Codex". `None` without
/// targets.
pub fn among_targets(assessments: &[Assessment], settings: &Settings) -> Option<String> {
    let targets =
        || assessments.iter().filter(|assessment| settings.has_target(assessment.client.id));
    let most_severe = targets().map(|assessment| assessment.verdict).max()?;
    let labels: Vec<&str> = targets()
        .filter(|target| target.verdict == most_severe)
        .map(|target| target.client.label)
        .collect();
    Some(format!("{} {}", most_severe.heading(), join_truncated(&labels)))
}

/// The most severe first. A client appears only under the reasons that decide its verdict.
pub fn grouped_reasons(assessments: &[Assessment]) -> Vec<ReasonGroup> {
    let mut groups: BTreeMap<_, Vec<&'static str>> = BTreeMap::new();
    for assessment in assessments {
        for reason in
            assessment.reasons.iter().filter(|reason| reason.verdict == assessment.verdict)
        {
            let clients = groups.entry((Reverse(reason.verdict), reason.describe())).or_default();
            if clients.last() != Some(&assessment.client.label) {
                clients.push(assessment.client.label);
            }
        }
    }
    groups
        .into_iter()
        .map(|((verdict, reason), clients)| ReasonGroup { verdict: verdict.0, reason, clients })
        .collect()
}
