//! Everything that touches the machine: the disk, its events, atomic writes and the environment.

mod disk;
pub mod environment;
pub mod git_config;
mod interrupt;
mod log;
mod observed;
mod staged_file;
mod watch;
pub mod write;

pub use disk::Disk;
pub use log::warn;
pub use observed::EventKind;
pub use watch::{WatchEvent, Watcher, max_watches};

use std::path::PathBuf;
use std::sync::Arc;

use crate::config::Options;
use crate::workspace::{FileCache, Workspace};

/// A workspace on this machine's disk, with its `PATH` and git's settings.
pub fn workspace(roots: Vec<PathBuf>, options: Options) -> Workspace {
    let is_on_path = environment::is_on_path;
    Workspace {
        is_on_path,
        is_home: environment::is_home,
        ignore_settings: git_config::ignore_settings,
        ..Workspace::new(Arc::new(Disk), roots, options)
    }
}

/// The disk as it is now.
pub fn files() -> FileCache {
    FileCache::new(Arc::new(Disk))
}

/// Lets other threads go first. Only Linux keeps a priority for each thread.
pub fn lower_thread_priority() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::setpriority_process(None, 10);
}
