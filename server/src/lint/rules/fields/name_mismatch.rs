use crate::lint::rules::prelude::*;
use crate::refactor::{Refactoring, preconditions};
use crate::spec::fields::{name_fault, normalize_name};
use crate::text::words::invisible_difference;
use crate::workspace::client_folders::clients_searching;

pub static RULE: Rule = Rule {
    name: "name-mismatch",
    level: Level::Error,
    aliases: &["skill-name", "PRSKL0005"],
    summary: "`name` differs from the name of the skill's folder.",
    explanation: "Some clients call a skill by the one and some by the other, and validators \
                  refuse it.",
    fix: Some("uses the folder's name (unsafe). An editor also offers to rename the folder."),
    example: Example::fields("name: tide-tables", "name: tides"),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let Some(((entry, name), skill)) = super::checkable_name(context).zip(context.skill) else {
        return;
    };
    let folder = skill.folder_name();
    if name != folder
        && name_fault(name).is_none()
        && normalize_name(name) != normalize_name(folder)
    {
        let has_own_folder = clients_searching(&skill.root).next().is_none();
        out.add(
            entry.report_span(),
            format!(
                "The name {} differs from the folder's name, {}{}. Some clients call the skill by the one and some by the other",
                code(name),
                code(folder),
                invisible_difference(name, folder)
            ),
        ).help("Change one of them, since the specification requires the two to be equal")
        .cause(Cause::NameMismatch)
        .fix(|| super::use_folder_name(context, entry).filter(|_| has_own_folder))
        .manual_fixes(|| {
            preconditions::new_skill_folder(context.workspace, skill, name)
                .ok()
                .filter(|_| has_own_folder)?;
            Some(Fix::refactoring(
                format!("Rename the folder to {}", code(name)),
                Refactoring::RenameFolder,
            ))
        });
    }
}
