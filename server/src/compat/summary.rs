//! Assessments in few words, for the terminal and the editor alike.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{Assessment, Verdict};
use crate::text::words::{count, some_of};
use crate::workspace::settings::Settings;

/// One reason, and the clients that have it.
pub struct ReasonGroup {
    pub verdict: Verdict,
    pub reason: String,
    pub clients: Vec<&'static str>,
}

/// "Loads in 12 of 16 clients (1 degraded, 1 unknown)". A degraded skill does load.
pub fn headline(assessments: &[Assessment]) -> String {
    let with =
        |verdict| assessments.iter().filter(|assessment| assessment.verdict == verdict).count();
    let doubts =
        [Verdict::Degraded, Verdict::Unknown].into_iter().filter(|verdict| with(*verdict) > 0);
    let doubts: Vec<String> =
        doubts.map(|verdict| format!("{} {}", with(verdict), verdict.name())).collect();
    let headline = format!(
        "Loads in {} of {}",
        with(Verdict::Loads) + with(Verdict::Degraded),
        count(assessments.len(), "client")
    );
    if doubts.is_empty() { headline } else { format!("{headline} ({})", doubts.join(", ")) }
}

/// The gravest verdict among the targets, such as "Rejected by claude-ai", if there are any.
pub fn among_targets(assessments: &[Assessment], settings: &Settings) -> Option<String> {
    let targets =
        || assessments.iter().filter(|assessment| settings.has_target(assessment.client.id));
    let gravest = targets().map(|assessment| assessment.verdict).max()?;
    let ids: Vec<&str> =
        targets().filter(|own| own.verdict == gravest).map(|own| own.client.id).collect();
    Some(format!("{} {}", gravest.lead(), some_of(&ids)))
}

/// The gravest first. A client appears only under the reasons that decide its verdict.
pub fn grouped_reasons(assessments: &[Assessment]) -> Vec<ReasonGroup> {
    let mut groups: BTreeMap<_, Vec<&'static str>> = BTreeMap::new();
    for assessment in assessments {
        for reason in
            assessment.reasons.iter().filter(|reason| reason.verdict == assessment.verdict)
        {
            let clients = groups.entry((Reverse(reason.verdict), reason.describe())).or_default();
            if clients.last() != Some(&assessment.client.id) {
                clients.push(assessment.client.id);
            }
        }
    }
    groups
        .into_iter()
        .map(|((verdict, reason), clients)| ReasonGroup { verdict: verdict.0, reason, clients })
        .collect()
}
