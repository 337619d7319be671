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
use crate::host::git_config;
use crate::ide::discovery_issues::DiscoveryIssue;
use crate::text::paths;
use crate::workspace::{ScanPlan, Skill, Workspace};
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use std::sync::atomic::AtomicBool;

#[derive(Clone)]
pub struct Snapshot {
    pub workspace: Workspace,
    pub editor: EditorSupport,
    pub outbox: Outbox,
    pub features: Features,
    /// The editor has asked for `skill-lsp/skills`, and is told when the answer changes.
    pub has_skills_view: bool,
    /// Fix-all may run on every save, so it says only once that it leaves unsafe fixes.
    pub has_explained_unsafe_fixes: Arc<AtomicBool>,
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
    /// Of the text as it was opened or last saved.
    pub saved_hash: u64,
}

/// Equal for texts that differ only in their line ends, which an editor may change on loading.
pub fn hash_lines(text: &str) -> u64 {
    text.lines().fold(0, |hash, line| FxBuildHasher.hash_one((hash, line)))
}

impl Snapshot {
    pub fn new(workspace: Workspace, outbox: Outbox, features: Features) -> Self {
        Self {
            workspace,
            editor: EditorSupport::from_initialize_params(&Default::default()),
            outbox,
            features,
            has_skills_view: false,
            has_explained_unsafe_fixes: Arc::default(),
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

    /// Widens the workspace to the whole project of each root and of the request's file, since a file
    /// above the editor's folder may refer to what is renamed. A home folder is too large for that.
    pub fn for_refactoring(mut self) -> Self {
        let (workspace, home) = (&self.workspace, environment::home_folder());
        let own = self.canonical_path.parent().filter(|folder| workspace.root_of(folder).is_none());
        let mut roots = workspace.roots.to_vec();
        for folder in workspace.roots.iter().map(PathBuf::as_path).chain(own) {
            let project = workspace.project_root(folder);
            let holds_home = home.as_ref().is_some_and(|home| paths::is_within(home, project));
            if project != folder
                && project.parent().is_some()
                && !holds_home
                && !roots.iter().any(|root| root == project)
            {
                roots.push(project.into());
            }
        }
        (self.workspace.roots, self.workspace.home) = (Arc::new(roots), self.home_folder());
        if self.features.reads_home {
            self.workspace.ignore_settings = git_config::ignore_settings;
        }
        self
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
