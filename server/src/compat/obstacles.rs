//! Assessments turned around: for each thing about a skill file, the clients that stumble over it.

use rustc_hash::FxHashMap;

use super::{Assessment, Cause, Reason, Verdict};
use crate::text::Span;
use crate::text::words::some_of;
use crate::workspace::settings::Settings;

#[derive(Default)]
pub struct Obstacles {
    all: Vec<Obstacle>,
    by_key: FxHashMap<Key, usize>,
}

#[derive(Default)]
pub struct Obstacle {
    /// A client's id, whether it is a target, and its reason. Targets come first.
    pub clients: Vec<(&'static str, bool, Reason)>,
}

/// Equal for all reasons and findings that are about the same thing in a file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key(Cause, usize);

impl Key {
    /// Only causes that can occur more than once in a file are told apart by their place.
    pub fn new(cause: Cause, span: Span) -> Self {
        use Cause::{Comment, DuplicateKey, ExtraField, MetadataValue, Parser, Syntax};
        let repeats =
            matches!(cause, Syntax | Parser | DuplicateKey | Comment | ExtraField | MetadataValue);
        Self(cause, if repeats { span.start } else { 0 })
    }
}

impl Obstacles {
    pub fn new(mut assessments: Vec<Assessment>, settings: &Settings) -> Self {
        let mut obstacles = Self::default();
        assessments.retain(|assessment| !assessment.reasons.is_empty());
        assessments.sort_by_key(|assessment| !settings.has_target(assessment.client.id));
        for assessment in assessments {
            let id = assessment.client.id;
            for reason in assessment.reasons {
                if reason.verdict == Verdict::Unknown {
                    continue;
                }
                let key = Key::new(reason.cause, reason.span);
                let index = *obstacles.by_key.entry(key).or_insert(obstacles.all.len());
                if index == obstacles.all.len() {
                    obstacles.all.push(Obstacle::default());
                }
                obstacles.all[index].clients.push((id, settings.has_target(id), reason));
            }
        }
        obstacles
    }

    pub fn all(&self) -> &[Obstacle] {
        &self.all
    }

    pub fn get(&self, key: Key) -> Option<&Obstacle> {
        Some(&self.all[*self.by_key.get(&key)?])
    }
}

impl Obstacle {
    /// "rejected by a and b; degraded in c". If targets are among them, only those.
    pub fn describe(&self) -> String {
        let has_target = self.clients.iter().any(|(_, is_target, _)| *is_target);
        let mut parts = Vec::new();
        for (verdict, verb) in
            [(Verdict::Rejected, "rejected by"), (Verdict::Degraded, "degraded in")]
        {
            let mut ids = Vec::new();
            for (id, is_target, reason) in &self.clients {
                if reason.verdict == verdict && (*is_target || !has_target) {
                    ids.push(*id);
                }
            }
            if !ids.is_empty() {
                parts.push(format!("{verb} {}", some_of(&ids)));
            }
        }
        parts.join("; ")
    }
}
