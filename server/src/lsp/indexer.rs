//! The background thread. For each batch of changes it updates the index, rechecks the open
//! files, and then works on the report on closed files.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use ls_types::MessageType;
use rustc_hash::FxHashSet;

use super::diagnostics::Diagnostics;
use super::queue::Batch;
use super::report::Report;
use super::snapshot::Snapshot;
use super::state::SharedState;
use crate::document::Format;
use crate::host;
use crate::host::write;
use crate::text::paths;
use crate::text::words::code;
use crate::workspace::{ChangedPaths, Index};

/// Lets a burst of events, such as a checkout, make one batch.
const MIN_DELAY: Duration = Duration::from_millis(25);
const MAX_DELAY: Duration = Duration::from_secs(1);
/// The delay is this many times the last batch's duration, so a stream of changes leaves the core mostly idle.
const DELAY_FACTOR: u32 = 3;
/// Between polls, which stand in for watches that we could not get.
const MIN_POLL_INTERVAL: Duration = Duration::from_secs(2);
const MAX_POLL_INTERVAL: Duration = Duration::from_secs(60);
/// Within those limits, the interval is this many times the work since the last poll.
const POLL_FACTOR: u32 = 20;
/// Parsers recurse on nested input, so the thread gets the main thread's stack size.
const STACK_BYTES: usize = 8 << 20;

struct Indexer {
    state: SharedState,
    report: Report,
    /// The time spent working since the last poll.
    busy: Duration,
    next_poll: Option<Instant>,
}

pub fn start(state: SharedState) {
    let indexer =
        Indexer { state, report: Report::default(), busy: Duration::ZERO, next_poll: None };
    // In a pool of one, the parallel walk also stays on this thread and leaves the other cores free.
    match rayon::ThreadPoolBuilder::new().num_threads(1).stack_size(STACK_BYTES).build() {
        Ok(pool) => pool.spawn(move || indexer.run()),
        Err(error) => host::warn(&format!("The workspace cannot be indexed: {error}")),
    }
}

impl Indexer {
    fn run(mut self) {
        host::lower_thread_priority();
        let queue = self.state.lock().queue.clone();
        let (mut delay, mut has_failed) = (Duration::ZERO, false);
        loop {
            let deadline = self.report.next_deadline().or(self.next_poll);
            let batch = queue.pop(delay, deadline);
            let started = Instant::now();
            let polls = self.next_poll.take_if(|due| *due <= started).is_some();
            let round = || {
                if let Some(mut batch) = batch.or(polls.then(Batch::default)) {
                    batch.rescans |= has_failed || !self.state.lock().has_index;
                    self.apply(batch, polls);
                    delay = (started.elapsed() * DELAY_FACTOR).clamp(MIN_DELAY, MAX_DELAY);
                }
                self.report.advance(&self.snapshot(), &self.state);
            };
            let has_panicked = catch_unwind(AssertUnwindSafe(round)).is_err();
            if has_panicked {
                self.report = Report::default();
            }
            if has_panicked && !has_failed {
                let message = "skill-lsp failed while reading the workspace, so findings may be out \
                               of date until the files change. Please report this, with its log.";
                self.state.lock().snapshot.outbox.show_message(MessageType::ERROR, message.into());
            }
            has_failed = has_panicked;
            self.busy += started.elapsed();
            self.schedule_poll();
        }
    }

    fn schedule_poll(&mut self) {
        let state = self.state.lock();
        let needs_polls = state.watcher.has_gaps() && !state.editor_watches;
        if needs_polls && self.next_poll.is_none() && self.report.next_deadline().is_none() {
            let interval = (std::mem::take(&mut self.busy) * POLL_FACTOR)
                .clamp(MIN_POLL_INTERVAL, MAX_POLL_INTERVAL);
            self.next_poll = Some(Instant::now() + interval);
        }
    }

    fn apply(&mut self, mut batch: Batch, polls: bool) {
        let rereads_all = batch.rescans || polls;
        let is_disk_changed = rereads_all || !batch.disk_changes.is_empty();
        let disk_changes: ChangedPaths = batch.disk_changes.iter().cloned().collect();
        if is_disk_changed {
            let watcher = self.state.lock().watcher.clone();
            watcher.forget(&disk_changes);
            self.finish_relinks();
            self.state.lock().clear_file_cache();
            self.relocate_open_files();
        }
        let snapshot = self.snapshot();
        if batch.rescans {
            self.report.start_scan(&snapshot, self.state.lock().has_index);
        }
        let has_visible_change = is_disk_changed || !batch.visible_edits.is_empty();
        let mut affects_all = rereads_all
            || !batch.visible_edits.is_empty()
            || (snapshot.checks_closed_files() && may_affect_other_units(&snapshot, &disk_changes));
        let mut changed = batch.disk_changes;
        changed.extend(batch.visible_edits);
        let mut index = snapshot.workspace.index.clone();
        if has_visible_change {
            let changes = changed.iter().cloned().collect();
            let is_different;
            (index, is_different) = self.update_index(snapshot, &changes, rereads_all);
            affects_all |= is_different;
            self.report.forget_discovery();
        }
        for request in batch.index_requests {
            let _ = request.send(index.clone());
        }
        if has_visible_change || batch.rechecks_open_files {
            self.recheck_open_files();
        }
        if is_disk_changed {
            self.state.lock().refresh_hints_and_lenses();
        }
        changed.extend(batch.local_edits);
        let snapshot = self.snapshot();
        self.report.invalidate(&snapshot, &changed.into_iter().collect(), affects_all);
        self.report.add_requests(&mut batch.skills_requests);
    }

