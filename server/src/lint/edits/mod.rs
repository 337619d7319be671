//! Edits of YAML that more than one rule offers.

mod config;
mod move_field;
mod trigger_text;
mod value;
mod verify;

pub use config::{allow_field, exclude_folder};
pub use move_field::{move_under_metadata, remove_field};
pub use trigger_text::{fold_trigger_text, join_description};
pub use value::{as_string, replace_value, set_text};
pub use verify::keeps_values;
