//! Skills by name: those of one folder, or those of a whole workspace.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::spec::fields::field;
use crate::syntax::yaml::Node;
use crate::text::typos;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

use crate::document::Document;
use crate::spec::fields::normalize_name;
use crate::text::typos::FuzzyIndex;
use crate::text::{paths, words};

const MAX_DESCRIPTION_CHARACTERS: usize = 160;

/// Further keys of one kind are not compared between skills.
const MAX_FINGERPRINTS: usize = 32;

/// A part of the frontmatter that rules compare between siblings, by its hash.
#[derive(Hash)]
pub enum Fingerprint<'a> {
    /// The description on one line, if an agent chooses the skill by it.
    Description(String),
    /// A key under `metadata` whose value is a list or a map.
    NestedMetadata(&'a str),
    /// A top-level key outside the specification.
    ExtraField(&'a str),
}

impl<'a> Fingerprint<'a> {
    pub fn description(document: &Document) -> Option<Self> {
        let guard = document.yaml().get("disable-model-invocation").and_then(Node::lenient_bool);
        let description = words::one_line(document.field_text("description")?);
        (guard != Some(true) && !description.is_empty()).then_some(Self::Description(description))
    }

    fn all_of(document: &'a Document) -> impl Iterator<Item = Self> {
        let metadata = document.yaml().get("metadata").map_or(&[][..], Node::entries);
        let nested = metadata.iter().filter(|entry| entry.value.scalar().is_none());
        let nested = nested.map(|entry| Self::NestedMetadata(&entry.key)).take(MAX_FINGERPRINTS);
        let extra = document.yaml().entries().iter().filter(|entry| field(&entry.key).is_none());
        let extra = extra.map(|entry| Self::ExtraField(&entry.key)).take(MAX_FINGERPRINTS);
        Self::description(document).into_iter().chain(nested).chain(extra)
    }

    pub(super) fn id(self) -> u64 {
        FxBuildHasher.hash_one(self)
    }
}

/// What the index keeps of a skill, under one of its paths.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SkillSummary {
    pub file: PathBuf,
    pub name: Option<String>,
    /// The start of the description, on one line.
    pub description: String,
    /// The hash of each `Fingerprint` that it has.
    pub fingerprints: Box<[u64]>,
    /// The same under all paths of one skill.
    pub canonical_root: PathBuf,
    /// The config says not to check it.
    pub is_excluded: bool,
}

impl SkillSummary {
    pub fn of(document: &Document) -> Self {
        let description = words::shorten(
            document.field_text("description").unwrap_or(""),
            MAX_DESCRIPTION_CHARACTERS,
        );
        Self {
            file: document.path.clone(),
            name: document.field_text("name").map(str::to_string),
            description: words::one_line(&description),
            fingerprints: Fingerprint::all_of(document).map(Fingerprint::id).collect(),
            canonical_root: document.folder().to_path_buf(),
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

    /// Clients differ in whether they call a skill by its `name` or by its folder.
    pub fn has_name(&self, word: &str) -> bool {
        let word = fold(word);
        fold(self.id()) == word || fold(self.folder_name()) == word
    }
}

#[derive(Debug, Default)]
pub struct NameIndex {
    skills: Vec<Arc<SkillSummary>>,
    /// Indexes into `skills`, by folded name and by folded folder name.
    by_word: FxHashMap<String, Vec<usize>>,
    ids: FuzzyIndex,
    /// The hash of each fingerprint with its skill's index, sorted.
    by_fingerprint: Vec<(u64, usize)>,
}

impl NameIndex {
    pub fn new(skills: Vec<Arc<SkillSummary>>) -> Self {
        let mut by_word: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (index, skill) in skills.iter().enumerate() {
            let (name, folder) = (fold(skill.id()), fold(skill.folder_name()));
            if name != folder {
                by_word.entry(folder.into()).or_default().push(index);
            }
            by_word.entry(name.into()).or_default().push(index);
        }
        let ids = FuzzyIndex::new(skills.iter().map(|skill| skill.id()));
        let hashes = skills
            .iter()
            .zip(0..)
            .flat_map(|(skill, index)| skill.fingerprints.iter().map(move |hash| (*hash, index)));
        let mut by_fingerprint: Vec<(u64, usize)> = hashes.collect();
        by_fingerprint.sort_unstable();
        Self { skills, by_word, ids, by_fingerprint }
    }

    pub fn skills(&self) -> &[Arc<SkillSummary>] {
        &self.skills
    }

    /// The skills whose name or folder is `word`, in any letter case.
    pub fn with_name(&self, word: &str) -> impl Iterator<Item = &Arc<SkillSummary>> + use<'_> {
        self.by_word.get(&*fold(word)).into_iter().flatten().map(|&index| &self.skills[index])
    }

    /// The skill whose id `word` is a typo of, if there is exactly one.
    pub fn typo_match(&self, word: &str) -> Option<&Arc<SkillSummary>> {
        let allowed = if word.len() >= 10 { 2 } else { 1 };
        let near = self.ids.within(word, allowed).into_iter().map(|(_, index)| &self.skills[index]);
        words::only(near.filter(|skill| !skill.is_excluded && typos::is_typo_of(word, skill.id())))
    }

    /// The number of skills that have the fingerprint.
    pub fn count_with(&self, fingerprint: &Fingerprint) -> usize {
        let hash = FxBuildHasher.hash_one(fingerprint);
        let first = self.by_fingerprint.partition_point(|(own, _)| *own < hash);
        self.by_fingerprint[first..].partition_point(|(own, _)| *own == hash)
    }

    pub(super) fn with_fingerprint(
        &self,
        hash: u64,
    ) -> impl Iterator<Item = &Arc<SkillSummary>> + use<'_> {
        let first = self.by_fingerprint.partition_point(|(own, _)| *own < hash);
        let same = self.by_fingerprint[first..].iter().take_while(move |(own, _)| *own == hash);
        same.map(|(_, index)| &self.skills[*index])
    }
}

fn fold(word: &str) -> Cow<'_, str> {
    if word.is_ascii() {
        words::ascii_lowercase(word)
    } else {
        normalize_name(word).to_lowercase().into()
    }
}
