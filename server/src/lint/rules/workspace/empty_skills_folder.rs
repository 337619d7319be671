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
        out.add_at_start("There is no SKILL.md in this folder, so installers find no skill").help("Put each skill in `NAME/SKILL.md` here, or name another folder with `skills-folder` in skill-lsp.toml").fails_strict();
    }
}
