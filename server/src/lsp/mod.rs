//! The language server: a shell that turns protocol messages into calls of `lint` and `ide`.

mod actions;
mod backend;
mod capabilities;
mod convert;
mod diagnostics;
mod documents;
mod editor_support;
mod features;
mod frames;
pub mod guard;
mod indexer;
mod leftovers;
mod new_skill;
mod open_document;
mod outbox;
mod proposed_rename;
mod queue;
mod refactorings;
mod report;
mod service;
mod session;
mod settings;
mod skills;
mod snapshot;
mod state;
mod stdio;
mod tasks;
mod uri;
mod workspace_edit;

use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use tower_lsp_server::{LspService, Server};

use self::backend::Backend;
use self::guard::Guard;
use self::outbox::Outbox;
use self::service::Service;
use self::session::Session;
pub use self::session::Setup;
use crate::host::{self, Disk};

/// Enough that a long search holds up no other request. A burst would otherwise make hundreds.
const MAX_BLOCKING_THREADS: usize = 4;
/// After the end of input, how long unfinished requests and an editor that does not read may take.
const EXIT_DEADLINE: Duration = Duration::from_secs(10);

/// Serves standard input and output until `exit` or the end of input.
pub fn serve(config_file: Option<PathBuf>) -> ExitCode {
    let exit_late = |status: u8| {
        std::thread::sleep(EXIT_DEADLINE);
        std::process::exit(status.into());
    };
    let setup = Setup { fs: Arc::new(Disk), config_file, max_watches: host::max_watches() };
    let input = BufReader::new(io::stdin());
    match stdio::unbuffered_stdout().and_then(|output| run(setup, input, output, exit_late)) {
        Ok(status) => status.into(),
        Err(error) => {
            host::warn(&format!("The server cannot start: {error}"));
            ExitCode::FAILURE
        }
    }
}

/// Returns the exit status. `on_input_end` gets it earlier, on the thread that reads the input.
pub fn run(
    setup: Setup,
    input: impl BufRead + Send + 'static,
    output: impl Write + Unpin,
    on_input_end: impl FnOnce(u8) + Send + 'static,
) -> io::Result<u8> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .max_blocking_threads(MAX_BLOCKING_THREADS)
        .build()?;
    let guard = Guard::default();
    let raw_uris = guard.raw_uris.clone();
    let (frames, status) = stdio::read_on_thread(input, guard, on_input_end);
    runtime.block_on(async {
        let backend =
            |client| Backend { session: Session::new(Outbox::new(client), setup), raw_uris };
        let (service, socket) = LspService::build(backend)
            .custom_method(capabilities::SKILLS, Backend::skills)
            .custom_method(capabilities::NEW_SKILL, Backend::new_skill)
            .custom_method(capabilities::NEW_SKILL_FOLDERS, Backend::new_skill_folders)
            .finish();
        let service = Service::new(service);
        let input = stdio::reader(frames, service.drained());
        // At a limit, an edit would wait for the slow requests before it.
        let server =
            Server::new(input, stdio::BlockingWriter(output), socket).concurrency_level(usize::MAX);
        server.serve(service).await;
    });
    // Dropping the runtime would wait for the workers of cancelled requests.
    runtime.shutdown_background();
    Ok(status.try_recv().unwrap_or(1))
}
