//! A file system in memory that panics or blocks when one file is read.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::{Condvar, Mutex};

use super::editor::Editor;
use super::project::Project;
use super::server::serve;
use crate::fs::{FileSystem, FileType, MemoryFs, Metadata};

pub struct FaultyFs {
    files: MemoryFs,
    faulty_file: PathBuf,
    fault: Mutex<Fault>,
    fault_changed: Condvar,
}

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    None,
    Panic,
    Block { has_reader: bool },
}

impl FaultyFs {
    pub fn panicking(project: &Project, path: &str) -> Arc<Self> {
        Self::new(project, path, Fault::Panic)
    }

    /// Reading the file blocks until `repair` is called.
    pub fn blocking(project: &Project, path: &str) -> Arc<Self> {
        Self::new(project, path, Fault::Block { has_reader: false })
    }

    fn new(project: &Project, path: &str, fault: Fault) -> Arc<Self> {
        let mut files = MemoryFs::default();
        for path in project.files() {
            files.add_file(&project.path(&path), project.read(&path), false);
        }
        let (faulty_file, fault) = (project.path(path), Mutex::new(fault));
        Arc::new(Self { files, faulty_file, fault, fault_changed: Condvar::new() })
    }

    pub fn wait_for_blocked_reader(&self) {
        let is_waiting = |fault: &mut Fault| *fault != Fault::Block { has_reader: true };
        self.fault_changed.wait_while(&mut self.fault.lock(), is_waiting);
    }

    pub fn repair(&self) {
        *self.fault.lock() = Fault::None;
        self.fault_changed.notify_all();
    }

    pub fn serve(self: &Arc<Self>, project: Project, checks_closed_files: bool) -> Editor {
        serve(self.clone(), project, checks_closed_files)
    }
}

impl FileSystem for FaultyFs {
    fn read(&self, path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
        if path == self.faulty_file {
            let mut fault = self.fault.lock();
            assert!(*fault != Fault::Panic, "asked to fail");
            if *fault != Fault::None {
                *fault = Fault::Block { has_reader: true };
                self.fault_changed.notify_all();
                self.fault_changed.wait_while(&mut fault, |fault| *fault != Fault::None);
            }
        }
        self.files.read(path, max_bytes)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileType)>> {
        self.files.list(folder)
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        self.files.metadata(path)
    }

    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        self.files.read_link(path)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        self.files.canonicalize(path)
    }
}
