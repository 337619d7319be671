//! Guidelines: Markdown files with a `skill:` block, which the config or `.forma.md` names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Folder;
use super::settings::Settings;
use super::{Skill, Workspace};
use crate::document::Document;
use crate::spec::forma;
use crate::syntax::markdown::Heading;
use crate::syntax::yaml::Node;
use crate::text::{Span, paths};

/// The id of the skill that ships inside the program.
pub const BUILT_IN_ID: &str = "skill-lsp-authoring";

pub fn is_declared(
    workspace: &Workspace,
    settings: &Settings,
    path: &Path,
    skill: Option<&Skill>,
) -> bool {
    let globs =
        settings.config_file().map(|file| &file.guidelines).filter(|globs| !globs.is_empty());
    globs.is_some_and(|globs| globs.matches(&paths::relative(&settings.base, path)))
        || forma_file(workspace, skill.map_or(path, |skill| &skill.file))
            .is_some_and(|forma| listed_in(&forma).any(|listed| listed == path))
}

/// The `.forma.md` of the Forma workspace that holds `path`.
pub fn forma_file(workspace: &Workspace, path: &Path) -> Option<Arc<Document>> {
    workspace
        .nearest(forma::WORKSPACE_FILE, paths::parent(path))
        .map(|file| workspace.document(&file))
}

/// Every guideline that is declared where `path` is, sorted.
pub fn declared_around(workspace: &Workspace, settings: &Settings, path: &Path) -> Vec<PathBuf> {
    let mut found: Vec<PathBuf> =
        forma_file(workspace, path).iter().flat_map(|forma| listed_in(forma)).collect();
    if let Some(file) = settings.config_file() {
        for pattern in &file.config.guidelines {
            let literal: Vec<&str> = pattern
                .split('/')
                .take_while(|part| !part.contains(['*', '?', '[', '{']))
                .collect();
            let start = paths::join(&settings.base, &literal.join("/"));
            let under = workspace.folders_under(&start).into_iter().flat_map(Folder::file_paths);
            found.extend(under.chain([start]).filter(|path| {
                paths::is_markdown(path)
                    && file.guidelines.matches(&paths::relative(&settings.base, path))
            }));
        }
    }
    found.retain(|path| workspace.is_file(path) && !settings.excludes(path));
    found.sort();
    found.dedup();
    found
}

pub fn block(document: &Document) -> Option<&Node> {
    document.yaml().get("skill")
}

pub fn id(document: &Document) -> Option<&str> {
    block(document)?.get("id")?.string()
}

pub fn projects_whole_body(document: &Document) -> bool {
    block(document).and_then(|block| block.get("projection")?.text()) == Some("full")
}

/// The second-level headings with this title, and their sections.
pub fn sections<'a>(document: &'a Document, title: &str) -> Vec<(&'a Heading, Span)> {
    let markdown = document.markdown();
    let all = markdown.headings.iter().zip(markdown.sections(document.text.len()));
    all.filter(|(heading, _)| {
        heading.level == 2 && heading.is_top_level && &*heading.title == title
    })
    .collect()
}

/// What an agent is given: the section meant for it, or the whole body.
pub fn projection(document: &Document) -> &str {
    let section = [forma::SECTION, forma::LEGACY_SECTION]
        .into_iter()
        .find_map(|title| sections(document, title).first().map(|(_, span)| *span));
    match section.filter(|_| !projects_whole_body(document)) {
        Some(span) => span.of(&document.text),
        None => document.body(),
    }
}

fn listed_in(forma: &Document) -> impl Iterator<Item = PathBuf> {
    let items = forma.yaml().get("guidelines").map_or(&[][..], Node::items);
    let listed = items.iter().filter_map(Node::text).map(|path| paths::join(forma.folder(), path));
    listed.filter(|path| paths::is_within(path, forma.folder()))
}
