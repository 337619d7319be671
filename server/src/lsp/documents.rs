//! The open documents, and what each event in their life changes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ls_types::{DidChangeTextDocumentParams, TextDocumentItem, Uri};
use ropey::Rope;
use rustc_hash::FxHashSet;

use super::state::State;
use super::view::{InEditor, View};
use super::{diagnostics, rope, uri};
use crate::document::{Document, Format};
use crate::text::paths;
use crate::workspace::catalog::Summary;
use crate::workspace::dependencies::{Aspect, Changes, Dependencies, Dependency};
use crate::workspace::{Buffer, Index, Origin, Skill};

pub struct Open {
    uri: Uri,
    /// The URI as the client wrote it, legal or not.
    pub spelling: String,
    pub version: i32,
    rope: Rope,
    /// Its path is the real place of a file that was opened through a link.
    pub document: Arc<Document>,
    origin: Origin,
    pub skill: Option<Skill>,
    /// Stands in until the index has reached the skill.
    pub quick_index: Option<Arc<Index>>,
    /// Of its last check.
    pub dependencies: Dependencies,
    /// A hash of the diagnostics that the client has.
    pub published: u64,
}

impl State {
    pub fn did_open(&mut self, item: TextDocumentItem, spelling: String) {
        let Some(path) = uri::to_path(item.uri.as_str()) else { return };
        self.look_again_near(&path);
        let workspace = self.view.workspace();
        let open = Open {
            uri: item.uri,
            spelling,
            version: item.version,
            rope: Rope::from_str(&item.text),
            document: Arc::new(Document::new(workspace.real_place(&path), item.text)),
            origin: if workspace.files.probe(&path).is_some() {
                Origin::Editor
            } else {
                Origin::Unsaved
            },
            skill: None,
            quick_index: None,
            dependencies: Dependencies::default(),
            published: 0,
        };
        self.open.insert(path.clone(), open);
        self.settle_in(&path);
        self.publish(&path);
    }

    pub fn did_change(&mut self, params: &DidChangeTextDocumentParams) {
        let Some(path) = uri::to_path(params.text_document.uri.as_str()) else { return };
        let Some(open) = self.open.get_mut(&path) else { return };
        open.version = params.text_document.version;
        for change in &params.content_changes {
            rope::apply(&mut open.rope, change, self.view.client.unit);
        }
        let document = Arc::new(open.document.edited(String::from(&open.rope)));
        open.document = document.clone();
        let previous = self.view.show(&path, open);
        self.publish(&path);
        let is_watched = self.open.len() > 1 || self.view.features.workspace_diagnostics;
        let concerns_others = previous.is_none_or(|previous| {
            concerns_index(&previous, &document)
                || (is_watched && !document.looks_the_same_from_outside(&previous))
        });
        if concerns_others {
            self.announce(&document.path, &[Aspect::Content], Some(&path));
        }
    }

    pub fn did_close(&mut self, path: &Path) {
        let Some(open) = self.open.remove(path) else { return };
        self.stale.remove(path);
        self.withdraw(&open.document.path);
        diagnostics::publish_after_close(self, path, &open);
        if open.skill.is_some_and(|skill| !self.view.snapshot.index.is_checked(&skill.root)) {
            self.for_indexer.has_new_plan = true;
        }
        self.forget_what_nobody_needs();
    }

    /// Rereads what is known about the file's folder and those above it.
    pub fn look_again_near(&mut self, path: &Path) {
        let folder = paths::parent(path);
        let is_near = |known: &Path| {
            paths::is_within(known, folder) || paths::is_within(folder, paths::parent(known))
        };
        self.forget(self.ledger.take_stale(is_near));
        self.indexer.report([path.to_path_buf()]);
    }

    /// Follows what the disk or the roots may have changed: where a link leads, which skill a file
    /// is in, and whether it has been saved.
    pub fn relocate_documents(&mut self) {
        for path in self.open.keys().cloned().collect::<Vec<_>>() {
            let workspace = self.view.workspace();
            let Some(open) = self.open.get_mut(&path) else { continue };
            let (place, old_place) = (workspace.real_place(&path), open.document.path.clone());
            let is_saved = open.origin == Origin::Unsaved && workspace.files.probe(&path).is_some();
            if place == old_place && !is_saved && Skill::owning(&workspace, &place) == open.skill {
                continue;
            }
            if is_saved {
                open.origin = Origin::Editor;
            }
            if place != old_place {
                open.document = Arc::new(Document::new(place, String::from(&open.rope)));
                self.withdraw(&old_place);
            }
            self.settle_in(&path);
            self.stale.insert(path);
            self.refresher.wake();
        }
    }

