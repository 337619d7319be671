//! Everything that touches the disk: reading, watching, and applying a `Change`.

mod disk;
mod draft;
pub(crate) mod environment;
mod interrupt;
mod ledger;
mod log;
mod read;
pub mod watch;
pub mod write;

pub use disk::Disk;
pub(crate) use ledger::{Ledger, Query};
pub(crate) use log::warn;
pub(crate) use read::{
    describe_error, is_regular_file, read_at_most, read_document, read_item, read_whole,
};

/// Lets other threads go first. Only Linux keeps a priority for each thread.
pub(crate) fn lower_thread_priority() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::setpriority_process(None, 10);
}
