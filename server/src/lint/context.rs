//! What a rule may look at, with the results that several rules share.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use super::manifest_faults::ManifestFaults;
use crate::spec::outcome::Outcome;
use crate::text::typos::letters;
use rustc_hash::{FxHashMap, FxHashSet};

use super::keys::{self, KeyKind};
use crate::compat;
use crate::compat::issues::ClientIssues;
use crate::document::reference::{self, Reference};
use crate::document::{Document, Role};
use crate::syntax::markdown;
use crate::syntax::yaml::{Entry, Yaml};
use crate::text::typos::FuzzyIndex;
use crate::text::{Span, paths};
use crate::workspace::Siblings;
use crate::workspace::reference_graph::ReferenceGraph;
use crate::workspace::resolve::{Resolution, Resolver};
use crate::workspace::settings::Settings;
use crate::workspace::{FileContext, Skill, Workspace};

pub struct SkillContext<'a> {
    pub workspace: &'a Workspace,
    pub skill: &'a Skill,
    pub graph: &'a ReferenceGraph,
    /// The bundled file to report on.
    pub path: &'a Path,
}

pub struct FolderContext<'a> {
    pub workspace: &'a Workspace,
    pub settings: &'a Settings,
    pub path: &'a Path,
    /// Whether `path` is the `skills/` folder itself.
    pub is_skills_folder: bool,
}

pub struct Context<'a> {
    pub file: &'a FileContext<'a>,
    pub workspace: &'a Workspace,
    pub document: &'a Document,
    pub text: &'a str,
    pub settings: &'a Settings,
    pub skill: Option<&'a Skill>,
    pub graph: &'a ReferenceGraph,
    pub resolver: Resolver<'a>,
    references: OnceCell<Vec<(&'a Reference, Resolution<'a>)>>,
    keys: OnceCell<Vec<(&'a Entry, KeyKind<'a>)>>,
    path_in_skill: OnceCell<String>,
    skill_files: OnceCell<Vec<PathBuf>>,
    client_issues: OnceCell<ClientIssues>,
    manifest_faults: OnceCell<ManifestFaults>,
    siblings: OnceCell<Option<Siblings>>,
    file_stems: OnceCell<FuzzyIndex>,
    referenced_files: OnceCell<FxHashSet<PathBuf>>,
}

impl<'a> Context<'a> {
    pub fn new(file: &'a FileContext<'a>, graph: &'a ReferenceGraph) -> Self {
        Self {
            file,
            workspace: file.workspace,
            document: &file.document,
            text: file.text(),
            settings: &file.settings,
            skill: file.skill.as_ref(),
            graph,
            resolver: file.resolver(),
            references: OnceCell::new(),
            keys: OnceCell::new(),
            path_in_skill: OnceCell::new(),
            skill_files: OnceCell::new(),
            client_issues: OnceCell::new(),
            manifest_faults: OnceCell::new(),
            siblings: OnceCell::new(),
            file_stems: OnceCell::new(),
            referenced_files: OnceCell::new(),
        }
    }

