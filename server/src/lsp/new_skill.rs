//! Our requests for creating a skill: where it may go, and its first file, which the editor writes.

use std::collections::BTreeSet;
use std::path::PathBuf;

use ls_types::{Range, Uri};
use serde::{Deserialize, Serialize};

use super::snapshot::Snapshot;
use super::uri;
use crate::document::Document;
use crate::refactor::{Result, new_skill};
use crate::text::{Span, paths};

/// The skill folders that most clients search.
const CLIENT_FOLDERS: [&str; 3] = [".agents/skills", ".claude/skills", ".github/skills"];
const NOT_ON_DISK: &str = "A skill needs a folder on the disk.";

#[derive(Deserialize)]
pub struct Params {
    parent: String,
    name: String,
}

#[derive(Serialize)]
pub struct Template {
    uri: Uri,
    text: String,
    /// The description, which the author has yet to write.
    selection: Range,
}

pub fn template(snapshot: &Snapshot, params: &Params) -> Result<Template> {
    let parent = uri::to_path(&params.parent).ok_or(NOT_ON_DISK)?;
    let mut change = new_skill::create(&snapshot.workspace, &parent, &params.name, None)?;
    let (path, text) = change.created.remove(0);
    let start = text.find(new_skill::DESCRIPTION_PLACEHOLDER).unwrap_or_default();
    let description = Span::sized(start, new_skill::DESCRIPTION_PLACEHOLDER.len());
    Ok(Template {
        uri: uri::from_path(&path).ok_or(NOT_ON_DISK)?,
        selection: snapshot.converter().range(&Document::new(path, text.clone()), description),
        text,
    })
}

/// The folder that holds all the skills, if there is one. Otherwise each folder that holds a skill,
/// and then the usual folders of each workspace folder.
pub fn folders(snapshot: &Snapshot) -> Vec<Uri> {
    let workspace = &snapshot.workspace;
    let skills = workspace.index.checked_skills().iter();
    // A workspace folder that is itself a skill has its parent outside the workspace.
    let parents =
        skills.map(|skill| skill.parent()).filter(|path| workspace.root_of(path).is_some());
    let mut folders: Vec<PathBuf> =
        BTreeSet::from_iter(parents).into_iter().map(Into::into).collect();
    if folders.len() != 1 {
        for root in snapshot.workspace.roots.iter() {
            let usual = CLIENT_FOLDERS.map(|name| paths::join(root, name));
            for folder in workspace.skills_folders(root).into_iter().chain(usual) {
                if !folders.contains(&folder) {
                    folders.push(folder);
                }
            }
        }
    }
    folders.iter().filter_map(|folder| snapshot.uri_of(folder)).collect()
}
