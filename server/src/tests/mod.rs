//! Tests that need the internals. Those in `tests/it` go through the built program.

mod compat;
mod docs;
mod document;
mod fuzz;
mod ide;
mod lint;
mod panics;
mod polling;
mod refactor;
mod serde_yaml_dialect;
mod slow_requests;
pub mod support;
mod typing;
mod write;
