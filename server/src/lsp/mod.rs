//! The language server: a shell that turns protocol messages into calls of `lint` and `ide`.

mod abilities;
mod actions;
mod capabilities;
mod convert;
mod diagnostics;
mod documents;
mod features;
mod frames;
pub mod guard;
mod progress;
mod scanner;
mod server;
mod session;
mod settings;
mod shared;
mod state;
mod transport;
mod uri;
mod workspace_edit;

use std::path::PathBuf;
use std::process::ExitCode;

use tower_lsp_server::{LspService, Server};

/// Serves standard input and output until `exit` or the end of input.
pub fn serve(config_file: Option<PathBuf>) -> ExitCode {
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_target(false)
        .with_max_level(tracing::Level::WARN)
        .init();
    let runtime = match tokio::runtime::Builder::new_current_thread().build() {
        Ok(runtime) => runtime,
        Err(error) => {
            tracing::error!("cannot start: {error}");
            return ExitCode::from(2);
        }
    };
    let (input, guard) = guard::start();
    runtime.block_on(async {
        let (service, socket) =
            LspService::new(|client| server::Backend::new(client, config_file, guard.clone()));
        // One handler at a time keeps edits in order.
        Server::new(input, transport::Output, socket).concurrency_level(1).serve(service).await;
    });
    ExitCode::from(guard.exit_status())
}
