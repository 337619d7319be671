//! Which clients load the skill: the code lens, and the hover on the opening `---`.

use std::collections::BTreeMap;

use crate::compat::{self, Assessment, Verdict};
use crate::document::Role;
use crate::ide::markup::message;
use crate::ide::setbacks::Setback;
use crate::text::Span;
use crate::text::words::some_of;
use crate::workspace::Subject;

/// The line to show it on, and "Loads in 12 of 16 clients".
pub(crate) fn headline(subject: &Subject, setbacks: &[Setback]) -> Option<(Span, String)> {
    let line = subject.document.frame().map_or(subject.document.first_line(), |frame| frame.open);
    Some((line, summary(subject, &assess(subject)?, setbacks)))
}

pub(crate) fn breakdown(subject: &Subject, setbacks: &[Setback]) -> Option<String> {
    let assessments = assess(subject)?;
    let mut text = format!("**{}**\n", summary(subject, &assessments, setbacks));
    for (lead, rest) in lines(&assessments, setbacks) {
        text += &format!("\n- **{lead}** {}", message(&rest));
    }
    Some(text)
}

/// The same without markup, for a message box.
pub(crate) fn plain_breakdown(subject: &Subject, setbacks: &[Setback]) -> Option<String> {
    let assessments = assess(subject)?;
    let mut text = summary(subject, &assessments, setbacks) + ".";
    for (lead, rest) in lines(&assessments, setbacks) {
        text += &format!("\n{lead} {rest}.");
    }
    Some(text)
}

/// The targets first, then this machine, then all clients.
fn summary(subject: &Subject, assessments: &[Assessment], setbacks: &[Setback]) -> String {
    let mut parts = Vec::from_iter(compat::among_targets(assessments, &subject.settings));
    // "Loads in a" would contradict "disabled in a".
    parts.retain(|part| setbacks.is_empty() || !part.starts_with(Verdict::Loads.lead()));
    let mut by_label: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for setback in setbacks {
        by_label.entry(setback.label).or_default().push(setback.client);
    }
    for (label, clients) in by_label {
        parts.push(format!("On this machine, {label} in {}", some_of(&clients)));
    }
    parts.push(compat::headline(assessments));
    parts.join(" · ")
}

fn assess(subject: &Subject) -> Option<Vec<Assessment>> {
    subject
        .skill
        .as_ref()
        .filter(|_| subject.role == Role::SkillFile)
        .map(|skill| compat::assess(subject, skill))
}

fn lines(assessments: &[Assessment], setbacks: &[Setback]) -> Vec<(String, String)> {
    const MOST_REASONS: usize = 12;
    let mut lines = Vec::new();
    for Setback { label, client, reason } in setbacks {
        lines.push((format!("On this machine, {label} in"), format!("{client}: {reason}")));
    }
    for group in compat::grouped_reasons(assessments).into_iter().take(MOST_REASONS) {
        lines.push((
            group.verdict.lead().into(),
            format!("{}: {}", group.clients.join(", "), group.reason),
        ));
    }
    let whole = assessments.iter().filter(|assessment| assessment.verdict == Verdict::Loads);
    let whole: Vec<&str> = whole.map(|assessment| assessment.client.id).collect();
    if !whole.is_empty() {
        lines.push((Verdict::Loads.lead().into(), whole.join(", ")));
    }
    lines
}
