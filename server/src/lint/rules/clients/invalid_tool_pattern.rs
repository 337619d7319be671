use crate::lint::heuristics::commands::is_program;
use crate::lint::rules::prelude::*;
use crate::spec::fields::split_tools;
use crate::syntax::yaml::{Node, SourceMap};
use crate::text::words::did_you_mean;

pub static RULE: Rule = Rule {
    name: "invalid-tool-pattern",
    level: Level::Warning,
    aliases: &[],
    summary: "A pattern in `allowed-tools` or `disallowed-tools` is unclosed, or never matches.",
    explanation: "An open parenthesis swallows the tools after it. In a `Bash` pattern only a \
                  final `:*` is special, so `git:status:*` looks for a command `git:status`. A program's bare \
                  name, such as `make`, is an info.",
    fix: Some(
        "puts spaces in the place of those colons (unsafe, since the pattern then grants something).",
    ),
    example: Example::fields(
        "allowed-tools: Bash(git:status:*)",
        "allowed-tools: Bash(git status:*)",
    ),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    for key in ["allowed-tools", "disallowed-tools"] {
        let Some(value) = context.yaml().get(key) else { continue };
        let parts = if value.is_list() { value.items() } else { std::slice::from_ref(value) };
        // In `[Bash(a, b)]`, YAML splits the pattern, and clients join it again.
        let count = |mark| {
            parts
                .iter()
                .filter_map(Node::text)
                .map(|text| text.matches(mark).count())
                .sum::<usize>()
        };
        let is_balanced = count('(') == count(')');
        for (node, text) in parts.iter().filter_map(|node| Some((node, node.string()?))) {
            let mut source_map = SourceMap::new(context.text, node);
            for tool in split_tools(text) {
                let span = source_map.span(Span::locate(text, tool).unwrap_or_default());
                check_tool(context, tool, span, is_balanced, out);
            }
        }
    }
}

fn check_tool(context: &Context, tool: &str, span: Span, is_balanced: bool, out: &mut FindingSink) {
    if !is_balanced && tool.matches('(').count() > tool.matches(')').count() {
        out.add(span, format!("The parenthesis in {} is never closed, so the tools after it count as part of this one", code(tool.trim_end()))).help("Add the `)`");
        return;
    }
    if is_program(tool) && super::may_be_for_claude_code(context) {
        out.add(
            span,
            format!(
                "{} is a program and not a tool, so in Claude Code this entry does nothing",
                code(tool)
            ),
        )
        .help(format!("Write `Bash({tool} *)`"))
        .level(Level::Info);
    }
    let Some(pattern) = tool.strip_prefix("Bash(").and_then(|rest| rest.strip_suffix(')')) else {
        return;
    };
    let (command, end) =
        pattern.strip_suffix(":*").map_or((pattern, ""), |command| (command, ":*"));
    let program = command.split(' ').next().unwrap_or(command);
    let Some((name, rest)) = program.split_once(':') else { return };
    let is_name =
        name.len() > 1 && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    if !is_name || !rest.starts_with(|c: char| c.is_ascii_alphabetic() || c == '-') {
        return;
    }
    let meant = format!("Bash({}{end})", command.replacen(':', " ", 1));
    let meant = Some(meant).filter(|_| !rest.contains(':'));
    let message = format!(
        "{} never matches, since no command is called {}{}",
        code(tool),
        code(program),
        did_you_mean(meant.as_deref())
    );
    out.add(span, message).fix(|| {
        let meant = meant.filter(|_| span.of(context.text) == tool)?;
        Some(Fix::unsafe_edit(format!("Change to {}", code(&meant)), Edit::replace(span, meant)))
    });
}
