use super::context::{Context, FolderContext, SkillContext};
use super::example::Example;
use super::finding::Findings;
use crate::config::Level;
use crate::document::Role;

/// One kind of fault: its documentation and its check.
pub struct Rule {
    pub name: &'static str,
    /// The usual level. A less certain finding may have a lower one.
    pub level: Level,
    /// The ids that other tools use for the same fault.
    pub aliases: &'static [&'static str],
    /// What it finds, as one sentence.
    pub summary: &'static str,
    /// Why that matters, and where the rule draws its lines.
    pub explanation: &'static str,
    /// What its fixes do; `None` if it has none.
    pub fix: Option<&'static str>,
    pub example: Option<Example>,
    pub(super) scope: Scope,
}

/// What a rule looks at, and its check.
pub(super) enum Scope {
    /// The text of each file that has one of these roles.
    File(&'static [Role], fn(&Context, &mut Findings)),
    /// The part that each bundled file plays in its skill, whatever the file holds.
    Skill(fn(&SkillContext, &mut Findings)),
    /// The `skills/` folder of a root, and each folder directly in it.
    Workspace(fn(&FolderContext, &mut Findings)),
    /// The evaluator reports it, about its own work.
    Evaluator,
}

impl Rule {
    pub fn answers_to(&self, word: &str) -> bool {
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
