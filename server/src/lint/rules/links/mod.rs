//! Rules about references to files and headings.

pub mod broken_anchor;
pub mod broken_reference;
pub mod deep_reference;
pub mod ignored_file;
pub mod install_path;
pub mod link_from_skill_root;
mod literal_links;
pub mod missing_license_file;
pub mod reference_case;
pub mod reference_outside_skill;
pub mod repairs;
pub mod unreferenced_file;
pub mod unrunnable_script;

const ALIASES: &[&str] = &["skill-bundled-resources", "PRSKL0005"];
const TABLES: (&str, &str) = ("skills/tides/references/tables.md", "# Tables\n\n## Heights\n");
