//! Guidelines as Forma defines them: Markdown files with a `skill:` block in their frontmatter.

use std::sync::LazyLock;

use super::limits;
use super::shape::Shape::{Either, Integer, Map, Null, Text};
use super::shape::{Key, Shape, list, one_of};

pub const WORKSPACE_FILE: &str = ".forma.md";
pub const SECTION: &str = "Agent Skill";
pub const LEGACY_SECTION: &str = "Agent Guidance";

/// Ids that a guideline in a Forma workspace cannot have.
pub const BUILT_IN_IDS: [&str; 5] = [
    "forma-cli-core",
    "forma-workspace-bootstrap",
    "forma-workspace-design",
    "forma-workspace-maintenance",
    "forma-workspace-troubleshooting",
];

pub static GUIDELINE: LazyLock<Shape> = LazyLock::new(|| {
    Map(vec![Key::optional("skill", SKILL_BLOCK.clone(), "Lists this guideline as a skill.")])
});

pub static SKILL_BLOCK: LazyLock<Shape> = LazyLock::new(|| {
    Map(vec![
        Key::required("id", Text, "A unique id of ASCII lowercase letters, digits and hyphens.")
            .at_most(limits::NAME),
        Key::required("title", Text, "The title in the catalogue."),
        Key::required("description", Text, "What the guideline covers and when to use it.")
            .at_most(limits::DESCRIPTION),
        Key::optional("triggers", list(Text), "Phrases that should bring the guideline to mind."),
        Key::optional(
            "order",
            Either(vec![Integer, Null]),
            "The sort key. Skills without one come last.",
        ),
        Key::optional(
            "projection",
            one_of(&["section", "full"]),
            "What an agent is given: the `## Agent Skill` section, the default, or the `full` body.",
        ),
    ])
});
