//! The home folder, what is set there, and the variables of this process.

use std::collections::BTreeMap;
use std::path::Path;
use std::path::PathBuf;

use crate::text::paths;

pub fn home_folder() -> Option<PathBuf> {
    std::env::home_dir().filter(|home| home.is_absolute()).map(|home| paths::normalize(&home))
}

pub fn is_home(path: &Path) -> bool {
    home_folder().is_some_and(|home| home == path)
}

pub fn variables() -> BTreeMap<String, String> {
    let text = |word: std::ffi::OsString| word.to_string_lossy().into_owned();
    std::env::vars_os().map(|(name, value)| (text(name), text(value))).collect()
}

/// Whether a program of this name is on `PATH`.
pub fn is_on_path(name: &str) -> bool {
    which::which(name).is_ok()
}
