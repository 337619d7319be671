//! `skill-lsp doctor`.

mod overview;
mod remedy;
mod single_skill;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::args::{DoctorArgs, GlobalArgs, OutputFormat};
use super::project::{Project, absolute};
use super::report::Report;
use super::report::json::envelope;
use super::{Result, Status, output};
use crate::compat::discovery::PluginUsage;
use crate::compat::discovery::{self, ClientReport, Machine, SearchScope, SkillStatus};
use crate::config::Config;
use crate::host::environment;
use crate::spec::client::Client;
use crate::spec::clients::CLIENTS;
use crate::spec::fields::SKILL_FILE;
use crate::spec::plugins::PluginStore;
use crate::text::paths;
use crate::text::typos::nearest;
use crate::text::words::{code, did_you_mean};
use crate::workspace::settings::Settings;
use crate::workspace::{Index, ScanPlan, Workspace};

pub fn run(global: &GlobalArgs, args: &DoctorArgs) -> Result<Status> {
    let is_json = global.json || args.format == OutputFormat::Json;
    let project = Project::open(global, Config::default())?;
    let workspace = &project.workspace;
    let mut machine = machine(&project, args)?;
    if !is_json {
        machine.shorten_paths(machine.home == environment::home_folder());
    }
    let mut clients: Vec<&Client> =
        CLIENTS.iter().filter(|client| args.targets.iter().any(|id| id == client.id)).collect();
    if clients.is_empty() {
        clients =
            Settings::load(workspace, &project.folder.join(SKILL_FILE), None).targets().to_vec();
    }
    if clients.is_empty() {
        clients = machine.clients(workspace);
    }
    if clients.is_empty() && args.name.is_some() {
        clients = Machine::agents().collect();
    }
    let others = skills_of_project(workspace, &machine);
    let mut reports =
        discovery::discover(workspace, &machine, &clients, SearchScope::Everywhere(&others));
    if let Some(name) = &args.name {
        keep_only(&project, &machine, name, &mut reports)?;
    }

    if is_json {
        let files: BTreeSet<&PathBuf> = reports
            .iter()
            .flat_map(|report| &report.skills)
            .map(|skill| &skill.canonical_file)
            .collect();
        let clients: Map<_, _> = reports
            .iter()
            .map(|report| (report.client.id.into(), as_json(&machine, report)))
            .collect();
        output::print_json(&envelope(
            &Report::new(files.len(), Vec::new()),
            json!({ "clients": clients }),
        ))?;
    } else if args.name.is_some() {
        output::print_styled(&single_skill::render(&machine, &reports))?;
    } else {
        output::print_styled(&overview::render(&machine, &reports, others.len()))?;
    }
    Ok(Status::Passed)
}

fn machine(project: &Project, args: &DoctorArgs) -> Result<Machine> {
    let (mut home, mut variables) = (environment::home_folder(), environment::variables());
    if let Some(folder) = &args.home {
        let folder = absolute(folder)?;
        if !project.workspace.is_folder(&folder) {
            return Err(format!("the home folder {} is not a folder", folder.display()));
        }
        home = Some(folder);
        // These variables would point back into the user's real home folder.
        for client in CLIENTS {
            if let Some(variable) = client.discovery.home_variable {
                variables.remove(variable.name);
            }
            if let Some(PluginStore::Records { variable, .. }) =
                client.plugins.map(|rules| rules.store)
            {
                variables.remove(variable);
            }
        }
    }
    Ok(Machine::new(&project.workspace, &project.folder, home, variables))
}

/// The skill files that `check` would find in the repository. A home folder is not walked.
fn skills_of_project(workspace: &Workspace, machine: &Machine) -> Vec<PathBuf> {
    let homes = [machine.home.clone(), environment::home_folder()];
    let project = workspace.resolve_path(machine.project_root());
    if homes.iter().flatten().any(|home| workspace.resolve_path(home).is_within(&project)) {
        return Vec::new();
    }
    let plan = ScanPlan { checked: vec![machine.project_root().into()], ..ScanPlan::default() };
    Index::build(workspace, &plan).checked_skills().iter().map(|skill| skill.file.clone()).collect()
}

/// Keeps only the skills whose name, folder name or path is `name`.
fn keep_only(
    project: &Project,
    machine: &Machine,
    name: &str,
    reports: &mut [ClientReport],
) -> Result<()> {
    let path = project.workspace.files.canonicalize(&project.locate(Path::new(name))?);
    let bare_name = name.trim_start_matches(['/', '$']);
    let all = || reports.iter().flat_map(|report| &report.skills);
    let is_match = |skill: &&SkillStatus| {
        skill.aliases.iter().any(|alias| alias.eq_ignore_ascii_case(bare_name))
            || path.as_ref().is_some_and(|path| {
                *path == skill.canonical_file || path == paths::parent(&skill.canonical_file)
            })
    };
    let files: BTreeSet<PathBuf> =
        all().filter(is_match).map(|skill| skill.canonical_file.clone()).collect();
    if files.is_empty() && reports.iter().any(|report| !report.roots.is_empty()) {
        let roots =
            reports.iter().flat_map(|report| &report.roots).filter(|root| !root.holds_commands());
        let mut folders = roots.map(|root| paths::join(&root.path, bare_name));
        if let Some(folder) = folders.find(|folder| project.workspace.is_folder(folder)) {
            return Err(format!(
                "the folder {} has no {SKILL_FILE}, so no client loads it. Give the skill's file that name",
                code(&machine.show(&folder))
            ));
        }
        let suggestion = did_you_mean(nearest(bare_name, all().map(|skill| skill.name.as_str())));
        return Err(format!(
            "no skill called {} lies in this project, in a client's folder or in an installed plugin{suggestion}",
            code(name)
        ));
    }
    for report in reports {
        report.skills.retain(|skill| files.contains(&skill.canonical_file));
    }
    Ok(())
}

fn as_json(machine: &Machine, report: &ClientReport) -> Value {
    let skill = |skill: &SkillStatus| {
        let advice = remedy::advise(machine, report.client, skill);
        json!({
            "name": skill.name,
            "path": skill.file.to_string_lossy(),
            "state": skill.state.name(),
            "reason": skill.reason, "plugin": skill.plugin.as_ref().map(|plugin| &plugin.id),
            "advice": advice.as_ref().map(|advice| &advice.sentence),
            "command": advice.as_ref().and_then(|advice| advice.command.as_ref()),
        })
    };
    let plugin = |usage: &PluginUsage| json!({ "id": usage.plugin.id, "version": usage.plugin.version, "path": usage.plugin.folder.to_string_lossy(), "enabled": usage.is_on, "offered": usage.offered, "size": usage.listed_size });
    let listing = report.listing.as_ref().map(|usage| {
        json!({ "size": usage.size, "budget": usage.budget, "undescribed": usage.undescribed })
    });
    json!({
        "skills": report.skills.iter().map(skill).collect::<Value>(),
        "listing": listing, "plugins": report.plugins.iter().map(plugin).collect::<Value>(),
        "problems": report.problems,
    })
}
