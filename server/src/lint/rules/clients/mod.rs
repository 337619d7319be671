//! Rules about what particular clients make of a skill.

pub mod accidental_substitution;
pub mod client_degrades;
pub mod client_field;
pub mod client_field_value;
pub mod client_rejects;
pub mod invalid_openai_yaml;
pub mod misspelled_variable;
mod obstacles;

const TARGET_CLAUDE_CODE: (&str, &str) = ("skill-lsp.toml", "targets = [\"claude-code\"]\n");
