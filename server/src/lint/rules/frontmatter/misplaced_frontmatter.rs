use crate::lint::rules::prelude::*;
use crate::syntax::frame::Frame;
use crate::text::lines::{line_at, line_ending, lines_in};

pub static RULE: Rule = Rule {
    name: "misplaced-frontmatter",
    level: Level::Error,
    aliases: &["skill-structure"],
    summary: "Something stands before the opening `---`.",
    explanation: "Clients look for frontmatter on the first line only. Even a blank line hides it.",
    fix: Some("removes blank space, and moves text below the frontmatter."),
    example: Example::skill(
        "# Tides\n---\nname: tides\ndescription: Reads tide tables.\n---\n",
        super::GOOD,
    ),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut Findings) {
    let Some(frame) = context.document.frame().filter(|frame| !frame.leading.is_empty()) else {
        return;
    };
    if frame.leading.of(context.text).trim().is_empty() {
        out.add(
            frame.leading,
            "The opening `---` must be at the very start of the file, with no blank space before \
             it",
        )
        .cause(Cause::NoFrontmatter)
        .fix(|| {
            Some(Fix::new(
                Safety::Safe,
                "Remove the blank space",
                pull_to_start(context.text, frame),
            ))
        });
    } else {
        out.add(
            frame.leading.trim(context.text),
            "The frontmatter must come first, but this text stands before it",
        )
        .cause(Cause::NoFrontmatter)
        .fix(|| Some(move_below(context.text, frame)));
    }
}

/// Removes what precedes the frontmatter. If the closing fence is indented too, unindents the
/// block.
fn pull_to_start(text: &str, frame: &Frame) -> Vec<Edit> {
    let indent = frame.close.map_or(0, |close| close.start - frame.yaml.end);
    let lines = lines_in(text, Span::new(frame.yaml.start, frame.body_start));
    let indents = lines
        .map(|line| Span::sized(line.start, line.indent().min(indent)))
        .filter(|span| !span.is_empty());
    [frame.leading].into_iter().chain(indents).map(Edit::delete).collect()
}

fn move_below(text: &str, frame: &Frame) -> Fix {
    let content = frame.leading.trim(text);
    let start = line_at(text, content.start).start.max(frame.leading.start);
    let ending = line_ending(text);
    let before = if text[..frame.body_start].ends_with(['\n', '\r']) { "" } else { ending };
    let body = line_at(text, frame.body_start);
    let gap = if body.is_blank() || body.start < frame.body_start { "" } else { ending };
    let moved = format!("{before}{}{ending}{gap}", &text[start..content.end]);
    let edits = [pull_to_start(text, frame), vec![Edit::insert(frame.body_start, moved)]].concat();
    Fix::new(Safety::Safe, "Move the text below the frontmatter", edits)
}
