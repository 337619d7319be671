use crate::lint::example::Sample;
use crate::lint::heuristics::file_names::is_helper;
use crate::lint::rules::prelude::*;
use crate::text::paths;

pub static RULE: Rule = Rule {
    name: "missing-skill-file",
    level: Level::Warning,
    aliases: &["skill-structure"],
    summary: "A folder in `skills/` has no SKILL.md at any depth.",
    explanation: "No client loads it. A folder that only groups skills, or that serves them, such \
                  as `_shared` or `scripts`, is reported only in strict mode.",
    fix: None,
    example: Example::new(
        Sample::File("skills/tides/tides.md", "Read the tide tables.\n"),
        Sample::Body("Read the tide tables."),
    ),
    scope: Scope::Workspace(check),
};

fn check(context: &FolderContext, out: &mut FindingSink) {
    let FolderContext { workspace, path, is_skills_folder, .. } = *context;
    let name = paths::file_name(path);
    if is_skills_folder
        || name.starts_with('.')
        || super::is_skill(workspace, path)
        || super::is_skill(workspace, paths::parent(path))
    {
        return;
    }
    let is_empty =
        workspace.files.listing(path).is_some_and(|listing| listing.entries().is_empty());
    let cause =
        if is_empty { ". It is empty, as a submodule is until it is checked out" } else { "" };
    out.add_at_start(format!(
        "The folder {} has no SKILL.md, so clients do not load it{cause}",
        code(name)
    ))
    .help("Add one, or move the folder out of the skills folder")
    .fails_strict()
    .strict_only_if(is_helper(name) || super::contains_skill(workspace, path));
}
