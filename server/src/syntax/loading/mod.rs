//! The steps of a client's loader: cut out the block, parse it in a dialect, and repair it.
//!
//! One lenient parse serves every dialect. It lists the block's oddities, and a dialect fails on
//! those that it refuses.

mod blocks;
pub mod cut;
mod fields;
mod lenient;
pub mod oddities;
mod properties;
pub mod repair;
mod schema;
mod tree;

pub use blocks::{Blocks, OLD_LINE_BREAKS};
pub use fields::Fields;
pub use schema::Kind;
