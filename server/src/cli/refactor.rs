//! `skill-lsp new`, `rename`, `mv` and `extract`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::args::Doubtful;
use super::args::{ExtractArgs, GlobalArgs, MoveArgs, NewArgs, RenameArgs};
use super::project::Project;
use super::report::json::envelope;
use super::report::{Report, change};
use super::{Result, Status, diff, named_skill, output};
use crate::config::{Config, DEFAULT_SKILLS_FOLDER};
use crate::document::Role;
use crate::host::write::{self, Failure};
use crate::refactor::extract::{self, Section};
use crate::refactor::{Change, moves, new_skill, rename};
use crate::spec::fields::SKILL_FILE;
use crate::text::paths;
use crate::text::typos::nearest;
use crate::text::words::{code, did_you_mean, join, only};
use crate::workspace::settings::Settings;
use crate::workspace::{FileContext, Skill};

pub fn new(global: &GlobalArgs, args: &NewArgs) -> Result<Status> {
    run(global, false, |project| {
        let folder = match &args.folder {
            Some(folder) => project.locate_new(folder)?,
            None => Some(default_parent(project)?)
                .filter(|folder| project.workspace.is_inside_workspace(folder, &project.folder))
                .ok_or("the skills folder leads out of the workspace; name a folder with --in")?,
        };
        new_skill::create(&project.workspace, &folder, &args.name, args.description.as_deref())
    })
}

pub fn rename(global: &GlobalArgs, args: &RenameArgs) -> Result<Status> {
    run(global, args.preview.diff, |project| {
        let skill = editable(project, named_skill::find(project, &args.skill)?.file)?;
        rename::rename_skill(
            &project.workspace,
            skill.skill.as_ref().ok_or("that is no skill")?,
            &args.new_name,
        )
        .map(|change| with_doubtful(change, &args.doubtful))
    })
}

pub fn move_path(global: &GlobalArgs, args: &MoveArgs) -> Result<Status> {
    run(global, args.preview.diff, |project| {
        let (workspace, from) = (&project.workspace, project.locate(&args.from)?);
        let mut to = project.locate_new(&args.to)?;
        if workspace.is_free(&from) {
            return Err(format!("{} does not exist", args.from.display()));
        }
        let [from_has_slash, to_has_slash] = [&args.from, &args.to]
            .map(|path| path.to_string_lossy().ends_with(std::path::is_separator));
        // `a/ b/` renames, and `a b/` moves into.
        if (workspace.is_folder(&to) && !workspace.is_same_path(&from, &to))
            || (to_has_slash && !from_has_slash)
        {
            to.push(from.file_name().unwrap_or_default());
        }
        let owner = Skill::at_or_above(workspace, &from).filter(|skill| skill.root != from);
        let joins_skill = Skill::containing(workspace, &to).is_some();
        if owner.as_ref().is_some_and(|skill| {
            skill.file == from
                && skill.root != paths::parent(&to)
                && paths::file_name(&skill.root) != DEFAULT_SKILLS_FOLDER
        }) {
            return Err(format!(
                "that would part the {SKILL_FILE} from its files; move the skill's folder"
            ));
        } else if owner.is_some() && !joins_skill {
            return Err(format!("{} is outside every skill", code(&project.display(&to))));
        } else if !workspace.concerns_skills(&from) && !joins_skill {
            return Err(format!(
                "{} is no skill and no part of one",
                code(&project.display(&from))
            ));
        }
        moves::move_path(workspace, &from, &to, &project.folder)
            .map(|change| with_doubtful(change, &args.doubtful))
    })
}

pub fn extract(global: &GlobalArgs, args: &ExtractArgs) -> Result<Status> {
    run(global, args.preview.diff, |project| {
        let path = project.locate(args.skill.as_ref())?;
        let is_bundled = project.workspace.is_file(&path)
            && project.workspace.file_context(&path).is_some_and(|file| file.role == Role::Bundled);
        let file = editable(
            project,
            if is_bundled { path } else { named_skill::find(project, &args.skill)?.file },
        )?;
        let sections = args.headings.iter().map(|heading| section_called(&file, heading));
        let to = args.to.as_ref().map(|to| project.locate_new(to)).transpose()?;
        let mut change = extract::extract(
            &file,
            sections.collect::<Result<_>>()?,
            to.as_deref(),
            args.when.as_deref(),
        )?;
        if change.selection.is_some() && !global.json {
            change.warnings.push("The pointer only repeats the heading. Say in it when an agent needs the file, or pass --when.".into());
        }
        Ok(change)
    })
}

fn with_doubtful(mut change: Change, args: &Doubtful) -> Change {
    if args.include_doubtful {
        change.accept_doubtful();
    }
    change
}

