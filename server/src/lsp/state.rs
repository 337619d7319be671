//! All that the server knows. It is changed under one lock, and never across an `await`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ropey::Rope;
use rustc_hash::FxHashMap;
use tower_lsp_server::ls_types::{DidChangeTextDocumentParams, TextDocumentItem};

use super::abilities::Abilities;
use super::documents::Open;
use super::settings::Features;
use super::uri;
use crate::config::Options;
use crate::host::Disk;
use crate::model::catalog::Catalog;
use crate::model::files::Files;
use crate::model::workspace::{Buffer, Buffers, Origin};
use crate::model::{Document, Skill, Workspace, paths};

pub struct State {
    pub abilities: Abilities,
    pub features: Features,
    pub options: Options,
    pub roots: Vec<PathBuf>,
    pub disk: Arc<Disk>,
    pub catalog: Arc<Catalog>,
    pub buffers: Buffers,
    pub open: FxHashMap<PathBuf, Open>,
    /// For each closed file with diagnostics at the client, a hash of them.
    pub published_closed: FxHashMap<PathBuf, u64>,
    pub last_offer: Option<Offer>,
}

/// A rename that we proposed, with the documents that it edits as they were.
pub struct Offer {
    pub renamed: Vec<(PathBuf, PathBuf)>,
    pub edited: Vec<Arc<Document>>,
}

impl State {
    pub fn workspace(&self) -> Workspace<'_> {
        self.workspace_on(&*self.disk)
    }

    /// For work that reads many files: a cache of its own is current, and adds nothing to watch.
    pub fn workspace_on<'a>(&'a self, files: &'a dyn Files) -> Workspace<'a> {
        Workspace {
            files,
            buffers: &self.buffers,
            roots: &self.roots,
            catalog: &self.catalog,
            options: &self.options,
        }
    }

    pub fn did_open(&mut self, item: TextDocumentItem, spelling: String) {
        let Some(path) = uri::to_path(item.uri.as_str()) else { return };
        let was_stale = self.refresh_near(&path);
        let origin =
            if self.disk.probe(&path).is_some() { Origin::Editor } else { Origin::Unsaved };
        let open = Open {
            uri: item.uri,
            spelling,
            version: item.version,
            rope: Rope::from_str(&item.text),
            published: 0,
        };
        self.open.insert(path.clone(), open);
        self.buffers.insert(
            path.clone(),
            Buffer { document: Arc::new(Document::new(path.clone(), item.text)), origin },
        );
        self.published_closed.remove(&path);
        self.publish(&path);
        if self.open.len() > 1 && (was_stale || self.differs_from_disk(&path)) {
            self.publish_changes();
        }
    }

    pub fn did_change(&mut self, params: &DidChangeTextDocumentParams) {
        let Some(path) = uri::to_path(params.text_document.uri.as_str()) else { return };
        let Some((open, buffer)) = self.open.get_mut(&path).zip(self.buffers.get_mut(&path)) else {
            return;
        };
        open.version = params.text_document.version;
        for change in &params.content_changes {
            open.apply(change, self.abilities.unit);
        }
        let document = Arc::new(buffer.document.edited(String::from(&open.rope)));
        let previous = std::mem::replace(&mut buffer.document, document.clone());
        self.publish(&path);
        if self.open.len() > 1 && !document.looks_the_same_from_outside(&previous) {
            self.publish_changes();
        }
    }

    pub fn did_save(&mut self, path: &Path) {
        if self.refresh_near(path) {
            self.disk_changed();
        }
    }

    pub fn did_close(&mut self, path: &Path) {
        let skill = Skill::owning(&self.workspace(), path);
        let Some(open) = self.open.remove(path) else { return };
        self.buffers.remove(path);
        self.publish_after_close(path, &open);
        // Memory and watches go with the last file of a skill. What others still need, they ask for again.
        match skill {
            Some(skill) if !self.open.keys().any(|other| skill.contains(other)) => {
                self.disk.forget(&skill.root)
            }
            Some(_) => {}
            None => self.disk.retain(&|known| paths::parent(known) != paths::parent(path)),
        }
        self.publish_changes();
    }

    pub fn disk_changed(&mut self) {
        for (path, buffer) in
            self.buffers.iter_mut().filter(|(_, buffer)| buffer.origin == Origin::Unsaved)
        {
            if self.disk.probe(path).is_some() {
                buffer.origin = Origin::Editor;
            }
        }
        self.publish_changes();
    }

    /// Rereads what is known about the file's folder and those above it.
    fn refresh_near(&self, path: &Path) -> bool {
        let folder = paths::parent(path);
        let is_on_the_way = |known: &Path| paths::is_within(folder, paths::parent(known));
        self.disk.refresh_files(&|known| paths::is_within(known, folder) || is_on_the_way(known))
    }

    fn differs_from_disk(&self, path: &Path) -> bool {
        let stored = self.disk.document(path);
        stored.unreadable.is_some() || stored.text != self.workspace().document(path).text
    }
}
