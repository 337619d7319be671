//! Which clients load the skill: the code lens, and the hover on the opening `---`.

use crate::compat::{self, Assessment, Verdict};
use crate::document::Role;
use crate::ide::markup::message;
use crate::text::Span;
use crate::workspace::Subject;

/// The line to show it on, and "Loads in 12 of 15 clients".
pub fn headline(subject: &Subject) -> Option<(Span, String)> {
    let line = subject.document.frame().map_or(subject.document.first_line(), |frame| frame.open);
    Some((line, compat::headline_for(&assess(subject)?, &subject.settings)))
}

pub fn breakdown(subject: &Subject) -> Option<String> {
    let assessments = assess(subject)?;
    let items: String = lines(&assessments)
        .iter()
        .map(|(verdict, rest)| format!("\n- **{verdict}** {}", message(rest)))
        .collect();
    Some(format!("**{}**\n{items}", compat::headline_for(&assessments, &subject.settings)))
}

/// The same without markup, for a message box.
pub fn plain_breakdown(subject: &Subject) -> Option<String> {
    let assessments = assess(subject)?;
    // Some editors turn `[a](b)` into a link even here.
    let items: String = lines(&assessments)
        .iter()
        .map(|(verdict, rest)| format!("\n{verdict} {}.", rest.replace("](", "] (")))
        .collect();
    Some(format!("{}.{items}", compat::headline_for(&assessments, &subject.settings)))
}

fn assess(subject: &Subject) -> Option<Vec<Assessment>> {
    subject
        .skill
        .as_ref()
        .filter(|_| subject.role == Role::SkillFile)
        .map(|skill| compat::assess(subject, skill))
}

fn lines(assessments: &[Assessment]) -> Vec<(&'static str, String)> {
    const MOST_REASONS: usize = 12;
    let groups = compat::grouped_reasons(assessments).into_iter().take(MOST_REASONS);
    let reasons = groups.map(|group| {
        (group.verdict.lead(), format!("{}: {}", group.clients.join(", "), group.reason))
    });
    let whole: Vec<&str> = assessments
        .iter()
        .filter(|assessment| assessment.verdict == Verdict::Loads)
        .map(|assessment| assessment.client.id)
        .collect();
    reasons.chain((!whole.is_empty()).then(|| (Verdict::Loads.lead(), whole.join(", ")))).collect()
}
