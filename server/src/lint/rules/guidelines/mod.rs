//! Rules about guidelines: Markdown files that a `skill:` block turns into skills.

pub mod guideline_duplicate_id;
pub mod guideline_metadata;
pub mod guideline_section;

use crate::lint::example::{Example, Sample};

const GOOD: &str = "---\nskill:\n  id: mooring\n  title: Mooring\n  description: How we \
                    moor.\n---\n\n## Agent Skill\n\nUse two lines.\n";

const fn example(bad: &'static str) -> Option<Example> {
    Some(Example {
        bad: Sample::File("docs/mooring.md", bad),
        good: Sample::File("docs/mooring.md", GOOD),
        other_files: &[("skill-lsp.toml", "guidelines = [\"docs/*.md\"]\n")],
    })
}
