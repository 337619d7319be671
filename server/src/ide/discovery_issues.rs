//! Why a valid skill does not reach the model on this machine.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::compat::discovery::Source;
use crate::compat::discovery::{self, Availability, Machine, SearchScope};
use crate::document::Role;
use crate::workspace::FileContext;
use crate::workspace::client_folders::Installation;

pub struct DiscoveryIssue {
    /// What happens to the skill, such as "turned off".
    pub label: &'static str,
    pub client: &'static str,
    pub reason: String,
}

/// `home` is `None` if the home folder must not be read.
pub fn of(
    file: &FileContext,
    home: Option<PathBuf>,
    variables: BTreeMap<String, String>,
) -> Vec<DiscoveryIssue> {
    let (workspace, mut issues) = (&file.workspace, Vec::new());
    let Some(skill) = file.skill.as_ref().filter(|_| file.role == Role::SkillFile) else {
        return issues;
    };
    // Assume that the client starts in the project that has the skill installed, or else in the
    // workspace.
    let installations = workspace.installations(skill);
    let mut projects = installations.iter().map(Installation::project);
    let start = projects.find(|project| workspace.root_of(project).is_some());
    let start =
        start.or(workspace.root_of(&skill.file)).or(workspace.roots.first().map(PathBuf::as_path));
    let fallback = installations.first().map_or(&*skill.root, Installation::project);
    let mut machine = Machine::new(workspace, start.unwrap_or(fallback), home, variables);
    machine.shorten_paths(true);

    let mut clients = machine.clients(workspace);
    for target in file.settings.targets() {
        if clients.iter().all(|client| client.id != target.id) {
            clients.push(target);
        }
    }
    let canonical_file = workspace.files.canonicalize(&skill.file);
    for report in discovery::discover(
        workspace,
        &machine,
        &clients,
        SearchScope::OwnRoots(std::slice::from_ref(&skill.file)),
    ) {
        if let Some(status) = report
            .skills
            .into_iter()
            .find(|status| Some(&status.canonical_file) == canonical_file.as_ref())
            && (status.is_over_budget
                || status.source == Some(Source::Outdated)
                || matches!(status.state, Availability::Shadowed | Availability::Disabled))
        {
            issues.push(DiscoveryIssue {
                label: match status.state {
                    _ if status.is_over_budget => "cut from the list of skills",
                    _ if status.source.is_some() => "an older copy is installed",
                    Availability::Shadowed => "hidden by a skill of the same name",
                    _ => "turned off",
                },
                client: report.client.label,
                reason: status.reason,
            });
        }
    }
    issues
}
