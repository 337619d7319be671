//! What one request sees: the workspace at one moment, and how the editor knows its files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use dashmap::DashMap;
use ls_types::Uri;
use rustc_hash::FxHashMap;

use super::convert::Converter;
use super::editor_support::EditorSupport;
use super::outbox::Outbox;
use super::proposed_rename::ProposedRename;
use super::uri;
use crate::host::environment;
use crate::ide::discovery_issues::DiscoveryIssue;
use crate::text::paths;
use crate::workspace::{ScanPlan, Skill, Workspace};

#[derive(Clone)]
pub struct Snapshot {
    pub workspace: Workspace,
    pub editor: EditorSupport,
    pub outbox: Outbox,
    pub features: Features,
    /// The editor has asked for `skill-lsp/skills`, and is told when the answer changes.
    pub has_skills_view: bool,
    /// By `editor_path`. Replaced by an empty map when files change, so a late result is never seen.
    pub discovery_issues: Arc<DashMap<PathBuf, Arc<[DiscoveryIssue]>>>,
    /// For each of the workspace's buffers.
    pub editor_files: Arc<FxHashMap<PathBuf, EditorFile>>,
    pub proposed_rename: Option<Arc<ProposedRename>>,
    /// The file that the request is about, as the editor spells it.
    pub editor_path: PathBuf,
    /// The same file, as the index knows it.
    pub canonical_path: PathBuf,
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
pub struct EditorFile {
    pub path: PathBuf,
    pub uri: Uri,
    pub version: i32,
}

impl Snapshot {
    pub fn new(workspace: Workspace, outbox: Outbox, features: Features) -> Self {
        Self {
            workspace,
            editor: EditorSupport::from_initialize_params(&Default::default()),
            outbox,
            features,
            has_skills_view: false,
            discovery_issues: Arc::default(),
            editor_files: Arc::default(),
            proposed_rename: None,
            editor_path: PathBuf::new(),
            canonical_path: PathBuf::new(),
        }
    }

    /// The workspace folders, and the open skills with their siblings.
    pub fn index_plan(&self) -> ScanPlan {
        let skills =
            self.editor_files.keys().filter_map(|path| Skill::containing(&self.workspace, path));
        let context = skills.map(|skill| skill.root).collect();
        ScanPlan { checked: self.workspace.roots.to_vec(), context, max_folders: None }
    }

    pub fn checks_closed_files(&self) -> bool {
        self.features.workspace_diagnostics || self.has_skills_view
    }

    /// `None` if `skillLsp.readHome` is off.
    pub fn home_folder(&self) -> Option<PathBuf> {
        environment::home_folder().filter(|_| self.features.reads_home)
    }

    pub fn converter(&self) -> Converter<'_> {
        Converter { workspace: &self.workspace, unit: self.editor.unit }
    }

    /// An open document's URI is the one that the editor knows it by.
    pub fn uri_of(&self, path: &Path) -> Option<Uri> {
        match self.editor_files.get(path) {
            Some(editor) => Some(editor.uri.clone()),
            None => uri::from_path(&self.spelled_for_editor(path)),
        }
    }

    /// Spells `path` through the symlink by which the request's file was opened, if it can.
    /// The editor then moves its buffers along with a folder, and opens no file a second time.
    pub fn spelled_for_editor(&self, path: &Path) -> PathBuf {
        let workspace = &self.workspace;
        if self.editor_path != self.canonical_path
            && let Some(linked) = Skill::containing(workspace, &self.editor_path)
            && let Some(canonical) = Skill::containing(workspace, &self.canonical_path)
        {
            for (canonical, linked) in
                [(canonical.parent(), linked.parent()), (&canonical.root, &linked.root)]
            {
                if paths::is_within(path, canonical) && workspace.is_same_path(canonical, linked) {
                    return paths::after_move(path, canonical, linked);
                }
            }
        }
        path.to_path_buf()
    }
}
