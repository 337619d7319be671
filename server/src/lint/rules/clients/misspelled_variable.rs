use crate::document::arguments;
use crate::lint::rules::prelude::*;
use crate::spec::claude_code::{ARGUMENTS, VARIABLES};
use crate::syntax::substitutions::{Dollar, dollars};
use crate::text::typos::edit_distance;

pub static RULE: Rule = Rule {
    name: "misspelled-variable",
    level: Level::Warning,
    aliases: &[],
    summary: "A name is a misspelling of `$ARGUMENTS`, a named argument or one of the `${CLAUDE_…}` \
              variables.",
    explanation: "Claude Code leaves it as it stands. It is silent if there are targets and \
                  `claude-code` is not among them.",
    fix: Some("corrects the name (unsafe)."),
    example: Example::body("Look up $ARGUMNETS.", "Look up $ARGUMENTS.", &[]),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    if !super::may_be_for_claude_code(context) {
        return;
    }
    let named = arguments::names(context.document);
    for dollar in dollars(context.text, context.document.body_start()) {
        let is_in_code = || context.document.markdown().region_at(dollar.span.start).is_some();
        let Some(meant) = meant(&dollar, &named, is_in_code) else { continue };
        out.add(
            dollar.span,
            format!(
                "Claude Code does not know {}, and leaves it as plain text. Did you mean {}?",
                code(dollar.span.of(context.text)),
                code(&meant)
            ),
        )
        .fix(|| {
            Some(Fix::unsafe_edit(
                format!("Change to {}", code(&meant)),
                Edit::replace(dollar.span, &meant),
            ))
        });
    }
}

fn meant(dollar: &Dollar, named: &[&str], is_in_code: impl Fn() -> bool) -> Option<String> {
    let name = dollar.name;
    if name.len() < 4
        || name == ARGUMENTS
        || named.contains(&name)
        || VARIABLES.iter().any(|(known, _)| *known == name)
    {
        return None;
    }
    let upper = name.to_ascii_uppercase();
    if upper.starts_with('C') {
        let variable = VARIABLES
            .iter()
            .filter_map(|(known, _)| Some((edit_distance(&upper, known, 2)?, known)))
            .min();
        if let Some((_, known)) = variable {
            return Some(format!("${{{known}}}"));
        }
    }
    // In code, a lowercase name is a variable of that language.
    if name != upper && is_in_code() {
        return None;
    }
    let argument = || {
        named.iter().copied().find(|known| name != upper && edit_distance(name, known, 1).is_some())
    };
    let meant = upper
        .starts_with('A')
        .then(|| edit_distance(&upper, ARGUMENTS, 2))
        .flatten()
        .map(|_| ARGUMENTS)
        .or_else(argument)?;
    (!upper.starts_with("ARGUMENTS_")).then(|| format!("${meant}"))
}
