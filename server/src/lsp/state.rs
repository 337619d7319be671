//! All that the server knows. Handlers and the indexer share it under one lock.

use std::path::PathBuf;
use std::sync::Arc;

use ls_types::request::{CodeLensRefresh, InlayHintRefreshRequest};
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::open_document::OpenDocument;
use super::queue::Queue;
use super::snapshot::Snapshot;
use crate::fs::FileSystem;
use crate::host::{EventKind, WatchEvent, Watcher};
use crate::refactor::Relink;
use crate::workspace::FileCache;

pub type SharedState = Arc<Mutex<State>>;

pub struct State {
    /// What a request about no particular document sees.
    pub snapshot: Snapshot,
    /// By the path that the editor knows them by.
    pub open: FxHashMap<PathBuf, OpenDocument>,
    /// For each closed file with diagnostics at the editor, a hash of them.
    pub published_closed: FxHashMap<PathBuf, u64>,
    /// False until the first scan has ended.
    pub has_index: bool,
    pub settings: SettingsSync,
    pub queue: Arc<Queue>,
    /// Some editors announce a watcher and then report only their own writes, so we watch as well.
    pub watcher: Arc<Watcher>,
    max_watches: usize,
    /// The editor has reported a change by another program, so it does watch.
    pub editor_watches: bool,
    /// The symlinks that need another target if the editor makes, or undoes, a recent rename.
    pub relinks: Vec<Relink>,
}

#[derive(Default)]
pub struct SettingsSync {
    /// The editor sent the workspace's settings unasked, so its answer for them is not used.
    pub were_pushed: bool,
    /// How often the editor has been asked.
    pub pulls: usize,
    /// Settings arrive repeatedly, and each problem in them is shown once.
    pub shown_problems: FxHashSet<String>,
}

impl State {
    pub fn new(snapshot: Snapshot, fs: Arc<dyn FileSystem>, max_watches: usize) -> Self {
        let queue = Arc::new(Queue::default());
        let events = queue.clone();
        let watcher = Watcher::new(fs, move |event| match event {
            WatchEvent::Changed(paths) => events.push(|batch| batch.disk_changes.extend(paths)),
            WatchEvent::Overflow => events.push(|batch| batch.rescans = true),
        });
        let mut state = Self {
            snapshot,
            open: FxHashMap::default(),
            published_closed: FxHashMap::default(),
            has_index: false,
            settings: SettingsSync::default(),
            queue,
            watcher: Arc::new(watcher),
            max_watches,
            editor_watches: false,
            relinks: Vec::new(),
        };
        state.clear_file_cache();
        state
    }

    /// For reading the whole workspace. It leaves a quarter of the watches to the open files.
    pub fn background_files(&self) -> FileCache {
        FileCache::new(self.watcher.file_system(self.max_watches / 4 * 3))
    }

    /// Takes in the editor's file events. Those about paths that were never read cost nothing.
    pub fn files_changed(&mut self, events: Vec<(PathBuf, EventKind)>) {
        let is_foreign = |(path, kind): &(PathBuf, _)| {
            *kind == EventKind::Modified && !self.open.contains_key(path)
        };
        self.editor_watches |= events.iter().any(is_foreign);
        let relevant = events
            .into_iter()
            .filter_map(|(path, kind)| Some([self.watcher.find(&path, kind)?, path]));
        let changed: Vec<PathBuf> = relevant.flatten().collect();
        if !changed.is_empty() {
            self.clear_file_cache();
            self.queue.push(|batch| batch.disk_changes.extend(changed));
        }
    }

    /// The cache holds little more than what the open files refer to, so it is dropped whole.
    /// Evicting single paths would need every spelling that symlinks give them.
    pub fn clear_file_cache(&mut self) {
        let fs = self.watcher.file_system(self.max_watches);
        self.snapshot.workspace.files = Arc::new(FileCache::new(fs));
        self.snapshot.discovery_issues = Arc::default();
    }

    pub fn expect_relinks<'a>(&mut self, links: impl Iterator<Item = &'a Relink>) {
        for link in links {
            self.relinks.retain(|known| known != link && *known != link.reversed());
            self.relinks.extend([link.clone(), link.reversed()]);
        }
    }

    pub fn change_roots(&mut self, added: Vec<PathBuf>, removed: &[PathBuf]) {
        let roots = Arc::make_mut(&mut self.snapshot.workspace.roots);
        roots.retain(|root| !removed.contains(root));
        roots.extend(added);
        // This gives back their watches.
        self.queue.push(|batch| batch.disk_changes.extend(removed.iter().cloned()));
        self.rescan();
    }

    /// For after the roots or the settings have changed.
    pub fn rescan(&mut self) {
        self.snapshot.discovery_issues = Arc::default();
        self.queue.push(|batch| batch.rescans = true);
    }

    /// Asks the editor to fetch hints and lenses again, since they depend on files and settings.
    pub fn refresh_hints_and_lenses(&self) {
        let Snapshot { editor, outbox, .. } = &self.snapshot;
        if editor.refreshes_hints && !self.open.is_empty() {
            outbox.request::<InlayHintRefreshRequest>((), drop);
        }
        if editor.refreshes_lenses && !self.open.is_empty() {
            outbox.request::<CodeLensRefresh>((), drop);
        }
    }
}
