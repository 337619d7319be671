//! Rules about what particular clients make of a skill.

pub mod accidental_substitution;
pub mod client_degrades;
pub mod client_field;
pub mod client_field_value;
pub mod client_rejects;
pub mod ineffective_field;
pub mod invalid_openai_yaml;
pub mod invalid_tool_pattern;
mod issues;
pub mod misplaced_skill;
pub mod misspelled_variable;
pub mod unreachable_skill;

use crate::lint::context::Context;
use crate::syntax::yaml::Entry;

const TARGET_CLAUDE_CODE: (&str, &str) = ("skill-lsp.toml", "targets = [\"claude-code\"]\n");

/// The top-level field, unless there are targets and none of them reads it.
fn field_in_use<'a>(context: &Context<'a>, key: &str) -> Option<&'a Entry> {
    let (entry, targets) = (context.yaml().entry(key)?, context.settings.targets());
    (targets.is_empty() || context.is_read_by_a_target(key)).then_some(entry)
}
