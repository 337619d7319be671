//! Reads a client's own files. Some hold sign-in state, so no message quotes their content.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::machine::Machine;
use crate::document::Unreadable;
use crate::spec::client::Client;
use crate::spec::discovery::{RootBase, SettingsFormat, TrustRecord};
use crate::syntax::data::{self, texts};
use crate::text::paths;
use crate::workspace::Workspace;

pub struct ClientFiles<'a> {
    pub workspace: &'a Workspace,
    pub machine: &'a Machine,
    pub client: &'static Client,
    /// One message for each file that could not be read.
    pub problems: Vec<String>,
}

pub struct SettingsFile {
    pub path: PathBuf,
    pub is_in_project: bool,
    pub value: Value,
}

impl<'a> ClientFiles<'a> {
    pub fn new(workspace: &'a Workspace, machine: &'a Machine, client: &'static Client) -> Self {
        Self { workspace, machine, client, problems: Vec::new() }
    }

    /// The files that exist. Of one path in several folders, the nearest comes last.
    pub fn settings(&mut self, files: &[(RootBase, &str)]) -> Vec<SettingsFile> {
        let mut found: Vec<SettingsFile> = Vec::new();
        for &(base, path) in files {
            for path in self.machine.locate(self.client, base, path).into_iter().rev() {
                let value = self.read(&path, self.client.discovery.settings.format);
                if !value.is_null() && found.iter().all(|known| known.path != path) {
                    found.push(SettingsFile { path, is_in_project: base != RootBase::Home, value });
                }
            }
        }
        found
    }

    /// `None` if the home folder must not be read, or the client does not read `path` there.
    pub fn in_home(&self, path: &str) -> Option<PathBuf> {
        self.machine.locate(self.client, RootBase::Home, path).pop()
    }

    /// Null if the file is absent, or cannot be read.
    pub fn read(&mut self, path: &Path, format: SettingsFormat) -> Value {
        if self.workspace.is_free(path) {
            return Value::Null;
        }
        let document = self.workspace.files.document(path);
        let value = match &document.unreadable {
            None => data::parse(&document.text, format)
                .map_err(|line| format!("line {line} does not parse")),
            Some(Unreadable::Io(cause)) => Err(cause.clone()),
            Some(Unreadable::TooLarge) => Err("it is too large".into()),
            Some(_) => Err("it is not UTF-8".into()),
        };
        value.unwrap_or_else(|cause| {
            let problem = format!(
                "Cannot read {}: {cause}. Its settings are left out",
                self.machine.quote(path)
            );
            self.problems.extend((!self.problems.contains(&problem)).then_some(problem));
            Value::Null
        })
    }

    /// Whether the user has told the client to trust the start folder.
    pub fn is_trusted(&mut self) -> bool {
        let Some(record) = self.client.discovery.settings.trust else { return true };
        let paths = match &record {
            TrustRecord::Accepted(paths) => paths,
            TrustRecord::Level(path) | TrustRecord::Folders(path) => std::slice::from_ref(path),
        };
        let files =
            self.settings(&Vec::from_iter(paths.iter().map(|path| (RootBase::Home, *path))));
        let start = self.workspace.resolve_path(self.machine.start());
        let contains_start = |folder: &str| {
            start.is_within(&self.workspace.resolve_path(&paths::normalize(Path::new(folder))))
        };
        files.iter().any(|file| {
            let mut projects = file.value["projects"].as_object().into_iter().flatten();
            match record {
                TrustRecord::Accepted(_) => projects.any(|(folder, own)| {
                    own["hasTrustDialogAccepted"] == true && contains_start(folder)
                }),
                TrustRecord::Level(_) => projects.any(|(folder, own)| {
                    let mut levels = self.machine.project_folders.iter();
                    own["trust_level"] == "trusted"
                        && levels.any(|level| self.workspace.is_same_path(level, Path::new(folder)))
                }),
                TrustRecord::Folders(_) => texts(&file.value["trustedFolders"]).any(contains_start),
            }
        })
    }
}
