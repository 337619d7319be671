use crate::lint::rules::prelude::*;
use crate::model::paths;

pub static RULE: Rule = Rule {
    name: "unreferenced-file",
    level: Level::Hint,
    aliases: &[],
    summary: "Nothing leads to a file under `references/`.",
    explanation: "An agent opens only what it is told about. A path, a folder or a glob counts, \
                  in SKILL.md or in any file that it leads to, and so does the file's name in a \
                  script.",
    fix: None,
    example: Example::body(
        "Look up the port.",
        "Look up the port in `references/tables.md`.",
        &[super::TABLES],
    ),
    roles: &[Role::Bundled, Role::Asset],
    check,
};

fn check(context: &Context, out: &mut Findings) {
    let Some(skill) = context.skill else { return };
    let (workspace, path, own) =
        (context.workspace, &context.document.path, context.path_in_skill());
    let name = paths::file_name(path).to_lowercase();
    let is_for_people = own.contains("/.")
        || ["readme", "license", "licence", "notice"].iter().any(|stem| name.starts_with(stem));
    if own.starts_with("references/")
        && !is_for_people
        && workspace.document(&skill.file).unreadable.is_none()
        && !context.reach.is_reached(workspace, skill, path)
        && !context.reach.is_named_by_script(workspace, skill, path)
    {
        out.add(
            context.document.first_line(),
            format!("Nothing in the skill leads to {}", code(own)),
        );
    }
}
