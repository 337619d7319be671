//! The status of one skill in one client.

use std::path::PathBuf;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Availability {
    Offered,
    Manual,
    Rejected,
    Shadowed,
    Disabled,
    Unknown,
    Unseen,
}

impl Availability {
    pub const ALL: [Self; 7] = [
        Self::Offered,
        Self::Manual,
        Self::Rejected,
        Self::Shadowed,
        Self::Disabled,
        Self::Unknown,
        Self::Unseen,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Offered => "offered",
            Self::Manual => "manual",
            Self::Rejected => "rejected",
            Self::Shadowed => "shadowed",
            Self::Disabled => "disabled",
            Self::Unknown => "unknown",
            Self::Unseen => "unseen",
        }
    }
}

pub struct SkillStatus {
    /// The name that the client uses.
    pub name: String,
    /// The folder's name and the `name` field. A user may ask for the skill by either.
    pub aliases: Vec<String>,
    /// The path through which the client finds the file.
    pub file: PathBuf,
    pub canonical_file: PathBuf,
    pub state: Availability,
    /// A sentence without its full stop. Empty for a skill that is offered without loss.
    pub reason: String,
    /// A form of `reason` without this skill's details, for grouping skills in a summary.
    pub group_reason: Option<String>,
    /// The listing's budget drops the skill or its description.
    pub is_over_budget: bool,
    pub remedy: Option<Remedy>,
}

#[derive(PartialEq)]
pub enum Remedy {
    /// A fix that no shell command expresses.
    Advice(String),
    Move {
        from: PathBuf,
        to: PathBuf,
    },
    Link {
        /// The symlink's target.
        target: PathBuf,
        to: PathBuf,
    },
    Copy {
        from: PathBuf,
        to: PathBuf,
    },
    /// `folder` holds a linked SKILL.md, and is to become a link to `target`.
    LinkFolder {
        folder: PathBuf,
        target: PathBuf,
    },
    RemoveLink(PathBuf),
    /// The file has a fault that `check` shows.
    Check,
    /// The other skill of the same name.
    Compare(PathBuf),
}

impl SkillStatus {
    /// The state's name, or "over budget".
    pub fn label(&self) -> &'static str {
        if self.is_over_budget { "over budget" } else { self.state.name() }
    }

    pub(super) fn set(&mut self, state: Availability, reason: String, remedy: Remedy) {
        (self.state, self.reason, self.remedy) = (state, reason, Some(remedy));
    }

    /// Whether the skill has loaded, and no step so far has ruled it out.
    pub(super) fn is_loaded(&self) -> bool {
        matches!(self.state, Availability::Offered | Availability::Manual)
    }
}
