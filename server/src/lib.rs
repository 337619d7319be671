//! A language server and checker for Agent Skills. `ARCHITECTURE.md` has the map.
//!
//! The library exists for the binary and the fuzz targets, and has no other interface.

mod cli;
mod compat;
mod config;
mod document;
mod fs;
#[cfg(any(test, feature = "fuzz"))]
pub mod fuzz;
mod host;
mod ide;
mod lint;
mod lsp;
mod refactor;
mod spec;
mod syntax;
#[cfg(test)]
mod tests;
mod text;
mod workspace;

use std::process::ExitCode;

/// Runs the command that the process's arguments name, or the language server if they name none.
pub fn main() -> ExitCode {
    match cli::run() {
        cli::Outcome::Serve { config_file } => lsp::serve(config_file),
        cli::Outcome::Exit(status) => status,
    }
}
