//! Watches the paths that are read, and tells which file events concern them.
//!
//! A folder is watched before it is read, so no change falls between the read and the watch.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use dashmap::DashMap;
use notify::{
    Config, ErrorKind, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _,
};
use parking_lot::Mutex;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::log;
use crate::fs::{FileSystem, FileType, Metadata};
use crate::text::paths;
use crate::workspace::ChangedPaths;

/// The limit of Linux, which ends a loop of symlinks.
const MAX_SYMLINK_HOPS: usize = 40;
/// Linux needs a watch for each folder. Windows cannot rename a folder above a watch, and macOS
/// allows few watches, so those two get a recursive watch on each outermost folder.
const IS_RECURSIVE: bool = !cfg!(target_os = "linux");

pub enum WatchEvent {
    /// Canonical paths.
    Changed(Vec<PathBuf>),
    /// The system has dropped events, so anything may have changed.
    Overflow,
}

pub struct Watcher {
    fs: Arc<dyn FileSystem>,
    observed: Arc<Observed>,
    /// `None` if the system refuses to watch.
    watches: Mutex<Option<Watches>>,
}

struct Watches {
    system: RecommendedWatcher,
    folders: FxHashSet<PathBuf>,
}

/// What has been read, by the path with the symlinks above its last part followed.
#[derive(Default)]
struct Observed(DashMap<OsString, Observation, FxBuildHasher>);

