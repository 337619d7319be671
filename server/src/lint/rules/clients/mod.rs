//! Rules about what particular clients make of a skill.

pub mod accidental_substitution;
pub mod client_degrades;
pub mod client_field;
pub mod client_field_value;
pub mod client_rejects;
pub mod failing_command;
pub mod ineffective_field;
pub mod invalid_openai_yaml;
pub mod invalid_tool_pattern;
mod issues;
pub mod misplaced_skill;
pub mod misspelled_variable;
pub mod unknown_agent;
pub mod unreachable_skill;
pub mod unreplaced_variable;

use crate::lint::context::Context;
use crate::spec::clients::CLAUDE_CODE;
use crate::syntax::yaml::Entry;

const TARGET_CLAUDE_CODE: (&str, &str) = ("skill-lsp.toml", "targets = [\"claude-code\"]\n");

const IN_PLUGIN: (&str, &str) = (".claude-plugin/plugin.json", "{ \"name\": \"sea\" }\n");
const SCRIPT: (&str, &str) = ("skills/tides/scripts/tide.sh", "echo high\n");

fn may_be_for_claude_code(context: &Context) -> bool {
    context.settings.targets().is_empty() || context.settings.has_target(CLAUDE_CODE)
}

/// The top-level field, unless there are targets and none of them reads it.
fn field_in_use<'a>(context: &Context<'a>, key: &str) -> Option<&'a Entry> {
    let (entry, targets) = (context.yaml().entry(key)?, context.settings.targets());
    (targets.is_empty() || context.is_read_by_a_target(key)).then_some(entry)
}
