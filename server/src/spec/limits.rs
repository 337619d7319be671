//! The specification's limits on a skill, and ours on input.

pub const NAME: usize = 64;
pub const DESCRIPTION: usize = 1024;
pub const COMPATIBILITY: usize = 500;
pub const SKILL_LINES: usize = 500;
pub const SKILL_TOKENS: usize = 5000;
/// Anthropic's `skill-creator` advises a table of contents in a longer reference.
pub const REFERENCE_LINES: usize = 300;

/// An upload must be smaller than this, unpacked.
pub(crate) const PACKED_BYTES: u64 = 30_000_000;

/// claude.ai refuses an upload with more files than this.
pub const PACKED_FILES: usize = 200;
pub const BYTES_PER_TOKEN: usize = 4;

pub const FILE_BYTES: u64 = 8 << 20;
pub const MESSAGE_BYTES: usize = 64 << 20;
pub const FINDINGS_PER_FILE: usize = 1000;

/// A real tokenizer would multiply the server's memory and be exact for one model only.
pub fn estimate_tokens(bytes: usize) -> usize {
    bytes.div_ceil(BYTES_PER_TOKEN)
}
