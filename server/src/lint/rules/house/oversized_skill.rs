use crate::lint::rules::body::body_size::{advice, extractions, past_lines, past_tokens};
use crate::lint::rules::prelude::*;
use crate::spec::limits::estimate_tokens;
use crate::text::words::thousands;

pub static RULE: Rule = Rule {
    name: "oversized-skill",
    level: Level::Error,
    aliases: &[],
    summary: "SKILL.md is over `max-lines`, or its body is over `max-tokens`.",
    explanation: "The lines include the frontmatter. A token is taken to be four bytes.",
    fix: Some("an editor offers to extract the largest sections."),
    example: Example::body(
        "Look.\n\nWait.\n\nLand.",
        "Look, wait and land.",
        &[(super::CONFIG, "max-lines = 7\n")],
    ),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let (document, house) = (context.document, &context.settings.house);
    let mut report = |span, topic, size: String, limit| {
        out.add(span, format!("{size}, and this repository allows at most {}", thousands(limit)))
            .help(advice(context))
            .topic(topic)
            .manual_fixes(|| extractions(context));
    };
    if let Some(limit) = house.max_lines {
        let lines = document.lines().line_count(context.text);
        if lines > limit {
            return report(
                past_lines(context, limit),
                "lines",
                format!("SKILL.md has {} lines", thousands(lines)),
                limit,
            );
        }
    }
    if let Some(limit) = house.max_tokens {
        let tokens = estimate_tokens(document.body().len() - document.body().matches('\r').count());
        if tokens > limit {
            report(
                past_tokens(context, limit),
                "tokens",
                format!("The body has about {} tokens", thousands(tokens)),
                limit,
            );
        }
    }
}
