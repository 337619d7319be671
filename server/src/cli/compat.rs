//! `skill-lsp compat`.

use serde_json::{Map, Value, json};

use super::args::{CheckFormat, CompatArgs, GlobalArgs, OutputFormat};
use super::diagnostic::Diagnostic;
use super::project::Project;
use super::report::json::envelope;
use super::report::verdicts::AssessedSkill;
use super::report::{self, Report, verdicts};
use super::scope::CheckScope;
use super::{Result, Status, output, parallel};
use crate::compat::{self, Reason};
use crate::document::Role;
use crate::lint::{self, Finding, FixScope};

pub fn run(global: &GlobalArgs, args: &CompatArgs) -> Result<Status> {
    let is_json = global.json || args.format == OutputFormat::Json;
    let mut project = Project::open(global, args.targets.as_flags())?;
    let scope = CheckScope::of(&mut project, &args.paths)?.without_bundled_files(&project);
    report::require_valid_config(
        &project,
        &scope,
        if is_json { CheckFormat::Json } else { CheckFormat::Human },
    )?;
    let results = parallel::visit(&project, &scope.units, "Checking", |file, graph| {
        let skill = file.skill.as_ref().filter(|_| file.role == Role::SkillFile)?;
        let findings = lint::check(file, graph, FixScope::None)
            .into_iter()
            .filter(Finding::concerns_loading)
            .collect();
        let assessed = AssessedSkill {
            path: project.display(&skill.file),
            clients: compat::assess(file, skill),
        };
        Some((assessed, Diagnostic::all(&project, file.workspace, &file.document, findings)))
    });
    let (mut skills, diagnostics): (Vec<AssessedSkill>, Vec<_>) = results.into_iter().unzip();
    skills.sort_by(|a, b| a.path.cmp(&b.path));
    let report = Report::new(skills.len(), diagnostics.into_iter().flatten().collect());
    if is_json {
        output::print_json(&envelope(
            &report,
            json!({ "skills": skills.iter().map(as_json).collect::<Value>() }),
        ))?;
    } else {
        let ids = &args.targets.ids;
        if !ids.is_empty() {
            for skill in &mut skills {
                skill.clients.retain(|assessment| ids.iter().any(|id| id == assessment.client.id));
            }
        }
        output::print_styled(&verdicts::render(&skills, &report))?;
    }
    report.exit_status()
}

fn as_json(skill: &AssessedSkill) -> Value {
    let clients = skill.clients.iter().map(|assessment| {
        let reasons: Value = assessment.reasons.iter().map(Reason::describe).collect();
        (
            assessment.client.id.to_string(),
            json!({ "verdict": assessment.verdict.name(), "reasons": reasons }),
        )
    });
    json!({ "sourcePath": skill.path, "clients": clients.collect::<Map<_, _>>() })
}
