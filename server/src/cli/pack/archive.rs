//! The bytes of the zip. They depend only on the files' names, contents and execute bits.

use std::io::{Cursor, Write};

use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use super::contents::Contents;
use crate::cli::Result;

pub fn zip(contents: &Contents) -> Result<Vec<u8>> {
    write(contents).map_err(|error| error.to_string())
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
