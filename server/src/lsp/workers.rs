//! Requests that read more than one skill. Each runs on a snapshot beside the typing, with an index
//! and files as fresh as the disk, and can be cancelled.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use crossbeam_channel::{RecvTimeoutError, Sender};
use ls_types::MessageType;
use lsp_server::{ErrorCode, RequestId, Response, ResponseError};
use serde_json::Value;

use super::guard::error;
use super::requests::failure;
use super::state::{Shared, State};
use super::view::View;
use super::{leftovers, transport};
use crate::document::Document;
use crate::host::{self, Disk};
use crate::refactor::Change;
use crate::workspace::Index;
use crate::workspace::files::{Extent, Files};

/// Enough that a long search holds up no other request.
const WORKERS: usize = 3;
const MOST_SEARCH_THREADS: usize = 4;
/// How often a request that may be repeated is, if the text keeps changing under it.
const ATTEMPTS: usize = 3;
const CANCEL_CHECK: Duration = Duration::from_millis(50);
/// At the end, how long unanswered requests are waited for.
const FINISH_TIMEOUT: Duration = Duration::from_secs(10);

pub type Answer = Result<Value, ResponseError>;
/// It adds each change whose edits are in its answer to the list.
pub type Work = Box<dyn Fn(&View, &mut Vec<Change>) -> Answer + Send>;

pub struct Job {
    pub id: RequestId,
    pub view: View,
    pub work: Work,
    pub delivery: Delivery,
    /// Otherwise the index that the view has will do.
    pub needs_index: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Delivery {
    /// The answer is the response. It depends on a position, so it cannot be worked out again.
    Respond,
    /// The answer is the response, and is worked out again if a text has changed meanwhile.
    RespondOrRepeat,
    /// The answer is a code action. The user may never choose it, so its leftovers are not announced.
    Offer,
    /// The answer is an edit for the editor to apply, and the response is empty.
    ApplyEdit,
}

pub struct Workers {
    shared: Shared,
    queue: OnceLock<Sender<(Job, Arc<Disk>)>>,
}

impl Workers {
    pub fn new(shared: Shared) -> Self {
        Self { shared, queue: OnceLock::new() }
    }

    pub fn add(&self, job: Job) {
        let disk = Arc::new(Disk::default());
        self.shared.lock().requests.incoming.register(job.id.clone(), disk.clone());
        let _ = self.queue.get_or_init(|| self.start()).send((job, disk));
    }

    /// Waits for the answers that are still owed.
    pub fn finish(&self) {
        let deadline = Instant::now() + FINISH_TIMEOUT;
        while self.shared.lock().requests.incoming.has_pending() && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    fn start(&self) -> Sender<(Job, Arc<Disk>)> {
        // One core is left to the typing.
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let _ = rayon::ThreadPoolBuilder::new()
            .num_threads((cores - 1).clamp(1, MOST_SEARCH_THREADS))
            .build_global();
        let (sender, receiver) = crossbeam_channel::unbounded();
        for _ in 0..WORKERS {
            let (shared, receiver) = (self.shared.clone(), receiver.clone());
            std::thread::spawn(move || {
                for (job, disk) in receiver {
                    run(&shared, job, disk);
                }
            });
        }
        sender
    }
}

fn run(shared: &Shared, mut job: Job, mut disk: Arc<Disk>) {
    for attempt in 1..=ATTEMPTS {
        let mut changes = Vec::new();
        let work = || attempt_once(shared, &mut job, disk.clone(), &mut changes);
        let mut answer = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(failure()));
        let is_disk_same = edited(&changes).all(|source| {
            job.view.editors.contains_key(&source.path)
                || host::read_document(&source.path, Extent::Whole).text == source.text
        });

        let mut unedited = Vec::new();
        if job.delivery != Delivery::Offer {
            unedited.extend(changes.iter().flat_map(|change| job.view.leftovers(change)));
        }

        let state = &mut *shared.lock();
        if state.requests.incoming.complete(&job.id).is_none() {
            return;
        }
        let is_current =
            changes.is_empty() || (is_disk_same && are_buffers_same(state, &job.view, &changes));
        if !is_current && job.delivery == Delivery::RespondOrRepeat && attempt < ATTEMPTS {
            (job.view, disk) = (state.view.clone(), Arc::default());
            state.requests.incoming.register(job.id.clone(), disk.clone());
            continue;
        } else if !is_current {
            answer = Err(error(
                ErrorCode::ContentModified,
                "A file changed meanwhile. Please try again.",
            ));
        } else if job.delivery != Delivery::RespondOrRepeat
            && let Some(offer) = changes.iter().find_map(|change| job.view.offer(change))
        {
            state.view.last_offer = Some(Arc::new(offer));
        }
        if let (Ok(edit), Delivery::ApplyEdit) = (&mut answer, job.delivery) {
            apply_edit(state, edit.take());
        }
        let is_made = answer.is_ok();
        transport::send(Response { id: job.id, response_result: answer });
        if is_made {
            leftovers::tell(&unedited);
        }
        return;
    }
}

fn attempt_once(
    shared: &Shared,
    job: &mut Job,
    disk: Arc<Disk>,
    changes: &mut Vec<Change>,
) -> Answer {
    if disk.is_cancelled() {
        return Ok(Value::Null);
    }
    if job.needs_index {
        job.view.snapshot.index = fresh_index(shared, &disk)?;
    }
    job.view.snapshot.files = disk;
    (job.work)(&job.view, changes)
}

fn fresh_index(shared: &Shared, disk: &Disk) -> Result<Arc<Index>, ResponseError> {
    let (sender, index) = crossbeam_channel::bounded(1);
    let mut state = shared.lock();
    state.for_indexer.waiters.push(sender);
    state.indexer.sweep();
    drop(state);
    // The first scan may take seconds, and a cancelled request must not keep its worker that long.
    loop {
        match index.recv_timeout(CANCEL_CHECK) {
            Err(RecvTimeoutError::Timeout) if !disk.is_cancelled() => {}
            received => return received.map_err(|_| failure()),
        }
    }
}

/// Asks the editor to make an edit. If it cannot, the user is told why.
pub fn apply_edit(state: &mut State, edit: Value) {
    state.ask("workspace/applyEdit", serde_json::json!({ "edit": edit }), |_, answer| {
        if let Some(reason) = answer.as_ref().and_then(|answer| answer["failureReason"].as_str()) {
            let message = format!("The editor did not make the edit: {reason}");
            transport::show_message(MessageType::ERROR, message);
        }
    });
}

fn edited(changes: &[Change]) -> impl Iterator<Item = &Arc<Document>> {
    let leftovers = changes.iter().flat_map(|change| &change.leftovers);
    let doubtful = leftovers.filter(|leftover| leftover.replacement.is_some());
    changes.iter().flat_map(Change::sources).chain(doubtful.map(|leftover| &leftover.document))
}

/// Whether the editor still has the texts that the changes were computed from.
fn are_buffers_same(state: &State, view: &View, changes: &[Change]) -> bool {
    let origin = view.snapshot.buffers.get(&view.place).map(|buffer| &buffer.document);
    edited(changes).chain(origin).all(|source| match view.editors.get(&source.path) {
        Some(editor) => state.open.get(&editor.path).is_some_and(|open| {
            open.version == editor.version && open.document.text == source.text
        }),
        None => state
            .view
            .snapshot
            .buffers
            .get(&source.path)
            .is_none_or(|buffer| buffer.document.text == source.text),
    })
}
