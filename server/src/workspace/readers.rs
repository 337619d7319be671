//! Searches the scripts and workflows around a skill for a use of a frontmatter key.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::script::{Script, ScriptIndex};
use super::{Skill, Workspace};
use crate::text::{Span, paths};

#[derive(Clone, Debug)]
pub enum FieldUsage {
    /// No reader was found, which does not show that there is none.
    NotFound,
    ReadBy(Reader),
    /// The search has yet to end.
    Pending,
}

#[derive(Clone, Debug)]
pub struct Reader {
    pub path: PathBuf,
    pub span: Span,
    /// As in `tools/index.py:4`.
    pub location: String,
}

impl Workspace {
    /// Who reads `key` in this skill's frontmatter, at the top or else under `metadata`.
    pub fn field_usage(&self, skill: &Skill, key: &str, is_metadata: bool) -> FieldUsage {
        let (mut usage, repository) = (FieldUsage::NotFound, self.folder_with_scripts(skill));
        for folder in [repository, &skill.root] {
            let Some(scripts) = self.index.scripts_in(self, folder) else {
                usage = FieldUsage::Pending;
                continue;
            };
            if let Some(reader) = scripts.reader(key, is_metadata, repository) {
                return FieldUsage::ReadBy(reader);
            }
        }
        usage
    }

    /// Whether a script that reads frontmatter is named for a client, as `sync-hermes.py` is.
    pub fn has_script_for(&self, skill: &Skill, client: &str) -> bool {
        let is_for_client = |script: &Arc<Script>| paths::file_name(&script.path).contains(client);
        self.index
            .scripts_in(self, self.folder_with_scripts(skill))
            .is_some_and(|index| index.scripts.iter().any(is_for_client))
    }

    /// The skill's repository. A workspace without git that was not walked may be huge, so the
    /// search then stops two folders above the skill.
    fn folder_with_scripts<'s>(&self, skill: &'s Skill) -> &'s Path {
        let root = self.repository_root(&skill.root);
        if self.index.is_checked(root) || self.git_root(root).is_some() {
            return root;
        }
        paths::ancestors_within(&skill.root, root).take(3).last().unwrap_or(root)
    }
}

impl ScriptIndex {
    fn reader(&self, key: &str, is_metadata: bool, repository: &Path) -> Option<Reader> {
        let key = key.split('.').next()?;
        let mut scripts =
            self.scripts.iter().filter(|script| script.mentions_metadata || !is_metadata);
        let (script, &(span, line)) =
            scripts.find_map(|script| Some((script, script.keys.get(key)?)))?;
        let location = format!("{}:{line}", paths::relative(repository, &script.path));
        Some(Reader { path: script.path.clone(), span, location })
    }
}
