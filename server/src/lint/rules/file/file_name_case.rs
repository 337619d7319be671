use crate::lint::example::{SKILL_PATH, Sample};
use crate::lint::rules::prelude::*;
use crate::spec::fields::SKILL_FILE;
use crate::text::paths;

const TEXT: &str = "---\nname: tides\ndescription: Reads tide tables.\n---\n";

pub static RULE: Rule = Rule {
    name: "file-name-case",
    level: Level::Error,
    aliases: &["skill-structure"],
    summary: "The skill file is not named exactly `SKILL.md`.",
    explanation: "Where letter case counts, as on Linux, no client finds it.",
    fix: Some("renames the file, and updates the links to it (unsafe)."),
    example: Example::new(
        Sample::File("skills/tides/skill.md", TEXT),
        Sample::File(SKILL_PATH, TEXT),
    ),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let path = &context.document.path;
    let name = paths::file_name(path);
    if name != SKILL_FILE {
        let message = format!(
            "The file is named {}, but clients look for `{SKILL_FILE}`, and on Linux letter case counts",
            code(name)
        );
        out.add(context.document.first_line(), message)
            .help("Rename the file")
            .cause(Cause::FileName)
            .fix(|| {
                let title = format!("Rename the file to `{SKILL_FILE}`");
                Some(Fix::rename_path(title, path.clone(), path.with_file_name(SKILL_FILE)))
            });
    }
}
