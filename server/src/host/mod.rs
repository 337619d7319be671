//! Everything that touches the machine: the disk, its events, atomic writes and the environment.

mod disk;
mod draft;
pub(crate) mod environment;
mod interrupt;
mod log;
mod watch;
pub mod write;

pub use disk::Disk;
pub(crate) use log::warn;
pub(crate) use watch::{WatchEvent, Watcher};

use std::path::PathBuf;
use std::sync::Arc;

use crate::config::Options;
use crate::workspace::{FileCache, Snapshot};

/// A workspace on this machine's disk, with its `PATH`.
pub fn snapshot(roots: Vec<PathBuf>, options: Options) -> Snapshot {
    let is_on_path = environment::is_on_path;
    Snapshot { is_on_path, ..Snapshot::new(Arc::new(Disk), roots, options) }
}

/// The disk as it is now.
pub fn files() -> FileCache {
    FileCache::new(Arc::new(Disk))
}

/// Lets other threads go first. Only Linux keeps a priority for each thread.
pub(crate) fn lower_thread_priority() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::setpriority_process(None, 10);
}
