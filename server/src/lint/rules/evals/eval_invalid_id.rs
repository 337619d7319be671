use crate::lint::edits::set_text;
use crate::lint::rules::prelude::*;
use crate::spec::fields::to_legal_name;
use crate::syntax::mentions::is_name_character;

pub static RULE: Rule = Rule {
    name: "eval-invalid-id",
    level: Level::Error,
    aliases: &[],
    summary: "A case's id has characters other than lowercase ASCII letters, digits and hyphens.",
    explanation: "Skill Gate refuses the pack.",
    fix: Some("uses the nearest legal id (unsafe)."),
    example: Example::file(
        super::CASES,
        "skill: tides\ncases:\n  - id: Dover\n    prompt: When is high water?\n    status: \
         pinned\n",
        super::GOOD,
    ),
    scope: Scope::File(&[Role::Cases], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let is_legal = |id: &str| !id.is_empty() && id.chars().all(is_name_character);
    for entry in super::cases(context).iter().filter_map(|case| case.entry("id")) {
        let Some(id) = entry.value.string().filter(|id| !is_legal(id.trim())) else { continue };
        out.add(
            entry.report_span(),
            format!("The id {} may have only lowercase letters, digits and hyphens. Skill Gate, which runs these evals, refuses the file", code(id)),
        )
        .fix(|| {
            let legal = Some(to_legal_name(id)).filter(|id| is_legal(id))?;
            Some(Fix::new(
                Applicability::Unsafe,
                format!("Change to {}", code(&legal)),
                set_text(context, entry, &legal),
            ))
        });
    }
}
