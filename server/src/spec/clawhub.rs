//! ClawHub, the registry of OpenClaw's skills.

/// The keys of `metadata` that ClawHub reads.
pub const BLOCKS: [&str; 3] = ["openclaw", "clawdbot", "clawdis"];
/// The files that ClawHub's tools leave in a skill's folder.
pub const FILES: [&str; 4] = ["_meta.json", ".clawhub", ".clawdhub", ".clawhubignore"];
