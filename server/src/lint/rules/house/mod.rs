//! Rules that a repository states for its own skills, in `skill-lsp.toml`.

pub mod diverged_copy;
pub mod forbidden_file;
pub mod forbidden_text;
pub mod missing_required_file;
pub mod missing_section;
pub mod missing_text;
pub mod oversized_skill;
pub mod schema_violation;
pub mod stale_listing;
pub mod unlisted_skill;

use super::prelude::*;
use crate::config::TextPattern;
use crate::lint::finding::FindingBuilder;
use crate::text::words::{one_line, printable};

const CONFIG: &str = "skill-lsp.toml";

/// The roles of the files in a skill.
const ANY_FILE: &[Role] = &[
    Role::SkillFile,
    Role::Bundled,
    Role::Cases,
    Role::Evals,
    Role::OpenAi,
    Role::Asset,
    Role::Guideline,
    Role::Manifest,
];

/// The patterns that apply to the file.
fn patterns<'a>(context: &'a Context) -> Vec<&'a TextPattern> {
    if context.settings.house.patterns.is_none() || context.skill.is_none() {
        return Vec::new();
    }
    context.settings.house.patterns_for(context.path_in_skill()).collect()
}

/// Reports at the level of the pattern. `fact` is the message if the pattern has none of its own.
fn report<'a>(
    out: &'a mut FindingSink,
    span: Span,
    pattern: &TextPattern,
    fact: impl FnOnce() -> String,
) -> FindingBuilder<'a> {
    let message =
        pattern.message.as_deref().and_then(as_help).map(|own| format!("{own} (by `{CONFIG}`)"));
    out.add(span, message.unwrap_or_else(fact)).level(pattern.level.unwrap_or(Level::Error))
}

/// The repository's own words, on one line and without a full stop.
fn as_help(text: &str) -> Option<String> {
    let text = one_line(text);
    Some(printable(text.trim_end_matches('.')).into_owned()).filter(|text| !text.is_empty())
}
