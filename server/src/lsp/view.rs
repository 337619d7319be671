//! What one request sees: a snapshot of the workspace, and how the editor knows its files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ls_types::Uri;
use rustc_hash::FxHashMap;

use super::client::Client;
use super::convert::Converter;
use super::settings::Features;
use super::uri;
use super::workspace_edit::Offer;
use crate::host::environment;
use crate::text::paths;
use crate::workspace::{Skill, Snapshot, Workspace};

#[derive(Clone)]
pub struct View {
    pub snapshot: Snapshot,
    pub client: Client,
    pub features: Features,
    /// For each of the snapshot's buffers.
    pub editors: Arc<FxHashMap<PathBuf, InEditor>>,
    pub last_offer: Option<Arc<Offer>>,
    /// The file that the request is about, as the editor calls it and at its real place.
    pub origin: PathBuf,
    pub place: PathBuf,
}

#[derive(Clone)]
pub struct InEditor {
    pub path: PathBuf,
    pub uri: Uri,
    pub version: i32,
}

impl View {
    pub fn new(snapshot: Snapshot, client: Client, features: Features) -> Self {
        let (origin, place) = Default::default();
        Self {
            snapshot,
            client,
            features,
            editors: Arc::default(),
            last_offer: None,
            origin,
            place,
        }
    }

    pub fn workspace(&self) -> Workspace<'_> {
        self.snapshot.workspace()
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
                if paths::is_within(path, real) && workspace.is_same(real, linked) {
                    return paths::after_move(path, real, linked);
                }
            }
        }
        path.to_path_buf()
    }
}
