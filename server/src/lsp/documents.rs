//! Updates the state when the editor opens, changes, saves or closes a document.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ls_types::{DidChangeTextDocumentParams, TextDocumentItem};
use ropey::Rope;

use super::open_document::{OpenDocument, apply_change};
use super::snapshot::hash_lines;
use super::snapshot::{EditorFile, Snapshot};
use super::state::State;
use super::uri;
use crate::document::Document;
use crate::host::EventKind;
use crate::workspace::{Buffer, Origin, Skill};

impl State {
    pub fn did_open(&mut self, item: TextDocumentItem, raw_uri: String) {
        let Some(path) = uri::to_path(item.uri.as_str()) else { return };
        self.reread(&path);
        let workspace = &self.snapshot.workspace;
        let open = OpenDocument {
            uri: item.uri,
            raw_uri,
            version: item.version,
            saved_hash: hash_lines(&item.text),
            rope: Rope::from_str(&item.text),
            document: Arc::new(Document::new(workspace.canonical_skill_path(&path), item.text)),
            origin: if workspace.files.probe(&path).is_some() {
                Origin::Editor
            } else {
                Origin::Unsaved
            },
            has_unsaved_visible_edit: false,
            published: 0,
        };
        let document = open.document.clone();
        self.open.insert(path.clone(), open);
        self.add_overlay(&path);
        self.publish_open(&path);
        self.queue_edit(&document.path, self.differs_from_disk(&document));
    }

    pub fn did_change(&mut self, params: &DidChangeTextDocumentParams) {
        let Some(path) = uri::to_path(params.text_document.uri.as_str()) else { return };
        let Some(open) = self.open.get_mut(&path) else { return };
        open.version = params.text_document.version;
        for change in &params.content_changes {
            apply_change(&mut open.rope, change, self.snapshot.editor.unit);
        }
        let document = Arc::new(open.document.edited(String::from(&open.rope)));
        let previous = std::mem::replace(&mut open.document, document.clone());
        self.snapshot.set_buffer(&path, open);
        self.publish_open(&path);
        let is_visible = !document.has_same_interface(&previous);
        self.queue_edit(&document.path, is_visible);
        if let Some(open) = self.open.get_mut(&path) {
            open.has_unsaved_visible_edit |= is_visible;
        }
    }

    pub fn did_save(&mut self, path: &Path) {
        self.reread(path);
        if let Some(open) = self.open.get_mut(path) {
            open.saved_hash = hash_lines(&open.document.text);
            self.snapshot.set_buffer(path, open);
            let (path, is_visible) =
                (open.document.path.clone(), std::mem::take(&mut open.has_unsaved_visible_edit));
            self.queue_edit(&path, is_visible);
        }
    }

    pub fn did_close(&mut self, path: &Path) {
        let Some(open) = self.open.remove(path) else { return };
        self.remove_overlay(&open.document.path);
        self.publish_after_close(path, &open);
        self.clear_file_cache();
        self.queue_edit(&open.document.path, self.differs_from_disk(&open.document));
        // Outside the workspace, give back the watches. On Windows they keep folders from being renamed.
        let workspace = &self.snapshot.workspace;
        if workspace.root_of(path).is_none()
            && let Some(skill) = Skill::containing(workspace, path)
        {
            self.reread(skill.parent());
        }
    }

    /// Follows a document whose symlink now leads elsewhere, or whose file has come to exist.
    pub fn relocate(&mut self, path: &Path, document_path: PathBuf, is_on_disk: bool) {
        let Some(open) = self.open.get_mut(path) else { return };
        let old_path = open.document.path.clone();
        let is_first_save = is_on_disk && open.origin == Origin::Unsaved;
        if is_first_save {
            open.origin = Origin::Editor;
        } else if document_path == old_path {
            return;
        }
        open.document = Arc::new(Document::new(document_path.clone(), String::from(&open.rope)));
        self.remove_overlay(&old_path);
        self.add_overlay(path);
        self.queue_edit(&old_path, true);
        self.queue_edit(&document_path, true);
    }

    /// What a request or a check of the document at `path` sees.
    pub fn snapshot_for(&self, path: &Path) -> Snapshot {
        let mut snapshot = self.snapshot.clone();
        snapshot.editor_path = path.to_path_buf();
        let Some(open) = self.open.get(path) else {
            snapshot.canonical_path = snapshot.workspace.canonical_skill_path(path);
            return snapshot;
        };
        snapshot.canonical_path = open.document.path.clone();
        // The same file may be open under another path too.
        if snapshot
            .editor_files
            .get(&snapshot.canonical_path)
            .is_none_or(|editor| editor.path != path)
        {
            snapshot.set_buffer(path, open);
        }
        if snapshot.editor_path != snapshot.canonical_path
            && let Some(linked) = Skill::containing(&snapshot.workspace, path)
        {
            snapshot.workspace.opened_through = Some(snapshot.workspace.resolve_path(&linked.file));
        }
        snapshot
    }

    /// Opening and saving count as file events, since a network mount sends none.
    fn reread(&mut self, path: &Path) {
        self.clear_file_cache();
        let paths =
            self.watcher.find(path, EventKind::Replaced).into_iter().chain([path.to_path_buf()]);
        self.queue.push(|batch| batch.disk_changes.extend(paths));
    }

    fn differs_from_disk(&self, document: &Document) -> bool {
        let stored = self.snapshot.workspace.files.document(&document.path);
        stored.unreadable.is_some() || stored.text != document.text
    }

    /// `is_visible` is whether the edit can change the findings of other files.
    fn queue_edit(&mut self, path: &Path, is_visible: bool) {
        if is_visible {
            self.snapshot.discovery_issues = Arc::default();
            self.queue.push(|batch| _ = batch.visible_edits.insert(path.into()));
        } else if self.snapshot.checks_closed_files() {
            self.queue.push(|batch| _ = batch.local_edits.insert(path.into()));
        }
    }

    /// Lets an open document stand in for its file.
    fn add_overlay(&mut self, path: &Path) {
        let Some(open) = self.open.get(path) else { return };
        self.snapshot.set_buffer(path, open);
        let target = open.document.path.clone();
        // The editor keeps the diagnostics of a symlink apart from those of its target.
        if self.published_closed.remove(&target).is_some() && target != path {
            self.clear_diagnostics(&target);
        }
    }

    /// Lets the file count again, or else another open document of that file.
    fn remove_overlay(&mut self, document_path: &Path) {
        Arc::make_mut(&mut self.snapshot.workspace.buffers).remove(document_path);
        Arc::make_mut(&mut self.snapshot.editor_files).remove(document_path);
        if let Some((path, open)) =
            self.open.iter().find(|(_, open)| open.document.path == document_path)
        {
            self.snapshot.set_buffer(path, open);
        }
    }
}

impl Snapshot {
    fn set_buffer(&mut self, editor_path: &Path, open: &OpenDocument) {
        let path = &open.document.path;
        let editor = EditorFile {
            path: editor_path.into(),
            uri: open.uri.clone(),
            version: open.version,
            saved_hash: open.saved_hash,
        };
        Arc::make_mut(&mut self.editor_files).insert(path.clone(), editor);
        let buffer = Buffer { document: open.document.clone(), origin: open.origin };
        Arc::make_mut(&mut self.workspace.buffers).insert(path.clone(), buffer);
    }
}
