//! Watches the folders that are read. A folder is watched first, so no change falls between the
//! read and the watch.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use notify::event::ModifyKind;
use notify::{
    Config, ErrorKind, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _,
};
use parking_lot::Mutex;
use rustc_hash::FxHashSet;

use super::log;
use super::observed::{EventKind, MAX_SYMLINK_HOPS, Node, ObservedPaths};
use crate::fs::{FileSystem, FileType, Metadata};
use crate::text::paths;
use crate::workspace::ChangedPaths;

/// Linux needs a watch for each folder. Windows cannot rename a folder above a watch, and macOS
/// allows few watches, so those two get a recursive watch on each outermost listed folder.
const IS_RECURSIVE: bool = !cfg!(target_os = "linux");

pub enum WatchEvent {
    /// Canonical paths.
    Changed(Vec<PathBuf>),
    /// The system has dropped events, so anything may have changed.
    Overflow,
}

pub struct Watcher {
    fs: Arc<dyn FileSystem>,
    observed: Arc<ObservedPaths>,
    /// `None` if the system refuses to watch.
    watches: Mutex<Option<Watches>>,
    has_gaps: AtomicBool,
}

struct Watches {
    system: RecommendedWatcher,
    folders: FxHashSet<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Entry,
    /// The path is a folder on the way to an entry.
    Parent,
    Listing,
}

/// An eighth of the watches that Linux allows the user, whose other programs need them too.
pub fn max_watches() -> usize {
    let allowed =
        std::fs::read_to_string("/proc/sys/fs/inotify/max_user_watches").unwrap_or_default();
    allowed.trim().parse().unwrap_or(8192) / 8
}

impl Watcher {
    pub fn new(fs: Arc<dyn FileSystem>, on_event: impl Fn(WatchEvent) + Send + 'static) -> Self {
        let observed = Arc::new(ObservedPaths::default());
        let filter = observed.clone();
        let handler = move |event: notify::Result<Event>| match event {
            Ok(event) if !event.need_rescan() => {
                let kind = match event.kind {
                    notify::EventKind::Modify(ModifyKind::Name(_)) => EventKind::Replaced,
                    notify::EventKind::Modify(_) => EventKind::Modified,
                    _ => EventKind::Replaced,
                };
                let changed: Vec<_> =
                    event.paths.iter().filter_map(|path| filter.find(path, kind)).collect();
                if !changed.is_empty() {
                    on_event(WatchEvent::Changed(changed));
                }
            }
            _ => on_event(WatchEvent::Overflow),
        };
        // Our own reads must not count as events.
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let system = RecommendedWatcher::new(handler, config).inspect_err(warn).ok();
        let watches = system.map(|system| Watches { system, folders: FxHashSet::default() });
        Self { fs, observed, has_gaps: watches.is_none().into(), watches: Mutex::new(watches) }
    }

    /// A file system that observes all that is read through it. It adds no watch past `max_watches`.
    pub fn file_system(self: &Arc<Self>, max_watches: usize) -> Arc<dyn FileSystem> {
        Arc::new(WatchedFs { watcher: self.clone(), max_watches })
    }

    /// Whether some folder has been left without a watch.
    pub fn has_gaps(&self) -> bool {
        self.has_gaps.load(Ordering::Relaxed)
    }

    /// The canonical form of an event's path, unless the event cannot change anything that was read.
    pub fn find(&self, path: &Path, kind: EventKind) -> Option<PathBuf> {
        self.observed.find(path, kind)
    }

    /// A changed folder or symlink may have been replaced, so the next read observes it afresh.
    pub fn forget(&self, changes: &ChangedPaths) {
        let mut watches = self.watches.lock();
        if self.observed.remove_nodes(changes)
            && let Some(Watches { system, folders }) = &mut *watches
        {
            for folder in folders.extract_if(|folder| changes.cover(folder)) {
                let _ = system.unwatch(&folder);
            }
        }
    }

    /// Observes the path, the folders above it and the targets of the symlinks on the way.
    /// Returns its canonical form.
    fn observe(
        &self,
        path: &Path,
        access: Access,
        max_watches: usize,
        hops: &mut usize,
    ) -> PathBuf {
        let is_listed = access == Access::Listing;
        let is_known = |path: &Path| {
            matches!(self.observed.node(path), Some(Node::Folder { is_listed: listed, max_watches: tried })
                if listed >= is_listed && tried >= max_watches)
        };
        if is_known(path) {
            return path.into();
        }
        let path = match path.parent().zip(path.file_name()) {
            Some((parent, name)) => {
                self.observe(parent, Access::Parent, max_watches, hops).join(name)
            }
            None => path.into(),
        };
        self.observed.add_name(&path);
        if let Ok(target) = self.fs.read_link(&path) {
            let target = paths::normalize(&paths::parent(&path).join(target));
            self.observed.add_node(&path, Node::Symlink { target: target.clone() });
            *hops += 1;
            return if *hops > MAX_SYMLINK_HOPS {
                path
            } else {
                self.observe(&target, access, max_watches, hops)
            };
        }
        if access != Access::Entry && !is_known(&path) {
            self.watch(&path, is_listed, max_watches);
            self.observed.add_node(&path, Node::Folder { is_listed, max_watches });
        }
        path
    }

    fn watch(&self, folder: &Path, is_listed: bool, max_watches: usize) {
        let mut watches = self.watches.lock();
        let Some(Watches { system, folders }) = &mut *watches else { return };
        let mut mode = RecursiveMode::NonRecursive;
        if IS_RECURSIVE {
            if !is_listed || folder.ancestors().any(|outer| folders.contains(outer)) {
                return;
            }
            for inner in folders.extract_if(|inner| paths::is_within(inner, folder)) {
                let _ = system.unwatch(&inner);
            }
            mode = RecursiveMode::Recursive;
        }
        if folders.contains(folder) {
            return;
        }
        if folders.len() >= max_watches {
            return self.has_gaps.store(true, Ordering::Relaxed);
        }
        match system.watch(folder, mode) {
            Ok(()) => _ = folders.insert(folder.into()),
            Err(error) if matches!(error.kind, ErrorKind::MaxFilesWatch) => {
                // The user's other programs need the watches too, so give them all back.
                warn(&error);
                *watches = None;
                self.has_gaps.store(true, Ordering::Relaxed);
            }
            // The folder is absent or unreadable. The watch on its parent sees that change.
            Err(_) => {}
        }
    }
}

struct WatchedFs {
    watcher: Arc<Watcher>,
    max_watches: usize,
}

impl WatchedFs {
    fn observing(&self, path: &Path, access: Access) -> &dyn FileSystem {
        self.watcher.observe(path, access, self.max_watches, &mut 0);
        &*self.watcher.fs
    }
}

impl FileSystem for WatchedFs {
    fn read(&self, path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
        self.observing(path, Access::Entry).read(path, max_bytes)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileType)>> {
        self.observing(folder, Access::Listing).list(folder)
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        self.observing(path, Access::Entry).metadata(path)
    }

    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        self.observing(path, Access::Entry).read_link(path)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        self.observing(path, Access::Entry).canonicalize(path)
    }
}

fn warn(error: &notify::Error) {
    log::warn(&format!(
        "Files cannot be watched ({error}), so they are reread every few seconds instead."
    ));
}
