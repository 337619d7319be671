//! All that the server knows. Other threads lock it only to take a snapshot or to hand in a result.

use std::path::PathBuf;
use std::sync::Arc;

use crossbeam_channel::Sender;
use lsp_server::{ReqQueue, Response};
use parking_lot::{Mutex, MutexGuard};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use serde_json::Value;

use super::client::Client;
use super::documents::Open;
use super::progress::Progress;
use super::view::View;
use super::{settings, transport, uri};
use crate::config::Options;
use crate::host::watch::Waker;
use crate::host::{Disk, Ledger, Query};
use crate::workspace::dependencies::{Changes, Dependency};
use crate::workspace::readers::Surveys;
use crate::workspace::{Index, Snapshot};

pub struct State {
    pub view: View,
    /// The cache that open documents are checked against, and its record of what was read.
    pub disk: Arc<Disk>,
    pub ledger: Arc<Ledger>,
    /// Open documents ask for them, and the indexer makes them.
    pub surveys: Arc<Surveys>,
    /// By the path that the editor knows them by.
    pub open: FxHashMap<PathBuf, Open>,
    /// Open documents whose diagnostics may be out of date.
    pub stale: FxHashSet<PathBuf>,
    /// What has changed since the refresher took its snapshot, while it is checking one.
    pub changes_during_recheck: Option<Vec<Arc<Changes>>>,
    /// For each closed file with diagnostics at the editor, a hash of them.
    pub published_closed: FxHashMap<PathBuf, u64>,
    pub has_index: bool,
    pub for_indexer: IndexerWork,
    pub indexer: Waker,
    pub refresher: Waker,
    pub progress: Option<Progress>,
    /// The settings that came with `initialize`, until they have been applied.
    pub initial_settings: Option<Value>,
    /// A worker's `Disk` for each request that it has yet to answer, and what we have asked.
    pub requests: ReqQueue<Arc<Disk>, OnAnswer>,
}

/// What the indexer has yet to take in.
#[derive(Default)]
pub struct IndexerWork {
    /// From open documents.
    pub changes: Changes,
    /// Other skills are open than those that the index was built for.
    pub has_new_plan: bool,
    /// The roots or the settings are others.
    pub must_restart: bool,
    /// Files that have been closed, and still show the diagnostics of their buffer.
    pub closed: Vec<PathBuf>,
    /// Requests that wait for an index of the disk as it is now.
    pub waiters: Vec<Sender<Arc<Index>>>,
}

/// Called with the result of one of our requests, or with `None` for an error.
pub type OnAnswer = fn(&mut State, Option<Value>);

#[derive(Clone)]
pub struct Shared(Arc<Mutex<State>>);

impl Shared {
    pub fn new(state: State) -> Self {
        Self(Arc::new(Mutex::new(state)))
    }

    /// A panic under the lock costs that one call.
    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock()
    }
}

impl State {
    /// From the parameters of `initialize`.
    pub fn new(params: &Value, config_file: Option<PathBuf>) -> Self {
        let mut roots = folders_in(&params["workspaceFolders"]);
        if roots.is_empty() {
            roots.extend(params["rootUri"].as_str().and_then(uri::to_path));
        }
        let initial_settings = params["initializationOptions"].clone();
        let settings = settings::read(&initial_settings);
        let options = Options { editor: settings.config, config_file, ..Options::default() };
        let ledger = Arc::new(Ledger::default());
        let (surveys, indexer) = (Arc::new(Surveys::default()), Waker::default());
        let disk = Disk::with_ledger(ledger.clone(), surveys.clone());
        let disk = Arc::new(disk.leaving_surveys_to(indexer.clone()));
        let snapshot = Snapshot::new(disk.clone(), roots, options);
        Self {
            view: View::new(snapshot, Client::of(params), settings.features),
            disk,
            ledger,
            surveys,
            open: FxHashMap::default(),
            stale: FxHashSet::default(),
            changes_during_recheck: None,
            published_closed: FxHashMap::default(),
            has_index: false,
            for_indexer: IndexerWork::default(),
            indexer,
            refresher: Waker::default(),
            progress: None,
            initial_settings: Some(initial_settings),
            requests: ReqQueue::default(),
        }
    }

    /// Has the open documents that depend on these changes rechecked, all but the one at `except`.
    pub fn invalidate(&mut self, changes: Arc<Changes>, except: Option<&PathBuf>) {
        let count = self.stale.len();
        for (path, open) in &self.open {
            if open.dependencies.are_touched_by(&changes) && Some(path) != except {
                self.stale.insert(path.clone());
            }
        }
        if self.stale.len() > count {
            self.refresher.wake();
        }
        if let Some(recent) = &mut self.changes_during_recheck {
            recent.push(changes);
        }
    }

    /// For after the roots or the settings have changed.
    pub fn invalidate_all(&mut self) {
        self.relocate_documents();
        self.stale.extend(self.open.keys().cloned());
        self.refresher.wake();
        self.for_indexer.must_restart = true;
        self.indexer.wake();
        self.refresh_decorations();
    }

    /// Drops answers that the disk no longer gives, and passes the news on.
    pub fn forget(&mut self, stale: Vec<Query>) {
        if stale.is_empty() {
            return;
        }
        for query in &stale {
            self.disk.forget(query);
        }
        let changes = stale.iter().map(|(aspect, path)| Dependency::on(*aspect, path)).collect();
        self.invalidate(Arc::new(changes), None);
        self.indexer.report(stale.into_iter().map(|(_, path)| path));
        self.relocate_documents();
        self.refresh_decorations();
    }

    /// Returns the index that it replaces, to be freed outside the lock.
    pub fn install(&mut self, index: Arc<Index>, changes: Arc<Changes>) -> Arc<Index> {
        let old = std::mem::replace(&mut self.view.snapshot.index, index);
        self.has_index = true;
        for (path, open) in &mut self.open {
            if open.skill.as_ref().is_some_and(|skill| self.view.snapshot.index.covers(skill))
                && open.quick_index.take().is_some()
            {
                self.stale.insert(path.clone());
                self.refresher.wake();
            }
        }
        self.invalidate(changes, None);
        old
    }

    pub fn watch_what_is_new(&self) {
        if self.ledger.take_growth() {
            self.refresher.wake();
        }
    }

    /// Sends a request to the editor. Nothing ever waits for the answer.
    pub fn ask(&mut self, method: &str, params: impl Serialize, on_answer: OnAnswer) {
        transport::send(self.requests.outgoing.register(method.into(), params, on_answer));
    }

    pub fn receive(&mut self, response: Response) {
        if let Some(on_answer) = self.requests.outgoing.complete(response.id) {
            on_answer(self, response.response_result.ok());
        }
    }

    /// Asks the editor to fetch hints and lenses again, since they depend on files and settings.
    fn refresh_decorations(&mut self) {
        if self.view.client.refreshes_hints {
            self.ask("workspace/inlayHint/refresh", (), |_, _| {});
        }
        if self.view.client.refreshes_lenses {
            self.ask("workspace/codeLens/refresh", (), |_, _| {});
        }
    }
}

/// The paths of a list of workspace folders.
pub fn folders_in(list: &Value) -> Vec<PathBuf> {
    let folders = list.as_array().into_iter().flatten();
    folders.filter_map(|folder| uri::to_path(folder["uri"].as_str()?)).collect()
}
