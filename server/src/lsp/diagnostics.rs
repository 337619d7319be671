//! Runs the evaluator and pushes its findings.

use std::hash::BuildHasher;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use rustc_hash::FxBuildHasher;
use serde::Serialize;
use tower_lsp_server::ls_types::Diagnostic;

use super::convert::Converter;
use super::documents::Open;
use super::state::State;
use super::{transport, uri};
use crate::host::Disk;
use crate::lint::{self, FixScope};
use crate::model::Subject;
use crate::model::reach::Reach;
use crate::text::Unit;

pub fn of(subject: &Subject, reach: &Reach, unit: Unit) -> Vec<Diagnostic> {
    let converter = Converter { workspace: subject.workspace, unit };
    let check = || {
        lint::check(subject, reach, FixScope::None)
            .iter()
            .map(|finding| converter.diagnostic(&subject.document, finding))
            .collect()
    };
    // The panic hook has logged it.
    catch_unwind(AssertUnwindSafe(check)).unwrap_or_default()
}

impl State {
    /// Publishes an open document's diagnostics, changed or not, so that the client sees each version.
    pub fn publish(&mut self, path: &Path) {
        self.publish_open(path, true);
    }

    /// Publishes for every open document whose diagnostics are no longer what the client has.
    pub fn publish_changes(&mut self) {
        for path in self.open.keys().cloned().collect::<Vec<_>>() {
            self.publish_open(&path, false);
        }
    }

    fn publish_open(&mut self, path: &Path, always: bool) {
        let diagnostics = self
            .workspace()
            .subject(path)
            .map(|subject| of(&subject, &Reach::default(), self.abilities.unit))
            .unwrap_or_default();
        let Some(open) = self.open.get_mut(path) else { return };
        let hash = hash(&diagnostics);
        if std::mem::replace(&mut open.published, hash) != hash || always {
            send(&open.spelling, Some(open.version), &diagnostics);
        }
    }

    pub fn publish_after_close(&mut self, path: &Path, open: &Open) {
        let disk = Disk::for_editor();
        let workspace = self.workspace_on(&disk);
        let is_reported = self.features.workspace_diagnostics
            && workspace.root_of(path).is_some()
            && workspace.is_file(path);
        let subject = is_reported.then(|| workspace.subject(path)).flatten();
        let diagnostics = subject
            .map(|subject| of(&subject, &Reach::default(), self.abilities.unit))
            .unwrap_or_default();
        if !diagnostics.is_empty() {
            self.published_closed.insert(path.to_path_buf(), hash(&diagnostics));
        }
        send(&open.spelling, None, &diagnostics);
    }

    /// Publishes for a file of the workspace, unless it is open or the client knows already.
    pub fn publish_closed(&mut self, path: &Path, diagnostics: &[Diagnostic]) {
        if self.open.contains_key(path) {
            return;
        }
        let new = (!diagnostics.is_empty()).then(|| hash(diagnostics));
        let old = match new {
            Some(hash) => self.published_closed.insert(path.to_path_buf(), hash),
            None => self.published_closed.remove(path),
        };
        if let Some(uri) = uri::from_path(path).filter(|_| old != new) {
            send(uri.as_str(), None, diagnostics);
        }
    }
}

fn hash(diagnostics: &[Diagnostic]) -> u64 {
    FxBuildHasher.hash_one(serde_json::to_vec(diagnostics).unwrap_or_default())
}

/// The library's type for this would refuse a URI as some clients spell it.
fn send(uri: &str, version: Option<i32>, diagnostics: &[Diagnostic]) {
    #[derive(Serialize)]
    struct Params<'a> {
        uri: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        version: Option<i32>,
        diagnostics: &'a [Diagnostic],
    }
    transport::notify("textDocument/publishDiagnostics", Params { uri, version, diagnostics });
}
