use crate::lint::example::Sample;
use crate::lint::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "empty-skills-folder",
    level: Level::Warning,
    aliases: &["skills-discovery"],
    summary: "The `skills/` folder at the root holds no skill.",
    explanation: "Installers find nothing in it. A repository with no such folder is fine. \
                  `skills-folder` in the config names another folder.",
    fix: None,
    example: Example::new(
        Sample::File("skills/README.md", "Our skills.\n"),
        Sample::Body("Read the tide tables."),
    ),
    scope: Scope::Workspace(check),
};

fn check(context: &FolderContext, out: &mut FindingSink) {
    if context.is_skills_folder && !super::contains_skill(context.workspace, context.path) {
        out.add_at_start("This folder holds no skill: there is no SKILL.md in it").fails_strict();
    }
}
