use crate::config::RequiredSection;
use crate::lint::rules::prelude::*;
use crate::syntax::markdown::Heading;
use crate::text::apply_edits;
use crate::text::lines::line_ending;
use crate::text::typos::is_typo_of;

pub static RULE: Rule = Rule {
    name: "missing-section",
    level: Level::Error,
    aliases: &[],
    summary: "SKILL.md lacks a heading of `required-sections`, or has it out of order.",
    explanation: "Letter case and markup do not count. `Steps` may be a heading of any level, and \
                  `## Steps` only of that level. Other sections may stand between.",
    fix: Some("corrects a heading that nearly matches, or adds the heading in its place (unsafe)."),
    example: Example::body(
        "## Steps\n\nLook.",
        "## Steps\n\nLook.\n\n## Examples\n\nDover.",
        &[(super::CONFIG, "required-sections = [\"Steps\", \"Examples\"]\n")],
    ),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let Some(required) = context.settings.house.required_sections.as_deref() else { return };
    let headings = &context.document.markdown().headings;
    // The last section that is in its place, and the index of the heading after it.
    let (mut previous, mut next) = ("", 0);
    for (index, section) in required.iter().enumerate() {
        let is_it = |heading: &Heading| matches(context, section, heading);
        if let Some(found) = headings[next..].iter().position(is_it) {
            (previous, next) = (&section.title, next + found + 1);
        } else if let Some(early) = headings.iter().find(|heading| is_it(heading)) {
            out.add(
                early.title_span,
                format!(
                    "In this repository, the section {} must come after {}",
                    code(&section.title),
                    code(previous)
                ),
            )
            .help("Move one of the two");
        } else {
            let is_later = |heading: &&Heading| {
                required[index..].iter().any(|later| matches(context, later, heading))
            };
            report_absent(context, section, required, headings[next..].iter().find(is_later), out);
        }
    }
}

fn matches(context: &Context, section: &RequiredSection, heading: &Heading) -> bool {
    let is_title = |written: &str| {
        written
            .trim()
            .chars()
            .flat_map(char::to_lowercase)
            .eq(section.title.chars().flat_map(char::to_lowercase))
    };
    heading.is_top_level
        && section.level.is_none_or(|level| level == heading.level)
        && (is_title(&heading.title) || is_title(heading.title_span.of(context.text)))
}

/// `following` is the heading before which the section belongs.
fn report_absent(
    context: &Context,
    section: &RequiredSection,
    required: &[RequiredSection],
    following: Option<&Heading>,
    out: &mut FindingSink,
) {
    let message =
        format!("This repository requires a section {} in this skill", code(&section.as_written()));
    let is_near = |heading: &&Heading| {
        heading.is_top_level
            && is_typo_of(heading.title.trim(), &section.title)
            && !required.iter().any(|other| matches(context, other, heading))
    };
    match context.document.markdown().headings.iter().find(is_near) {
        Some(near) => out.add(near.span, message).help("Did you mean this heading?").fix(|| {
            let heading =
                RequiredSection { level: section.level.or(Some(near.level)), ..section.clone() }
                    .heading();
            let fix = Fix::unsafe_edit(
                format!("Change to {}", code(&heading)),
                Edit::replace(near.span, heading),
            );
            // Links to the heading would break.
            Some(if context.text.contains("](#") { fix.manual() } else { fix })
        }),
        None => out
            .add_at_start(message)
            .help("Add that heading, and write the section")
            .topic(section.title.clone())
            .fix(|| add_heading(context, section, following)),
    };
}

fn add_heading(
    context: &Context,
    section: &RequiredSection,
    following: Option<&Heading>,
) -> Option<Fix> {
    // Without a closing fence, the heading would land in the frontmatter.
    context.document.frontmatter()?.close?;
    let (text, ending) = (context.text, line_ending(context.text));
    let heading = RequiredSection {
        level: section.level.or(following.map(|own| own.level)),
        ..section.clone()
    }
    .heading();
    let edit = match following {
        Some(following) => Edit::insert(following.span.start, format!("{heading}{ending}{ending}")),
        None => Edit::replace(
            Span::new(text.trim_end().len(), text.len()),
            format!("{ending}{ending}{heading}{ending}"),
        ),
    };
    // In an unclosed code block, the line would be no heading.
    let after = context.file.with_text(apply_edits(text, std::slice::from_ref(&edit)));
    let is_heading =
        after.document.markdown().headings.len() > context.document.markdown().headings.len();
    is_heading.then(|| Fix::unsafe_edit(format!("Add {}", code(&heading)), edit).exclusive())
}
