//! Checks a workspace piece by piece, for `check` and for the editor's report alike.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::context::FolderContext;
use super::evaluate::{self, check_folder, internal_error};
use super::finding::{Finding, FixScope};
use crate::document::{Document, Format};
use crate::text::{Span, paths};
use crate::workspace::client_folders::clients_searching;
use crate::workspace::reference_graph::ReferenceGraph;
use crate::workspace::settings::Settings;
use crate::workspace::{FileContext, Folder, Skill, Workspace};

/// A part of the workspace that is checked independently of the others.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Unit {
    Config(PathBuf),
    /// A skill with all its files.
    Skill(Skill),
    /// One file, with the skill that contains it. The file may turn out to need no check.
    File(PathBuf, Option<Skill>),
    SkillsFolder(PathBuf),
    /// A folder in `skills/` that is no skill, an unreadable folder, or a dangling symlink in a
    /// client's skills folder.
    Folder(PathBuf),
}

impl Unit {
    pub fn path(&self) -> &Path {
        match self {
            Self::Skill(skill) => &skill.root,
            Self::Config(path)
            | Self::File(path, _)
            | Self::SkillsFolder(path)
            | Self::Folder(path) => path,
        }
    }
}

pub struct Checked {
    pub path: PathBuf,
    /// `None` for a folder, for a file that we do not check, and after a panic in loading the file.
    pub document: Option<Arc<Document>>,
    pub findings: Vec<Finding>,
    /// The number of findings that comments in the file suppress.
    pub suppressed: usize,
}

impl Checked {
    /// The text that the findings point into. It is empty where there is no document.
    pub(crate) fn document_or_blank(&self) -> Arc<Document> {
        let blank = || Arc::new(Document::new(self.path.clone(), String::new()));
        self.document.clone().unwrap_or_else(blank)
    }
}

/// The units in the index's checked folders.
pub fn units(workspace: &Workspace) -> BTreeSet<Unit> {
    let index = &workspace.index;
    let mut units: BTreeSet<Unit> =
        index.checked_skills().iter().cloned().map(Unit::Skill).collect();
    let is_skill = |path: &Path| {
        index.is_checked(path) && index.folder(path).is_some_and(|folder| folder.skill.is_some())
    };
    let mut configs = BTreeSet::new();
    for folder in index.checked_folders() {
        if folder.unreadable.is_some() {
            units.insert(Unit::Folder(folder.path.clone()));
        }
        units.extend(dead_links(workspace, folder).into_iter().map(Unit::Folder));
        if folder.skill.is_some() {
            configs.extend(folder.rules.config_file());
        } else if !folder.path.ancestors().skip(1).any(is_skill) {
            configs.extend(folder.rules.config_file());
            let is_lintable =
                |path: &PathBuf| matches!(Format::of(path), Format::Markdown | Format::Manifest);
            units
                .extend(folder.file_paths().filter(is_lintable).map(|path| Unit::File(path, None)));
        }
    }
    units.extend(configs.into_iter().map(|path| Unit::Config(path.to_path_buf())));
    for root in workspace.roots.iter() {
        for path in workspace.skills_folders(root) {
            add_skills_folder(workspace, path, &mut units);
        }
    }
    units
}

fn dead_links(workspace: &Workspace, folder: &Folder) -> Vec<PathBuf> {
    let is_skills_folder = |path: &Path| clients_searching(path).next().is_some();
    let holds_skills = is_skills_folder(&folder.path);
    if !holds_skills && !paths::file_name(&folder.path).starts_with('.') {
        return Vec::new();
    }
    let is_dead = |path: &PathBuf| {
        workspace.files.is_dangling(path)
            || (path.extension().is_none() && workspace.text_link_target(path).is_some())
    };
    folder
        .file_paths()
        .filter(|path| holds_skills || is_skills_folder(path))
        .filter(is_dead)
        .collect()
}

fn add_skills_folder(workspace: &Workspace, path: PathBuf, units: &mut BTreeSet<Unit>) {
    let index = &workspace.index;
    if let Some(folder) = index.folder(&path).filter(|_| index.is_checked(&path)) {
        let links = folder.links.iter().filter(|link| link.skill.is_none());
        units.extend(links.map(|link| Unit::Folder(link.path.clone())));
        if folder.unreadable.is_none() {
            units.insert(Unit::SkillsFolder(path.clone()));
        }
    }
    // The command line may name a child of the skills folder, and not the folder itself.
    let Some(listing) = workspace.files.listing(&path) else { return };
    for child in listing.entries().iter().map(|entry| path.join(&entry.name)) {
        if index.is_checked(&child)
            && index.folder(&child).is_some_and(|child| child.skill.is_none())
        {
            units.insert(Unit::Folder(child));
        }
    }
}

