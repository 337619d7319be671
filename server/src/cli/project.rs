//! The workspace of one command.

use std::path::{Path, PathBuf};

use super::Result;
use super::args::{Global, Targets};
use crate::config::{Config, Options};
use crate::host::{self, Disk};
use crate::model::catalog::Catalog;
use crate::model::document::Unreadable;
use crate::model::files::Files;
use crate::model::workspace::Buffers;
use crate::model::{Workspace, paths};

pub struct Project {
    /// The folder that printed paths start from.
    pub folder: PathBuf,
    pub disk: Disk,
    pub buffers: Buffers,
    pub roots: Vec<PathBuf>,
    /// Filled only if there are guidelines, whose ids must be unique in the workspace.
    pub catalog: Catalog,
    options: Options,
}

impl Project {
    pub fn open(global: &Global, flags: Config) -> Result<Self> {
        let folder = absolute(global.workspace.as_deref().unwrap_or(Path::new(".")))?;
        let disk = Disk::default();
        if !disk.probe(&folder).is_some_and(|item| item.is_folder) {
            return Err(format!("the workspace {} is not a folder", folder.display()));
        }
        let options = Options { flags, config_file: config_file(global)?, ..Options::default() };
        Ok(Self {
            roots: vec![folder.clone()],
            folder,
            disk,
            buffers: Buffers::default(),
            catalog: Catalog::default(),
            options,
        })
    }

    pub fn workspace(&self) -> Workspace<'_> {
        Workspace {
            files: &self.disk,
            buffers: &self.buffers,
            roots: &self.roots,
            catalog: &self.catalog,
            options: &self.options,
        }
    }

    /// A path from the command line, which starts from the current folder or else from the workspace.
    pub fn locate(&self, path: &Path) -> Result<PathBuf> {
        let (from_here, from_workspace) =
            (absolute(path)?, paths::normalize(&self.folder.join(path)));
        let exists = |path: &Path| self.disk.probe(path).is_some();
        let prefers_workspace =
            exists(&from_workspace) || !paths::is_within(&from_here, &self.folder);
        Ok(if !exists(&from_here) && prefers_workspace { from_workspace } else { from_here })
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

pub fn config_file(global: &Global) -> Result<Option<PathBuf>> {
    let Some(path) = &global.config else { return Ok(None) };
    match host::read_document(path).unreadable {
        Some(Unreadable::Io(cause)) => {
            Err(format!("cannot read the config file {}: {cause}", path.display()))
        }
        _ => absolute(path).map(Some),
    }
}

fn absolute(path: &Path) -> Result<PathBuf> {
    let absolute = std::path::absolute(path).map_err(|error| {
        format!("cannot locate `{}`: {}", path.display(), host::describe_error(&error))
    })?;
    Ok(paths::normalize(&absolute))
}
