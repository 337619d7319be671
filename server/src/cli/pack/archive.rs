//! The bytes of the zip. They depend only on the files' names, contents and execute bits.

use std::io::{Cursor, Write};
use std::path::Path;

use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipArchive, ZipWriter};

use super::contents::Contents;
use crate::cli::Result;
use crate::host;
use crate::spec::fields::SKILL_FILE;
use crate::spec::limits::PACKED_BYTES;

pub fn zip(contents: &Contents) -> Result<Vec<u8>> {
    write(contents).map_err(|error| error.to_string())
}

/// The skill's name, if `pack` wrote this file: it has one skill, and no entry has a real date.
pub fn skill_in_pack(file: &Path) -> Option<String> {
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

fn write(contents: &Contents) -> ZipResult<Vec<u8>> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::default())
        .system(System::Unix);
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for file in &contents.files {
        let mode = if file.is_executable { 0o755 } else { 0o644 };
        writer.start_file(contents.in_zip(&file.path), options.unix_permissions(mode))?;
        writer.write_all(&file.bytes)?;
    }
    Ok(writer.finish()?.into_inner())
}
