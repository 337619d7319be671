//! Everything that touches the disk: reading, finding, watching and writing files.

pub mod discover;
mod disk;
mod read;
mod scoped;
mod siblings;
pub mod watch;
pub mod write;

pub use disk::Disk;
pub use read::{describe_error, read_document, read_summary, read_whole, real_path};
pub use scoped::Scoped;

/// Lets other threads go first. Only Linux keeps a priority for each thread.
pub fn lower_thread_priority() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::setpriority_process(None, 10);
}
