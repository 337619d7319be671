use crate::lint::rules::prelude::*;
use crate::syntax::frame::Frame;
use crate::text::lines::{line_at, line_ending};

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
    roles: &[Role::SkillFile],
    check,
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
        .fix(|| Some(Fix::safe("Remove the blank space", Edit::delete(frame.leading))));
    } else {
        out.add(
            frame.leading.trim(context.text),
            "The frontmatter must come first, but this text stands before it",
        )
        .cause(Cause::NoFrontmatter)
        .fix(|| Some(move_below(context.text, frame)));
    }
}

fn move_below(text: &str, frame: &Frame) -> Fix {
    let content = frame.leading.trim(text);
    let start = line_at(text, content.start).start.max(frame.leading.start);
    let ending = line_ending(text);
    let before = if text[..frame.body_start].ends_with(['\n', '\r']) { "" } else { ending };
    let body = line_at(text, frame.body_start);
    let gap = if body.is_blank() || body.start < frame.body_start { "" } else { ending };
    let moved = format!("{before}{}{ending}{gap}", &text[start..content.end]);
    let edits = vec![Edit::delete(frame.leading), Edit::insert(frame.body_start, moved)];
    Fix::new(Safety::Safe, "Move the text below the frontmatter", edits)
}
