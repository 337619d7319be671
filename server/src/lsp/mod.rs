//! The language server: a shell that turns protocol messages into calls of `lint` and `ide`.

mod actions;
mod capabilities;
mod client;
mod convert;
mod diagnostics;
mod documents;
mod features;
mod frames;
#[cfg_attr(not(any(test, feature = "fuzz")), expect(dead_code, reason = "the fuzz entry"))]
pub mod guard;
mod indexer;
mod leftovers;
mod new_skill;
mod notifications;
mod progress;
mod refresher;
mod report;
mod requests;
mod rope;
mod rounds;
mod server;
mod settings;
mod skills;
mod state;
mod transport;
mod uri;
mod view;
mod workers;
mod workspace_edit;

use std::path::PathBuf;
use std::process::ExitCode;

/// Serves standard input and output until `exit` or the end of input.
pub fn serve(config_file: Option<PathBuf>) -> ExitCode {
    let status = server::run(&mut std::io::stdin().lock(), config_file);
    transport::flush();
    status
}
