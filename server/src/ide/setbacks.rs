//! What keeps an open skill from the model on this machine, although its file is fine.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::compat::discovery::{self, Breadth, Machine, State};
use crate::compat::place;
use crate::document::Role;
use crate::text::paths;
use crate::workspace::Subject;

pub struct Setback {
    /// "shadowed", "disabled" or "over budget".
    pub label: &'static str,
    pub client: &'static str,
    pub reason: String,
}

/// `home` is `None` if it must not be read.
pub fn of(
    subject: &Subject,
    home: Option<PathBuf>,
    variables: BTreeMap<String, String>,
) -> Vec<Setback> {
    let (workspace, mut setbacks) = (&subject.workspace, Vec::new());
    let Some(skill) = subject.skill.as_ref().filter(|_| subject.role == Role::SkillFile) else {
        return setbacks;
    };
    // A client is started in the project that holds its folder, or else in the workspace.
    let places = place::installed(workspace, skill);
    let mut projects = places.iter().map(|place| paths::parent(paths::parent(&place.root)));
    let start = projects.find(|project| workspace.root_of(project).is_some());
    let start =
        start.or(workspace.root_of(&skill.file)).or(workspace.roots.first().map(PathBuf::as_path));
    let own_project =
        places.first().map_or(&*skill.root, |place| paths::parent(paths::parent(&place.root)));
    let mut machine = Machine::new(workspace, start.unwrap_or(own_project), home, variables);
    machine.shorten_paths(true);

    let mut clients = machine.clients(workspace);
    for target in subject.settings.targets() {
        if clients.iter().all(|client| client.id != target.id) {
            clients.push(target);
        }
    }
    let real = workspace.files.real_path(&skill.file);
    for outlook in discovery::examine(workspace, &machine, &clients, Breadth::OwnRoots) {
        if let Some(own) =
            outlook.skills.into_iter().find(|own| Some(&own.real_file) == real.as_ref())
            && (own.is_over_budget || matches!(own.state, State::Shadowed | State::Disabled))
        {
            setbacks.push(Setback {
                label: own.label(),
                client: outlook.client.id,
                reason: own.reason,
            });
        }
    }
    setbacks
}
