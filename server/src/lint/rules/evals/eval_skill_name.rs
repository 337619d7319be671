use crate::lint::edits::set_text;
use crate::lint::rules::prelude::*;
use crate::spec::skill_gate::MOUNT_FOLDER;
use crate::text::words::invisible_difference;

pub static RULE: Rule = Rule {
    name: "eval-skill-name",
    level: Level::Error,
    aliases: &[],
    summary: "An eval file names another skill than the one it is in.",
    explanation: "`skill` in `cases.yaml` must equal the folder's name and `name`; a folder \
                  called `pack` is exempt from the first. In `evals.json`, where it is a warning, \
                  `skill_name` may be either.",
    fix: Some("uses the skill's name (unsafe)."),
    example: Example::file(
        super::CASES,
        "skill: waves\ncases:\n  - id: dover\n    prompt: When is high water?\n    status: \
         pinned\n",
        super::GOOD,
    ),
    scope: Scope::File(&[Role::Cases, Role::Evals], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let Some((entry, skill)) = context.document.evals().skill_entry().zip(context.skill) else {
        return;
    };
    let Some(written) = entry.value.string() else { return };
    let skill_file = context.workspace.document(&skill.file);
    let (folder, name) = (skill.folder_name(), skill_file.field_text("name"));
    let (expected, what) = match name {
        _ if context.file.role == Role::Evals && (written == folder || name == Some(written)) => {
            return;
        }
        Some(name) if folder == MOUNT_FOLDER || context.file.role == Role::Evals => {
            (name, "the skill's name")
        }
        None if folder == MOUNT_FOLDER => return,
        // If the folder and `name` differ, `name-mismatch` says so.
        _ => (folder, "the skill's folder"),
    };
    if written != expected {
        out.add(
            entry.report_span(),
            format!(
                "{} differs from {what}, {}{}, so these evals seem to be for another skill",
                code(&entry.key),
                code(expected),
                invisible_difference(entry.value.text().unwrap_or_default(), expected)
            ),
        )
        .help("Make the two equal")
        .level(super::level(context))
        .fix(|| {
            Some(Fix::new(
                Applicability::Unsafe,
                format!("Change to {}", code(expected)),
                set_text(context, entry, expected),
            ))
        });
    }
}
