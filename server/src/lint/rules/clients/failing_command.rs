use crate::document::arguments;
use crate::lint::example::Sample;
use crate::lint::heuristics::permissions::{BashRules, needs_approval};
use crate::lint::rules::prelude::*;
use crate::spec::claude_code::{ARGUMENTS, PLUGIN_ROOT, SKILL_DIR, VARIABLES};
use crate::syntax::markdown::RegionKind;
use crate::syntax::substitutions::{dollars, injected_commands};
use crate::syntax::yaml::scalar;
use crate::text::lines::line_ending;
use crate::workspace::Skill;
use std::cell::LazyCell;

pub static RULE: Rule = Rule {
    name: "failing-command",
    level: Level::Warning,
    aliases: &[],
    summary: "A command that Claude Code runs as it loads the skill cannot run, which aborts the skill.",
    explanation: "Such a command follows `!` and a backtick, also inside a fence. It runs in the \
                  session's folder, so a path from the skill's folder leads nowhere. It cannot ask \
                  for approval, so a script needs a rule in `allowed-tools` or in the project's \
                  settings. A shell variable other than `$HOME`, or a nested command, needs all of \
                  `Bash`. A user's own settings may allow more.",
    fix: Some(
        "starts the path at `${CLAUDE_SKILL_DIR}` (unsafe). An editor offers to allow the command.",
    ),
    example: Some(Example {
        bad: Sample::Body("Today: !`cat scripts/tide.sh`"),
        good: Sample::Body("Today: !`cat ${CLAUDE_SKILL_DIR}/scripts/tide.sh`"),
        other_files: &[super::TARGET_CLAUDE_CODE, super::SCRIPT],
    }),
    scope: Scope::File(&[Role::SkillFile], check),
};

const ABORTS: &str = "so Claude Code aborts the skill";

fn check(context: &Context, out: &mut FindingSink) {
    let Some(skill) = context.skill.filter(|_| super::may_be_for_claude_code(context)) else {
        return;
    };
    let rules = LazyCell::new(|| BashRules::of(context, skill));
    for command in injected_commands(context.text, context.document.body_start()) {
        // `accidental-substitution` reports a `!` at the end of inline code.
        let before = context.document.markdown().region_at(command.start.saturating_sub(2));
        if command.is_empty() || before.is_some_and(|region| region.kind == RegionKind::InlineCode)
        {
            continue;
        }
        let in_block =
            before.is_some() && !context.text[..command.start].trim_end().ends_with("```!");
        let help = |help| {
            if in_block {
                "It runs even inside a code block. If it is only an example, put a space after the `!`"
            } else {
                help
            }
        };
        if let Some(path) = path_from_skill(context, skill, command) {
            report_path(context, command, path, out);
        } else if let Some(expansion) =
            shell_expansion(context, command).filter(|_| !rules.allow_all())
        {
            let message = format!(
                "A command with {} cannot be checked against the allowed tools, {ABORTS}",
                code(expansion.of(context.text))
            );
            out.add(expansion, message).help(help(
                "Move the command into a script and allow that, or allow all of `Bash`",
            ));
        } else if let Some(part) =
            needs_approval(command.of(context.text)).filter(|part| !rules.may_allow(part))
        {
            let span = Span::locate(context.text, part).unwrap_or(command);
            out.add(span, format!("This command needs approval, and the skill's `allowed-tools` does not give it, {ABORTS}"))
                .help(help("Add a `Bash(…)` rule for it there"))
                .manual_fixes(|| allow(context, part));
        }
    }
}

fn report_path(context: &Context, command: Span, path: Span, out: &mut FindingSink) {
    let has_fallback = context.text[path.end..command.end].contains(['|', ';', '\n']);
    let outcome = if has_fallback {
        "so it does not find this file"
    } else {
        "so it fails, and Claude Code aborts the skill"
    };
    let prefix =
        Span::sized(path.start, if path.of(context.text).starts_with("./") { 2 } else { 0 });
    out.add(
        path,
        format!("The command runs in the session's folder and not in the skill's, {outcome}"),
    )
    .help(format!("Start the path with `${{{SKILL_DIR}}}/`"))
    .fix(|| {
        Some(Fix::unsafe_edit(
            "Start the path at the skill's folder",
            Edit::replace(prefix, format!("${{{SKILL_DIR}}}/")),
        ))
    });
}

/// The first word that names a file of the skill, and none of the project's.
fn path_from_skill(context: &Context, skill: &Skill, command: Span) -> Option<Span> {
    let words =
        command.of(context.text).split(|c: char| c.is_whitespace() || "\"';&|<>()".contains(c));
    let is_file_in = |base, word| {
        context.resolver.follow(base, word).target().is_some_and(|target| !target.is_folder)
    };
    let project = context.resolver.outermost_base();
    let mut paths = words
        .take_while(|word| *word != "cd")
        .filter(|word| word.contains('/') && !word.starts_with(['/', '$', '~']));
    Span::locate(
        context.text,
        paths.find(|word| is_file_in(&skill.root, word) && !is_file_in(project, word))?,
    )
}

/// The first `$` expression that only the shell can work out.
fn shell_expansion(context: &Context, command: Span) -> Option<Span> {
    let (text, named) = (command.of(context.text), arguments::names(context.document));
    let mut quote = None;
    for (at, character) in text.char_indices().filter(|(at, _)| !text[..*at].ends_with('\\')) {
        match character {
            '"' | '\'' if quote.is_none_or(|open| open == character) => {
                quote = quote.xor(Some(character))
            }
            '$' if quote != Some('\'') => {
                let rest = &text[at + 1..];
                let inner = rest.strip_prefix('{').unwrap_or(rest);
                let name = inner
                    .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
                    .next()
                    .unwrap_or_default();
                let is_exact = rest.starts_with('{') && inner[name.len()..].starts_with('}');
                let is_replaced = [ARGUMENTS, "HOME"].contains(&name)
                    || name.starts_with(|c: char| c.is_ascii_digit())
                    || named.contains(&name)
                    || (is_exact && VARIABLES.iter().any(|(known, _)| *known == name))
                    // `unreplaced-variable` reports other forms of these.
                    || [SKILL_DIR, PLUGIN_ROOT].contains(&name);
                let len = if name.is_empty() {
                    usize::from(rest.starts_with(['(', '?']))
                } else {
                    rest.len() - inner.len() + name.len() + usize::from(is_exact)
                };
                if !is_replaced && len > 0 {
                    return Some(Span::sized(command.start + at, len + 1));
                }
            }
            _ => {}
        }
    }
    None
}

fn allow(context: &Context, command: &str) -> Option<Fix> {
    // Arguments are replaced in the command, and not in the rule.
    let argument = dollars(command, 0).find(|dollar| !dollar.name.starts_with("CLAUDE_"));
    let pattern =
        argument.map_or(command.into(), |first| format!("{}*", &command[..first.span.start]));
    let rule = &format!("Bash({pattern})");
    let close = context.document.frontmatter()?.close?;
    let is_new_field =
        context.yaml().entry("allowed-tools").is_none() && !context.yaml().root.as_ref()?.is_flow();
    let line = format!("allowed-tools: {}{}", scalar::write(rule), line_ending(context.text));
    (is_new_field
        && !pattern.contains(['(', ')', ',', '\''])
        && pattern.matches('"').count() % 2 == 0)
        .then(|| {
            Fix::unsafe_edit(format!("Allow {}", code(rule)), Edit::insert(close.start, line))
                .manual()
        })
}
