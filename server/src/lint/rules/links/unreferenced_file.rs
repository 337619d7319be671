use crate::lint::heuristics::file_names::is_for_people;
use crate::lint::rules::prelude::*;
use crate::text::paths;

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
    scope: Scope::Skill(check),
};

fn check(context: &SkillContext, out: &mut FindingSink) {
    let SkillContext { workspace, skill, graph, path } = *context;
    let own = paths::relative(&skill.root, path);
    if !own.starts_with("references/") {
        return;
    }
    if !own.contains("/.")
        && !is_for_people(paths::file_name(path))
        && workspace.document(&skill.file).unreadable.is_none()
        && !graph.is_reached(workspace, skill, path)
        && !graph.is_named_by_script(workspace, skill, path)
    {
        out.add_at_start(format!(
            "Nothing in the skill mentions {}, so an agent will not read it",
            code(&own)
        ))
        .help("Link to it from SKILL.md, or delete it");
    }
}
