use crate::lint::rules::prelude::*;
use crate::text::lines::{line_at, line_ending};

pub static RULE: Rule = Rule {
    name: "unclosed-frontmatter",
    level: Level::Error,
    aliases: &["skill-structure"],
    summary: "The frontmatter has no closing `---` line.",
    explanation: "Clients then skip the skill, or lose its fields or its body. Three dashes \
                  inside a value close nothing.",
    fix: Some(
        "closes it after the last field; unsafe if text follows without a gap, or a later `---` does.",
    ),
    example: Example::skill(
        "---\nname: tides\ndescription: Reads tide tables.\n\n# Tides\n",
        super::GOOD,
    ),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let Some(frontmatter) =
        context.document.frontmatter().filter(|frontmatter| frontmatter.close.is_none())
    else {
        return;
    };
    out.add(frontmatter.open, "The frontmatter is never closed")
        .help("End the fields with a line of `---`")
        .cause(Cause::Unclosed)
        .fix(|| {
            let (text, end) = (context.text, frontmatter.yaml.end);
            let edit = closing_fence(text, end);
            // A later `---` may be the closing fence, and the lines before it faulty fields.
            let has_later_fence = text[end..].lines().any(|line| line.trim_end() == "---");
            let is_clear = end == text.len()
                || !edit.span.is_empty()
                || (line_at(text, end).is_blank() && !has_later_fence);
            Some(Fix::new(
                if is_clear { Applicability::Safe } else { Applicability::Unsafe },
                "Close the frontmatter",
                vec![edit],
            ))
        });
}

/// Adds a closing fence at `offset`, or corrects a mistyped fence such as `--`.
pub fn closing_fence(text: &str, offset: usize) -> Edit {
    let (line, ending) = (line_at(text, offset), line_ending(text));
    if line.start < offset {
        Edit::insert(offset, format!("{ending}---{ending}"))
    } else if is_attempt_at_fence(line.text) {
        Edit::replace(line.span(), "---")
    } else {
        Edit::insert(offset, format!("---{ending}"))
    }
}

pub fn is_attempt_at_fence(line: &str) -> bool {
    !line.trim().is_empty() && line.trim().chars().all(|c| "-—–.+".contains(c))
}
