//! Caches what higher layers work out about a folder, for as long as the file cache lives.

use std::any::TypeId;
use std::path::Path;
use std::sync::Arc;

use super::Workspace;
use crate::document::{Document, Format};

struct Derived<T> {
    value: Arc<T>,
    /// The open manifests at the time. They change without the file cache.
    manifests: Vec<Arc<Document>>,
}

impl Workspace {
    /// The one value of this type for `folder`. `compute` may read the disk and open manifests, but
    /// neither the index nor other buffers.
    pub fn derived<T: Send + Sync + 'static>(
        &self,
        folder: &Path,
        compute: impl FnOnce() -> T,
    ) -> Arc<T> {
        let documents = self.buffers.values().map(|buffer| &buffer.document);
        let manifests = documents.filter(|document| document.format == Format::Manifest);
        let key = (TypeId::of::<T>(), folder.as_os_str().to_owned());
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
