//! Recognises skills that are not meant to load as they stand: templates, samples and sub-skills.

use std::path::Path;

use super::placeholders::has_placeholder_fields;
use crate::compat::{Cause, Verdict};
use crate::lint::context::Context;
use crate::lint::finding::Finding;
use crate::lint::rules;
use crate::spec::fields::{SKILL_FILE, SKILLS_FOLDER};
use crate::text::paths;
use crate::workspace::Skill;

const TEMPLATE_WORDS: [&str; 6] =
    ["template", "templates", "skeleton", "boilerplate", "scaffold", "starter"];

/// Marks the findings that are expected in such a skill, and makes their fixes manual.
pub fn downgrade_for_templates(context: &Context, findings: &mut [Finding]) {
    let Some(skill) = context.skill else { return };
    let is_unfinished = is_template(context, skill) || is_sample(context, skill);
    let (is_shared_file, is_sub_skill) =
        (links_to_other_file_kind(context), is_sub_skill(context, skill));
    for finding in findings {
        let is_about_format = finding.cause.is_some() || finding.rule == rules::BODY_SIZE;
        let is_expected = if is_unfinished {
            is_about_format || rules::EXPECTED_IN_TEMPLATES.contains(&finding.rule)
        } else if is_shared_file {
            is_about_format && finding.rule != rules::YAML_SYNTAX
        } else {
            is_sub_skill && finding.cause == Some(Cause::NameMismatch)
        };
        if !is_expected {
            continue;
        }
        // A skill that is meant to load must still load in its targets.
        finding.is_downgraded =
            is_unfinished || !(finding.is_client_verdict || is_refused_by_target(context, finding));
        for fix in &mut finding.fixes {
            *fix = fix.clone().manual();
        }
    }
}

fn is_refused_by_target(context: &Context, finding: &Finding) -> bool {
    let issue = finding.issue_key().and_then(|key| context.client_issues().get(key));
    let mut clients = issue.into_iter().flat_map(|issue| &issue.clients);
    clients.any(|(_, is_target, reason)| *is_target && reason.verdict == Verdict::Rejected)
}

/// Needs both a template's folder name and placeholder fields, since many real skills are about
/// templates.
fn is_template(context: &Context, skill: &Skill) -> bool {
    let is_template_folder = |folder: &&Path| {
        let mut words = paths::file_name(folder).split(|c: char| !c.is_alphanumeric());
        words.any(|word| TEMPLATE_WORDS.iter().any(|known| word.eq_ignore_ascii_case(known)))
    };
    let Some(folder) = skill.root.ancestors().take(3).find(is_template_folder) else {
        return false;
    };
    // The name of a checkout, and of what lies above it, differs from one machine to the next.
    let workspace = context.workspace;
    let top = workspace.repository_root(&skill.root);
    if folder != skill.root && paths::is_within(top, folder) {
        return false;
    }
    match context.is_skill_file() {
        true => has_placeholder_fields(context.document),
        false => has_placeholder_fields(&context.workspace.document(&skill.file)),
    }
}

/// Whether the skill is another skill's test data or example, which no client is meant to load.
fn is_sample(context: &Context, skill: &Skill) -> bool {
    const SAMPLE_FOLDERS: [&str; 7] =
        ["references", "assets", "examples", "fixtures", "tests", "evals", "templates"];
    let mut ancestors = skill.root.ancestors().skip(1).take(3);
    ancestors.any(|folder| {
        SAMPLE_FOLDERS.contains(&paths::file_name(folder))
            && context.workspace.is_file(&folder.with_file_name(SKILL_FILE))
    })
}

/// Whether SKILL.md is a symlink to another kind of file, such as an agent's, which has other
/// fields.
fn links_to_other_file_kind(context: &Context) -> bool {
    let path = &context.document.path;
    context.is_skill_file()
        && context.workspace.resolve_symlink(path).is_some_and(|link| {
            !paths::file_name(&link.canonical).eq_ignore_ascii_case(SKILL_FILE)
                && context.file.is_inside_workspace(path)
        })
}

/// Whether the skill is inside another skill, and its name is its folder's name with a prefix.
fn is_sub_skill(context: &Context, skill: &Skill) -> bool {
    let name = if context.is_skill_file() { context.document.field_text("name") } else { None };
    let prefix = name.and_then(|name| name.strip_suffix(skill.folder_name()));
    let ancestors = skill.root.ancestors().skip(1).take(3);
    let mut ancestors = ancestors.take_while(|folder| paths::file_name(folder) != SKILLS_FOLDER);
    prefix.is_some_and(|prefix| prefix.ends_with('-'))
        && ancestors.any(|folder| context.workspace.is_file(&folder.join(SKILL_FILE)))
}