    pub fn yaml(&self) -> &'a Yaml {
        self.document.yaml()
    }

    pub fn is_read_by_a_target(&self, key: &str) -> bool {
        self.settings.targets().iter().any(|target| target.reads(key))
    }

    /// Whether a target refuses a skill that has this top-level key.
    pub fn is_refused_by_a_target(&self, key: &str) -> bool {
        self.settings
            .targets()
            .iter()
            .any(|target| target.fields.others == Outcome::Skips && !target.reads(key))
    }

    pub fn is_skill_file(&self) -> bool {
        self.file.role == Role::SkillFile
    }

    /// Each reference that a rule may judge, and where it leads from the document's folder or the skill's.
    pub fn references(&self) -> impl Iterator<Item = (&'a Reference, &Resolution<'a>)> {
        let resolved = self.references.get_or_init(|| {
            let is_bundled = self.file.role == Role::Bundled;
            if is_bundled && !self.document.is_parsed() && !self.may_lead_to_a_file() {
                return Vec::new();
            }
            // No rule judges a bare file name in a bundled file, and they are a large share of all paths.
            let is_bare = |reference: &Reference| {
                !reference.is_link()
                    && reference.fragment.is_none()
                    && !reference.span.of(self.text).contains('/')
            };
            let judged =
                self.document.references().iter().filter(|reference| {
                    !reference.is_label && (!is_bundled || !is_bare(reference))
                });
            // A file often repeats a path.
            let mut known: FxHashMap<_, Resolution> = FxHashMap::default();
            let resolve = |reference: &'a Reference| {
                let key = (
                    reference.path.of(self.text),
                    reference.base,
                    reference.is_link(),
                    reference.is_pattern,
                );
                (
                    reference,
                    known
                        .entry(key)
                        .or_insert_with(|| self.resolver.resolve_nearby(reference))
                        .clone(),
                )
            };
            judged.map(resolve).collect()
        });
        resolved.iter().map(|(reference, resolution)| (*reference, resolution))
    }

    /// The canonical folder of the symlink's target, if the document is a symlink into another
    /// folder.
    pub fn symlink_target_folder(&self) -> Option<PathBuf> {
        let link = self.workspace.resolve_symlink(&self.document.path)?;
        let folder = link.canonical.parent()?;
        (!self.workspace.is_same_path(folder, self.document.folder())).then(|| folder.into())
    }

    pub fn refers_to_a_file(&self) -> bool {
        let mut paths =
            self.document.references().iter().filter(|reference| !reference.path.is_empty());
        paths.any(|reference| self.resolver.resolve_nearby(reference).target().is_some())
    }

    /// Whether a reference of the document leads to this file.
    pub fn references_file(&self, file: &Path) -> bool {
        let named =
            || self.references().filter_map(|(_, to)| Some(to.target()?.path.clone())).collect();
        self.referenced_files.get_or_init(named).contains(file)
    }

    /// In a bundled file, rules judge only links and paths that lead somewhere. Most such files
    /// have neither, and parsing them would be the largest cost of `check`.
    fn may_lead_to_a_file(&self) -> bool {
        markdown::may_have_local_link(self.text)
            || reference::candidates(self.text, self.document.body_start())
                .any(|reference| self.resolver.resolve_nearby(&reference).target().is_some())
    }

    /// The top-level entries of the frontmatter, each with the kind of its key.
    pub fn keys(&self) -> impl Iterator<Item = (&'a Entry, KeyKind<'a>)> {
        self.keys.get_or_init(|| keys::classify(self.yaml(), self.settings)).iter().copied()
    }

    /// The first reference inside `span`.
    pub fn reference_in(&self, span: Span) -> Option<&'a Reference> {
        let references = self.document.references();
        let first = references
            .get(references.partition_point(|reference| reference.span.start < span.start));
        first.filter(|reference| span.covers(reference.span))
    }

    /// The document's path from the skill's folder.
    pub fn path_in_skill(&self) -> &str {
        let relative = || self.skill.map(|skill| paths::relative(&skill.root, &self.document.path));
        self.path_in_skill.get_or_init(|| relative().unwrap_or_default())
    }

    pub fn skill_files(&self) -> &[PathBuf] {
        self.skill_files.get_or_init(|| {
            self.skill.map(|skill| self.workspace.files_of(skill)).unwrap_or_default()
        })
    }

    /// The letters of the name of each of `skill_files`, without its extension.
    pub fn file_stems(&self) -> &FuzzyIndex {
        let stem = |file: &PathBuf| letters(paths::split_extension(paths::file_name(file)).0);
        self.file_stems.get_or_init(|| FuzzyIndex::new(self.skill_files().iter().map(stem)))
    }

    pub fn siblings(&self) -> Option<&Siblings> {
        self.siblings.get_or_init(|| Some(self.workspace.siblings(self.skill?))).as_ref()
    }

    pub(super) fn manifest_faults(&self) -> &ManifestFaults {
        self.manifest_faults.get_or_init(|| ManifestFaults::of(self.file))
    }

    pub fn client_issues(&self) -> &ClientIssues {
        self.client_issues.get_or_init(|| match self.skill {
            Some(skill) if self.is_skill_file() => {
                ClientIssues::new(compat::assess(self.file, skill), self.settings)
            }
            _ => ClientIssues::default(),
        })
    }
}
