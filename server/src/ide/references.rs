//! Find references.

use super::cursor::{self, Definition};
use super::navigation;
use crate::refactor::usages;
use crate::text::Location;
use crate::workspace::FileContext;

/// The references to what the cursor is on, or else to the document itself.
pub fn find(file: &FileContext, offset: usize, include_declaration: bool) -> Vec<Location> {
    let workspace = &file.workspace;
    let definition = cursor::symbol_at(file, offset).map(|symbol| symbol.definition);
    let (mut found, declaration) = match definition {
        Some(Definition::Skill(skill)) => {
            (usages::of_skill(workspace, &skill), Some(navigation::name_of(workspace, &skill)))
        }
        Some(Definition::Anchor(anchor)) => (usages::of_anchor(workspace, &anchor), Some(anchor)),
        Some(Definition::File { path, .. }) => (usages::of_path(workspace, &path), None),
        None => (usages::of_path(workspace, &file.document.path), None),
    };
    if include_declaration {
        found.extend(declaration);
    }
    found.sort();
    found.dedup();
    found
}
