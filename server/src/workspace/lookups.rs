//! What rules and features ask of the index.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::folder::Folder;
use super::index::Index;
use super::name_index::{Fingerprint, NameIndex, SkillSummary};
use super::{Skill, Workspace};
use crate::text::paths;

/// The skills in the folder that holds a skill, that skill among them.
pub struct Siblings {
    /// The canonical folder of the skill whose siblings these are.
    own_root: PathBuf,
    names: Arc<NameIndex>,
}

impl Workspace {
    /// Every skill that is known, excluded ones too.
    pub fn skills(&self) -> &NameIndex {
        self.index.skills()
    }

    pub fn siblings(&self, skill: &Skill) -> Siblings {
        self.with_index_covering(skill, |index| {
            let folder = skill.parent();
            let canonical_folder = index.folder(folder).map_or(folder, |folder| &folder.canonical);
            let names = index.siblings_in(canonical_folder).cloned().unwrap_or_default();
            Siblings { own_root: canonical_root(index, skill).into(), names }
        })
    }

    /// The other paths to the skill's folder, through symlinks.
    pub fn alias_paths(&self, skill: &Skill) -> Vec<PathBuf> {
        let mut aliases = self.with_index_covering(skill, |index| {
            index.aliases_of(canonical_root(index, skill)).to_vec()
        });
        // The index lacks a link that git ignores, or that lies in the home folder.
        if let Some(file) = &self.opened_through
            && file.is_same_path_as(&self.resolve_path(&skill.file))
            && !aliases.iter().any(|alias| alias == paths::parent(&file.spelled))
        {
            aliases.push(paths::parent(&file.spelled).into());
        }
        aliases.retain(|alias| *alias != skill.root);
        aliases
    }

    /// The skill's own files, sorted. Nested skills and linked folders are not entered.
    pub fn files_of(&self, skill: &Skill) -> Vec<PathBuf> {
        let mut files: Vec<PathBuf> = self.with_index_covering(skill, |index| {
            let tree = index.tree(&skill.root, |folder| folder.skill.is_none());
            tree.into_iter().flat_map(Folder::file_paths).collect()
        });
        // Git may ignore a SKILL.md that the user has opened or passed on the command line.
        files.push(skill.file.clone());
        files.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        files.dedup_by(|a, b| a.as_os_str() == b.as_os_str());
        files
    }

    /// Whether git ignores anything in the skill, as far as the index has read it.
    pub fn may_have_ignored_files(&self, skill: &Skill) -> bool {
        self.with_index_covering(skill, |index| {
            let tree = index.tree(&skill.root, |folder| folder.skill.is_none());
            tree.iter().any(|folder| folder.has_ignored_entries)
        })
    }

    /// Whether git ignores this file of the skill, and does not track it.
    pub fn is_ignored(&self, skill: &Skill, file: &Path) -> bool {
        self.with_index_covering(skill, |index| {
            // Ignored folders are not indexed, so test the deepest ancestor whose parent is.
            let mut entries = file.ancestors().zip(file.ancestors().skip(1));
            let known = entries.find_map(|(entry, parent)| Some((entry, index.folder(parent)?)));
            known.is_some_and(|(entry, parent)| {
                parent.rules.is_in_repository()
                    && parent.rules.has_ignore_rules()
                    && parent.files.iter().all(|name| Some(&**name) != entry.file_name())
                    && parent.rules.ignores(self, entry, entry != file)
            })
        })
    }

    /// The folder and its descendants, as far as the index has them.
    pub fn folders_under(&self, folder: &Path) -> Vec<&Folder> {
        self.index.tree(folder, |_| true)
    }

    /// Queries the main index or, if that does not cover the skill, a small one built on demand.
    fn with_index_covering<T>(&self, skill: &Skill, query: impl FnOnce(&Index) -> T) -> T {
        if self.index.covers(skill) {
            return query(&self.index);
        }
        query(&self.index.local_index(self, skill))
    }
}

impl Siblings {
    /// The siblings whose name or folder is `word`, in any letter case.
    pub fn with_name(&self, word: &str) -> impl Iterator<Item = &Arc<SkillSummary>> + use<'_> {
        self.names.with_name(word)
    }

    /// Like `with_name`, without the skill itself.
    pub fn others_with_name(
        &self,
        word: &str,
    ) -> impl Iterator<Item = &Arc<SkillSummary>> + use<'_> {
        self.with_name(word).filter(|skill| skill.canonical_root != self.own_root)
    }

    pub fn others_with_fingerprint(
        &self,
        fingerprint: Fingerprint,
    ) -> impl Iterator<Item = &Arc<SkillSummary>> + use<'_> {
        self.names
            .with_fingerprint(fingerprint.id())
            .filter(|skill| skill.canonical_root != self.own_root)
    }

    pub fn all(&self) -> &NameIndex {
        &self.names
    }
}

fn canonical_root<'a>(index: &'a Index, skill: &'a Skill) -> &'a Path {
    match index.folder(&skill.root) {
        Some(Folder { skill: Some(summary), .. }) => &summary.canonical_root,
        Some(folder) => &folder.canonical,
        None => &skill.root,
    }
}
