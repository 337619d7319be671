//! What one request sees: a snapshot of the workspace, and how the editor knows its files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use dashmap::DashMap;
use ls_types::Uri;
use rustc_hash::FxHashMap;

use super::client::EditorSupport;
use super::convert::Converter;
use super::outbox::Outbox;
use super::uri;
use super::workspace_edit::ProposedRename;
use crate::host::environment;
use crate::ide::discovery_issues::DiscoveryIssue;
use crate::text::paths;
use crate::workspace::{Plan, Skill, Snapshot, Workspace};

#[derive(Clone)]
pub struct View {
    pub snapshot: Snapshot,
    pub client: EditorSupport,
    pub outbox: Outbox,
    pub features: Features,
    /// The editor has asked for `skill-lsp/skills`, and is told when the answer changes.
    pub has_skills_view: bool,
    /// By `editor_path`. Replaced by an empty map when files change, so a late result is never seen.
    pub discovery_issues: Arc<DashMap<PathBuf, Arc<[DiscoveryIssue]>>>,
    /// For each of the snapshot's buffers.
    pub editors: Arc<FxHashMap<PathBuf, InEditor>>,
    pub proposed_rename: Option<Arc<ProposedRename>>,
    /// The file that the request is about, as the editor calls it and at its real place.
    pub origin: PathBuf,
    pub place: PathBuf,
}

/// The editor's settings that switch a feature on or off.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Features {
    pub inlay_hints: bool,
    pub code_lens: bool,
    pub workspace_diagnostics: bool,
    pub reads_home: bool,
}

#[derive(Clone)]
pub struct InEditor {
    pub path: PathBuf,
    pub uri: Uri,
    pub version: i32,
}

impl View {
    pub fn new(snapshot: Snapshot, outbox: Outbox, features: Features) -> Self {
        let (origin, place) = Default::default();
        Self {
            snapshot,
            client: EditorSupport::from_initialize_params(&Default::default()),
            outbox,
            features,
            has_skills_view: false,
            discovery_issues: Arc::default(),
            editors: Arc::default(),
            proposed_rename: None,
            origin,
            place,
        }
    }

    pub fn workspace(&self) -> Workspace<'_> {
        self.snapshot.workspace()
    }

    /// The workspace folders, and the open skills with their siblings.
    pub fn index_plan(&self) -> Plan {
        let skills = self.editors.keys().filter_map(|path| Skill::owning(&self.workspace(), path));
        let context = skills.map(|skill| skill.root).collect();
        Plan { checked: self.snapshot.roots.to_vec(), context, max_folders: None }
    }

    pub fn checks_closed_files(&self) -> bool {
        self.features.workspace_diagnostics || self.has_skills_view
    }

    /// `None` if the settings keep us out of it.
    pub fn home_folder(&self) -> Option<PathBuf> {
        environment::home_folder().filter(|_| self.features.reads_home)
    }

    pub fn converter(&self) -> Converter<'_> {
        Converter { workspace: self.workspace(), unit: self.client.unit }
    }

    /// An open document's URI is the one that the editor knows it by.
    pub fn uri_of(&self, path: &Path) -> Option<Uri> {
        match self.editors.get(path) {
            Some(editor) => Some(editor.uri.clone()),
            None => uri::from_path(&self.as_in_editor(path)),
        }
    }

    /// The path by way of the link through which the request's file was opened, where it can be.
    /// The editor then moves its buffers along with a folder, and opens no file a second time.
    pub fn as_in_editor(&self, path: &Path) -> PathBuf {
        let workspace = self.workspace();
        if self.origin != self.place
            && let Some(linked) = Skill::owning(&workspace, &self.origin)
            && let Some(real) = Skill::owning(&workspace, &self.place)
        {
            for (real, linked) in [(real.parent(), linked.parent()), (&real.root, &linked.root)] {
                if paths::is_within(path, real) && workspace.is_same_path(real, linked) {
                    return paths::after_move(path, real, linked);
                }
            }
        }
        path.to_path_buf()
    }
}
