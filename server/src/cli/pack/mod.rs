//! `skill-lsp pack`.

mod archive;
mod contents;
mod exclusions;
mod outcome;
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
use crate::text::paths;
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
    refuse_bad_output(&project, &skill, &output)?;

    let mut outcome = PackResult {
        target,
        output: project.display(&output),
        contents: Contents::of(&project, &skill, &output)?,
        moved: Vec::new(),
        made_strings: Vec::new(),
        voided_signature: None,
        report: Report::new(1, Vec::new()),
    };
    if outcome.contents.refusals.is_empty() {
        verify::rewrite_and_check(&mut outcome, &skill, &project.workspace);
    }
    outcome.report.exit_status()?;
    if outcome.status() == Status::Passed {
        let saved = archive::zip(&outcome.contents).and_then(|zip| write::save(&output, &zip));
        saved.map_err(|cause| format!("cannot write {}: {cause}", outcome.output))?;
    }
    outcome.print(global.json)?;
    Ok(outcome.status())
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

/// The output may overwrite only an earlier pack of the skill, or a zip outside every skill.
fn refuse_bad_output(project: &Project, skill: &Skill, output: &Path) -> Result<()> {
    let (workspace, shown) = (&project.workspace, project.display(output));
    if workspace.is_folder(output) {
        return Err(format!("{shown} is a folder; give --output the name of a file"));
    }
    let Some(existing) = workspace.files.canonicalize(output) else { return Ok(()) };
    if archive::is_pack_of(&existing, skill) {
        return Ok(());
    }
    if Skill::containing(workspace, &existing).is_some() {
        return Err(format!("{shown} is a file of a skill; give --output another name"));
    }
    if !paths::file_name(&existing).to_lowercase().ends_with(".zip") {
        return Err(format!("{shown} exists and is not a zip; give --output another name"));
    }
    Ok(())
}
