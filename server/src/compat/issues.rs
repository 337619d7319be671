//! Assessments grouped by cause: for each issue in a skill file, the clients that it affects.

use rustc_hash::FxHashMap;

use super::assessment::Assessment;
use super::discovery::Location;
use super::verdict::{Cause, Reason, Verdict};
use crate::spec::client::Client;
use crate::spec::clients::{CLAUDE_AI, client, labels};
use crate::text::Span;
use crate::workspace::settings::Settings;

#[derive(Default)]
pub struct ClientIssues {
    all: Vec<ClientIssue>,
    by_key: FxHashMap<IssueKey, usize>,
    /// The clients that do not find the skill. Targets come first.
    pub misses: Vec<(&'static Client, Location)>,
}

#[derive(Default)]
pub struct ClientIssue {
    /// A client's id, whether it is a target, and its reason. Targets come first.
    pub clients: Vec<(&'static str, bool, Reason)>,
}

/// Equal for all reasons and findings that are about the same thing in a file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct IssueKey(Cause, usize);

impl IssueKey {
    /// Only causes that can occur more than once in a file are distinguished by their offset.
    pub fn new(cause: Cause, span: Span) -> Self {
        use Cause::{Comment, DuplicateKey, ExtraField, MetadataValue, Parser, Syntax};
        let repeats =
            matches!(cause, Syntax | Parser | DuplicateKey | Comment | ExtraField | MetadataValue);
        Self(cause, if repeats { span.start } else { 0 })
    }
}

impl ClientIssues {
    pub fn new(mut assessments: Vec<Assessment>, settings: &Settings) -> Self {
        let mut issues = Self::default();
        assessments.retain(|assessment| !assessment.reasons.is_empty());
        assessments.sort_by_key(|assessment| !settings.has_target(assessment.client.id));
        for assessment in assessments {
            let id = assessment.client.id;
            if matches!(assessment.location, Location::Skipped(_) | Location::Omitted(_)) {
                issues.misses.push((assessment.client, assessment.location));
            }
            for reason in assessment.reasons {
                if reason.verdict == Verdict::Unknown {
                    continue;
                }
                let key = IssueKey::new(reason.cause, reason.span);
                let index = *issues.by_key.entry(key).or_insert(issues.all.len());
                if index == issues.all.len() {
                    issues.all.push(ClientIssue::default());
                }
                issues.all[index].clients.push((id, settings.has_target(id), reason));
            }
        }
        issues
    }

    pub fn all(&self) -> &[ClientIssue] {
        &self.all
    }

    pub fn get(&self, key: IssueKey) -> Option<&ClientIssue> {
        Some(&self.all[*self.by_key.get(&key)?])
    }
}

impl ClientIssue {
    /// What the clients do, as sentences without full stops. If any target is affected, only targets
    /// are named. Otherwise installers and test tools are left out, since few authors know them.
    pub fn describe(&self) -> Vec<String> {
        const MAX_LOSSES: usize = 2;
        let has_target = self.clients.iter().any(|(_, is_target, _)| *is_target);
        let (mut skipping, mut refusing) = (Vec::new(), Vec::new());
        let mut losses: Vec<(&str, Vec<&str>)> = Vec::new();
        for (id, is_target, reason) in &self.clients {
            let Some(client) =
                client(id).filter(|client| *is_target || !(has_target || client.is_intermediary))
            else {
                continue;
            };
            let group = match reason.loss {
                None if client.only_validates || client.is_intermediary => &mut refusing,
                None => &mut skipping,
                Some(loss) => {
                    let index =
                        losses.iter().position(|(known, _)| *known == loss).unwrap_or(losses.len());
                    losses.extend((index == losses.len()).then_some((loss, Vec::new())));
                    &mut losses[index].1
                }
            };
            group.extend((!group.contains(id)).then_some(*id));
        }
        let mut sentences = Vec::new();
        for (ids, verb) in
            [(skipping, "skip"), (refusing, "refuse")].iter().filter(|(ids, _)| !ids.is_empty())
        {
            let ending = if ids.len() == 1 { "s" } else { "" };
            let object =
                if ids[..] == [CLAUDE_AI] { "an upload of this skill" } else { "this skill" };
            sentences.push(format!("{} {verb}{ending} {object}", labels(ids)));
        }
        sentences.extend(
            losses.iter().take(MAX_LOSSES).map(|(loss, ids)| format!("In {}, {loss}", labels(ids))),
        );
        sentences
    }
}
