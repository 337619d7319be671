//! Settings from outside the config file: the command line's and the editor's.

use std::path::{Path, PathBuf};

use super::globs::Globs;
use super::tables::Config;
use crate::text::paths;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// Flags, which take precedence over the config file.
    pub flags: Config,
    /// The editor's workspace-wide settings, which fill in what the config file leaves out.
    pub editor: Config,
    /// The editor's settings for single workspace folders. They replace `editor` in that folder.
    pub editor_folders: Vec<(PathBuf, Config)>,
    /// A config file to use instead of the nearest one.
    pub config_file: Option<PathBuf>,
    pub selection: Selection,
}

impl Options {
    /// The editor's settings for the innermost workspace folder that contains `path`.
    pub fn editor_config(&self, path: &Path) -> &Config {
        let folders = self.editor_folders.iter();
        folders
            .filter(|(folder, _)| paths::is_within(path, folder))
            .max_by_key(|(folder, _)| folder.as_os_str().len())
            .map_or(&self.editor, |(_, config)| config)
    }
}

/// What the flags of `check` narrow a run to.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    /// Names or aliases of rules. Empty selects all rules.
    pub select: Vec<String>,
    pub ignore: Vec<String>,
    /// Relative to the workspace.
    pub exclude: Globs,
    /// No config file applies, nor does a `.gitignore` inside a skill.
    pub is_isolated: bool,
    pub ignores_suppressions: bool,
    /// A baseline must see every finding of a file, or it would hide a new one past the limit.
    pub lifts_finding_limit: bool,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_innermost_workspace_folder_gives_the_editor_settings() {
        let config = |id: &str| Config { targets: Some(vec![id.into()]), ..Config::default() };
        let options = Options {
            editor: config("workspace"),
            editor_folders: vec![("/a/b".into(), config("inner")), ("/a".into(), config("outer"))],
            ..Options::default()
        };
        for (path, id) in [("/a/b/x.md", "inner"), ("/a/bc/x.md", "outer"), ("/x.md", "workspace")]
        {
            assert_eq!(*options.editor_config(Path::new(path)), config(id), "{path}");
        }
    }
}
