use crate::document::reference::Form;
use crate::lint::rules::prelude::*;
use crate::text::paths;
use crate::workspace::resolve::Resolution;

pub static RULE: Rule = Rule {
    name: "missing-license-file",
    level: Level::Warning,
    aliases: &[],
    summary: "`license` names a file that is not there.",
    explanation: "The skill then ships without its terms. A file in a folder above, up to the \
                  root of the repository, counts.",
    fix: Some("uses the licence file that the skill has (unsafe)."),
    example: Example::fields("license: See LICENSE.txt", "license: MIT"),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let fields = context.references().filter(|(reference, _)| reference.form == Form::Field);
    for (reference, _) in fields.filter(|(_, resolution)| matches!(resolution, Resolution::Missing))
    {
        let written = reference.path.of(context.text);
        if context.resolver.resolve_from_ancestors(reference).target().is_some()
            || context.settings.ignores_reference(written)
        {
            continue;
        }
        out.add(
            reference.path,
            format!(
                "The licence file {} does not exist, so the skill ships without its terms",
                code(written)
            ),
        )
        .help("Add the file, or name the licence itself")
        .fix(|| {
            let beside = context
                .skill_files()
                .iter()
                .filter(|file| paths::parent(file) == context.document.folder());
            let name = beside
                .map(|file| paths::file_name(file))
                .find(|name| name.to_lowercase().starts_with("licen"))?;
            Some(Fix::unsafe_edit(
                format!("Change to {}", code(name)),
                Edit::replace(reference.path, name),
            ))
        });
    }
}
