//! Fits the packed SKILL.md to the target, and runs the strict check on what is packed.

use std::path::Path;
use std::sync::Arc;

use super::contents::Contents;
use super::outcome::PackResult;
use crate::cli::Status;
use crate::cli::args::GlobalArgs;
use crate::cli::diagnostic::Diagnostic;
use crate::cli::project::Project;
use crate::cli::report::Report;
use crate::cli::scope;
use crate::cli::status::Result;
use crate::config::Config;
use crate::config::{Level, Options, Selection};
use crate::document::Document;
use crate::fs::MemoryFs;
use crate::lint::driver::{self, Unit};
use crate::lint::rules;
use crate::lint::{self, Finding, FixScope, portable};
use crate::text::paths;
use crate::text::words::code;
use crate::workspace::settings::Settings;
use crate::workspace::{FileContext, ScanPlan, Skill, Workspace};

pub fn rewrite_and_check(
    outcome: &mut PackResult,
    source: &Skill,
    workspace: &Workspace,
    dropped: &[String],
) {
    // Far from the source, so that no path works only because of where the skill lies now.
    let folder = source.root.ancestors().last().unwrap_or(&source.root).join("unpacked");
    let file_name = paths::file_name(&source.file);
    let skill = Skill::at(&paths::join(&folder, &outcome.contents.in_zip(file_name)));
    let target = outcome.target;
    let settings_for = |packed: &Path| {
        let path = paths::after_move(packed, &skill.root, &source.root);
        Settings::load(workspace, &path, Some(source)).for_packing(target)
    };

    let mut lost_guards = Vec::new();
    let original = unpack(&outcome.contents, &folder);
    if let Some(file) = original.workspace.file_context_in(&skill.file, Some(skill.clone()))
        && file.document.unreadable.is_none()
    {
        let portable = portable::rewrite(&file, target, dropped);
        outcome.contents.replace(file_name, portable.text);
        (outcome.moved, outcome.made_strings) = (portable.moved, portable.made_strings);
        outcome.voided_signature = portable.voided_signature;
        lost_guards = portable.lost_guards;
    }

    let project = unpack(&outcome.contents, &folder);
    let mut found = check(&project, &skill, &outcome.contents, settings_for);
    let unpacked = &project.workspace;
    found.extend(Diagnostic::all(&project, unpacked, &unpacked.document(&skill.file), lost_guards));
    outcome.report = Report::new(1, found);

    // A level or a comment can silence a finding, but the target would still refuse the zip.
    if outcome.report.status() == Status::Passed {
        let mut rejections_only = Settings::default().for_packing(target);
        rejections_only.selection.select = vec!["client-rejects".into()];
        rejections_only.selection.ignores_suppressions = true;
        let mut found = check(&project, &skill, &outcome.contents, |_| rejections_only.clone());
        // The first check may have reported the same fault at a lower level.
        outcome.report.diagnostics.retain(|milder| {
            !found
                .iter()
                .any(|refusal| refusal.path == milder.path && refusal.region == milder.region)
        });
        found.append(&mut outcome.report.diagnostics);
        outcome.report = Report::new(1, found);
    }
}

/// The errors by the repository's own rules. They are about the source, not the packed copy.
pub fn broken_house_rules(global: &GlobalArgs, skill: &Skill) -> Result<Vec<Diagnostic>> {
    let mut project = Project::open(global, Config::default())?;
    scope::index_as_for_check(&mut project, std::slice::from_ref(&skill.file))?;
    let mut found = Diagnostic::of_unit(&project, &Unit::Skill(skill.clone()), FixScope::None);
    found.retain(|diagnostic| {
        rules::HOUSE.contains(&diagnostic.rule) && diagnostic.level == Level::Error
    });
    Ok(found)
}

/// A project that has only the zip's files. A config file among them has no effect.
fn unpack(contents: &Contents, folder: &Path) -> Project {
    let selection = Selection { is_isolated: true, ..Selection::default() };
    let mut fs = MemoryFs::default();
    for file in &contents.files {
        let path = paths::join(folder, &contents.in_zip(&file.path));
        // What is packed is checked, whatever a packed .gitignore says of it.
        let bytes = if paths::file_name(&path) == ".gitignore" { &[][..] } else { &file.bytes };
        fs.add_file(&path, bytes, file.is_executable);
    }
    let workspace = Workspace::new(
        Arc::new(fs),
        vec![folder.into()],
        Options { selection, ..Options::default() },
    );
    let plan = ScanPlan { checked: vec![folder.into()], ..ScanPlan::default() };
    Project { folder: folder.into(), workspace: workspace.indexed(&plan) }
}

/// The errors and warnings in the unpacked skill.
fn check(
    project: &Project,
    skill: &Skill,
    contents: &Contents,
    settings_for: impl Fn(&Path) -> Settings,
) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    driver::for_each_file(&project.workspace, &Unit::Skill(skill.clone()), |file, graph| {
        let document = &file.document;
        let file = FileContext { settings: settings_for(&document.path), ..file.clone() };
        let mut findings = lint::check(&file, graph, FixScope::None);
        for finding in &mut findings {
            if let Some(message) = left_out_target(finding, document, skill, contents) {
                (finding.level, finding.message) = (Level::Error, message);
            }
        }
        findings.retain(|finding| finding.level >= Level::Warning);
        found.extend(Diagnostic::all(project, file.workspace, document, findings));
    });
    found
}

/// If packing is what breaks a reference, the message that says so.
fn left_out_target(
    finding: &Finding,
    document: &Document,
    skill: &Skill,
    contents: &Contents,
) -> Option<String> {
    if finding.rule.name != "broken-reference" {
        return None;
    }
    let reference = document.reference_at(finding.span.start)?;
    if !reference.is_link() && finding.level < Level::Warning {
        return None;
    }
    let written = reference.decoded(&document.text);
    let targets = [document.folder(), &skill.root].map(|base| paths::join(base, &written));
    if finding.level == Level::Error && !skill.contains(&targets[0]) {
        return Some(format!("{} lies outside the skill, so it is not in the zip", code(&written)));
    }
    for entry in &contents.left_out {
        let path = paths::join(&skill.root, &entry.path);
        if targets.iter().any(|target| paths::is_within(target, &path)) {
            let (written, left_out) = (code(&written), code(&entry.path));
            if targets.contains(&path) {
                return Some(format!("{written} stays out of the zip: {}", entry.reason));
            }
            return Some(format!(
                "{written} stays out of the zip with {left_out}: {}",
                entry.reason
            ));
        }
    }
    None
}
