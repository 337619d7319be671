use crate::lint::rules::prelude::*;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::pasted;
use crate::text::lines::{line_at, line_ending, lines_in};

pub static RULE: Rule = Rule {
    name: "misplaced-frontmatter",
    level: Level::Error,
    aliases: &["skill-structure"],
    summary: "Something stands before the opening `---`.",
    explanation: "Clients look for frontmatter on the first line only. Even a blank line hides it.",
    fix: Some(
        "removes blank space, and moves text below the frontmatter. A code fence around the skill is \
         removed with the text outside it (unsafe).",
    ),
    example: Example::skill(
        "# Tides\n---\nname: tides\ndescription: Reads tide tables.\n---\n",
        super::GOOD,
    ),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let Some(frontmatter) =
        context.document.frontmatter().filter(|frontmatter| !frontmatter.leading.is_empty())
    else {
        return;
    };
    if let Some(fence) = pasted::opening_fence(context.text, frontmatter.leading) {
        out.add(fence.span(), "The skill is inside a code block, as when it is copied from a chat, so clients find no frontmatter")
        .help("Remove the code fence and the text around it")
        .cause(Cause::NoFrontmatter)
        .fix(|| {
            let ending = pasted::ending(context.text, fence, frontmatter.body_start);
            let edits = [frontmatter.leading].into_iter().chain(ending).map(Edit::delete);
            Some(Fix::new(Applicability::Unsafe, "Remove the code fence and the text around it", edits.collect()))
        });
    } else if frontmatter.leading.of(context.text).trim().is_empty() {
        out.add(
            frontmatter.leading,
            "There is blank space before the opening `---`, and clients look for it only at the very start",
        ).help("Remove the blank space")
        .cause(Cause::NoFrontmatter)
        .fix(|| {
            Some(Fix::new(
                Applicability::Safe,
                "Remove the blank space",
                pull_to_start(context.text, frontmatter),
            ))
        });
    } else {
        out.add(
            frontmatter.leading.trim(context.text),
            "This text stands before the frontmatter, which clients look for only at the very start",
        ).help("Move the text below the closing `---`")
        .cause(Cause::NoFrontmatter)
        .fix(|| Some(move_below(context.text, frontmatter)));
    }
}

/// Removes what precedes the frontmatter. If the closing fence is indented too, unindents the
/// block.
fn pull_to_start(text: &str, frontmatter: &Frontmatter) -> Vec<Edit> {
    let indent = frontmatter.close.map_or(0, |close| close.start - frontmatter.yaml.end);
    let lines = lines_in(text, Span::new(frontmatter.yaml.start, frontmatter.body_start));
    let indents = lines
        .map(|line| Span::sized(line.start, line.indent().min(indent)))
        .filter(|span| !span.is_empty());
    [frontmatter.leading].into_iter().chain(indents).map(Edit::delete).collect()
}

fn move_below(text: &str, frontmatter: &Frontmatter) -> Fix {
    let content = frontmatter.leading.trim(text);
    let start = line_at(text, content.start).start.max(frontmatter.leading.start);
    let ending = line_ending(text);
    let before = if text[..frontmatter.body_start].ends_with(['\n', '\r']) { "" } else { ending };
    let body = line_at(text, frontmatter.body_start);
    let gap = if body.is_blank() || body.start < frontmatter.body_start { "" } else { ending };
    let moved = format!("{before}{}{ending}{gap}", &text[start..content.end]);
    let edits =
        [pull_to_start(text, frontmatter), vec![Edit::insert(frontmatter.body_start, moved)]]
            .concat();
    Fix::new(Applicability::Safe, "Move the text below the frontmatter", edits)
}
