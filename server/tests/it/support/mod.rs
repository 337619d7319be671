mod editor;
mod evaluator;
mod project;
mod seeded;

pub use editor::{Editor, apply_text_edits};
pub use evaluator::{findings, findings_in, fixed, load};
pub use project::{Project, Run};
pub use seeded::for_all;

pub const SKILL: &str = "skills/tides/SKILL.md";
pub const TABLES: (&str, &str) = (
    "skills/tides/references/tables.md",
    "# Tables\n\nOne row a day.\n\n## Heights\n\nIn metres.\n",
);

/// A valid skill with these further lines of frontmatter, and this body.
pub fn skill(fields: &str, body: &str) -> String {
    named_skill("tides", fields, body)
}

pub fn named_skill(name: &str, fields: &str, body: &str) -> String {
    let gap = if fields.is_empty() { "" } else { "\n" };
    let topic = if name == "tides" { "tide" } else { name };
    format!("---\nname: {name}\ndescription: Reads {topic} tables.\n{fields}{gap}---\n{body}")
}

/// A skill with exactly this frontmatter.
pub fn frontmatter(yaml: &str) -> String {
    format!("---\n{yaml}\n---\nBody.\n")
}
