//! Finds the root of the repository that contains a folder.

use std::path::Path;

use super::Workspace;
use crate::spec::fields::SKILLS_FOLDER;
use crate::spec::manifests::CLAUDE_PLUGIN_FOLDER;
use crate::text::paths;

/// Without a `.git` to stop at, a lookup goes this many folders up.
const MAX_LEVELS_WITHOUT_GIT: usize = 6;

impl Workspace {
    /// The nearest folder with a `.git`, from `folder` upwards.
    pub fn git_root<'p>(&self, folder: &'p Path) -> Option<&'p Path> {
        folder.ancestors().find(|folder| self.files.probe(&folder.join(".git")).is_some())
    }

    /// The git root. Without one, as in a downloaded copy, the workspace root stands for it, and
    /// outside the workspace `folder` itself.
    pub fn repository_root<'p>(&self, folder: &'p Path) -> &'p Path {
        let workspace_root = || {
            let root = self.root_of(folder)?;
            folder.ancestors().find(|ancestor| *ancestor == root)
        };
        self.git_root(folder).or_else(workspace_root).unwrap_or(folder)
    }

    /// The folder that a refactoring in `folder` searches: the git root. Without one, the nearest folder
    /// with a marketplace or a plugin, the one above `skills`, or else `folder` itself.
    pub fn project_root<'p>(&self, folder: &'p Path) -> &'p Path {
        let has_plugin = |above: &&Path| self.exists(&above.join(CLAUDE_PLUGIN_FOLDER));
        let skills =
            folder.ancestors().take(3).find(|above| paths::file_name(above) == SKILLS_FOLDER);
        (self.git_root(folder).or_else(|| folder.ancestors().find(has_plugin)))
            .or(skills.map(paths::parent))
            .unwrap_or(folder)
    }

    /// `folder` and its ancestors up to the git root, for looking up a manifest or a path. Without
    /// git this may pass the workspace root, since missing a file there would be a false alarm.
    pub fn ancestors_in_repository<'p>(&self, folder: &'p Path) -> Vec<&'p Path> {
        match self.git_root(folder) {
            Some(root) => paths::ancestors_within(folder, root).collect(),
            None => folder.ancestors().take(1 + MAX_LEVELS_WITHOUT_GIT).collect(),
        }
    }
}
