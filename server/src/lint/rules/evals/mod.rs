//! Rules about Skill Gate's `evals/cases.yaml` and the specification's `evals/evals.json`.

pub mod eval_duplicate_id;
pub mod eval_invalid_id;
pub mod eval_missing_file;
pub mod eval_nothing_pinned;
pub mod eval_schema;
pub mod eval_skill_name;
pub mod missing_host_tool;

use super::prelude::{Context, Level, Role};
use crate::syntax::yaml::Node;

const CASES: &str = "skills/tides/evals/cases.yaml";
const GOOD: &str =
    "skill: tides\ncases:\n  - id: dover\n    prompt: When is high water?\n    status: pinned\n";

/// The cases of a file in a format that we know.
fn cases<'a>(context: &Context<'a>) -> &'a [Node] {
    if context.document.is_recognized() { context.document.evals().cases() } else { &[] }
}

/// Skill Gate refuses a faulty pack. No program enforces the shape of `evals.json`.
fn level(context: &Context) -> Level {
    if context.file.role == Role::Cases { Level::Error } else { Level::Warning }
}
