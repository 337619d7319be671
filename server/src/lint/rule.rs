use super::context::{Context, FolderContext, SkillContext};
use super::example::Example;
use super::finding::FindingSink;
use crate::config::Level;
use crate::document::Role;

/// A lint rule: its documentation and its check.
pub struct Rule {
    pub name: &'static str,
    /// The usual level. A less certain finding may have a lower level.
    pub level: Level,
    /// The ids that other tools use for the same fault.
    pub aliases: &'static [&'static str],
    /// What the rule finds, as one sentence.
    pub summary: &'static str,
    /// Why that matters, and what the rule leaves alone.
    pub explanation: &'static str,
    /// What its fixes do; `None` if it has none.
    pub fix: Option<&'static str>,
    pub example: Option<Example>,
    pub(super) scope: Scope,
}

/// What a rule looks at, and its check.
pub(super) enum Scope {
    /// The text of each file that has one of these roles.
    File(&'static [Role], fn(&Context, &mut FindingSink)),
    /// Each bundled file's role in its skill, whatever the file's content.
    Skill(fn(&SkillContext, &mut FindingSink)),
    /// The `skills/` folder of a root, and each folder directly in it.
    Workspace(fn(&FolderContext, &mut FindingSink)),
    /// No check: the evaluator reports this rule about its own failures.
    InternalError,
}

impl Rule {
    pub fn has_name_or_alias(&self, word: &str) -> bool {
        self.name == word || self.aliases.contains(&word)
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl std::fmt::Debug for Rule {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self.name)
    }
}
