//! Files that need not be text.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use super::read::describe_error;

/// False for a pipe, a socket or a device. Opening one of those may wait forever.
pub fn is_regular_file(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| metadata.is_file())
}

pub fn read_at_most(path: &Path, most: u64) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes));
    read.map_err(|error| describe_error(&error))?;
    Ok(bytes)
}
