//! What becomes of one skill in one client.

use std::path::PathBuf;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    Offered,
    Manual,
    Rejected,
    Shadowed,
    Disabled,
    Unknown,
    Unseen,
}

impl State {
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

pub struct Sighting {
    /// What the client calls it.
    pub name: String,
    /// Its folder's name and its `name`, either of which a person may call it by.
    pub aliases: Vec<String>,
    /// As the client comes upon it.
    pub file: PathBuf,
    pub real_file: PathBuf,
    pub state: State,
    /// A sentence without its full stop. Empty for a skill that is offered whole.
    pub reason: String,
    /// Words that it shares with other skills, where `reason` has a path of its own.
    pub common_reason: Option<String>,
    /// The budget of the list costs it its description or its place.
    pub is_over_budget: bool,
    pub remedy: Option<Remedy>,
}

#[derive(PartialEq)]
pub enum Remedy {
    /// There is no command for it.
    Words(String),
    Move {
        from: PathBuf,
        to: PathBuf,
    },
    Link {
        /// What the link is to hold.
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
    /// The namesake to compare it with.
    Compare(PathBuf),
}

impl Sighting {
    /// Its state, or "over budget".
    pub fn label(&self) -> &'static str {
        if self.is_over_budget { "over budget" } else { self.state.name() }
    }

    pub(super) fn set(&mut self, state: State, reason: String, remedy: Remedy) {
        (self.state, self.reason, self.remedy) = (state, reason, Some(remedy));
    }

    /// Whether the client has loaded it, and nothing has been found against it so far.
    pub(super) fn is_loaded(&self) -> bool {
        matches!(self.state, State::Offered | State::Manual)
    }
}
