//! Caches what higher layers work out about a path, for as long as the file cache lives.

use crate::spec::limits::FILE_BYTES;
use std::any::TypeId;
use std::path::Path;
use std::sync::Arc;

use super::Workspace;
use crate::document::{Document, Format};
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

struct Derived<T> {
    value: Arc<T>,
    /// The open manifests and schemas at the time. They change without the file cache.
    manifests: Vec<Arc<Document>>,
}

impl Workspace {
    /// The one value of this type for `path`. `compute` may read the disk, open manifests and open
    /// schemas, but neither the index nor other buffers.
    pub fn derived<T: Send + Sync + 'static>(
        &self,
        path: &Path,
        compute: impl FnOnce() -> T,
    ) -> Arc<T> {
        let documents = self.buffers.values().map(|buffer| &buffer.document);
        let manifests = documents
            .filter(|document| matches!(document.format, Format::Manifest | Format::Other));
        let key = (TypeId::of::<T>(), path.as_os_str().to_owned());
        let known = self.files.derived.get(&key).map(|known| known.clone());
        if let Some(known) = known.as_deref().and_then(|known| known.downcast_ref::<Derived<T>>())
            && known.manifests.iter().map(Arc::as_ptr).eq(manifests.clone().map(Arc::as_ptr))
        {
            return known.value.clone();
        }
        let value = Arc::new(compute());
        let derived = Derived { value: value.clone(), manifests: manifests.cloned().collect() };
        self.files.derived.insert(key, Arc::new(derived));
        value
    }
}

struct ContentHash(Option<u64>);

impl Workspace {
    /// Tells copies of a file on disk apart. `None` if it cannot be read.
    pub fn content_hash(&self, file: &Path) -> Option<u64> {
        self.derived(file, || {
            ContentHash(self.files.read_bytes(file, FILE_BYTES).ok().map(hash_content))
        })
        .0
    }

    /// Like `content_hash`, with an open buffer in place of its file.
    pub fn current_content_hash(&self, file: &Path) -> Option<u64> {
        match self.buffer(file) {
            Some(buffer) => Some(hash_content(buffer.document.text.clone().into())),
            None => self.content_hash(file),
        }
    }
}

/// Carriage returns and a byte order mark do not count.
fn hash_content(mut bytes: Vec<u8>) -> u64 {
    if bytes.contains(&b'\r') {
        bytes.retain(|byte| *byte != b'\r');
    }
    FxBuildHasher.hash_one(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes))
}
