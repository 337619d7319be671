//! Editor features, as plain data with byte offsets. Nothing here knows the protocol.

pub mod actions;
pub mod completion;
mod config_keys;
mod cursor;
pub(crate) mod discovery_issues;
pub mod hints;
pub mod hover;
mod known_keys;
mod markup;
pub mod navigation;
pub mod outline;
pub mod references;
pub mod rename;
