//! An index of skills by name: those of one folder, or those of a whole workspace.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::document::Format;
use super::{Document, Skill, Subject, Workspace, paths};
use crate::spec::clients::plugin_manifests;
use crate::spec::fields::normalize_name;
use crate::syntax::mentions::Mention;
use crate::text::words;

const DESCRIPTION_KEPT: usize = 160;
const NEAR_MATCHES_KEPT: usize = 4096;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    pub file: PathBuf,
    pub name: Option<String>,
    /// The start of the description, on one line.
    pub description: String,
}

impl Summary {
    pub fn of(document: &Document) -> Self {
        let description =
            words::shorten(document.field_text("description").unwrap_or(""), DESCRIPTION_KEPT);
        Self {
            file: document.path.clone(),
            name: document.field_text("name").map(str::to_string),
            description: words::one_line(&description),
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
    /// For each skill, the characters of its id as a bit set. It rules most of them out quickly.
    letters: Vec<u64>,
    near_matches: Mutex<FxHashMap<String, Option<usize>>>,
}

impl Catalog {
    pub fn new(mut skills: Vec<Arc<Summary>>) -> Self {
        skills.sort_unstable_by(|a, b| a.file.as_os_str().cmp(b.file.as_os_str()));
        skills.dedup_by(|a, b| a.file == b.file);
        let mut by_word: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (index, skill) in skills.iter().enumerate() {
            let (name, folder) = (fold(skill.id()), fold(skill.folder_name()));
            if name != folder {
                by_word.entry(folder).or_default().push(index);
            }
            by_word.entry(name).or_default().push(index);
        }
        let letters = skills.iter().map(|skill| letters_of(skill.id())).collect();
        Self { skills, by_word, letters, near_matches: Mutex::default() }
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
        let known = || self.near_matches.lock().unwrap_or_else(PoisonError::into_inner);
        let remembered = known().get(word).copied();
        let index = remembered.unwrap_or_else(|| {
            let index = self.search_near(word);
            let mut known = known();
            if known.len() >= NEAR_MATCHES_KEPT {
                known.clear();
            }
            known.insert(word.to_string(), index);
            index
        });
        index.map(|index| &self.skills[index])
    }

    fn search_near(&self, word: &str) -> Option<usize> {
        let allowed = if word.len() >= 10 { 2 } else { 1 };
        let letters = letters_of(word);
        let may_match =
            |index: &usize| (self.letters[*index] ^ letters).count_ones() as usize <= 2 * allowed;
        let distance =
            |index: usize| Some((words::distance(word, self.skills[index].id(), allowed)?, index));
        (0..self.skills.len()).filter(may_match).filter_map(distance).min().map(|(_, index)| index)
    }
}

impl Workspace<'_> {
    /// The skills in `catalog` that answer to `word`, with open buffers taking their files' place.
    pub fn skills_called(
        &self,
        catalog: &Catalog,
        word: &str,
        within: &Path,
    ) -> impl Iterator<Item = Arc<Summary>> {
        let open = self.buffers.values().map(|buffer| &buffer.document).filter(move |document| {
            document.format == Format::Skill
                && paths::is_within(&document.path, within)
                && self.is_file(&document.path)
        });
        let open = open
            .map(|document| Arc::new(Summary::of(document)))
            .filter(move |skill| skill.answers_to(word));
        catalog
            .answering_to(word)
            .filter(|skill| !self.buffers.contains_key(&skill.file))
            .cloned()
            .chain(open)
    }

    /// The skills directly in `folder` that answer to `word`.
    pub fn siblings_called(&self, folder: &Path, word: &str, most: usize) -> Vec<Arc<Summary>> {
        let siblings = self.files.skills_in(folder).unwrap_or_default();
        let called = self.skills_called(&siblings, word, folder);
        let mut found: Vec<_> =
            called.filter(|skill| paths::parent(skill.root()) == folder).take(most).collect();
        found.sort_by(|a, b| a.file.cmp(&b.file));
        found
    }
}

impl Subject<'_> {
    /// The skill that a mention means here. In `/plugin:name`, the plugin must be the one that ships it.
    pub fn mentioned_skill(&self, mention: &Mention) -> Option<Arc<Summary>> {
        let found = self.skill_called(mention.name.of(self.text()))?;
        let Some(plugin) = self.text()[mention.sign + 1..mention.name.start].strip_suffix(':')
        else {
            return Some(found);
        };
        let is_named = |folder: &Path| {
            let mut files = plugin_manifests()
                .map(|manifest| folder.join(manifest))
                .filter(|file| self.workspace.is_file(file));
            paths::file_name(folder) == plugin
                || files.any(|file| {
                    self.workspace.document(&file).text.contains(&format!("\"{plugin}\""))
                })
        };
        Skill::at(&found.file)
            .folders_above(&self.workspace)
            .into_iter()
            .any(is_named)
            .then_some(found)
    }

    /// A sibling, or else the nearest one in the workspace.
    fn skill_called(&self, word: &str) -> Option<Arc<Summary>> {
        let workspace = &self.workspace;
        let siblings =
            self.skill.iter().flat_map(|skill| workspace.siblings_called(skill.parent(), word, 8));
        let root = workspace.root_of(&self.document.path);
        let everywhere = root
            .into_iter()
            .flat_map(|root| workspace.skills_called(workspace.catalog, word, root));
        let rank = |skill: &Arc<Summary>| {
            let way = paths::relative(self.document.folder(), skill.root());
            (
                way.matches("..").count(),
                skill.id() != word,
                way.contains("/.") || way.starts_with('.'),
                way.len(),
                way,
            )
        };
        siblings.min_by_key(rank).or_else(|| everywhere.min_by_key(rank))
    }
}

fn fold(word: &str) -> String {
    if word.is_ascii() { word.to_ascii_lowercase() } else { normalize_name(word).to_lowercase() }
}

fn letters_of(word: &str) -> u64 {
    let bit = |byte: u8| if byte.is_ascii_digit() { 32 + (byte - b'0') } else { byte % 32 };
    word.bytes().fold(0, |letters, byte| letters | 1 << bit(byte))
}
