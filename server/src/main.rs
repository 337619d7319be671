use std::process::ExitCode;

use skill_lsp::cli::{self, Outcome};

fn main() -> ExitCode {
    match cli::run() {
        Outcome::Serve { config_file } => skill_lsp::lsp::serve(config_file),
        Outcome::Exit(status) => status,
    }
}
