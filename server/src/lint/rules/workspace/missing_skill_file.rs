use crate::lint::example::Sample;
use crate::lint::rules::prelude::*;
use crate::model::files::SKIPPED_FOLDERS;
use crate::model::paths;

pub static RULE: Rule = Rule {
    name: "missing-skill-file",
    level: Level::Warning,
    aliases: &["skill-structure"],
    summary: "A folder in `skills/` has no SKILL.md at any depth.",
    explanation: "No client loads it. In strict mode a folder that only groups skills is refused \
                  too.",
    fix: None,
    example: Example::new(
        Sample::File("skills/tides/tides.md", "Read the tide tables.\n"),
        Sample::Body("Read the tide tables."),
    ),
    roles: &[Role::Folder],
    check,
};

fn check(context: &Context, out: &mut Findings) {
    let folder = &context.document.path;
    let name = paths::file_name(folder);
    let is_part_of_skill = || super::holds_skill(context, paths::parent(folder), 0);
    if super::is_skills_folder(context) || name.starts_with('.') || SKIPPED_FOLDERS.contains(&name)
    {
        return;
    }
    let depth = if context.settings.strict() { 0 } else { usize::MAX };
    if !super::holds_skill(context, folder, depth) && !is_part_of_skill() {
        out.add(Span::at(0), format!("The folder {} has no SKILL.md", code(name))).fails_strict();
    }
}
