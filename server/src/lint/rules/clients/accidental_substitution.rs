use crate::lint::heuristics::dollars::{is_own_path, is_price, is_program_variable, line_before};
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

fn check(context: &Context, out: &mut FindingSink) {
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
        let escape =
            Fix::unsafe_edit("Escape the dollar sign", Edit::insert(dollar.span.start, "\\"));
        let finding = out
            .add(dollar.span, format!("Claude Code replaces `${}` with {when}", dollar.name))
            .help("If you mean a dollar sign, put a backslash before it");

        match context.document.markdown().region_at(dollar.span.start) {
            None => finding.fix(|| Some(escape)),
            // The backslash would break the code for every other reader.
            Some(region) => finding
                .manual_fixes(|| in_braces(context, &dollar, region.kind))
                .manual_fixes(|| [escape.manual()]),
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
        out.add(mark, "Because `!` stands right before this backtick, Claude Code runs the text up to the next one as a shell command").help("Put a space after the `!`").fix(
            || {
                let is_single =
                    code.span.end == mark.start + 1 && !text[mark.end..].starts_with('`');
                let edits =
                    vec![Edit::insert(code.span.start, "` "), Edit::insert(code.span.end, " `")];
                is_single.then(|| Fix::new(Applicability::Safe, "Put a space between the `!` and the backtick", edits))
            },
        );
    }
}

/// A shell reads `${1}` as `$1`, and Claude Code does not replace `${1}`. An awk or sed program in
/// single quotes would break.
fn in_braces(context: &Context, dollar: &Dollar, kind: RegionKind) -> Option<Fix> {
    let is_shell =
        kind == RegionKind::ShellBlock && !line_before(context.text, dollar).contains('\'');
    let braced = format!("${{{}}}", dollar.name);
    is_shell.then(|| {
        Fix::unsafe_edit(format!("Write `{braced}`"), Edit::replace(dollar.span, braced)).manual()
    })
}

fn is_replaced(text: &str, dollar: &Dollar) -> bool {
    let after = &text[dollar.span.end..];
    let is_number = after
        .strip_prefix(['.', ','])
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    dollar.position().is_some_and(|position| position < 10) && !is_number && !after.starts_with('}')
}
