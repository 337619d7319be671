use crate::lint::rules::prelude::*;
use crate::refactor::extract::Section;
use crate::refactor::{Refactoring, extract};
use crate::spec::limits::{BYTES_PER_TOKEN, SKILL_LINES, SKILL_TOKENS, estimate_tokens};
use crate::text::lines::lines_in;
use crate::text::words::thousands;
use crate::text::words::{count, join, one_line};
use crate::workspace::generated;

pub static RULE: Rule = Rule {
    name: "body-size",
    level: Level::Warning,
    aliases: &["skill-body-size"],
    summary: "SKILL.md has over 500 lines.",
    explanation: "All of it enters the agent's context on activation; details belong in \
                  `references/`. A shorter file gets an info when its body is over 6,500 \
                  estimated tokens, well past the 5,000 that the specification advises. So does a \
                  generated file. The first line of the excess is marked. `max-lines` and \
                  `max-tokens` in the config each replace one of the two limits.",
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
    // The repository's own limits take the place of the advice. A file over `max-lines` already has
    // `oversized-skill`, and gets no second finding for its tokens.
    let house = &context.settings.house;
    if lines > SKILL_LINES && house.max_lines.is_none() {
        let span = past_lines(context, SKILL_LINES);
        out.add(
            span,
            format!(
                "SKILL.md has {} lines, and the specification advises at most {SKILL_LINES}. An agent reads all of it whenever it uses the skill",
                thousands(lines)
            ),
        ).help(advice(context))
        .topic("lines").level(if generated::find(context.workspace, document).is_some() { Level::Info } else { Level::Warning })
        .fails_strict()
        .manual_fixes(|| extractions(context));
    } else if tokens > TOKEN_THRESHOLD
        && house.max_tokens.is_none()
        && house.max_lines.is_none_or(|limit| lines <= limit)
    {
        let span = past_tokens(context, SKILL_TOKENS);
        let message = format!(
            "The body has about {} tokens, and the specification advises at most {}. An agent reads all of it whenever it uses the skill",
            thousands(tokens / 100 * 100),
            thousands(SKILL_TOKENS)
        );
        out.add(span, message)
            .help(advice(context))
            .topic("tokens")
            .level(Level::Info)
            .manual_fixes(|| extractions(context));
    }
}

/// The first line with text after `limit` lines.
pub fn past_lines(context: &Context, limit: usize) -> Span {
    first_text_from(context, context.document.lines().line_span(context.text, limit).start)
}

/// The line in which the body reaches `limit` tokens.
pub fn past_tokens(context: &Context, limit: usize) -> Span {
    first_text_from(context, context.document.body_start() + limit * BYTES_PER_TOKEN)
}

fn first_text_from(context: &Context, offset: usize) -> Span {
    let start = context.document.line_at(offset).start;
    let line =
        lines_in(context.text, Span::new(start, context.text.len())).find(|line| !line.is_blank());
    line.map_or(Span::at(start), |line| line.span())
}

pub fn advice(context: &Context) -> String {
    let line_of = |offset| context.document.lines().line_of(offset);
    let sections = extract::largest(context.file, MAX_SECTIONS_OFFERED, |_| true);
    let named = sections.iter().map(|section| {
        let lines = line_of(section.span.end) + 1 - line_of(section.span.start);
        format!("{} ({})", code(&one_line(&section.heading.title)), count(lines, "line"))
    });
    let advice = "Move what it needs only at times to files under `references/`";
    match sections.len() {
        0 => advice.into(),
        1 => format!("{advice}. The largest section is {}", join(named, "and")),
        _ => format!("{advice}. The largest sections are {}", join(named, "and")),
    }
}

/// If a section must stay, its subsections may still go.
pub fn extractions(context: &Context) -> Vec<Fix> {
    let is_movable =
        |section: &Section| extract::check_substitutions(context.file, *section).is_ok();
    let sections = extract::largest(context.file, MAX_SECTIONS_OFFERED, is_movable).into_iter();
    let offers =
        sections.filter_map(|section| Refactoring::extracting(context.file, &[section], None));
    offers.map(|(title, refactoring)| Fix::refactoring(title, refactoring)).collect()
}
