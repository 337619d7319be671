use crate::lint::example::Sample;
use crate::lint::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "forbidden-file",
    level: Level::Error,
    aliases: &[],
    summary: "A file of the skill matches `forbidden-files`.",
    explanation: "The globs start at the skill's folder, so `**/README.md` is needed for any depth. \
                  A glob that matches a folder forbids all that is in it, and one that starts with \
                  `!` is an exception. A file that git ignores does not count.",
    fix: None,
    example: Some(Example {
        bad: Sample::File("skills/tides/README.md", "About this skill.\n"),
        good: Sample::File("README.md", "About this skill.\n"),
        other_files: &[(super::CONFIG, "forbidden-files = [\"README.md\"]\n")],
    }),
    scope: Scope::File(super::ANY_FILE, check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let forbidden =
        context.settings.house.forbidden_files.as_ref().filter(|_| context.skill.is_some());
    if forbidden.is_some_and(|globs| globs.matches(context.path_in_skill())) {
        out.add_at_start(format!(
            "This repository does not allow {} in a skill",
            code(context.path_in_skill())
        ))
        .help("Delete the file, or move it to a place that `forbidden-files` allows")
        .topic("file");
    }
}
