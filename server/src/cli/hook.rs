//! `skill-lsp hook`: tells an agent what is wrong with the skill or the manifest that it has just written to.

use std::cmp::Reverse;
use std::io::{self, IsTerminal};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::args::GlobalArgs;
use super::baseline::Baseline;
use super::diagnostic::Diagnostic;
use super::project::{Project, absolute};
use super::report::{self, Report};
use super::scope::{self, CheckScope};
use super::{Result, output};
use crate::config::{Config, Level};
use crate::document::Role;
use crate::host;
use crate::lint::FixScope;
use crate::lint::driver::Unit;
use crate::lint::{levels, rules};
use crate::text::paths;
use crate::text::words::{code, count, printable, shorten};
use crate::workspace::files::SKIPPED_FOLDERS;
use crate::workspace::settings::Settings;
use crate::workspace::{Index, ScanPlan, Skill, Workspace};

const NO_FINDINGS: u8 = 0;
pub const COULD_NOT_CHECK: u8 = 1;
/// With this status, Claude Code shows standard error to the agent as feedback on its write.
const HAS_FINDINGS: u8 = 2;

const WRITING_TOOLS: [&str; 3] = ["Write", "Edit", "MultiEdit"];
/// A finding of these rules can be a false alarm until every skill of the workspace is indexed.
const RULES_NEEDING_FULL_INDEX: [&str; 3] = ["unknown-skill", "misplaced-skill", "unknown-field"];
/// The output goes into the agent's context.
const MAX_FINDINGS: usize = 20;
const MAX_MESSAGE_CHARACTERS: usize = 400;

#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Event {
    hook_event_name: Option<String>,
    tool_name: Option<String>,
    cwd: Option<PathBuf>,
    #[serde(default)]
    tool_input: ToolInput,
}

#[derive(Default, Deserialize)]
#[serde(expecting = "an object")]
struct ToolInput {
    /// Not typed as a path, since other tools may put any value here.
    #[serde(default)]
    file_path: Value,
}

pub fn run(global: GlobalArgs) -> u8 {
    let failure = |_| Err("skill-lsp failed, so the file was not checked".into());
    match catch_unwind(AssertUnwindSafe(|| feedback(global))).unwrap_or_else(failure) {
        Ok(None) => NO_FINDINGS,
        Ok(Some(text)) => {
            output::eprint_styled(&text);
            HAS_FINDINGS
        }
        Err(message) => {
            output::error(&shorten(&message, MAX_MESSAGE_CHARACTERS));
            COULD_NOT_CHECK
        }
    }
}

/// What to tell the agent, if anything.
fn feedback(global: GlobalArgs) -> Result<Option<String>> {
    let event = read_event()?;
    if event.tool_name.as_deref().is_some_and(|tool| !WRITING_TOOLS.contains(&tool)) {
        return Ok(None);
    }
    let written = event.tool_input.file_path.as_str().filter(|path| !path.is_empty());
    let written = written.ok_or("the event has no path in `tool_input.file_path`")?;
    let mut cwd = event.cwd.filter(|cwd| !cwd.as_os_str().is_empty()).unwrap_or(".".into());
    let path = absolute(&cwd.join(written))?;
    // The agent may have removed the folder that it was in.
    if absolute(&cwd).ok().and_then(|cwd| host::files().probe(&cwd)).is_none() {
        cwd = paths::parent(&path).into();
    }
    let global = GlobalArgs { workspace: global.workspace.or(Some(cwd)), ..global };
    let mut project = Project::open(&global, Config::default())?;
    let Some(unit) = unit_of(&project.workspace, &path) else { return Ok(None) };

    let mut found = check(&mut project, &unit)?;
    found.retain(|diagnostic| diagnostic.level >= Level::Warning);
    if found.is_empty() {
        return Ok(None);
    }
    // From inside the skill's folder, a relative path would not say which skill it is.
    let mut shown_path = project.display(unit.path());
    if paths::strip_folder(unit.path(), &project.folder).is_none() {
        shown_path = unit.path().display().to_string();
        for diagnostic in &mut found {
            diagnostic.path = paths::join(&project.folder, &diagnostic.path).display().to_string();
        }
    }
    Ok(Some(describe(found, &shown_path)))
}