/// Calls `report` for each file or folder of the unit that has findings, or suppresses some.
pub fn check(
    workspace: &Workspace,
    unit: &Unit,
    fixes: FixScope,
    mut report: impl FnMut(&Workspace, Checked),
) {
    if let Unit::SkillsFolder(path) | Unit::Folder(path) = unit {
        let checked = catching_panics(path, || {
            run_on_folder(workspace, path, matches!(unit, Unit::SkillsFolder(_)))
        });
        if !checked.findings.is_empty() {
            report(workspace, checked);
        }
    }
    for_each_path(workspace, unit, |path, load, graph| {
        let checked = catching_panics(path, || run_on_file(path, load(), graph, fixes));
        if !checked.findings.is_empty() || checked.suppressed > 0 {
            report(workspace, checked);
        }
    });
}

/// Checks one file, whichever skill it is in.
pub fn check_file(workspace: &Workspace, path: &Path) -> Checked {
    catching_panics(path, || {
        run_on_file(path, workspace.file_context(path), &ReferenceGraph::default(), FixScope::None)
    })
}

/// Calls `visit` for each file of the unit that has a role and is not excluded.
pub fn for_each_file(
    workspace: &Workspace,
    unit: &Unit,
    mut visit: impl FnMut(&FileContext, &ReferenceGraph),
) {
    for_each_path(workspace, unit, |_, load, graph| {
        if let Some(file) = load() {
            visit(&file, graph);
        }
    });
}

/// `visit` gets a function that loads the file, so that it can catch a panic in the loading too.
fn for_each_path<'a>(
    workspace: &'a Workspace,
    unit: &Unit,
    mut visit: impl FnMut(&Path, &dyn Fn() -> Option<FileContext<'a>>, &ReferenceGraph),
) {
    let (mut files, skill) = match unit {
        Unit::Skill(skill) => (workspace.files_of(skill), Some(skill)),
        Unit::File(path, skill) => (vec![path.clone()], skill.as_ref()),
        Unit::Config(path) => (vec![path.clone()], None),
        Unit::SkillsFolder(_) | Unit::Folder(_) => return,
    };
    // An active config file is a unit of its own, and any other is only a bundled file.
    if matches!(unit, Unit::Skill(_)) {
        files.retain(|path| {
            Format::of(path) != Format::Config
                && workspace.options.config_file.as_ref() != Some(path)
        });
    }
    let graph = ReferenceGraph::default();
    let shared = LazyCell::new(|| Settings::load(workspace, &files[0], skill));
    for path in &files {
        let settings = || shared.for_file(workspace, path);
        visit(path, &|| workspace.file_context_with(path, skill.cloned(), settings()), &graph);
    }
    // Evicting the documents makes peak memory depend on the largest skill, not on the workspace.
    for path in files.iter().filter(|_| !matches!(unit, Unit::Config(_))) {
        workspace.files.evict_document(path);
    }
}

fn run_on_file(
    path: &Path,
    file: Option<FileContext>,
    graph: &ReferenceGraph,
    fixes: FixScope,
) -> Checked {
    let check = |file| evaluate::check_and_count(file, graph, fixes);
    let (findings, suppressed) = file.as_ref().map(check).unwrap_or_default();
    let document = file.map(|file| file.document);
    Checked { path: path.to_path_buf(), document, findings, suppressed }
}

fn run_on_folder(workspace: &Workspace, path: &Path, is_skills_folder: bool) -> Checked {
    let settings = &Settings::load(workspace, path, None);
    let mut findings = Vec::new();
    if !settings.excludes(path) {
        let unreadable = workspace
            .files
            .list(path)
            .err()
            .filter(|_| !workspace.files.is_dangling(path) && !workspace.is_file(path));
        let context = FolderContext { workspace, settings, path, is_skills_folder };
        findings = check_folder(&context, unreadable.as_deref());
    }
    Checked { path: path.to_path_buf(), document: None, findings, suppressed: 0 }
}

fn catching_panics(path: &Path, check: impl FnOnce() -> Checked) -> Checked {
    catch_unwind(AssertUnwindSafe(check)).unwrap_or_else(|_| Checked {
        path: path.to_path_buf(),
        document: None,
        findings: vec![internal_error(Span::at(0), "here")],
        suppressed: 0,
    })
}
