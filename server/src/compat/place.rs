//! Whether a client finds the skill where it lies, as far as the repository alone tells.

use std::path::{Path, PathBuf};

use super::{Cause, Loader, describe_limit};
use crate::spec::client::{Client, Outcome};
use crate::spec::fields::{SKILL_FILE, SKILLS_FOLDER};
use crate::text::paths;
use crate::text::words::code;
use crate::workspace::settings::client_folder;
use crate::workspace::{Skill, Workspace};

/// A place of the skill below a folder such as `.claude/skills`.
pub struct Installed {
    skill: Skill,
    /// That folder, and the skill's depth in it.
    root: PathBuf,
    depth: usize,
}

/// Anywhere else, the skill is still to be installed, and will then get a folder of its own.
pub fn installed(workspace: &Workspace, skill: &Skill) -> Vec<Installed> {
    let others =
        workspace.other_places(skill).into_iter().map(|root| Skill::at(&root.join(SKILL_FILE)));
    let locate = |skill: Skill| {
        let (_, depth) = client_folder(&skill).filter(|(holder, _)| holder.starts_with('.'))?;
        Some(Installed { root: skill.root.ancestors().nth(depth)?.to_path_buf(), depth, skill })
    };
    [skill.clone()].into_iter().chain(others).filter_map(locate).collect()
}

pub fn check(loader: &mut Loader) {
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
    if let Some(reserved) =
        place.reserved_folder.filter(|reserved| skill.folder_name().eq_ignore_ascii_case(reserved))
    {
        loader.note(Outcome::Skips, Cause::Place, top, || {
            format!("the reserved folder name `{reserved}`")
        });
    }
    check_installed(loader);
}

/// One place that works is enough.
fn check_installed(loader: &mut Loader) {
    let (file, client) = (loader.file, loader.client);
    let searches =
        |place: &&Installed| client.place.searched_folders().any(|holder| holder == place.holder());
    let obstacles =
        file.places.iter().filter(searches).map(|place| place.obstacle(&file.workspace, client));
    let obstacles: Option<Vec<_>> = obstacles.collect();
    if let Some((outcome, fact)) = obstacles.and_then(|all| all.into_iter().next()) {
        loader.note(outcome, Cause::Place, file.first_line, || fact);
    }
}

impl Installed {
    fn holder(&self) -> &str {
        paths::file_name(paths::parent(&self.root))
    }

    fn obstacle(&self, workspace: &Workspace, client: &Client) -> Option<(Outcome, String)> {
        let (rules, holder, name) = (&client.place, self.holder(), paths::file_name(&self.root));
        let is_singular =
            name == "skill" && rules.reads_singular_folder && rules.own_folders.contains(&holder);
        let is_link = |path: &Path| workspace.files.probe(path).is_some_and(|item| item.is_symlink);
        let is_in_project = || workspace.exists(&paths::parent(&self.root).with_file_name(".git"));
        let folder = self.skill.folder_name();
        if name != SKILLS_FOLDER && !is_singular {
            let fact =
                format!("a place in {}, not `{holder}/skills`", code(&format!("{holder}/{name}")));
            Some((Outcome::Skips, fact))
        } else if rules.grouped != Outcome::Loads && self.depth > 1 {
            Some((rules.grouped, format!("a grouping folder inside `{holder}/skills`")))
        } else if rules.reserved_in_project.contains(&folder) && is_in_project() {
            Some((Outcome::Skips, format!("the reserved folder name `{folder}`")))
        } else if rules.linked_file != Outcome::Loads && is_link(&self.skill.file) {
            Some((
                rules.linked_file,
                format!(
                    "a SKILL.md in `{holder}/skills` that is a symlink, in place of a linked folder"
                ),
            ))
        } else if rules.beside_root_file != Outcome::Loads
            && workspace.is_file(&self.root.join(SKILL_FILE))
        {
            Some((
                rules.beside_root_file,
                format!("a place below `{holder}/skills/SKILL.md`, which hides it"),
            ))
        } else {
            None
        }
    }
}
