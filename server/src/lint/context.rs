//! What a rule may look at, with the results that several rules share.

use std::cell::OnceCell;
use std::path::PathBuf;

use super::affected::Affected;
use super::keys::{self, KeyKind};
use crate::model::reach::Reach;
use crate::model::reference::Reference;
use crate::model::resolve::{Resolution, Resolver};
use crate::model::settings::Settings;
use crate::model::{Document, Role, Skill, Subject, Workspace, paths};
use crate::syntax::yaml::{Entry, Yaml};
use crate::text::Span;

pub struct Context<'a> {
    pub subject: &'a Subject<'a>,
    pub workspace: &'a Workspace<'a>,
    pub document: &'a Document,
    pub text: &'a str,
    pub settings: &'a Settings<'a>,
    pub skill: Option<&'a Skill>,
    pub reach: &'a Reach,
    pub resolver: Resolver<'a>,
    resolutions: OnceCell<Vec<Resolution<'a>>>,
    keys: OnceCell<Vec<(&'a Entry, KeyKind)>>,
    path_in_skill: OnceCell<String>,
    skill_files: OnceCell<Vec<PathBuf>>,
    affected: OnceCell<Affected>,
}

impl<'a> Context<'a> {
    pub fn new(subject: &'a Subject<'a>, reach: &'a Reach) -> Self {
        Self {
            subject,
            workspace: &subject.workspace,
            document: &subject.document,
            text: subject.text(),
            settings: &subject.settings,
            skill: subject.skill.as_ref(),
            reach,
            resolver: subject.resolver(),
            resolutions: OnceCell::new(),
            keys: OnceCell::new(),
            path_in_skill: OnceCell::new(),
            skill_files: OnceCell::new(),
            affected: OnceCell::new(),
        }
    }

    pub fn yaml(&self) -> &'a Yaml {
        self.document.yaml()
    }

    pub fn is_skill_file(&self) -> bool {
        self.subject.role == Role::SkillFile
    }

    /// Each reference, and where it leads from the document's folder or the skill's.
    pub fn references(&self) -> impl Iterator<Item = (&'a Reference, &Resolution<'a>)> {
        let references = self.document.references();
        // No rule judges a bare file name in a bundled file, and they are a large share of all paths.
        let is_bare = |reference: &Reference| {
            !reference.is_link()
                && reference.fragment.is_none()
                && !reference.span.of(self.text).contains('/')
        };
        let resolve = |reference| match self.subject.role == Role::Bundled && is_bare(reference) {
            true => Resolution::Unknown,
            false => self.resolver.resolve_nearby(reference),
        };
        references
            .iter()
            .zip(self.resolutions.get_or_init(|| references.iter().map(resolve).collect()))
    }

    /// The top-level entries of the frontmatter, and what their keys are.
    pub fn keys(&self) -> impl Iterator<Item = (&'a Entry, KeyKind)> {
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
        self.skill_files
            .get_or_init(|| self.skill.map(|skill| skill.files(self.workspace)).unwrap_or_default())
    }

    pub fn affected(&self) -> &Affected {
        self.affected.get_or_init(|| Affected::of(self.subject))
    }
}
