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
    /// The open manifests at the time. They change without the file cache.
    manifests: Vec<Arc<Document>>,
}

impl Workspace {
    /// The one value of this type for `path`. `compute` may read the disk and open manifests, but
    /// neither the index nor other buffers.
    pub fn derived<T: Send + Sync + 'static>(
        &self,
        path: &Path,
        compute: impl FnOnce() -> T,
    ) -> Arc<T> {
        let documents = self.buffers.values().map(|buffer| &buffer.document);
        let manifests = documents.filter(|document| document.format == Format::Manifest);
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
    /// Tells copies of a file on disk apart. Carriage returns do not count. `None` if it cannot be read.
    pub fn content_hash(&self, file: &Path) -> Option<u64> {
        let read = || {
            let mut bytes = self.files.read_bytes(file, FILE_BYTES).ok()?;
            bytes.retain(|byte| *byte != b'\r');
            Some(FxBuildHasher.hash_one(bytes))
        };
        self.derived(file, || ContentHash(read())).0
    }
}
