use crate::lint::rules::prelude::*;
use crate::spec::claude_code::ARGUMENTS;
use crate::spec::clients::CLAUDE_CODE;
use crate::syntax::markdown::RegionKind;
use crate::syntax::substitutions::{Dollar, dollars, injections};
use std::cell::LazyCell;

pub static RULE: Rule = Rule {
    name: "accidental-substitution",
    level: Level::Warning,
    aliases: &[],
    summary: "Claude Code will replace or run text that was plainly not meant for that.",
    explanation: "It puts arguments in the place of `$0` to `$9`, in prices and in code too, and \
                  runs the text after an exclamation mark and a backtick as a command. A skill \
                  that declares or uses arguments gets no warning for them, except for a script's \
                  own path, as in `dirname \"$0\"`. Only for the target `claude-code`.",
    fix: Some(
        "escapes a dollar sign in prose (unsafe, since other clients show the backslash), or pads \
         the code. In code, an editor offers `${1}` and the escape.",
    ),
    example: Example::body(
        "A berth costs $9/night.",
        "A berth costs \\$9/night.",
        &[super::TARGET_CLAUDE_CODE],
    ),
    scope: Scope::File(&[Role::SkillFile], check),
};

/// How far back on its line a `$1` is looked at.
const REACH: usize = 120;

fn check(context: &Context, out: &mut Findings) {
    let (text, start) = (context.text, context.document.body_start());
    if !context.settings.has_target(CLAUDE_CODE) {
        return;
    }
    let replaced = || dollars(text, start).filter(|dollar| is_replaced(text, dollar));
    let takes_arguments = || {
        ["argument-hint", "arguments"].iter().any(|key| context.yaml().entry(key).is_some())
            || dollars(text, start).any(|dollar| dollar.name == ARGUMENTS)
            || replaced().any(|dollar| {
                !is_price(text, &dollar)
                    && context.document.markdown().region_at(dollar.span.start).is_none()
            })
    };
    let takes_arguments = LazyCell::new(takes_arguments);
    for dollar in replaced() {
        let is_accident = is_price(text, &dollar) || is_program_variable(context, &dollar);
        if !is_own_path(context, &dollar) && (!is_accident || *takes_arguments) {
            continue;
        }
        let when = if dollar.name == "0" {
            "the first argument, if there is one"
        } else {
            "an argument, if the skill is given enough"
        };
        let escape = Fix::guess("Escape the dollar sign", Edit::insert(dollar.span.start, "\\"));
        let finding =
            out.add(dollar.span, format!("Claude Code replaces `${}` with {when}", dollar.name));
        match context.document.markdown().region_at(dollar.span.start) {
            None => finding.fix(|| Some(escape)),
            // The backslash would break the code for every other reader.
            Some(region) => finding
                .manual_fixes(|| in_braces(context, &dollar, region.kind))
                .manual_fixes(|| [escape.by_hand()]),
        };
    }
    for mark in injections(text, start) {
        let Some(code) = context
            .document
            .markdown()
            .region_at(mark.start)
            .filter(|region| region.kind == RegionKind::InlineCode)
        else {
            continue;
        };
        out.add(mark, "Claude Code runs the text from this backtick to the next as a command").fix(
            || {
                let is_single =
                    code.span.end == mark.start + 1 && !text[mark.end..].starts_with('`');
                let edits =
                    vec![Edit::insert(code.span.start, "` "), Edit::insert(code.span.end, " `")];
                is_single.then(|| Fix::new(Safety::Safe, "Pad the code with spaces", edits))
            },
        );
    }
}

/// `$0` as a shell script's own path, which no argument can stand in for.
fn is_own_path(context: &Context, dollar: &Dollar) -> bool {
    const SIGNS: [&str; 6] =
        ["dirname", "basename", "realpath", "readlink", "usage:", "bash_source"];
    let before = || line_before(context.text, dollar).to_lowercase();
    dollar.name == "0"
        && context.document.markdown().region_at(dollar.span.start).is_some()
        && SIGNS.iter().any(|sign| before().contains(sign))
}

/// A shell reads `${1}` as `$1`, and Claude Code leaves it alone. Programs in single quotes do not.
fn in_braces(context: &Context, dollar: &Dollar, kind: RegionKind) -> Option<Fix> {
    let is_shell =
        kind == RegionKind::ShellBlock && !line_before(context.text, dollar).contains('\'');
    let braced = format!("${{{}}}", dollar.name);
    is_shell.then(|| {
        Fix::guess(format!("Write `{braced}`"), Edit::replace(dollar.span, braced)).by_hand()
    })
}

fn is_replaced(text: &str, dollar: &Dollar) -> bool {
    let after = &text[dollar.span.end..];
    let is_number = after
        .strip_prefix(['.', ','])
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    dollar.position().is_some_and(|position| position < 10) && !is_number && !after.starts_with('}')
}

fn is_price(text: &str, dollar: &Dollar) -> bool {
    const PERIODS: [&str; 16] = [
        "mo", "yr", "year", "day", "week", "hour", "hr", "night", "min", "user", "seat", "gb",
        "m ", "1", "mtok", "unit",
    ];
    const AFTER: [&str; 9] =
        [" per ", " a month", " a day", " each", " million", " billion", " usd", "+", "–"];
    const BEFORE: [&str; 9] =
        ["cost", "costs", "cost:", "price:", "pay", "under", "about", "~", "only"];
    let after =
        text[dollar.span.end..text.floor_char_boundary(dollar.span.end + 12)].to_lowercase();
    let before = line_before(text, dollar).trim_end().to_lowercase();
    after
        .strip_prefix('/')
        .is_some_and(|unit| PERIODS.iter().any(|period| unit.starts_with(period)))
        || AFTER.iter().any(|word| after.starts_with(word))
        || after.strip_prefix('-').is_some_and(|rest| {
            rest.trim_start_matches('$').starts_with(|c: char| c.is_ascii_digit())
        })
        || BEFORE.iter().any(|word| before.ends_with(word))
}

/// A parameter of a script, a query or a pattern. In `gh issue view $1` it may well be meant.
fn is_program_variable(context: &Context, dollar: &Dollar) -> bool {
    let before = line_before(context.text, dollar);
    match context.document.markdown().region_at(dollar.span.start).map(|region| region.kind) {
        Some(RegionKind::OtherBlock) => true,
        Some(RegionKind::InlineCode | RegionKind::ShellBlock) => {
            before.trim_end_matches([' ', '"']).ends_with('=')
                || ["awk ", "case ", "[ "].iter().any(|word| before.contains(word))
        }
        _ => false,
    }
}

fn line_before<'a>(text: &'a str, dollar: &Dollar) -> &'a str {
    let window =
        &text[text.ceil_char_boundary(dollar.span.start.saturating_sub(REACH))..dollar.span.start];
    window.rsplit(['\n', '\r']).next().unwrap_or(window)
}
