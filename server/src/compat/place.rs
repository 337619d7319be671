//! Whether a client finds the skill where it lies, as far as the repository alone tells.

use std::path::PathBuf;

pub use super::way::Barrier;
use super::way::Way;
use super::{Cause, Loader, describe_limit};
use crate::spec::client::{Client, Outcome};
use crate::spec::fields::{SKILL_FILE, SKILLS_FOLDER};
use crate::spec::places::BUILT_IN_FOLDER;
use crate::text::paths;
use crate::text::words::code;
use crate::workspace::client_folders::client_folder;
use crate::workspace::{Skill, Workspace};

/// A place of the skill below a folder such as `.claude/skills`.
pub struct Installed {
    pub skill: Skill,
    /// That folder.
    pub root: PathBuf,
    way: Way,
    is_in_project: bool,
}

/// What keeps a client from a place.
#[derive(PartialEq, Eq)]
pub enum Hindrance {
    MisspelledRoot,
    Barrier(Barrier),
}

/// Anywhere else, the skill is still to be installed, and will then get a folder of its own.
pub fn installed(workspace: &Workspace, skill: &Skill) -> Vec<Installed> {
    let others =
        workspace.other_places(skill).into_iter().map(|root| Skill::at(&root.join(SKILL_FILE)));
    let mut places = Vec::new();
    for skill in [skill.clone()].into_iter().chain(others) {
        let Some((_, depth)) = client_folder(&skill).filter(|(holder, _)| holder.starts_with('.'))
        else {
            continue;
        };
        let root = skill.root.ancestors().nth(depth).unwrap_or(&skill.root).to_path_buf();
        let way = Way::to(workspace, &root, &skill.file);
        let is_in_project = workspace.repository_of(paths::parent(paths::parent(&root))).is_some();
        if way.folders.first().is_none_or(|first| first != BUILT_IN_FOLDER) {
            places.push(Installed { skill, root, way, is_in_project });
        }
    }
    places
}

pub(super) fn check(loader: &mut Loader) {
    let top = loader.file.first_line;
    let (skill, place) = (loader.file.skill, &loader.client.place);
    let name = paths::file_name(&skill.file);
    if name != SKILL_FILE {
        loader.note(place.miscased_file, Cause::FileName, top, || format!("a file named `{name}`"));
    }
    if let Some(limit) =
        place.file_limit.filter(|limit| loader.file.document.text.len() > limit.most)
    {
        loader.note(limit.beyond, Cause::FileSize, top, || {
            format!("a file over {}", describe_limit(&limit))
        });
    }
    if place.reserves(skill.folder_name(), false) {
        loader.note(Outcome::Skips, Cause::Place, top, || {
            Barrier::Reserved(skill.folder_name().into()).describe("")
        });
    } else if let Some((place, hindrance)) = hindrance(&loader.file.places, loader.client) {
        loader.note(Outcome::Skips, Cause::Place, top, || place.describe(&hindrance));
    }
}

/// What keeps the client from the skill. One place that works is enough.
pub fn hindrance<'a>(
    places: &'a [Installed],
    client: &Client,
) -> Option<(&'a Installed, Hindrance)> {
    let mut first = None;
    for place in places.iter().filter(|place| place.is_meant_for(client)) {
        let hindrance = place.hindrance(client)?;
        first.get_or_insert((place, hindrance));
    }
    first
}

impl Installed {
    /// Whether the skill's file lies directly in the skills folder.
    pub fn is_root_file(&self) -> bool {
        self.way.folders.is_empty()
    }

    /// The folder that the skill should have, where a move mends the hindrance.
    pub fn proper_folder(&self, hindrance: &Hindrance) -> Option<PathBuf> {
        match hindrance {
            Hindrance::MisspelledRoot if !self.is_root_file() => Some(paths::after_move(
                &self.skill.root,
                &self.root,
                &self.root.with_file_name(SKILLS_FOLDER),
            )),
            Hindrance::Barrier(Barrier::TooDeep(_) | Barrier::DotFolder(_)) => {
                Some(self.root.join(self.skill.folder_name().trim_start_matches('.')))
            }
            _ => None,
        }
    }

    fn holder(&self) -> &str {
        paths::file_name(paths::parent(&self.root))
    }

    fn is_meant_for(&self, client: &Client) -> bool {
        client.place.roots_in(self.holder()).next().is_some()
    }

    fn hindrance(&self, client: &Client) -> Option<Hindrance> {
        let place = client.place;
        if place.roots_in(self.holder()).all(|(_, name)| name != paths::file_name(&self.root)) {
            return Some(Hindrance::MisspelledRoot);
        }
        let barrier = self.way.barrier(place, self.is_in_project)?;
        // A client that reads a bare `skills/` may find there what the link leads to.
        let may_find_target = matches!(barrier, Barrier::LinkedFolder | Barrier::LinkedFile)
            && place.roots.iter().any(|root| root.path == SKILLS_FOLDER);
        (!may_find_target).then_some(Hindrance::Barrier(barrier))
    }

    /// Follows "The skill has".
    pub fn describe(&self, hindrance: &Hindrance) -> String {
        let holder = self.holder();
        let root = format!("{holder}/{}", paths::file_name(&self.root));
        match hindrance {
            Hindrance::MisspelledRoot => {
                format!("a place in {}, not `{holder}/{SKILLS_FOLDER}`", code(&root))
            }
            Hindrance::Barrier(barrier) => barrier.describe(&root),
        }
    }
}
