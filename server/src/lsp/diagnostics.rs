//! Publishes findings. They are queued under the state's lock, so none overtakes another.

use std::hash::BuildHasher;
use std::path::Path;

use ls_types::Diagnostic;
use ls_types::notification::{Notification, PublishDiagnostics};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::convert::Converter;
use super::open_document::OpenDocument;
use super::snapshot::Snapshot;
use super::state::State;
use super::uri;
use crate::lint::driver::{self, Checked};

/// Stands in `published_closed` for diagnostics that any new ones are to replace.
const OUTDATED: u64 = 0;

/// One file's diagnostics.
#[derive(Default)]
pub struct Diagnostics {
    items: Vec<Diagnostic>,
    hash: u64,
}

/// The library's type for this notification refuses a URI as some editors spell it.
#[derive(Serialize, Deserialize)]
struct Publish {
    uri: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<i32>,
    diagnostics: Vec<Diagnostic>,
}

impl Notification for Publish {
    type Params = Self;
    const METHOD: &str = PublishDiagnostics::METHOD;
}

impl Diagnostics {
    pub fn of(converter: Converter, checked: &Checked) -> Self {
        let document = checked.document_or_blank();
        let findings = checked.findings.iter();
        let items: Vec<_> =
            findings.map(|finding| converter.diagnostic(&document, finding)).collect();
        Self { hash: FxBuildHasher.hash_one(serde_json::to_vec(&items).ok()), items }
    }

    /// Checks the document that the snapshot is about.
    pub fn check(snapshot: &Snapshot) -> Self {
        Self::of(
            snapshot.converter(),
            &driver::check_file(&snapshot.workspace, &snapshot.canonical_path),
        )
    }
}

impl State {
    /// Checks and publishes, changed or not, so that the editor gets diagnostics for each version.
    pub fn publish_open(&mut self, path: &Path) {
        let snapshot = self.snapshot_for(path);
        self.send_open(path, Diagnostics::check(&snapshot));
        if snapshot.workspace.index.has_pending_script_search() {
            self.queue.push(|batch| batch.rechecks_open_files = true);
        }
    }

    pub fn publish_open_if_changed(&mut self, path: &Path, diagnostics: Diagnostics) {
        if self.open.get(path).is_some_and(|open| open.published != diagnostics.hash) {
            self.send_open(path, diagnostics);
        }
    }

    /// Does nothing if the file is open, or the editor has these diagnostics already.
    pub fn publish_closed(&mut self, path: &Path, diagnostics: Diagnostics) {
        if !self.snapshot.editor_files.contains_key(path)
            && self.published_closed.insert(path.into(), diagnostics.hash) != Some(diagnostics.hash)
            && let Some(uri) = uri::from_path(path)
        {
            self.send(uri.as_str(), None, diagnostics);
        }
    }

    /// Where closed files are checked, the diagnostics stay until that check replaces them.
    pub fn publish_after_close(&mut self, path: &Path, closed: &OpenDocument) {
        let is_checked =
            self.snapshot.features.workspace_diagnostics && closed.document.path == path;
        if is_checked {
            self.published_closed.insert(path.into(), OUTDATED);
        }
        // That check uses our spelling of the URI, which an editor may take for another file's.
        if !is_checked || uri::from_path(path).is_none_or(|own| own.as_str() != closed.raw_uri) {
            self.send(&closed.raw_uri, None, Diagnostics::default());
        }
    }

    pub fn clear_diagnostics(&mut self, closed: &Path) {
        self.published_closed.remove(closed);
        if let Some(uri) = uri::from_path(closed) {
            self.send(uri.as_str(), None, Diagnostics::default());
        }
    }

    fn send_open(&mut self, path: &Path, diagnostics: Diagnostics) {
        let Some(open) = self.open.get_mut(path) else { return };
        open.published = diagnostics.hash;
        let open = &self.open[path];
        self.send(&open.raw_uri, Some(open.version), diagnostics);
    }

    fn send(&self, uri: &str, version: Option<i32>, diagnostics: Diagnostics) {
        let params = Publish { uri: uri.into(), version, diagnostics: diagnostics.items };
        self.snapshot.outbox.notify::<Publish>(params);
    }
}
