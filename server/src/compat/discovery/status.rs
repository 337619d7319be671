//! The status of one skill in one client.

use crate::compat::plugins::Plugin;
use std::path::PathBuf;
use std::sync::Arc;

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
    /// The installed plugin that the file belongs to.
    pub plugin: Option<Arc<Plugin>>,
    /// Set for a skill that lies in no client's folder.
    pub source: Option<Source>,
    pub state: Availability,
    /// A sentence without its full stop. Empty for a skill that is offered without loss.
    pub reason: String,
    /// A form of `reason` without this skill's details, for grouping skills in a summary.
    pub group_reason: Option<String>,
    /// The listing's budget drops the skill or its description.
    pub is_over_budget: bool,
    pub remedy: Option<Remedy>,
}

/// What a client has of a skill in a source repository.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    NotInstalled,
    /// An installed plugin has the same text.
    Copied,
    /// An installed plugin has another text, or lacks the skill.
    Outdated,
}

#[derive(PartialEq)]
pub enum Remedy {
    /// One of the client's commands, to install or update a plugin.
    Plugin {
        sentence: String,
        template: &'static str,
        id: String,
        folder: PathBuf,
    },
    /// `to` is to become a link to a whole folder of skills.
    LinkAll {
        target: PathBuf,
        to: PathBuf,
    },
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
    /// The state in words for people.
    pub fn label(&self) -> &'static str {
        match self.source {
            _ if self.is_over_budget => "over budget",
            Some(Source::NotInstalled) => "not installed",
            Some(Source::Copied) => "has a copy",
            Some(Source::Outdated) => "outdated copy",
            None => self.state.name(),
        }
    }

    pub(super) fn set(&mut self, state: Availability, reason: String, remedy: Remedy) {
        (self.state, self.reason, self.remedy) = (state, reason, Some(remedy));
    }

    /// Whether the skill has loaded, and no step so far has ruled it out.
    pub(super) fn is_loaded(&self) -> bool {
        matches!(self.state, Availability::Offered | Availability::Manual)
    }
}
