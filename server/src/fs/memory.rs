//! A file system in memory, for tests and for the contents of a zip.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::{FileSystem, FileType, Metadata};
use crate::text::paths;

/// Adding an entry also adds the folders above it. Names are case-sensitive, and it has no links.
#[derive(Debug, Default)]
pub struct MemoryFs {
    nodes: BTreeMap<PathBuf, Node>,
}

#[derive(Debug)]
enum Node {
    File { bytes: Vec<u8>, is_executable: bool },
    Folder,
}

impl MemoryFs {
    pub fn add_file(&mut self, path: &Path, bytes: impl Into<Vec<u8>>, is_executable: bool) {
        self.add_folder(paths::parent(path));
        self.nodes.insert(path.into(), Node::File { bytes: bytes.into(), is_executable });
    }

    pub fn add_folder(&mut self, path: &Path) {
        self.nodes.extend(path.ancestors().map(|folder| (folder.into(), Node::Folder)));
    }

    fn node(&self, path: &Path) -> io::Result<&Node> {
        let missing = || io::Error::new(ErrorKind::NotFound, "no such file or directory");
        self.nodes.get(path).ok_or_else(missing)
    }
}

impl Node {
    fn file_type(&self) -> FileType {
        match self {
            Self::File { .. } => FileType::File,
            Self::Folder => FileType::Folder,
        }
    }
}

impl FileSystem for MemoryFs {
    fn read(&self, path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
        match self.node(path)? {
            Node::File { bytes, .. } => {
                Ok(bytes[..max_bytes.min(bytes.len() as u64) as usize].into())
            }
            Node::Folder => Err(ErrorKind::IsADirectory.into()),
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileType)>> {
        let Node::Folder = self.node(folder)? else { return Err(ErrorKind::NotADirectory.into()) };
        let descendants = self.nodes.range(folder.to_path_buf()..);
        Ok(descendants
            .take_while(|(path, _)| path.starts_with(folder))
            .filter(|(path, _)| path.parent() == Some(folder))
            .filter_map(|(path, node)| Some((path.file_name()?.into(), node.file_type())))
            .collect())
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let node = self.node(path)?;
        let (len, is_executable) = match node {
            Node::File { bytes, is_executable } => (bytes.len() as u64, *is_executable),
            Node::Folder => (0, true),
        };
        let file_type = node.file_type();
        Ok(Metadata { file_type, is_symlink: false, len, is_executable })
    }

    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        self.node(path).and(Err(ErrorKind::InvalidInput.into()))
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        self.node(path).map(|_| path.into())
    }
}
