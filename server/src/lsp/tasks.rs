//! Slow requests. Each runs on a worker thread with a snapshot, and can be cancelled.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Once};

use tower_lsp_server::jsonrpc::{Error, ErrorCode, Result};

use super::snapshot::Snapshot;

const MAX_SEARCH_THREADS: usize = 4;
/// The protocol's code for a valid request that could not be carried out.
const REQUEST_FAILED: i64 = -32803;

/// tower-lsp cancels a request by dropping its future, which drops this.
struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

pub async fn spawn<T: Send + 'static>(
    mut snapshot: Snapshot,
    work: impl FnOnce(Snapshot) -> T + Send + 'static,
) -> Result<T> {
    static POOL: Once = Once::new();
    POOL.call_once(|| {
        // One core is left to the typing.
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = (cores - 1).clamp(1, MAX_SEARCH_THREADS);
        let _ = rayon::ThreadPoolBuilder::new().num_threads(threads).build_global();
    });
    let cancellation = CancelOnDrop(Arc::default());
    snapshot.workspace.cancelled = cancellation.0.clone();
    snapshot.workspace.is_interactive = false;
    let task = tokio::task::spawn_blocking(move || {
        (!snapshot.workspace.is_cancelled()).then(|| work(snapshot))
    });
    task.await.ok().flatten().ok_or_else(internal_error)
}

/// The answer to a request that ended in a panic.
pub fn internal_error() -> Error {
    let message = "skill-lsp failed on this request. Please report it, with its log.".into();
    Error { message, ..Error::internal_error() }
}

pub fn refusal(reason: String) -> Error {
    Error { code: ErrorCode::ServerError(REQUEST_FAILED), message: reason.into(), data: None }
}
