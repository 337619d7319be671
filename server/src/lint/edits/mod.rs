//! Edits of YAML that more than one rule offers.

mod move_field;
mod move_proof;
mod value;

pub use move_field::move_under_metadata;
pub use value::{as_string, replace_value, set_text};
