use crate::lint::example::Sample;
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

fn check(context: &FolderContext, out: &mut Findings) {
    let FolderContext { workspace, settings, path, is_skills_folder } = *context;
    let name = paths::file_name(path);
    if is_skills_folder || name.starts_with('.') || super::is_skill(workspace, path) {
        return;
    }
    let is_group = !settings.strict() && super::holds_skill(workspace, path);
    let is_part_of_skill = super::is_skill(workspace, paths::parent(path));
    if !is_group && !is_part_of_skill && (settings.strict() || !is_helper(name)) {
        let is_empty =
            workspace.files.listing(path).is_some_and(|listing| listing.entries().is_empty());
        let cause =
            if is_empty { "; it is empty, as a submodule is until it is checked out" } else { "" };
        out.add_on_whole(format!("The folder {} has no SKILL.md{cause}", code(name)))
            .fails_strict();
    }
}

/// A folder that serves the skills beside it.
fn is_helper(name: &str) -> bool {
    const NAMES: &str = "shared common lib libs utils helpers scripts tools bin docs references \
                         assets templates template examples schemas tests test evals fixtures";
    name.starts_with('_') || NAMES.split_whitespace().any(|known| name.eq_ignore_ascii_case(known))
}
