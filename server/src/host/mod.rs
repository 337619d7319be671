//! Everything that touches the disk: reading, finding, watching and writing files.

pub mod discover;
mod disk;
mod read;
mod siblings;
pub mod watch;
pub mod write;

pub use disk::Disk;
pub use read::{describe_error, read_document, read_summary, read_whole, real_path};
