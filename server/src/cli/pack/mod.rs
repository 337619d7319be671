//! `skill-lsp pack`.

mod archive;
mod contents;
mod earlier_pack;
mod exclusions;
mod outcome;
mod secrets;
mod verify;

use std::path::{Path, PathBuf};

use self::contents::Contents;
use self::outcome::PackResult;
use super::args::{CheckFormat, GlobalArgs, PackArgs};
use super::project::{Project, absolute};
use super::report::{self, Report};
use super::scope::{self, CheckScope};
use super::{Result, Status, named_skill};
use crate::config::Config;
use crate::host::write;
use crate::spec::clients::client;
use crate::workspace::Skill;
use crate::workspace::settings::Settings;

pub fn run(global: &GlobalArgs, args: &PackArgs) -> Result<Status> {
    let target = client(&args.target).ok_or("there is no such client")?;
    let mut project = Project::open(global, Config::default())?;
    let skill = find_skill(&mut project, &args.skill)?;
    let name = skill.folder_name();
    if name.is_empty() {
        return Err(format!("{} has no name that a zip can hold", skill.root.display()));
    }
    let settings = Settings::load(&project.workspace, &skill.file, Some(&skill));
    let format = if global.json { CheckFormat::Json } else { CheckFormat::Human };
    report::require_valid_config(&project, &CheckScope::of_config(&settings), format)?;

    let output = output_path(args, name)?;
    refuse_bad_output(&project, name, &output)?;

    let mut outcome = PackResult {
        target,
        output: project.display(&output),
        contents: Contents::of(&project, &skill, &output, target)?,
        moved: Vec::new(),
        made_strings: Vec::new(),
        voided_signature: None,
        report: Report::new(1, Vec::new()),
    };
    let broken = if settings.file.is_some() {
        verify::broken_house_rules(global, &skill)?
    } else {
        Vec::new()
    };
    if !broken.is_empty() {
        outcome.report = Report::new(1, broken);
    } else if outcome.contents.refusals.is_empty() {
        verify::rewrite_and_check(&mut outcome, &skill, &project.workspace, &args.drop);
    }
    outcome.report.exit_status()?;
    if outcome.status() == Status::Passed {
        let saved = archive::zip(&outcome.contents).and_then(|zip| write::save(&output, &zip));
        outcome
            .report
            .failures
            .extend(saved.err().map(|cause| format!("cannot write {}: {cause}", outcome.output)));
    }
    outcome.print(global.json)?;
    outcome.report.exit_status().map(|_| outcome.status())
}

/// Indexes the workspace only if the argument is a name and not a path.
fn find_skill(project: &mut Project, name_or_path: &str) -> Result<Skill> {
    if let Ok(skill) = named_skill::find(project, name_or_path) {
        return Ok(skill);
    }
    scope::index_as_for_check(project, &[])?;
    named_skill::find(project, name_or_path)
}

/// A path that ends in a separator is the folder to put the zip in.
fn output_path(args: &PackArgs, name: &str) -> Result<PathBuf> {
    let default = PathBuf::from(format!("{name}.zip"));
    let Some(written) = &args.output else { return absolute(&default) };
    if written.to_string_lossy().ends_with(std::path::is_separator) {
        return absolute(&written.join(default));
    }
    absolute(written)
}

/// The output may replace only an earlier pack, or an empty zip such as `mktemp` makes. Inside a
/// skill, another skill's pack is a bundled file.
fn refuse_bad_output(project: &Project, name: &str, output: &Path) -> Result<()> {
    let (workspace, shown) = (&project.workspace, project.display(output));
    if workspace.is_folder(output) {
        return Err(format!("{shown} is a folder; give --output the name of a file"));
    }
    let is_outside_skills =
        Skill::containing(workspace, &workspace.resolve_path(output).canonical).is_none();
    let is_placeholder = workspace.files.size(output) == Some(0) && shown.ends_with(".zip");
    match earlier_pack::skill_name(output) {
        Some(packed) if packed == name || is_outside_skills => Ok(()),
        None if workspace.is_free(output) || (is_placeholder && is_outside_skills) => Ok(()),
        _ => Err(format!(
            "{shown} exists and is not an earlier pack; delete it, or give --output another name"
        )),
    }
}
