//! Which clients load the skill: the code lens, and the hover on the opening `---`.

use std::collections::BTreeMap;

use crate::compat::{self, Assessment, Verdict};
use crate::document::Role;
use crate::ide::discovery_issues::DiscoveryIssue;
use crate::ide::markup::message;
use crate::text::Span;
use crate::text::words::join_truncated;
use crate::workspace::FileContext;

/// The code lens: its line, and a text such as "Loads in 12 of 16 clients".
pub(crate) fn headline(
    file: &FileContext,
    discovery_issues: &[DiscoveryIssue],
) -> Option<(Span, String)> {
    let line = file.document.frontmatter().map_or(file.document.first_line(), |frame| frame.open);
    Some((line, summary(file, &assess(file)?, discovery_issues)))
}

pub(crate) fn hover_text(
    file: &FileContext,
    discovery_issues: &[DiscoveryIssue],
) -> Option<String> {
    let assessments = assess(file)?;
    let mut text = format!("**{}**\n", summary(file, &assessments, discovery_issues));
    for (heading, rest) in lines(&assessments, discovery_issues) {
        text += &format!("\n- **{heading}** {}", message(&rest));
    }
    Some(text)
}

/// Like `hover_text`, without markup, for a message box.
pub(crate) fn plain_text(
    file: &FileContext,
    discovery_issues: &[DiscoveryIssue],
) -> Option<String> {
    let assessments = assess(file)?;
    let mut text = summary(file, &assessments, discovery_issues) + ".";
    for (heading, rest) in lines(&assessments, discovery_issues) {
        text += &format!("\n{heading} {rest}.");
    }
    Some(text)
}

/// The targets first, then this machine, then all clients.
fn summary(
    file: &FileContext,
    assessments: &[Assessment],
    discovery_issues: &[DiscoveryIssue],
) -> String {
    let mut parts = Vec::from_iter(compat::among_targets(assessments, &file.settings));
    // "Loads in a" would contradict "turned off in a".
    parts.retain(|part| discovery_issues.is_empty() || !part.starts_with(Verdict::Loads.heading()));
    let mut by_label: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for issue in discovery_issues {
        by_label.entry(issue.label).or_default().push(issue.client);
    }
    for (label, clients) in by_label {
        parts.push(format!("On this machine, {label} in {}", join_truncated(&clients)));
    }
    parts.push(compat::headline(assessments));
    parts.join(" · ")
}

fn assess(file: &FileContext) -> Option<Vec<Assessment>> {
    file.skill
        .as_ref()
        .filter(|_| file.role == Role::SkillFile)
        .map(|skill| compat::assess(file, skill))
}

fn lines(assessments: &[Assessment], discovery_issues: &[DiscoveryIssue]) -> Vec<(String, String)> {
    const MAX_REASONS: usize = 12;
    let mut lines = Vec::new();
    for DiscoveryIssue { label, client, reason } in discovery_issues {
        lines.push((format!("On this machine, {label} in"), format!("{client}: {reason}")));
    }
    for group in compat::grouped_reasons(assessments).into_iter().take(MAX_REASONS) {
        lines.push((
            group.verdict.heading().into(),
            format!("{}: {}", group.clients.join(", "), group.reason),
        ));
    }
    let loading = assessments.iter().filter(|assessment| assessment.verdict == Verdict::Loads);
    let loading: Vec<&str> = loading.map(|assessment| assessment.client.label).collect();
    if !loading.is_empty() {
        lines.push((Verdict::Loads.heading().into(), loading.join(", ")));
    }
    lines
}
