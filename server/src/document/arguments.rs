//! The arguments that a skill declares for Claude Code.

use super::Document;
use crate::syntax::yaml::Node;

/// The names in `arguments`, in the order of their positions.
pub fn names(document: &Document) -> Vec<&str> {
    let Some(value) = document.yaml().get("arguments") else { return Vec::new() };
    let written = value.text().into_iter().chain(value.items().iter().filter_map(Node::text));
    written.flat_map(str::split_whitespace).collect()
}

pub fn describe(index: usize) -> String {
    format!(
        "Argument {} of the skill, as named in `arguments`. Empty if it is not given.",
        index + 1
    )
}
