//! A language server and checker for Agent Skills. `ARCHITECTURE.md` has the map.

pub mod cli;
pub mod config;
pub mod host;
pub mod ide;
pub mod lint;
pub mod lsp;
pub mod model;
pub mod spec;
pub mod syntax;
pub mod text;
