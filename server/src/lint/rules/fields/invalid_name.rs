use crate::lint::edits::set_text;
use crate::lint::rules::prelude::*;
use crate::spec::fields::{name_fault, normalize_name, to_legal_name};

pub static RULE: Rule = Rule {
    name: "invalid-name",
    level: Level::Error,
    aliases: &["skill-name"],
    summary: "`name` is not lowercase letters and digits joined by single hyphens.",
    explanation: "Lowercase letters outside ASCII are legal, but some clients refuse them: that \
                  is a warning, and an error in strict mode.",
    fix: Some(
        "uses the folder's name (unsafe). If that is illegal too, an editor offers the nearest legal one.",
    ),
    example: Example::fields("name: Tide Tables", "name: tides"),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let Some(((entry, name), skill)) = super::checkable_name(context).zip(context.skill) else {
        return;
    };
    if let Some(fault) = name_fault(name) {
        out.add(entry.report_span(), format!("The name {} {fault}", code(name))).help("A valid name has only lowercase letters, digits and single hyphens, and equals the folder's name")
            .cause(Cause::NameForm)
            .fix(|| {
                super::use_folder_name(context, entry).or_else(|| {
                    let legal = Some(to_legal_name(name)).filter(|legal| !legal.is_empty())?;
                    Some(Fix::new(
                        Applicability::Manual,
                        format!("Change to {}", code(&legal)),
                        set_text(context, entry, &legal),
                    ))
                })
            });
    } else if !name.is_ascii() && normalize_name(name) == normalize_name(skill.folder_name()) {
        let odd = name.chars().find(|character| !character.is_ascii()).unwrap_or_default();
        let message = format!(
            "The name {} has letters outside ASCII, such as `{odd}` (U+{:04X})",
            code(name),
            u32::from(odd)
        );
        out.add(entry.report_span(), message)
            .help("For every client to load it, use only a to z, digits and hyphens")
            .level(Level::Warning)
            .fails_strict()
            .cause(Cause::NameForm);
    }
}
