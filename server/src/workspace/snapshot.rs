//! A workspace as an owned value, which is cheap to copy and can go to another thread.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::{Buffers, FileCache, Index, ResolvedPath, Workspace};
use crate::config::Options;
use crate::fs::FileSystem;

/// `Workspace` describes the fields.
#[derive(Clone)]
pub struct Snapshot {
    pub files: Arc<FileCache>,
    pub is_on_path: fn(&str) -> bool,
    pub buffers: Arc<Buffers>,
    pub roots: Arc<Vec<PathBuf>>,
    pub index: Arc<Index>,
    pub options: Arc<Options>,
    pub opened_through: Option<ResolvedPath>,
    pub is_interactive: bool,
    pub cancelled: Arc<AtomicBool>,
}

impl Snapshot {
    /// Starts with no buffers and an empty index, and takes every program to be installed.
    pub fn new(fs: Arc<dyn FileSystem>, roots: Vec<PathBuf>, options: Options) -> Self {
        Self {
            files: Arc::new(FileCache::new(fs)),
            is_on_path: |_| true,
            buffers: Arc::default(),
            roots: Arc::new(roots),
            index: Arc::default(),
            options: Arc::new(options),
            opened_through: None,
            is_interactive: false,
            cancelled: Arc::default(),
        }
    }

    pub fn workspace(&self) -> Workspace<'_> {
        Workspace {
            files: &self.files,
            is_on_path: self.is_on_path,
            buffers: &self.buffers,
            roots: &self.roots,
            catalog: &self.index,
            options: &self.options,
            opened_through: self.opened_through.as_ref(),
            is_interactive: self.is_interactive,
            cancelled: &self.cancelled,
        }
    }
}
