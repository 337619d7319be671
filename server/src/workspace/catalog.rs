//! Skills by name: those of one folder, or those of a whole workspace.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::document::Document;
use crate::spec::fields::normalize_name;
use crate::text::{NearWords, paths, words};

const DESCRIPTION_KEPT: usize = 160;

/// A skill at one of its places.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub file: PathBuf,
    pub name: Option<String>,
    /// The start of the description, on one line.
    pub description: String,
    /// The same at all places of one skill.
    pub real_root: PathBuf,
    /// The config says not to check it.
    pub is_excluded: bool,
}

impl Summary {
    pub fn of(document: &Document) -> Self {
        let description =
            words::shorten(document.field_text("description").unwrap_or(""), DESCRIPTION_KEPT);
        Self {
            file: document.path.clone(),
            name: document.field_text("name").map(str::to_string),
            description: words::one_line(&description),
            real_root: document.folder().to_path_buf(),
            is_excluded: false,
        }
    }

    pub fn root(&self) -> &Path {
        paths::parent(&self.file)
    }

    pub fn folder_name(&self) -> &str {
        paths::file_name(self.root())
    }

    pub fn id(&self) -> &str {
        self.name.as_deref().unwrap_or_else(|| self.folder_name())
    }

    /// Clients differ in which of the two they call a skill by.
    pub fn answers_to(&self, word: &str) -> bool {
        let word = fold(word);
        fold(self.id()) == word || fold(self.folder_name()) == word
    }
}

#[derive(Debug, Default)]
pub struct Catalog {
    skills: Vec<Arc<Summary>>,
    /// Indexes into `skills`, by folded name and by folded folder name.
    by_word: FxHashMap<String, Vec<usize>>,
    ids: NearWords,
}

impl Catalog {
    pub fn new(skills: Vec<Arc<Summary>>) -> Self {
        let mut by_word: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (index, skill) in skills.iter().enumerate() {
            let (name, folder) = (fold(skill.id()), fold(skill.folder_name()));
            if name != folder {
                by_word.entry(folder).or_default().push(index);
            }
            by_word.entry(name).or_default().push(index);
        }
        let ids = NearWords::new(skills.iter().map(|skill| skill.id()));
        Self { skills, by_word, ids }
    }

    pub fn skills(&self) -> &[Arc<Summary>] {
        &self.skills
    }

    /// The skills whose name or folder is `word`, in any letter case.
    pub fn answering_to(&self, word: &str) -> impl Iterator<Item = &Arc<Summary>> + use<'_> {
        self.by_word.get(&fold(word)).into_iter().flatten().map(|&index| &self.skills[index])
    }

    /// The skill whose id is one slip from `word`, or two if it is long.
    pub fn nearly(&self, word: &str) -> Option<&Arc<Summary>> {
        let allowed = if word.len() >= 10 { 2 } else { 1 };
        let mut near =
            self.ids.within(word, allowed).into_iter().map(|(_, index)| &self.skills[index]);
        near.find(|skill| !skill.is_excluded)
    }
}

pub(super) fn fold(word: &str) -> String {
    if word.is_ascii() { word.to_ascii_lowercase() } else { normalize_name(word).to_lowercase() }
}
