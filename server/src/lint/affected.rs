//! Connects findings with the clients that they affect, and keeps one finding for one cause.

use rustc_hash::FxHashMap;

use super::context::Context;
use super::{Finding, rules};
use crate::model::compat::{self, Cause, Reason, Verdict};
use crate::model::{Role, Subject};
use crate::text::Span;
use crate::text::words::some_of;

/// For each thing about a skill file, the clients that stumble over it.
#[derive(Default)]
pub struct Affected {
    obstacles: Vec<Obstacle>,
    by_key: FxHashMap<(Cause, usize), usize>,
}

pub struct Obstacle {
    /// A client's id, whether it is a target, and its reason. Targets come first.
    pub clients: Vec<(&'static str, bool, Reason)>,
}

impl Affected {
    pub fn of(subject: &Subject) -> Self {
        let mut affected = Self::default();
        let Some(skill) = subject.skill.as_ref().filter(|_| subject.role == Role::SkillFile) else {
            return affected;
        };
        let mut assessments = compat::assess(subject, skill);
        assessments.sort_by_key(|assessment| !subject.settings.has_target(assessment.client.id));
        for assessment in assessments {
            let id = assessment.client.id;
            for reason in
                assessment.reasons.into_iter().filter(|reason| reason.verdict != Verdict::Unknown)
            {
                let next = affected.obstacles.len();
                let index = *affected.by_key.entry(key(reason.cause, reason.span)).or_insert(next);
                if index == next {
                    affected.obstacles.push(Obstacle { clients: Vec::new() });
                }
                affected.obstacles[index].clients.push((
                    id,
                    subject.settings.has_target(id),
                    reason,
                ));
            }
        }
        affected
    }

    pub fn obstacles(&self) -> &[Obstacle] {
        &self.obstacles
    }
}

impl Obstacle {
    /// " (rejected by a and b; degraded in c)". If targets are among them, only those.
    fn describe(&self) -> String {
        let has_target = self.clients.iter().any(|(_, is_target, _)| *is_target);
        let part = |verdict, verb| {
            let counted = self.clients.iter().filter(|(_, is_target, _)| *is_target || !has_target);
            let meeting = counted.filter(|(_, _, reason)| reason.verdict == verdict);
            let ids: Vec<&str> = meeting.map(|(id, ..)| *id).collect();
            (!ids.is_empty()).then(|| format!("{verb} {}", some_of(&ids)))
        };
        let parts =
            [part(Verdict::Rejected, "rejected by"), part(Verdict::Degraded, "degraded in")];
        format!(" ({})", parts.into_iter().flatten().collect::<Vec<_>>().join("; "))
    }
}

pub fn settle(context: &Context, findings: &mut Vec<Finding>) {
    if findings.iter().all(|finding| finding.cause.is_none()) {
        return;
    }
    merge(findings);
    let affected = context.affected();
    for finding in findings {
        if let Some(&index) = key_of(finding).and_then(|key| affected.by_key.get(&key)) {
            finding.message.push_str(&affected.obstacles[index].describe());
        }
    }
}

/// Where a client rule repeats another rule, the other's words and fixes stay, at the graver level.
fn merge(findings: &mut Vec<Finding>) {
    let is_general =
        |finding: &Finding| [rules::CLIENT_REJECTS, rules::CLIENT_DEGRADES].contains(&finding.rule);
    let (general, mut specific): (Vec<_>, Vec<_>) =
        std::mem::take(findings).into_iter().partition(is_general);
    let by_key: FxHashMap<_, _> = specific
        .iter()
        .enumerate()
        .filter_map(|(index, finding)| Some((key_of(finding)?, index)))
        .collect();
    for finding in general {
        match key_of(&finding).and_then(|key| by_key.get(&key)).map(|&index| &mut specific[index]) {
            Some(same) if same.level < finding.level => {
                (same.rule, same.level) = (finding.rule, finding.level)
            }
            Some(_) => {}
            None => specific.push(finding),
        }
    }
    *findings = specific;
}

fn key_of(finding: &Finding) -> Option<(Cause, usize)> {
    finding.cause.map(|cause| key(cause, finding.span))
}

/// Only causes that can occur more than once in a file are told apart by their place.
fn key(cause: Cause, span: Span) -> (Cause, usize) {
    use Cause::{Comment, DuplicateKey, ExtraField, MetadataValue, Syntax};
    let repeats = matches!(cause, Syntax | DuplicateKey | Comment | ExtraField | MetadataValue);
    (cause, if repeats { span.start } else { 0 })
}
