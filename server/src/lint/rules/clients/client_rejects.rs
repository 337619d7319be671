use crate::compat::Verdict;
use crate::lint::example::Sample;
use crate::lint::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "client-rejects",
    level: Level::Error,
    aliases: &[],
    summary: "A target refuses the skill, although the specification allows it.",
    explanation: "With no target it is at most an info. Where another rule reports the same cause \
                  at a lower level, this one takes its place, with its fixes.",
    fix: Some(
        "depends on the cause. A value that one parser refuses is quoted, and angle brackets \
         become square ones (unsafe).",
    ),
    example: Some(Example {
        bad: Sample::Fields("description: Reads tide tables for <port>."),
        good: Sample::Fields("description: Reads tide tables for a port."),
        other_files: &[("skill-lsp.toml", "targets = [\"claude-ai\"]\n")],
    }),
    scope: Scope::File(&[Role::SkillFile], |context, out| {
        super::issues::report(context, Verdict::Rejected, out)
    }),
};
