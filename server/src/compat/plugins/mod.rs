//! What a client makes of a marketplace and of a plugin: whether it installs the plugin, and in
//! which folders it then looks for skills.

mod entry;
mod fault;
mod marketplace;
mod plugin;
mod skill_folders;

pub use entry::Entry;
pub use fault::{Effect, Fault, FaultKind};
pub use marketplace::Marketplace;
pub use plugin::{Plugin, may_contain_skill};
