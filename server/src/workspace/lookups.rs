//! What rules and features ask of the index.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::catalog::{Catalog, Feature, Summary};
use super::folder::Folder;
use super::index::Index;
use super::{Skill, Workspace};
use crate::text::paths;

/// The skills in the folder that holds a skill, that skill among them.
pub struct Siblings {
    /// The real folder of the skill that was asked about.
    own: PathBuf,
    catalog: Arc<Catalog>,
}

impl<'a> Workspace<'a> {
    /// Every skill that is known, excluded ones too.
    pub fn skills(&self) -> &'a Catalog {
        self.catalog.skills()
    }

    pub fn siblings(&self, skill: &Skill) -> Siblings {
        self.with_index_around(skill, |index| {
            let folder = skill.parent();
            let real_folder = index.folder(folder).map_or(folder, |folder| &folder.real);
            let catalog = index.siblings_in(real_folder).cloned().unwrap_or_default();
            Siblings { own: real_root(index, skill).into(), catalog }
        })
    }

    /// Every other folder that leads to the skill.
    pub fn other_places(&self, skill: &Skill) -> Vec<PathBuf> {
        let mut places = self
            .with_index_around(skill, |index| index.places_of(real_root(index, skill)).to_vec());
        // The index lacks a link that git ignores, or that lies in the home folder.
        if let Some(file) = self.opened_through
            && file.is_same_path_as(&self.resolve_path(&skill.file))
            && !places.iter().any(|place| place == paths::parent(&file.spelled))
        {
            places.push(paths::parent(&file.spelled).into());
        }
        places.retain(|place| *place != skill.root);
        places
    }

    /// The skill's own files, sorted. Nested skills and linked folders are not entered.
    pub fn files_of(&self, skill: &Skill) -> Vec<PathBuf> {
        let mut files: Vec<PathBuf> = self.with_index_around(skill, |index| {
            let tree = index.tree(&skill.root, |folder| folder.skill.is_none());
            tree.into_iter().flat_map(Folder::file_paths).collect()
        });
        // A skill that is named or open counts even if git ignores its file.
        files.push(skill.file.clone());
        files.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        files.dedup_by(|a, b| a.as_os_str() == b.as_os_str());
        files
    }

    /// Whether git ignores anything in the skill, as far as the index has read it.
    pub fn may_have_ignored_files(&self, skill: &Skill) -> bool {
        self.with_index_around(skill, |index| {
            let tree = index.tree(&skill.root, |folder| folder.skill.is_none());
            tree.iter().any(|folder| folder.has_ignored_entries)
        })
    }

    /// Whether git ignores this file of the skill, and does not track it.
    pub fn is_ignored(&self, skill: &Skill, file: &Path) -> bool {
        self.with_index_around(skill, |index| {
            let mut ways = file.ancestors().zip(file.ancestors().skip(1));
            let known = ways.find_map(|(entry, holder)| Some((entry, index.folder(holder)?)));
            known.is_some_and(|(entry, holder)| {
                holder.inner.is_in_repository()
                    && holder.inner.has_ignore_rules()
                    && holder.files.iter().all(|name| Some(&**name) != entry.file_name())
                    && holder.inner.ignores(self, entry, entry != file)
            })
        })
    }

    /// The folder and all that are in it at any depth, as far as the index has them.
    pub fn folders_under(&self, folder: &Path) -> Vec<&'a Folder> {
        self.catalog.tree(folder, |_| true)
    }

    fn with_index_around<T>(&self, skill: &Skill, look: impl FnOnce(&Index) -> T) -> T {
        if self.catalog.covers(skill) {
            return look(self.catalog);
        }
        look(&self.catalog.local_index(self, skill))
    }
}

impl Siblings {
    /// Those whose name or folder is `word`, in any letter case.
    pub fn answering_to(&self, word: &str) -> impl Iterator<Item = &Arc<Summary>> + use<'_> {
        self.catalog.answering_to(word)
    }

    /// Like `answering_to`, without the skill itself.
    pub fn others_answering_to(&self, word: &str) -> impl Iterator<Item = &Arc<Summary>> + use<'_> {
        self.answering_to(word).filter(|skill| skill.real_root != self.own)
    }

    pub fn others_with(&self, feature: Feature) -> impl Iterator<Item = &Arc<Summary>> + use<'_> {
        self.catalog.with_feature(feature.id()).filter(|skill| skill.real_root != self.own)
    }

    pub fn all(&self) -> &Catalog {
        &self.catalog
    }
}

fn real_root<'a>(index: &'a Index, skill: &'a Skill) -> &'a Path {
    match index.folder(&skill.root) {
        Some(Folder { skill: Some(summary), .. }) => &summary.real_root,
        Some(folder) => &folder.real,
        None => &skill.root,
    }
}
