//! Edits of YAML that more than one rule offers.

mod codex_policy;
mod config;
mod move_field;
mod trigger_text;
mod value;
mod verify;

pub use codex_policy::write_manual_policy;
pub use config::{allow_field, declare_shared_fields, exclude_folder};
pub use move_field::{move_under_metadata, remove_field};
pub use trigger_text::{fold_trigger_text, join_description};
pub use value::{as_string, replace_value, set_text};
pub use verify::keeps_values;
