//! The steps of a client's loader: extract the block, parse it in a dialect, and repair it.
//!
//! One lenient parse serves every dialect. That parse lists the block's quirks, and a dialect fails
//! on the quirks that it rejects.

mod blocks;
pub mod cut;
mod fields;
mod lenient;
mod properties;
pub mod quirks;
pub mod repair;
mod schema;
mod tree;

pub use blocks::{BlockParser, OLD_LINE_BREAKS};
pub use fields::LoadedFields;
pub use schema::ValueKind;
