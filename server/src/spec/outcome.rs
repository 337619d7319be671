//! What a client does about an irregularity in a skill, or a text that is too long.

use crate::text::ColumnUnit;
use crate::text::words::thousands;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Loads,
    /// Loads, with the loss that the text names.
    Loses(&'static str),
    Skips,
    /// The client's behaviour has not been verified.
    Unknown,
}

#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub max: usize,
    pub unit: ColumnUnit,
    pub if_exceeded: Outcome,
}

pub(super) const fn limit(max: usize, unit: ColumnUnit, if_exceeded: Outcome) -> Option<Limit> {
    Some(Limit { max, unit, if_exceeded })
}

impl Limit {
    /// The offset of the first character of `text` that is over the limit.
    pub fn exceeded_at(&self, text: &str) -> Option<usize> {
        if text.len() <= self.max {
            return None;
        }
        Some(self.unit.offset(text, self.max)).filter(|&at| at < text.len())
    }

    /// "1,024 bytes".
    pub fn describe(&self) -> String {
        format!("{} {}", thousands(self.max), self.unit.label())
    }
}