    /// What a request or a check of the document at `path` sees.
    pub fn view_from(&self, path: &Path) -> View {
        let mut view = self.view.clone();
        view.origin = path.to_path_buf();
        let Some(open) = self.open.get(path) else {
            view.place = view.workspace().real_place(path);
            return view;
        };
        view.place = open.document.path.clone();
        // The same file may be open under another path too.
        if view.editors.get(&view.place).is_none_or(|editor| editor.path != path) {
            view.show(path, open);
        }
        if let Some(index) = &open.quick_index {
            view.snapshot.index = index.clone();
        }
        if let Some(skill) = open.skill.as_ref().filter(|_| view.origin != view.place)
            && let Some(linked) = Skill::owning(&view.workspace(), path)
        {
            let options = Arc::make_mut(&mut view.snapshot.options);
            options.opened_through = Some((skill.root.clone(), linked.root));
        }
        view
    }

    /// Lays an open document over its file.
    fn settle_in(&mut self, path: &PathBuf) {
        let Some(open) = self.open.get_mut(path) else { return };
        let place = open.document.path.clone();
        self.view.show(path, open);
        let workspace = self.view.workspace();
        open.skill = Skill::owning(&workspace, &place);
        let uncovered = open.skill.as_ref().filter(|skill| !workspace.catalog.covers(skill));
        open.quick_index = uncovered.map(|skill| Arc::new(workspace.quick_index(skill)));
        self.for_indexer.has_new_plan |= open.quick_index.is_some();
        // The editor shows a file that is open through a link apart from the file at its real place.
        if self.published_closed.remove(&place).is_some() && place != *path {
            diagnostics::clear(&place);
        }
        let aspects: &[Aspect] = if open.origin == Origin::Unsaved {
            &[Aspect::Content, Aspect::Item]
        } else {
            &[Aspect::Content]
        };
        self.announce(&place, aspects, Some(path));
    }

    /// Lets the file, or another open document of it, count again.
    fn withdraw(&mut self, place: &Path) {
        Arc::make_mut(&mut self.view.snapshot.buffers).remove(place);
        Arc::make_mut(&mut self.view.editors).remove(place);
        if let Some((path, open)) = self.open.iter().find(|(_, open)| open.document.path == place) {
            self.view.show(path, open);
        }
        self.announce(place, &[Aspect::Content, Aspect::Item], None);
    }

    /// Tells all that may depend on a buffer that it has changed.
    fn announce(&mut self, place: &Path, aspects: &[Aspect], except: Option<&PathBuf>) {
        let mut changes: Changes =
            aspects.iter().map(|aspect| Dependency::on(*aspect, place)).collect();
        if aspects.contains(&Aspect::Item) && self.view.workspace().is_unsaved(place) {
            changes.insert(Dependency::ON_UNSAVED_FILES);
        }
        self.for_indexer.changes.extend(&changes);
        self.indexer.wake();
        self.invalidate(Arc::new(changes), except);
    }

    /// Memory and watches go with the last document that needs them.
    fn forget_what_nobody_needs(&mut self) {
        let needed: Changes =
            self.open.values().flat_map(|open| open.dependencies.iter()).collect();
        // Hints and hovers read more of a skill than its check does.
        let homes: FxHashSet<&Path> =
            self.open.values().filter_map(|open| Some(&*open.skill.as_ref()?.root)).collect();
        let is_needed = |aspect, path: &Path| {
            needed.contains(&Dependency::on(aspect, path))
                || path.ancestors().any(|folder| homes.contains(folder))
        };
        let unneeded = self.ledger.take_unneeded(is_needed);
        for query in &unneeded {
            self.disk.forget(query);
        }
        // A check that is under way may have read one of them.
        if let Some(recent) = &mut self.changes_during_recheck {
            recent.push(Arc::new(
                unneeded.iter().map(|(aspect, path)| Dependency::on(*aspect, path)).collect(),
            ));
        }
        self.refresher.wake();
    }
}

impl View {
    /// Makes this document the text of its file, and returns the one that was.
    fn show(&mut self, path: &Path, open: &Open) -> Option<Arc<Document>> {
        let place = &open.document.path;
        let editor =
            InEditor { path: path.to_path_buf(), uri: open.uri.clone(), version: open.version };
        Arc::make_mut(&mut self.editors).insert(place.clone(), editor);
        let buffer = Buffer { document: open.document.clone(), origin: open.origin };
        Some(Arc::make_mut(&mut self.snapshot.buffers).insert(place.clone(), buffer)?.document)
    }
}

/// Whether an edit changes something that the index holds.
fn concerns_index(before: &Document, after: &Document) -> bool {
    match after.format {
        Format::Skill => {
            !before.has_same_frontmatter(after) && Summary::of(before) != Summary::of(after)
        }
        Format::Markdown => false,
        _ => true,
    }
}
