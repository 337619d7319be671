use crate::lint::rules::prelude::*;
use crate::refactor::{Refactoring, extract};
use crate::spec::limits::{BYTES_PER_TOKEN, SKILL_LINES, SKILL_TOKENS, estimate_tokens};
use crate::text::lines::lines_in;
use crate::text::words::thousands;

pub static RULE: Rule = Rule {
    name: "body-size",
    level: Level::Warning,
    aliases: &["skill-body-size"],
    summary: "SKILL.md has over 500 lines.",
    explanation: "All of it enters the agent's context on activation; details belong in \
                  `references/`. A shorter file gets an info when its body is over 6,500 \
                  estimated tokens, well past the 5,000 that the specification advises. The first \
                  line of the excess is marked.",
    fix: Some("an editor offers to extract the largest sections."),
    example: None,
    scope: Scope::File(&[Role::SkillFile], check),
};

/// The estimate can be a quarter too high.
const TOKEN_THRESHOLD: usize = SKILL_TOKENS * 13 / 10;
const MAX_SECTIONS_OFFERED: usize = 3;

fn check(context: &Context, out: &mut FindingSink) {
    let (document, text) = (context.document, context.text);
    let (lines, tokens) =
        (document.lines().line_count(text), estimate_tokens(document.body().len()));
    let first_text_from = |offset: usize| {
        let start = document.line_at(offset).start;
        let line = lines_in(text, Span::new(start, text.len())).find(|line| !line.is_blank());
        line.map_or(Span::at(start), |line| line.span())
    };
    if lines > SKILL_LINES {
        let span = first_text_from(document.lines().line_span(text, SKILL_LINES).start);
        out.add(
            span,
            format!(
                "SKILL.md has {} lines; keep it to {SKILL_LINES} and move details to `references/`",
                thousands(lines)
            ),
        )
        .topic("lines")
        .fails_strict()
        .manual_fixes(|| extractions(context));
    } else if tokens > TOKEN_THRESHOLD {
        let span = first_text_from(document.body_start() + SKILL_TOKENS * BYTES_PER_TOKEN);
        let message = format!(
            "The body has about {} tokens; the advice is at most {}",
            thousands(tokens / 100 * 100),
            thousands(SKILL_TOKENS)
        );
        out.add(span, message)
            .topic("tokens")
            .level(Level::Info)
            .manual_fixes(|| extractions(context));
    }
}

fn extractions(context: &Context) -> Vec<Fix> {
    let sections = extract::largest(context.file, MAX_SECTIONS_OFFERED);
    let offers =
        sections.into_iter().filter_map(|section| Refactoring::extracting(context.file, section));
    offers.map(|(title, refactoring)| Fix::refactoring(title, refactoring)).collect()
}
