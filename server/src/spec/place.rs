//! Where a client looks for skills. `places` has the values.

use super::client::{Limit, Outcome};

#[derive(Debug)]
pub struct Place {
    /// Folders, each holding `skills/`, that mark a skill as written for this client.
    pub own_folders: &'static [&'static str],
    /// Folders of other clients that it searches too.
    pub shared_folders: &'static [&'static str],
    /// The manifest that marks a plugin for this client.
    pub plugin_manifest: Option<&'static str>,
    /// A skill in a grouping folder, as in `skills/group/name`.
    pub grouped: Outcome,
    pub reserved_folder: Option<&'static str>,
    /// Names that it skips only in a project's own skills folder.
    pub reserved_in_project: &'static [&'static str],
    /// A SKILL.md that is a symlink.
    pub linked_file: Outcome,
    /// A skill beside a SKILL.md that lies directly in the skills folder.
    pub beside_root_file: Outcome,
    /// It also looks in `skill/`, in its own folder.
    pub reads_singular_folder: bool,
    /// It also loads `name.md` directly in its own skills folder.
    pub reads_flat_files: bool,
    /// `skill.md` and other spellings.
    pub miscased_file: Outcome,
    pub file_limit: Option<Limit>,
}

impl Place {
    /// The folders, each holding `skills/`, that the client looks in.
    pub fn searched_folders(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.own_folders.iter().chain(self.shared_folders).copied()
    }
}
