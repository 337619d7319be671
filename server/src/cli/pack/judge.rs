//! Fits the packed SKILL.md to the target, and runs the strict check on what is packed.

use std::path::Path;
use std::sync::Arc;

use serde_json::json;

use super::contents::Contents;
use super::outcome::Outcome;
use super::unpacked::Unpacked;
use crate::cli::Status;
use crate::cli::diagnostic::Diagnostic;
use crate::cli::project::Project;
use crate::cli::report::Report;
use crate::config::file::ConfigFile;
use crate::config::{CONFIG_FILE, Config, Level, Options, Selection};
use crate::document::Document;
use crate::lint::driver::{self, Unit};
use crate::lint::{Finding, FixScope, portable};
use crate::text::paths;
use crate::text::words::code;
use crate::workspace::settings::Settings;
use crate::workspace::{Index, Plan, Skill, Snapshot};

pub fn rewrite_and_check(outcome: &mut Outcome, source: &Skill, settings: &Settings) {
    // Far from the source, so that no path works only because of where the skill lies now.
    let folder = source.root.ancestors().last().unwrap_or(&source.root).join("unpacked");
    let file_name = paths::file_name(&source.file);
    let skill = Skill::at(&paths::join(&folder, &outcome.contents.in_zip(file_name)));
    let config = config_text(settings, source, &outcome.contents);

    let mut lost_guards = Vec::new();
    let original = unpack(outcome, &folder, &config);
    if let Some(subject) = original.workspace().subject_in(&skill.file, Some(skill.clone()))
        && subject.document.unreadable.is_none()
    {
        let portable = portable::rewrite(&subject, outcome.target);
        outcome.contents.replace(file_name, portable.text);
        (outcome.moved, outcome.made_strings) = (portable.moved, portable.made_strings);
        outcome.voided_signature = portable.voided_signature;
        lost_guards = portable.lost_guards;
    }

    let mut project = unpack(outcome, &folder, &config);
    let mut found = check(&project, &skill, &outcome.contents);
    let workspace = project.workspace();
    found.extend(Diagnostic::all(
        &project,
        &workspace,
        &workspace.document(&skill.file),
        lost_guards,
    ));
    outcome.report = Report::new(1, found);

    // A level or a comment can silence a finding, but the target would still refuse the zip.
    if outcome.report.status() == Status::Passed {
        let options = Arc::make_mut(&mut project.snapshot.options);
        options.config_file = None;
        options.selection = Selection {
            select: vec!["client-rejects".into()],
            is_isolated: true,
            ignores_suppressions: true,
            ..Selection::default()
        };
        let mut found = check(&project, &skill, &outcome.contents);
        // Under a milder level, the first check has the same fault at the same place.
        outcome.report.diagnostics.retain(|milder| {
            !found
                .iter()
                .any(|refusal| refusal.path == milder.path && refusal.region == milder.region)
        });
        found.append(&mut outcome.report.diagnostics);
        outcome.report = Report::new(1, found);
    }
}

fn unpack(outcome: &Outcome, folder: &Path, config: &str) -> Project {
    let config = Document::new(folder.join(CONFIG_FILE), config.into());
    let targets = Some(vec![outcome.target.id.into()]);
    let options = Options {
        flags: Config { strict: Some(true), targets, ..Config::default() },
        config_file: Some(config.path.clone()),
        ..Options::default()
    };
    let files = Arc::new(Unpacked::new(&outcome.contents, folder));
    let snapshot = Snapshot::new(files, vec![folder.into()], options);
    let mut project = Project { folder: folder.into(), snapshot };
    project.add_buffer(config);
    let plan = Plan { checked: vec![folder.into()], ..Plan::default() };
    project.snapshot.index = Arc::new(Index::build(&project.workspace(), &plan));
    project
}

/// The part of the source's config that holds for the zip too. Each override names the packed
/// files whose sources it matches.
fn config_text(settings: &Settings, source: &Skill, contents: &Contents) -> String {
    let Some(ConfigFile { config, override_paths, .. }) = settings.config_file() else {
        return String::new();
    };
    let mut overrides = Vec::new();
    for (item, globs) in config.overrides.iter().zip(override_paths) {
        let mut packed = Vec::new();
        for file in &contents.files {
            let path = paths::join(&source.root, &file.path);
            if globs.matches(&paths::relative(&settings.base, &path)) {
                packed.push(globset::escape(&contents.in_zip(&file.path)));
            }
        }
        if !packed.is_empty() {
            overrides.push(json!({ "paths": packed, "rules": item.rules }));
        }
    }
    let kept = json!({
        "ignore-references": config.ignore_references,
        "rules": config.rules,
        "overrides": overrides,
    });
    toml::to_string(&kept).unwrap_or_default()
}

/// The errors and warnings.
fn check(project: &Project, skill: &Skill, contents: &Contents) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let unit = Unit::Skill(skill.clone());
    driver::check(&project.workspace(), &unit, FixScope::None, |workspace, mut checked| {
        for finding in &mut checked.findings {
            if let Some(document) = &checked.document
                && let Some(message) = left_out_target(finding, document, skill, contents)
            {
                (finding.level, finding.message) = (Level::Error, message);
            }
        }
        checked.findings.retain(|finding| finding.level >= Level::Warning);
        found.extend(Diagnostic::of_checked(project, workspace, checked));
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