    /// Returns the new index, and whether it answers anything differently.
    fn update_index(
        &self,
        mut snapshot: Snapshot,
        changes: &ChangedPaths,
        rereads_all: bool,
    ) -> (Arc<Index>, bool) {
        let old = snapshot.workspace.index.clone();
        snapshot.workspace.files =
            Arc::new(self.state.lock().background_files().without_listings());
        let workspace = &snapshot.workspace;
        let plan = snapshot.index_plan();
        let index = Arc::new(match rereads_all {
            true => Index::build(workspace, &plan),
            false => old.update(workspace, &plan, changes),
        });
        snapshot.workspace.index = index.clone();
        let has_new_layout = rereads_all || !index.has_same_layout(&old);
        let may_change_scripts = rereads_all || !changes.iter().all(paths::is_markdown);
        let has_new_scripts = index.inherit_scripts(&snapshot.workspace, &old, may_change_scripts);

        let mut state = self.state.lock();
        state.snapshot.workspace.index = index.clone();
        state.has_index = true;
        if has_new_layout {
            state.snapshot.discovery_issues = Arc::default();
        }
        (index, has_new_layout || has_new_scripts)
    }

    /// A chain of symlinks works only once the link nearest to its end does, hence the repeats.
    fn finish_relinks(&self) {
        const MAX_CHAIN: usize = 3;
        let links = self.state.lock().relinks.clone();
        for link in std::iter::repeat_n(&links, MAX_CHAIN).flatten() {
            if let Err(error) = write::finish_relink(link) {
                let mut state = self.state.lock();
                state.relinks.retain(|known| known != link);
                let message = format!(
                    "The symlink {} could not be pointed at the new path: {error}. Please link it again.",
                    code(&link.path.to_string_lossy())
                );
                return state.snapshot.outbox.show_message(MessageType::ERROR, message);
            }
        }
    }

    fn relocate_open_files(&self) {
        let snapshot = self.state.lock().snapshot.clone();
        let workspace = &snapshot.workspace;
        for path in self.open_paths() {
            let (target, is_on_disk) =
                (workspace.canonical_skill_path(&path), workspace.files.probe(&path).is_some());
            self.state.lock().relocate(&path, target, is_on_disk);
        }
    }

    fn recheck_open_files(&self) {
        for path in self.open_paths() {
            let snapshot = self.state.lock().snapshot_for(&path);
            let Some(checked) = snapshot.workspace.buffers.get(&snapshot.canonical_path).cloned()
            else {
                continue;
            };
            let mut diagnostics = Diagnostics::check(&snapshot);
            if snapshot.workspace.index.has_pending_script_search() {
                snapshot.workspace.index.run_pending_script_searches(&self.snapshot().workspace);
                diagnostics = Diagnostics::check(&snapshot);
            }
            let mut state = self.state.lock();
            // An edit since the snapshot has had a check of its own.
            if state
                .open
                .get(&path)
                .is_some_and(|open| Arc::ptr_eq(&open.document, &checked.document))
            {
                state.publish_open_if_changed(&path, diagnostics);
            }
        }
    }

    fn open_paths(&self) -> Vec<PathBuf> {
        self.state.lock().open.keys().cloned().collect()
    }

    /// The whole workspace is read through a short-lived cache, which would otherwise hold all of it.
    fn snapshot(&self) -> Snapshot {
        let state = self.state.lock();
        let mut snapshot = state.snapshot.clone();
        snapshot.workspace.files = Arc::new(state.background_files());
        snapshot.workspace.is_interactive = false;
        snapshot
    }
}

/// Whether a change on disk can alter findings outside its own folder, even if the index stays the same.
fn may_affect_other_units(snapshot: &Snapshot, changes: &ChangedPaths) -> bool {
    let affected = snapshot.workspace.index.folders_affected_by(changes);
    let indexed: FxHashSet<&Path> =
        affected.flat_map(|folder| [&*folder.path, &*folder.canonical]).collect();
    // An open file counts by its edits, and other files count only if we parse them.
    let mut closed = changes.iter().filter(|path| !snapshot.editor_files.contains_key(*path));
    closed.any(|path| Format::of(path) != Format::Other || !indexed.contains(paths::parent(path)))
}
