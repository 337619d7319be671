//! The workspace of one command.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Result;
use super::args::{GlobalArgs, Targets};
use crate::config::{Config, Options};
use crate::document::{Document, Unreadable};
use crate::fs::describe_error;
use crate::host;
use crate::host::environment;
use crate::text::paths;
use crate::workspace::files::Extent;
use crate::workspace::{Buffer, Origin, ScanPlan, Workspace};

pub struct Project {
    /// The folder that printed paths start from.
    pub folder: PathBuf,
    pub workspace: Workspace,
}

impl Project {
    pub fn open(global: &GlobalArgs, flags: Config) -> Result<Self> {
        let folder = absolute(global.workspace.as_deref().unwrap_or(Path::new(".")))?;
        let options = Options { flags, config_file: config_file(global)?, ..Options::default() };
        let workspace = host::workspace(vec![folder.clone()], options);
        if !workspace.is_folder(&folder) {
            return Err(format!("the workspace {} is not a folder", folder.display()));
        }
        Ok(Self { folder, workspace })
    }

    /// Call after writing files.
    pub fn clear_caches(&mut self) {
        self.workspace.files = Arc::new(host::files());
        self.workspace.index = Arc::default();
    }

    pub fn git_root(&self) -> Option<&Path> {
        self.workspace.git_root(&self.folder)
    }

    pub fn repository(&self) -> &Path {
        self.workspace.project_root(&self.folder)
    }

    /// For a refactoring: a copy with empty caches, whose only root is `root`, fully indexed.
    pub fn reindexed_from(&self, root: &Path) -> Self {
        let options = Options::clone(&self.workspace.options);
        let workspace = Workspace {
            home: environment::home_folder(),
            ..host::workspace(vec![root.into()], options)
        };
        let plan = ScanPlan { checked: vec![root.into()], ..ScanPlan::default() };
        Self { folder: self.folder.clone(), workspace: workspace.indexed(&plan) }
    }

    /// Adds text that is not on disk, such as standard input, as a file.
    pub fn add_buffer(&mut self, document: Document) {
        let buffer = Buffer { document: Arc::new(document), origin: Origin::Unsaved };
        Arc::make_mut(&mut self.workspace.buffers).insert(buffer.document.path.clone(), buffer);
    }

    /// A path from the command line, which starts from the current folder or else from the workspace.
    pub fn locate(&self, path: &Path) -> Result<PathBuf> {
        let exists = |path: &Path| self.workspace.files.probe(path).is_some();
        let from_here = absolute(path)?;
        if exists(&from_here) {
            return Ok(from_here);
        }
        let from_workspace = paths::normalize(&self.folder.join(path));
        let prefers_workspace =
            exists(&from_workspace) || !paths::is_within(&from_here, &self.folder);
        Ok(if prefers_workspace { from_workspace } else { from_here })
    }

    /// Like `locate`, for a path that need not exist, and may lead up out of the current folder.
    pub fn locate_new(&self, path: &Path) -> Result<PathBuf> {
        let is_started_inside = paths::is_within(&absolute(Path::new("."))?, &self.folder);
        if is_started_inside { absolute(path) } else { self.locate(path) }
    }

    pub fn display(&self, path: &Path) -> String {
        paths::relative(&self.folder, path)
    }
}

impl Targets {
    pub fn as_flags(&self) -> Config {
        Config {
            targets: Some(self.ids.clone()).filter(|ids| !ids.is_empty()),
            ..Config::default()
        }
    }
}

pub fn config_file(global: &GlobalArgs) -> Result<Option<PathBuf>> {
    let Some(path) = &global.config else { return Ok(None) };
    match host::files().read(path, Extent::Whole).unreadable {
        Some(Unreadable::Io(cause)) => {
            Err(format!("cannot read the config file {}: {cause}", path.display()))
        }
        _ => absolute(path).map(Some),
    }
}

pub fn absolute(path: &Path) -> Result<PathBuf> {
    let absolute = std::path::absolute(path).map_err(|error| {
        format!("cannot locate `{}`: {}", path.display(), describe_error(&error))
    })?;
    Ok(paths::normalize(&absolute))
}
