//! Rules about references to files and headings.

pub mod broken_anchor;
pub mod broken_reference;
pub mod deep_reference;
pub mod ignored_file;
pub mod install_path;
mod intent;
mod literal_links;
pub mod missing_license_file;
pub mod reference_case;
pub mod reference_outside_skill;
mod repairs;
mod suggestion;
pub mod unreferenced_file;
pub mod unrunnable_script;

pub(super) use repairs::{advice, use_path};
pub(super) use suggestion::meant_path;

use crate::lint::context::Context;

const ALIASES: &[&str] = &["skill-bundled-resources", "PRSKL0005"];
const TABLES: (&str, &str) = ("skills/tides/references/tables.md", "# Tables\n\n## Heights\n");

/// Other files, such as a README, are for people.
fn is_for_agent(context: &Context) -> bool {
    context.is_skill_file() || context.path_in_skill().starts_with("reference")
}
