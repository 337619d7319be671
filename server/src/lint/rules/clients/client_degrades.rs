use crate::compat::Verdict;
use crate::lint::example::Sample;
use crate::lint::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "client-degrades",
    level: Level::Warning,
    aliases: &[],
    summary: "A target loads the skill, but cuts its text, drops a field or ignores a field that limits its use.",
    explanation: "Codex and Gemini, for one, ignore `disable-model-invocation`, and get \
                  `$ARGUMENTS` or `${CLAUDE_SKILL_DIR}` as plain text. With no target it is at most \
                  an info. So is a feature that works in one of several targets that nobody named.",
    fix: Some(
        "depends on the cause. A variable for the skill's folder becomes a relative path (unsafe). \
         `when_to_use` joins the description, if that stays within its limit (unsafe). \
         An editor offers to set a lost guard in `agents/openai.yaml`.",
    ),
    example: Some(Example {
        bad: Sample::Fields("description: Reads tide tables --- use before a landing."),
        good: Sample::Fields("description: Reads tide tables. Use before a landing."),
        other_files: &[super::TARGET_CLAUDE_CODE],
    }),
    scope: Scope::File(&[Role::SkillFile], |context, out| {
        super::issues::report(context, Verdict::Degraded, out)
    }),
};
