//! Decides where a request runs: at once, after the indexer, or on a worker.

use std::path::PathBuf;
use std::sync::Arc;

use ls_types::{Hover, Position, TextDocumentIdentifier, TextDocumentPositionParams, Uri};
use parking_lot::Mutex;
use tokio::sync::oneshot;
use tower_lsp_server::jsonrpc::Result;

use super::features::Request;
use super::outbox::Outbox;
use super::queue::Batch;
use super::skills::Skills;
use super::snapshot::Snapshot;
use super::state::{SharedState, State};
use super::{settings, tasks, uri};
use crate::config::Options;
use crate::fs::FileSystem;
use crate::host::environment;
use crate::refactor;
use crate::spec::client::Client;
use crate::workspace::{FileCache, Workspace};

/// What the server is started with.
pub struct Setup {
    pub fs: Arc<dyn FileSystem>,
    pub config_file: Option<PathBuf>,
    pub max_watches: usize,
}

pub struct Session {
    pub state: SharedState,
    fs: Arc<dyn FileSystem>,
}

impl Session {
    pub fn new(outbox: Outbox, Setup { fs, config_file, max_watches }: Setup) -> Self {
        let workspace = Workspace {
            is_on_path: environment::is_on_path,
            is_home: environment::is_home,
            is_interactive: true,
            ..Workspace::new(fs.clone(), Vec::new(), Options { config_file, ..Options::default() })
        };
        let snapshot = Snapshot::new(workspace, outbox, settings::default_features());
        Self { state: Arc::new(Mutex::new(State::new(snapshot, fs.clone(), max_watches))), fs }
    }

    pub fn snapshot(&self) -> Snapshot {
        self.state.lock().snapshot.clone()
    }

    pub fn snapshot_for(&self, uri: &Uri) -> Snapshot {
        match uri::to_path(uri.as_str()) {
            Some(path) => self.state.lock().snapshot_for(&path),
            None => self.snapshot(),
        }
    }

    pub fn in_document<T>(
        &self,
        document: &TextDocumentIdentifier,
        answer: impl FnOnce(&Request) -> Option<T>,
    ) -> Result<Option<T>> {
        Ok(self.snapshot_for(&document.uri).request().and_then(|request| answer(&request)))
    }

    /// Answers at once, unless the cursor may be on a skill that the first scan has yet to find.
    pub async fn at_cursor<T>(
        &self,
        cursor: TextDocumentPositionParams,
        answer: impl FnOnce(&Request, Position) -> refactor::Result<Option<T>>,
    ) -> Result<Option<T>> {
        let has_index = self.state.lock().has_index;
        let mut snapshot = self.snapshot_for(&cursor.text_document.uri);
        if !has_index
            && snapshot.request().is_some_and(|request| may_name_a_skill(&request, cursor.position))
        {
            snapshot = self.with_current_index(snapshot).await?;
        }
        let answer = snapshot.request().map(|request| answer(&request, cursor.position));
        answer.unwrap_or(Ok(None)).map_err(tasks::refusal)
    }

    pub async fn hover(&self, cursor: TextDocumentPositionParams) -> Result<Option<Hover>> {
        let (document, at) = (&cursor.text_document, cursor.position);
        if self.in_document(document, |request| request.opening_fence_at(at))?.is_some() {
            return self.with_discovery(&document.uri, move |request| request.hover(at)).await;
        }
        self.at_cursor(cursor, |request, at| Ok(request.hover(at))).await
    }

    /// For an answer that needs `Request::discovery_issues`: at once if those are cached.
    pub async fn with_discovery<T: Send + 'static>(
        &self,
        uri: &Uri,
        answer: impl FnOnce(&Request) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let snapshot = self.snapshot_for(uri);
        let is_cached = snapshot.discovery_issues.contains_key(&snapshot.editor_path);
        let work = |snapshot: Snapshot| answer(&snapshot.request()?);
        if is_cached { Ok(work(snapshot)) } else { tasks::spawn(snapshot, work).await }
    }

    /// Runs on a worker, with files and an index that are read afresh. A search for uses, and the
    /// edits that follow from it, must not miss a change whose event is late or lost.
    pub async fn search<T: Send + 'static>(
        &self,
        mut snapshot: Snapshot,
        work: impl FnOnce(Snapshot) -> T + Send + 'static,
    ) -> Result<T> {
        snapshot.workspace.files = Arc::new(FileCache::new(self.fs.clone()));
        let with_fresh_index = |mut snapshot: Snapshot| {
            let plan = snapshot.index_plan();
            snapshot.workspace = snapshot.workspace.indexed(&plan);
            work(snapshot)
        };
        tasks::spawn(snapshot, with_fresh_index).await
    }

    /// Waits until the indexer has taken in every change that is known now.
    pub async fn with_current_index(&self, mut snapshot: Snapshot) -> Result<Snapshot> {
        snapshot.workspace.index =
            self.ask_indexer(|batch, answer| batch.index_requests.push(answer)).await?;
        Ok(snapshot)
    }

    pub async fn skills(&self, client: Option<&'static Client>) -> Result<Skills> {
        self.state.lock().snapshot.has_skills_view = true;
        self.ask_indexer(|batch, answer| batch.skills_requests.push((client, answer))).await
    }

    async fn ask_indexer<T>(&self, add: impl FnOnce(&mut Batch, oneshot::Sender<T>)) -> Result<T> {
        let (sender, answer) = oneshot::channel();
        self.state.lock().queue.push(|batch| add(batch, sender));
        answer.await.map_err(|_| tasks::internal_error())
    }
}

fn may_name_a_skill(request: &Request, position: Position) -> bool {
    let (file, offset) = (&request.file, request.offset(position));
    let listed = file.name_lists_at(offset).into_iter().flat_map(|list| list.names);
    let mut mentions =
        file.document.mentions().iter().copied().chain(listed).chain(file.described_names());
    mentions.any(|mention| mention.has_cursor(offset))
        || (file.text()[..offset].ends_with(['/', '$']) && file.skill.is_none())
}
