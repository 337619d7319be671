//! A language server and checker for Agent Skills. `ARCHITECTURE.md` has the map.
//!
//! The stable Rust interface is what `main.rs` and the fuzz targets use. All else is internal, and
//! is public only for the tests.

pub mod cli;
#[doc(hidden)]
pub mod compat;
pub mod config;
#[doc(hidden)]
pub mod document;
pub mod host;
pub mod ide;
pub mod lint;
pub mod lsp;
pub mod model;
#[doc(hidden)]
pub mod refactor;
pub mod spec;
pub mod syntax;
pub mod text;
#[doc(hidden)]
pub mod workspace;
