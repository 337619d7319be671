//! The indexer's queue. Work that arrives close together is merged into one batch.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use rustc_hash::FxHashSet;
use tokio::sync::oneshot;

use super::skills::Skills;
use crate::spec::client::Client;
use crate::workspace::Index;

#[derive(Default)]
pub struct Batch {
    /// Paths that have changed on disk.
    pub disk_changes: FxHashSet<PathBuf>,
    /// Open files with an edit that can change the findings of other files.
    pub visible_edits: FxHashSet<PathBuf>,
    /// Open files with any other edit.
    pub local_edits: FxHashSet<PathBuf>,
    pub rechecks_open_files: bool,
    /// The roots or the settings have changed, or file events were lost.
    pub rescans: bool,
    pub index_requests: Vec<oneshot::Sender<Arc<Index>>>,
    pub skills_requests: Vec<SkillsRequest>,
}

/// The client whose view of the skills is asked for, and where the answer goes.
pub type SkillsRequest = (Option<&'static Client>, oneshot::Sender<Skills>);

#[derive(Default)]
pub struct Queue {
    /// With the time of its first item.
    batch: Mutex<Option<(Batch, Instant)>>,
    is_filled: Condvar,
}

impl Batch {
    fn has_requests(&self) -> bool {
        !self.index_requests.is_empty() || !self.skills_requests.is_empty()
    }
}

impl Queue {
    pub fn push(&self, add: impl FnOnce(&mut Batch)) {
        let mut pending = self.batch.lock();
        let is_first = pending.is_none();
        let (batch, _) = pending.get_or_insert_with(|| (Batch::default(), Instant::now()));
        add(batch);
        if is_first || batch.has_requests() {
            self.is_filled.notify_one();
        }
    }

    /// Waits until the batch is `delay` old, or a request waits for it. `None` at `deadline`.
    pub fn pop(&self, delay: Duration, deadline: Option<Instant>) -> Option<Batch> {
        let mut pending = self.batch.lock();
        loop {
            let due = pending
                .as_ref()
                .map(|(batch, since)| if batch.has_requests() { *since } else { *since + delay });
            let now = Instant::now();
            if due.is_some_and(|due| due <= now) {
                return pending.take().map(|(batch, _)| batch);
            }
            match due.into_iter().chain(deadline).min() {
                Some(wake) if wake <= now => return None,
                Some(wake) => _ = self.is_filled.wait_until(&mut pending, wake),
                None => self.is_filled.wait(&mut pending),
            }
        }
    }
}