/// Without `--workspace`, searches the whole repository and not just the current folder.
pub(super) fn run(
    global: &GlobalArgs,
    is_preview: bool,
    work: impl FnOnce(&Project) -> Result<Change>,
) -> Result<Status> {
    let opened = Project::open(global, Config::default())?;
    let root = if global.workspace.is_some() { &opened.folder } else { opened.repository() };
    let project = opened.reindexed_from(root);
    let outcome = work(&project).and_then(|change| {
        if is_preview {
            return Ok((Some(diff::patch(&project, &change, root)?), change));
        }
        write::apply(&change).map_err(|failure| describe(&project, &failure))?;
        Ok((None, change))
    });
    if global.json {
        let mut answer = json!(envelope(&Report::default(), ()));
        match &outcome {
            Ok((patch, change)) => {
                (answer["change"], answer["diff"]) =
                    (change::as_json(&project, change), json!(patch))
            }
            Err(message) => {
                (answer["status"], answer["error"]) = ("failed".into(), Value::from(&**message))
            }
        }
        output::print_json(&answer)?;
    }
    let (patch, mut change) = outcome?;
    match patch {
        _ if global.json => {}
        Some(patch) => {
            diff::print(&patch)?;
            if root != project.folder {
                output::note(&format!("The patch is for `git apply` in {}.", root.display()));
            }
            change.renamed.clear();
            output::eprint_styled(&change::leftovers(&project, &change));
        }
        None => output::print_exact(
            &(change::summary(&project, &change) + &change::leftovers(&project, &change)),
        )?,
    }
    Ok(Status::Passed)
}

fn describe(project: &Project, failure: &Failure) -> String {
    let changed: Vec<String> = failure.changed.iter().map(|path| project.display(path)).collect();
    let state = if changed.is_empty() {
        "Nothing was changed".into()
    } else {
        format!("These stay changed: {}", join(changed, "and"))
    };
    format!("cannot change {}: {}. {state}", project.display(&failure.path), failure.cause)
}

fn editable(project: &Project, file: PathBuf) -> Result<FileContext<'_>> {
    let workspace = &project.workspace;
    let shown = code(&project.display(&file));
    if !workspace.is_inside_workspace(&file, &project.folder) {
        return Err(format!(
            "{shown} is outside the workspace; name its repository with --workspace"
        ));
    }
    let file = workspace
        .file_context(&file)
        .ok_or_else(|| format!("the configuration excludes {shown}"))?;
    if file.document.unreadable.is_some() {
        return Err(format!("{shown} cannot be read as UTF-8 text"));
    }
    Ok(file)
}

/// Where a new skill goes: the configured folder, or the common parent of all skills below the
/// current folder, or `skills`.
fn default_parent(project: &Project) -> Result<PathBuf> {
    let workspace = &project.workspace;
    let settings = Settings::load(workspace, &project.folder.join(DEFAULT_SKILLS_FOLDER), None);
    let configured = workspace.skills_folders(if settings.file.is_some() {
        &settings.base
    } else {
        &project.folder
    });
    let skills = workspace.index.checked_skills().iter();
    let parents: BTreeSet<&Path> = skills
        .map(Skill::parent)
        .filter(|parent| paths::is_within(parent, &project.folder))
        .collect();
    let enclosing = Skill::at_or_above(workspace, &project.folder);
    if let Some(skill) = enclosing.filter(|skill| skill.root != project.repository()) {
        return Ok(skill.parent().into());
    } else if paths::file_name(&project.folder) == DEFAULT_SKILLS_FOLDER
        || configured.contains(&project.folder)
    {
        return Ok(project.folder.clone());
    }
    let Some(configured) = only(configured) else {
        return Err(format!(
            "{} is not one folder, so name the folder for the skill with --in",
            code(settings.skills_folder())
        ));
    };
    Ok(only(parents)
        .filter(|_| !workspace.is_folder(&configured))
        .map_or(configured, PathBuf::from))
}

fn section_called<'a>(file: &'a FileContext, heading: &str) -> Result<Section<'a>> {
    let (markdown, sections) = (file.document.markdown(), extract::sections(file));
    let title = heading.trim_start_matches('#').trim();
    let anchor_of = |section: &Section| {
        &markdown.slugs()[markdown.heading_starting(section.heading.span.start).unwrap_or(0)]
    };
    let is_anchor = heading.starts_with('#') && !heading.contains(' ');
    let has_title = |section: &&Section| {
        !is_anchor
            && [section.heading.title.trim(), section.heading.title_span.of(file.text())]
                .iter()
                .any(|written| written.to_lowercase() == title.to_lowercase())
    };
    let titled: Vec<&Section> = sections.iter().filter(has_title).collect();
    match (&titled[..], sections.iter().find(|section| anchor_of(section) == title)) {
        ([section], _) => Ok(**section),
        ([], Some(section)) => Ok(*section),
        ([], None) => {
            let titles = || sections.iter().map(|section| section.heading.title.trim());
            let advice = match nearest(title, titles()) {
                None if sections.is_empty() => ", nor any other heading with text under it".into(),
                None => format!("; its sections are {}", join(titles().map(code), "and")),
                suggestion => did_you_mean(suggestion),
            };
            Err(format!(
                "{} has no section called {}{advice}",
                paths::file_name(&file.document.path),
                code(title)
            ))
        }
        _ => {
            let anchors = titled.iter().map(|section| code(&format!("#{}", anchor_of(section))));
            Err(format!(
                "several sections are called {}; name one by its anchor: {}",
                code(title),
                join(anchors, "or")
            ))
        }
    }
}
