//! What a skill as a whole changes about its findings: being signed, and being a template.

use super::context::Context;
use super::rules::{self, has_placeholder_fields};
use super::{Finding, Safety};
use crate::config::Level;
use crate::spec::fields::SKILL_FILE;
use crate::text::paths;
use crate::text::words::code;
use crate::workspace::Skill;

const SIGNATURE_ENDS: [&str; 5] = [".sig", ".asc", ".minisig", ".sigstore", ".sigstore.json"];
const TEMPLATE_WORDS: [&str; 6] =
    ["template", "templates", "skeleton", "boilerplate", "scaffold", "starter"];

/// A signature covers every byte, so no fix of a signed skill is safe.
pub fn hold_back_if_signed(context: &Context, findings: &mut [Finding]) {
    let fixes = findings.iter_mut().flat_map(|finding| &mut finding.fixes);
    let mut safe = fixes.filter(|fix| fix.safety == Safety::Safe).peekable();
    let Some(signature) = safe.peek().and_then(|_| signature(context)) else { return };
    for fix in safe {
        *fix = fix.clone().held_back(&format!("voids the signature in {}", code(&signature)));
        fix.voids_signature = true;
    }
}

fn signature(context: &Context) -> Option<String> {
    let listing = context.workspace.files.listing(&context.skill?.root)?;
    let is_signature = |name: &&String| {
        let name = name.to_lowercase();
        (name.starts_with("skill.") || name.starts_with("model.") || name.starts_with('.'))
            && SIGNATURE_ENDS.iter().any(|end| name.ends_with(end))
    };
    listing.entries().iter().map(|entry| &entry.name).find(is_signature).cloned()
}

/// A template is meant to be unfinished, and a program may fill it in as it is written.
pub fn excuse_if_template(context: &Context, findings: &mut [Finding]) {
    if context.settings.strict()
        || !context
            .skill
            .is_some_and(|skill| is_template(context, skill) || is_sample(context, skill))
    {
        return;
    }
    for finding in findings {
        if finding.cause.is_some() || rules::EXCUSED_IN_TEMPLATES.contains(&finding.rule) {
            finding.level = finding.level.min(Level::Info);
            for fix in &mut finding.fixes {
                *fix = fix.clone().by_hand();
            }
        }
    }
}

/// Both the folder and the text must say so: many real skills are about templates.
fn is_template(context: &Context, skill: &Skill) -> bool {
    let folders = skill.root.ancestors().take(3).map(paths::file_name);
    let mut words = folders.flat_map(|name| name.split(|c: char| !c.is_alphanumeric()));
    if !words.any(|word| TEMPLATE_WORDS.iter().any(|known| word.eq_ignore_ascii_case(known))) {
        return false;
    }
    match context.is_skill_file() {
        true => has_placeholder_fields(context.document),
        false => has_placeholder_fields(&context.workspace.document(&skill.file)),
    }
}

/// It is another skill's test data or example, and may be faulty on purpose.
fn is_sample(context: &Context, skill: &Skill) -> bool {
    const HOLDERS: [&str; 6] = ["assets", "examples", "fixtures", "tests", "evals", "templates"];
    let mut holders = skill.root.ancestors().skip(1).take(3);
    holders.any(|folder| {
        HOLDERS.contains(&paths::file_name(folder))
            && context.workspace.is_file(&folder.with_file_name(SKILL_FILE))
    })
}
