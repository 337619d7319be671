//! Recognises a zip that `pack` wrote.

use std::io::Cursor;
use std::path::Path;

use zip::{DateTime, ZipArchive};

use crate::host;
use crate::spec::fields::SKILL_FILE;
use crate::spec::limits::PACKED_BYTES;

/// The skill's name, if `pack` wrote this file: it has one skill, and no entry has a real date.
pub fn skill_name(file: &Path) -> Option<String> {
    // Twice the limit on contents, to allow for the zip's headers.
    let bytes = host::files().read_bytes(file, 2 * PACKED_BYTES).unwrap_or_default();
    let mut zip = ZipArchive::new(Cursor::new(bytes)).ok()?;
    let name = zip.name_for_index(0)?.split('/').next()?.to_string();
    zip.index_for_name(&format!("{name}/{SKILL_FILE}"))?;
    let count = zip.len();
    let is_ours = |index| {
        zip.by_index_raw(index).is_ok_and(|entry| {
            entry.name().starts_with(&name) && entry.last_modified() == Some(DateTime::default())
        })
    };
    (0..count).all(is_ours).then_some(name)
}
