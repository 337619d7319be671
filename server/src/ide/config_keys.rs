//! Which keys may stand at a place in `skill-lsp.toml`, judged by the header above it.

use crate::config::{Config, ConfigKey, Override, Table, TextPattern};

/// The last table header before `offset`. Empty at the top level.
pub fn header_before(text: &str, offset: usize) -> &str {
    text[..offset]
        .lines()
        .rev()
        .map(str::trim)
        .find(|line| line.starts_with('['))
        .unwrap_or_default()
}

pub fn under(header: &str) -> Vec<ConfigKey> {
    if header.is_empty() {
        Config::keys()
    } else if header.contains("patterns") {
        TextPattern::keys()
    } else {
        Override::keys()
    }
}
