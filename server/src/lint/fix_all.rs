//! Applies fixes in rounds until none is left.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{FileOperation, Fix, FixScope, Safety, check_without_cap};
use crate::model::reach::Reach;
use crate::model::{Document, Subject};
use crate::text::{Edit, apply_edits};

/// Ordinary files settle in three.
const MOST_ROUNDS: usize = 32;

#[derive(Debug, Default)]
pub struct Fixed {
    /// `None` if no fix changed it.
    pub text: Option<String>,
    pub new_path: Option<PathBuf>,
    pub count: usize,
}

/// Applies every fix that is at least as safe as `safety`.
pub fn fix_all(subject: &Subject, reach: &Reach, safety: Safety) -> Fixed {
    settle(subject, reach, |fix| fix.safety <= safety)
}

/// Moves every unknown field under `metadata`, also those that become JSON text.
pub fn move_unknown_fields(subject: &Subject) -> Fixed {
    settle(subject, &Reach::default(), |fix| fix.moves_field)
}

fn settle(original: &Subject, reach: &Reach, accept: impl Fn(&Fix) -> bool) -> Fixed {
    let mut fixed = Fixed::default();
    let mut latest = None;
    for _ in 0..MOST_ROUNDS {
        let subject = latest.as_ref().unwrap_or(original);
        let findings = check_without_cap(subject, reach, FixScope::All);
        let mut round = Round::default();
        for finding in &findings {
            match finding.automatic_fix().filter(|fix| accept(fix)) {
                Some(Fix { operation: Some(FileOperation::RenameTo(path)), .. }) => {
                    fixed.new_path = Some(path.clone())
                }
                Some(fix) => round.offer(fix),
                None => {}
            }
        }
        if round.edits.is_empty() {
            break;
        }
        let next = original.with_text(apply_edits(subject.text(), &round.edits));
        if is_sound(&subject.document) && !is_sound(&next.document) {
            break;
        }
        fixed.count += round.fixes;
        latest = Some(next);
    }
    fixed.count += usize::from(fixed.new_path.is_some());
    fixed.text =
        latest.map(|subject| subject.text().to_string()).filter(|text| text != original.text());
    fixed
}

/// The last line of defence: no round of fixes may break YAML that parsed.
fn is_sound(document: &Document) -> bool {
    document.yaml_span().is_some() && document.yaml().faults.is_empty()
}

/// Fixes that can be applied together.
#[derive(Default)]
struct Round {
    edits: Vec<Edit>,
    fixes: usize,
    /// The end of the longest edit that starts at each offset.
    taken: BTreeMap<usize, usize>,
    has_exclusive: bool,
}

impl Round {
    fn offer(&mut self, fix: &Fix) {
        let overlaps = |edit: &Edit| {
            self.taken
                .range(..edit.span.end)
                .next_back()
                .is_some_and(|(_, &end)| end > edit.span.start)
        };
        if (fix.is_exclusive && self.has_exclusive) || fix.edits.iter().any(overlaps) {
            return;
        }
        self.has_exclusive |= fix.is_exclusive;
        for edit in &fix.edits {
            let end = self.taken.entry(edit.span.start).or_default();
            *end = edit.span.end.max(*end);
        }
        self.edits.extend(fix.edits.iter().cloned());
        self.fixes += 1;
    }
}
