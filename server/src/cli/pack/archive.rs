//! The bytes of the zip. They depend only on the files' names, contents and execute bits.

use std::io::{Cursor, Write};
use std::path::Path;

use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipArchive, ZipWriter};

use super::contents::Contents;
use crate::cli::Result;
use crate::host;
use crate::spec::limits::PACKED_BYTES;
use crate::text::paths;
use crate::workspace::Skill;

pub fn zip(contents: &Contents) -> Result<Vec<u8>> {
    write(contents).map_err(|error| error.to_string())
}

pub fn is_pack_of(file: &Path, skill: &Skill) -> bool {
    // Twice the limit on contents, to allow for the zip's headers.
    let bytes = host::files().read_bytes(file, 2 * PACKED_BYTES).unwrap_or_default();
    let entry = format!("{}/{}", skill.folder_name(), paths::file_name(&skill.file));
    ZipArchive::new(Cursor::new(bytes)).is_ok_and(|zip| zip.index_for_name(&entry).is_some())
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
