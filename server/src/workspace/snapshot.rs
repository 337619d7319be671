//! A workspace as an owned value, which is cheap to copy and can go to another thread.

use std::path::PathBuf;
use std::sync::Arc;

use super::files::Files;
use super::index::Index;
use super::{Buffers, Workspace};
use crate::config::Options;

#[derive(Clone)]
pub struct Snapshot {
    pub files: Arc<dyn Files>,
    pub buffers: Arc<Buffers>,
    pub roots: Arc<Vec<PathBuf>>,
    pub index: Arc<Index>,
    pub options: Arc<Options>,
}

impl Snapshot {
    /// It has no buffers, and its index is empty.
    pub fn new(files: Arc<dyn Files>, roots: Vec<PathBuf>, options: Options) -> Self {
        Self {
            files,
            buffers: Arc::default(),
            roots: Arc::new(roots),
            index: Arc::default(),
            options: Arc::new(options),
        }
    }

    pub fn workspace(&self) -> Workspace<'_> {
        Workspace {
            files: &*self.files,
            buffers: &self.buffers,
            roots: &self.roots,
            catalog: &self.index,
            options: &self.options,
        }
    }
}
