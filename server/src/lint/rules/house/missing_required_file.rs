use crate::lint::example::Sample;
use crate::lint::rules::prelude::*;
use crate::text::paths;

pub static RULE: Rule = Rule {
    name: "missing-required-file",
    level: Level::Error,
    aliases: &[],
    summary: "No file of the skill matches a glob of `required-files`.",
    explanation: "The globs start at the skill's folder. A file that git ignores does not count.",
    fix: None,
    example: Some(Example {
        bad: Sample::File("skills/tides/COPYING", "Public domain.\n"),
        good: Sample::File("skills/tides/LICENSE", "Public domain.\n"),
        other_files: &[(super::CONFIG, "required-files = [\"LICENSE*\"]\n")],
    }),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let Some((required, skill)) =
        context.settings.house.required_files.as_deref().zip(context.skill)
    else {
        return;
    };
    let files: Vec<String> =
        context.skill_files().iter().map(|file| paths::relative(&skill.root, file)).collect();
    for glob in required.iter().filter(|glob| !files.iter().any(|file| glob.matches(file))) {
        out.add_at_start(format!(
            "This repository requires {} in this skill, and there is no such file",
            code(&glob.patterns()[0])
        ))
        .help("Add it to the skill's folder")
        .topic(glob.patterns()[0].clone());
    }
}