fn read_event() -> Result<Event> {
    if io::stdin().is_terminal() {
        return Err("`hook` is run by an agent, and reads its event from standard input".into());
    }
    let event: Event = serde_json::from_reader(io::stdin().lock())
        .map_err(|error| format!("standard input is not a hook's event in JSON: {error}"))?;
    match event.hook_event_name.as_deref() {
        // After other events, status 2 would block the agent.
        Some(name) if name != "PostToolUse" => {
            Err(format!("`hook` is for the event `PostToolUse`, not for {}", code(name)))
        }
        _ => Ok(event),
    }
}

/// What to check after a write to `path`. Reads only the ancestors of `path`.
fn unit_of(workspace: &Workspace, path: &Path) -> Option<Unit> {
    if !workspace.is_file(path) {
        return None;
    }
    let file = workspace.file_context(&workspace.canonical_skill_path(path))?;
    let path = &file.document.path;
    let Some(skill) = file.skill.clone() else {
        let is_checked = matches!(file.role, Role::Flat | Role::Guideline | Role::Manifest);
        return is_checked.then(|| Unit::File(path.clone(), None));
    };
    let is_checked =
        belongs_to_skill(workspace, &skill, path) && !file.settings.excludes(&skill.file);
    is_checked.then_some(Unit::Skill(skill))
}

/// False for files of installed packages and nested repositories inside the skill's folder.
fn belongs_to_skill(workspace: &Workspace, skill: &Skill, path: &Path) -> bool {
    let folder = paths::parent(path);
    let mut between = folder.ancestors().take_while(|folder| *folder != skill.root);
    let is_nested = |repository: &Path| repository != skill.root && skill.contains(repository);
    !between.any(|folder| SKIPPED_FOLDERS.contains(&paths::file_name(folder)))
        && !workspace.git_root(folder).is_some_and(is_nested)
}

/// Indexes only the skill, its siblings and the clients' folders above it, unless a finding needs
/// the full index.
fn check(project: &mut Project, unit: &Unit) -> Result<Vec<Diagnostic>> {
    let mut file = unit.path();
    if let Unit::Skill(skill) = unit {
        file = &skill.file;
        if !paths::is_within(&skill.root, &project.folder) {
            Arc::make_mut(&mut project.workspace.roots).push(skill.root.clone());
        }
        let plan = ScanPlan { checked: vec![skill.root.clone()], ..ScanPlan::default() };
        project.workspace.index = Arc::new(Index::build(&project.workspace, &plan));
    }
    let settings = Settings::load(&project.workspace, file, None);
    let scope = CheckScope::of_config(&settings);
    if let Some((reason, _)) = report::config_error(project, &scope) {
        return Err(reason);
    }
    let baselines = Baseline::of_configs(project, &scope)?;
    Arc::make_mut(&mut project.workspace.options).selection.lifts_finding_limit =
        !baselines.is_empty();
    let mut found = Diagnostic::of_unit(project, unit, FixScope::None);
    let needs_full_index = |found: &Diagnostic| {
        found.level >= Level::Warning && RULES_NEEDING_FULL_INDEX.contains(&found.rule.name)
    };
    if found.iter().any(needs_full_index)
        || levels::of_rule(rules::DIVERGED_COPY, &settings) != Level::Off
    {
        scope::index_as_for_check(project, &[file.to_path_buf()])?;
        found = Diagnostic::of_unit(project, unit, FixScope::None);
    }
    let mut report = Report::new(1, found);
    report.exit_status()?;
    Baseline::apply(baselines, project, &scope, &mut report);
    Ok(report.diagnostics)
}

fn describe(mut found: Vec<Diagnostic>, shown_path: &str) -> String {
    found.sort_by_key(|diagnostic| Reverse(diagnostic.level));
    let shown_path = printable(shown_path);
    let mut text = format!("skill-lsp found {} in {shown_path}:\n", count(found.len(), "problem"));
    for diagnostic in found.iter().take(MAX_FINDINGS) {
        text += &format!(
            "{}: {}[{}]: {}\n",
            diagnostic.location(),
            diagnostic.level.name(),
            diagnostic.rule.name,
            printable(&shorten(&diagnostic.message, MAX_MESSAGE_CHARACTERS))
        );
    }
    if found.len() > MAX_FINDINGS {
        text += &format!("And {} more; `skill-lsp check` lists all.\n", found.len() - MAX_FINDINGS);
    }
    text + "`skill-lsp rule NAME` explains a rule.\n"
}
