//! The catalogue that `list` and `get` read: skill folders, guidelines and the built-in skill.

use std::hash::BuildHasher;
use std::path::PathBuf;

use rustc_hash::{FxBuildHasher, FxHashSet};
use serde::Serialize;

use super::args::{CheckFormat, GlobalArgs};
use super::diagnostic::Diagnostic;
use super::project::Project;
use super::report::{self, Report};
use super::scope::CheckScope;
use super::{Result, parallel};
use crate::config::{Config, Level};
use crate::document::{Document, Role};
use crate::lint::driver::Unit;
use crate::lint::{self, Finding, FixScope};
use crate::spec::fields::SKILL_FILE;
use crate::syntax::yaml::Node;
use crate::text::paths;
use crate::text::words::one_line;
use crate::workspace::FileContext;
use crate::workspace::guideline::{self, BUILT_IN_ID};
use crate::workspace::reference_graph::ReferenceGraph;

pub const BUILT_IN_TEXT: &str = include_str!("../../builtin/skill-lsp-authoring/SKILL.md");

pub struct SkillCatalog {
    pub project: Project,
    /// By `order`, then by id.
    pub entries: Vec<CatalogEntry>,
    /// The faults that make an entry wrong or ambiguous.
    pub report: Report,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CatalogEntry {
    pub id: String,
    pub title: String,
    pub description: String,
    pub source: Source,
    pub source_path: String,
    pub order: Option<i64>,
    pub triggers: Vec<String>,
    #[serde(skip)]
    pub file: PathBuf,
    /// Equal for copies with the same text.
    #[serde(skip)]
    text_hash: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Source {
    Folder,
    Guideline,
    BuiltIn,
}

impl SkillCatalog {
    pub fn read(global: &GlobalArgs, format: CheckFormat) -> Result<Self> {
        let mut project = Project::open(global, Config::default())?;
        let scope = CheckScope::of(&mut project, &[])?.without_bundled_files(&project);
        report::require_valid_config(&project, &scope, format)?;
        let results = parallel::visit(&project, &scope.units, "Reading", |file, graph| {
            Some(read_entry(&project, file, graph))
        });
        let (entries, diagnostics): (Vec<_>, Vec<_>) = results.into_iter().unzip();
        let mut entries: Vec<CatalogEntry> =
            entries.into_iter().flatten().chain([built_in()]).collect();
        // Among identical copies, keep the copy outside the clients' dot folders.
        entries.sort_by_cached_key(|entry| {
            let preference = (
                entry.source != Source::BuiltIn,
                entry.source_path.starts_with('.'),
                entry.source_path.len(),
                entry.source_path.clone(),
            );
            (entry.order.is_none(), entry.order, entry.id.clone(), preference)
        });
        let mut seen = FxHashSet::default();
        entries.retain(|entry| seen.insert((entry.id.clone(), entry.text_hash)));
        let unreadable = scope.units.iter().filter(|unit| matches!(unit, Unit::Folder(_)));
        let unreadable = unreadable.map(|unit| Diagnostic::of_unit(&project, unit, FixScope::None));
        let report = Report::new(
            entries.len(),
            diagnostics.into_iter().chain(unreadable).flatten().collect(),
        );
        Ok(Self { project, entries, report })
    }
}

fn read_entry(
    project: &Project,
    file: &FileContext,
    graph: &ReferenceGraph,
) -> (Option<CatalogEntry>, Vec<Diagnostic>) {
    let mut findings = lint::check(file, graph, FixScope::None);
    findings.retain(|finding| file.role != Role::SkillFile || invalidates_entry(finding));
    let (document, source_path) = (&file.document, project.display(&file.document.path));
    let entry = match file.role {
        Role::SkillFile if document.unreadable.is_none() => {
            Some(of_skill(document, Source::Folder, source_path))
        }
        Role::Guideline
            if findings.iter().all(|finding| finding.rule.name != "guideline-metadata") =>
        {
            of_guideline(document, source_path)
        }
        _ => None,
    };
    (entry, Diagnostic::all(project, file.workspace, &file.document, findings))
}

/// Whether the finding means that the skill's id or description is unreadable, or its id is taken.
fn invalidates_entry(finding: &Finding) -> bool {
    let aliases = ["skill-structure", "skills.duplicateId", "E_SKILL_MANIFEST_INVALID"];
    finding.rule == lint::rules::INTERNAL_ERROR
        || finding.level == Level::Error
            && (finding.aliases.iter().any(|alias| aliases.contains(alias))
                || finding.rule == lint::rules::LIMIT_EXCEEDED)
}

fn built_in() -> CatalogEntry {
    let document = Document::new([BUILT_IN_ID, SKILL_FILE].iter().collect(), BUILT_IN_TEXT.into());
    of_skill(&document, Source::BuiltIn, format!("builtin:{BUILT_IN_ID}"))
}

fn of_skill(document: &Document, source: Source, source_path: String) -> CatalogEntry {
    let id = document
        .field_text("name")
        .unwrap_or_else(|| paths::file_name(document.folder()))
        .to_string();
    let heading = document
        .markdown()
        .headings
        .iter()
        .find(|heading| heading.level == 1 && !heading.title.trim().is_empty());
    CatalogEntry {
        title: heading.map_or_else(|| id.clone(), |heading| one_line(&heading.title)),
        id,
        description: document.field_text("description").unwrap_or_default().to_string(),
        source,
        source_path,
        order: None,
        triggers: Vec::new(),
        file: document.path.clone(),
        text_hash: FxBuildHasher.hash_one(&document.text),
    }
}

fn of_guideline(document: &Document, source_path: String) -> Option<CatalogEntry> {
    let block = guideline::block(document)?;
    let text = |key| Some(block.get(key)?.text()?.trim().to_string());
    Some(CatalogEntry {
        id: text("id")?,
        title: text("title")?,
        description: text("description")?,
        source: Source::Guideline,
        order: text("order").and_then(|order| order.parse().ok()),
        triggers: block
            .list("triggers")
            .iter()
            .filter_map(Node::text)
            .map(str::to_string)
            .collect(),
        file: document.path.clone(),
        text_hash: FxBuildHasher.hash_one(&source_path),
        source_path,
    })
}
