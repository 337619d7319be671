//! Recognises skills that are not meant to load as they stand, such as templates and test data.

use std::path::Path;

use super::file_names::is_eval_workspace;
use super::placeholders::has_placeholder_fields;
use crate::compat::{Cause, Verdict};
use crate::lint::Fix;
use crate::lint::context::Context;
use crate::lint::finding::Finding;
use crate::lint::rules;
use crate::spec::fields::{SKILL_FILE, SKILLS_FOLDER};
use crate::text::paths;
use crate::workspace::Skill;
use crate::workspace::client_folders::client_folder;

const TEMPLATE_WORDS: [&str; 6] =
    ["template", "templates", "skeleton", "boilerplate", "scaffold", "starter"];

/// Marks the findings that are expected in such a skill, and makes their fixes manual.
pub fn downgrade_for_templates(context: &Context, findings: &mut [Finding]) {
    if is_test_data(context) || is_eval_record(context) || is_stray_document(context) {
        for finding in findings {
            finding.is_downgraded = true;
            finding.fixes = finding.fixes.drain(..).map(Fix::manual).collect();
        }
        return;
    }
    let is_about_format =
        |finding: &Finding| finding.cause.is_some() || finding.rule == rules::BODY_SIZE;
    // The tests below read the disk, and most files have no finding that they could change.
    let may_be_expected = |finding: &Finding| {
        is_about_format(finding)
            || rules::EXPECTED_IN_TEMPLATES.contains(&finding.rule)
            || rules::HOUSE.contains(&finding.rule)
    };
    let Some(skill) = context.skill.filter(|_| findings.iter().any(may_be_expected)) else {
        return;
    };
    let is_unfinished = is_template(context, skill) || is_sample(context, skill);
    let (is_shared_file, is_sub_skill) =
        (links_to_other_file_kind(context), is_sub_skill(context, skill));
    for finding in findings {
        let is_expected = if is_unfinished {
            may_be_expected(finding)
        } else if is_shared_file {
            is_about_format(finding) && finding.rule != rules::YAML_SYNTAX
        } else {
            (is_sub_skill || is_checkout(context, skill))
                && finding.cause == Some(Cause::NameMismatch)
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
pub fn is_sample(context: &Context, skill: &Skill) -> bool {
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

/// Whether the file is input for the repository's own tests. A `skill-lsp.toml` or a workspace
/// inside such a folder shows that its skills are meant.
fn is_test_data(context: &Context) -> bool {
    const DATA_FOLDERS: [&str; 8] = [
        "fixtures",
        "fixture",
        "__fixtures__",
        "test-fixtures",
        "test_fixtures",
        "testdata",
        "test-data",
        "test_data",
    ];
    const TEST_FOLDERS: [&str; 3] = ["test", "tests", "__tests__"];
    let Some(root) = context.workspace.root_of(&context.document.path) else { return false };
    let config = context.settings.file.as_ref().map(|file| file.folder());
    let top = config.filter(|folder| paths::is_within(folder, root)).unwrap_or(root);
    let folder = context.skill.map_or(context.document.folder(), Skill::parent);
    let mut is_in_skills_folder = false;
    paths::strip_folder(folder, top).unwrap_or_default().split(std::path::is_separator).any(
        |name| {
            // Below `skills`, a folder called `tests` groups the skills about testing.
            is_in_skills_folder |= name == SKILLS_FOLDER;
            DATA_FOLDERS.contains(&name) || (!is_in_skills_folder && TEST_FOLDERS.contains(&name))
        },
    )
}

/// Whether the file is a snapshot or an output of an evaluation run. Those are kept beside the skill,
/// in `NAME-workspace/skill-snapshot` and `NAME-workspace/iteration-N`.
fn is_eval_record(context: &Context) -> bool {
    context.document.folder().ancestors().any(|folder| {
        let name = paths::file_name(folder);
        (name.starts_with("iteration-") || name.starts_with("skill-snapshot"))
            && is_eval_workspace(paths::file_name(paths::parent(folder)))
    })
}

/// Whether SKILL.md is a stray document, or a fragment that a build merges into its namesake: it
/// has no frontmatter, and lies deep in the repository, in no skills folder and beside no skill.
fn is_stray_document(context: &Context) -> bool {
    let Some(skill) = context.skill else { return false };
    let is_stray = || {
        let path = paths::relative(context.workspace.repository_root(&skill.root), skill.parent());
        let has_sibling = context.siblings().is_some_and(|siblings| {
            siblings.all().skills().iter().any(|other| other.name.is_some())
        });
        let is_fragment = !path.split('/').any(|name| name == SKILLS_FOLDER)
            && context
                .workspace
                .skills()
                .with_name(skill.folder_name())
                .any(|other| other.name.is_some());
        !path.starts_with('.')
            && !has_sibling
            && (is_fragment || !path.to_lowercase().contains("skill"))
    };
    context.is_skill_file() && context.document.frontmatter().is_none() && is_stray()
}

/// Whether the skill is a whole repository, whose folder is named by whoever cloned it.
fn is_checkout(context: &Context, skill: &Skill) -> bool {
    context.workspace.git_root(&skill.root) == Some(&skill.root) && client_folder(skill).is_none()
}
