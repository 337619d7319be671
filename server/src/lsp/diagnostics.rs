//! Pushes findings to the editor. They are sent under the state's lock, so none overtakes another.

use std::hash::BuildHasher;
use std::path::Path;

use rustc_hash::FxBuildHasher;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use super::convert::Converter;
use super::documents::Open;
use super::state::State;
use super::view::View;
use super::{transport, uri};
use crate::lint::driver::{self, Checked};
use crate::workspace::dependencies::Dependencies;

/// Stands in `published_closed` for diagnostics that any new ones are to replace.
const OUTDATED: u64 = 0;

/// A file's diagnostics, ready to be sent.
pub struct Diagnostics(Box<RawValue>);

impl Diagnostics {
    pub fn of(converter: Converter, checked: Checked) -> Self {
        let document = checked.document_or_blank();
        let all: Vec<_> = checked
            .findings
            .iter()
            .map(|finding| converter.diagnostic(&document, finding))
            .collect();
        Self(to_raw_value(&all).unwrap_or_default())
    }

    pub fn none() -> Self {
        Self(to_raw_value(&[(); 0]).unwrap_or_default())
    }

    fn is_empty(&self) -> bool {
        self.0.get() == "[]"
    }

    fn hash(&self) -> u64 {
        FxBuildHasher.hash_one(self.0.get())
    }

    /// The library's type for this would refuse a URI as some clients spell it.
    fn send(&self, uri: &str, version: Option<i32>) {
        #[derive(Serialize)]
        struct Params<'a> {
            uri: &'a str,
            #[serde(skip_serializing_if = "Option::is_none")]
            version: Option<i32>,
            diagnostics: &'a RawValue,
        }
        transport::notify(
            "textDocument/publishDiagnostics",
            Params { uri, version, diagnostics: &self.0 },
        );
    }
}

/// Checks the document that the view is about.
pub fn check(view: &View) -> (Diagnostics, Dependencies) {
    Dependencies::of(&view.workspace(), |workspace| {
        let converter = Converter { workspace: *workspace, unit: view.client.unit };
        Diagnostics::of(converter, driver::check_file(workspace, &view.place))
    })
}

impl State {
    /// Publishes an open document's diagnostics, changed or not, so that the client sees each version.
    pub fn publish(&mut self, path: &Path) {
        let (diagnostics, dependencies) = check(&self.view_from(path));
        let Some(open) = self.open.get_mut(path) else { return };
        diagnostics.send(&open.spelling, Some(open.version));
        (open.published, open.dependencies) = (diagnostics.hash(), dependencies);
        self.stale.remove(path);
    }

    /// Publishes for a file of the workspace, unless it is open or the client knows already.
    pub fn publish_closed(&mut self, path: &Path, diagnostics: &Diagnostics) {
        if self.view.editors.contains_key(path) {
            return;
        }
        let is_news = if diagnostics.is_empty() {
            self.published_closed.remove(path).is_some()
        } else {
            self.published_closed.insert(path.to_path_buf(), diagnostics.hash())
                != Some(diagnostics.hash())
        };
        if is_news && let Some(uri) = uri::from_path(path) {
            diagnostics.send(uri.as_str(), None);
        }
    }
}

pub fn publish_if_changed(open: &mut Open, diagnostics: &Diagnostics) {
    if std::mem::replace(&mut open.published, diagnostics.hash()) != diagnostics.hash() {
        diagnostics.send(&open.spelling, Some(open.version));
    }
}

/// Where closed files are reported on, the diagnostics stay until the report replaces them.
pub fn publish_after_close(state: &mut State, path: &Path, open: &Open) {
    let is_reported = state.view.features.workspace_diagnostics && open.document.path == path;
    if is_reported {
        state.published_closed.insert(path.to_path_buf(), OUTDATED);
        state.for_indexer.closed.push(path.to_path_buf());
    }
    // The report uses our spelling of the URI, which a client may take for another file's.
    if !is_reported || uri::from_path(path).is_none_or(|own| own.as_str() != open.spelling) {
        Diagnostics::none().send(&open.spelling, None);
    }
}

pub fn clear(path: &Path) {
    if let Some(uri) = uri::from_path(path) {
        Diagnostics::none().send(uri.as_str(), None);
    }
}