#[derive(Clone)]
struct Observation {
    interest: Interest,
    link_target: Option<PathBuf>,
    /// The highest limit under which a watch was tried.
    max_watches: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Interest {
    Itself,
    /// A folder with an observed entry.
    SomeEntries,
    /// A folder that was listed.
    AllEntries,
}

impl Watcher {
    pub fn new(fs: Arc<dyn FileSystem>, on_event: impl Fn(WatchEvent) + Send + 'static) -> Self {
        let observed = Arc::new(Observed::default());
        let filter = observed.clone();
        let handler = move |event: notify::Result<Event>| match event {
            Ok(event) if !event.need_rescan() => {
                let changed: Vec<_> =
                    event.paths.iter().filter_map(|path| filter.find(path)).collect();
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
        Self { fs, observed, watches: Mutex::new(watches) }
    }

    /// A file system that observes all that is read through it. It adds no watch past `max_watches`.
    pub fn file_system(self: &Arc<Self>, max_watches: usize) -> Arc<dyn FileSystem> {
        Arc::new(WatchedFs { watcher: self.clone(), max_watches })
    }

    /// The canonical form of an event's path, unless the event cannot change anything that was read.
    pub fn find(&self, path: &Path) -> Option<PathBuf> {
        self.observed.find(path)
    }

    /// A changed folder or symlink may have been replaced, so the next read observes it afresh.
    pub fn forget(&self, changes: &ChangedPaths) {
        if changes.iter().all(|path| self.observed.get(path).is_none()) {
            return;
        }
        if let Some(Watches { system, folders }) = &mut *self.watches.lock() {
            for folder in folders.extract_if(|folder| changes.cover(folder)) {
                let _ = system.unwatch(&folder);
            }
        }
        self.observed.0.retain(|path, _| !changes.cover(Path::new(path)));
    }

    /// Observes the path, the folders above it and the targets of the symlinks on the way.
    /// Returns its canonical form.
    fn observe(
        &self,
        path: &Path,
        interest: Interest,
        max_watches: usize,
        hops: &mut usize,
    ) -> PathBuf {
        let is_enough =
            |known: &Observation| known.interest >= interest && known.max_watches >= max_watches;
        if self
            .observed
            .get(path)
            .is_some_and(|known| is_enough(&known) && known.link_target.is_none())
        {
            return path.into();
        }
        let path = match path.parent().zip(path.file_name()) {
            Some((parent, name)) => {
                self.observe(parent, Interest::SomeEntries, max_watches, hops).join(name)
            }
            None => path.into(),
        };
        let known = self.observed.get(&path);
        // An entry of a listed folder needs no record of its own, which saves one for each file.
        let is_covered =
            interest == Interest::Itself && self.observed.is_listed(paths::parent(&path));
        let link_target = match &known {
            Some(known) => known.link_target.clone(),
            None => self
                .fs
                .read_link(&path)
                .ok()
                .map(|target| paths::normalize(&paths::parent(&path).join(target))),
        };
        if !known.as_ref().is_some_and(is_enough) && (!is_covered || link_target.is_some()) {
            let interest = known.map_or(interest, |known| known.interest.max(interest));
            if interest > Interest::Itself && link_target.is_none() {
                self.watch(&path, interest, max_watches);
            }
            let new = Observation { interest, link_target: link_target.clone(), max_watches };
            let mut entry = self.observed.0.entry(path.clone().into()).or_insert(new);
            (entry.interest, entry.max_watches) =
                (entry.interest.max(interest), entry.max_watches.max(max_watches));
        }
        match link_target {
            Some(target) if *hops < MAX_SYMLINK_HOPS => {
                *hops += 1;
                self.observe(&target, interest, max_watches, hops)
            }
            _ => path,
        }
    }

    fn watch(&self, folder: &Path, interest: Interest, max_watches: usize) {
        let mut watches = self.watches.lock();
        let Some(Watches { system, folders }) = &mut *watches else { return };
        let is_wanted = match IS_RECURSIVE {
            true => {
                interest == Interest::AllEntries
                    && !folder.ancestors().any(|outer| folders.contains(outer))
            }
            false => folders.len() < max_watches && !folders.contains(folder),
        };
        if !is_wanted {
            return;
        }
        let mode =
            if IS_RECURSIVE { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
        if IS_RECURSIVE {
            for inner in folders.extract_if(|inner| paths::is_within(inner, folder)) {
                let _ = system.unwatch(&inner);
            }
        }
        match system.watch(folder, mode) {
            Ok(()) => _ = folders.insert(folder.into()),
            Err(error) if matches!(error.kind, ErrorKind::MaxFilesWatch) => {
                // Other programs of the user need the watches too, so give them all back.
                warn(&error);
                *watches = None;
            }
            // The folder is absent or unreadable. The watch on its parent sees that change.
            Err(_) => {}
        }
    }
}

impl Observed {
    fn get(&self, path: &Path) -> Option<Observation> {
        Some(self.0.get(path.as_os_str())?.clone())
    }

    fn is_listed(&self, folder: &Path) -> bool {
        self.get(folder).is_some_and(|known| known.interest == Interest::AllEntries)
    }

    fn find(&self, path: &Path) -> Option<PathBuf> {
        let parent = self.follow_links(path.parent()?, &mut 0)?;
        let path = parent.join(path.file_name()?);
        (self.is_listed(&parent) || self.get(&path).is_some()).then_some(path)
    }

    /// The canonical form of an observed folder, found without reading the disk.
    fn follow_links(&self, folder: &Path, hops: &mut usize) -> Option<PathBuf> {
        let Some((parent, name)) = folder.parent().zip(folder.file_name()) else {
            return Some(folder.into());
        };
        let folder = self.follow_links(parent, hops)?.join(name);
        let Some(target) = self.get(&folder)?.link_target else { return Some(folder) };
        *hops += 1;
        if *hops > MAX_SYMLINK_HOPS { None } else { self.follow_links(&target, hops) }
    }
}

struct WatchedFs {
    watcher: Arc<Watcher>,
    max_watches: usize,
}

impl WatchedFs {
    fn observing(&self, path: &Path, interest: Interest) -> &dyn FileSystem {
        self.watcher.observe(path, interest, self.max_watches, &mut 0);
        &*self.watcher.fs
    }
}

impl FileSystem for WatchedFs {
    fn read(&self, path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
        self.observing(path, Interest::Itself).read(path, max_bytes)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileType)>> {
        self.observing(folder, Interest::AllEntries).list(folder)
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        self.observing(path, Interest::Itself).metadata(path)
    }

    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        self.observing(path, Interest::Itself).read_link(path)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        self.observing(path, Interest::Itself).canonicalize(path)
    }
}

fn warn(error: &notify::Error) {
    log::warn(&format!(
        "Files cannot be watched ({error}). Changes by other programs will show when the editor \
         reports them, or when a file is opened or saved."
    ));
}
