use super::unclosed_frontmatter::{closing_fence, is_attempt_at_fence};
use crate::lint::rules::fields::missing_field::{PLACEHOLDER, default_name};
use crate::lint::rules::prelude::*;
use crate::lint::rules::workspace::dead_link::{TEXT_LINK_HELP, text_link_message};
use crate::spec::fields::field;
use crate::syntax::frontmatter;
use crate::syntax::mangled::{self, Mangled};
use crate::syntax::yaml::split_key;
use crate::text::lines::{line_at, line_ending};

pub static RULE: Rule = Rule {
    name: "missing-frontmatter",
    level: Level::Error,
    aliases: &["skill-structure", "PRSKL0005"],
    summary: "SKILL.md has no frontmatter.",
    explanation: "Without a name and a description between `---` lines, most clients skip the \
                  skill. A Markdown formatter that does not know frontmatter rewrites it as a rule \
                  and a heading; mdformat needs the plugin `mdformat-frontmatter`.",
    fix: Some(
        "restores the block that a formatter rewrote, or inserts one named after the folder, with \
         a description to edit (unsafe).",
    ),
    example: Example::skill("# Tides\n", super::GOOD),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    if context.document.frontmatter().is_some() {
        return;
    }
    if let Some(target) = context.workspace.text_link_target(&context.document.path) {
        out.add_at_start(text_link_message(&target))
            .help(TEXT_LINK_HELP)
            .cause(Cause::NoFrontmatter);
        return;
    }
    let mangled = mangled::find(context.text);
    let message = match mangled {
        Some(_) => {
            "A Markdown formatter has turned the frontmatter into a horizontal line and a heading"
        }
        None => "The file has no frontmatter",
    };
    out.add(context.document.first_line(), message)
        .help("Start the file with `name` and `description`, between two lines of `---`")
        .cause(Cause::NoFrontmatter)
        .fix(|| match mangled {
            Some(mangled) => Some(restore(context, &mangled)),
            None => fence_fields(context).or_else(|| insert_block(context)),
        });
}

fn restore(context: &Context, mangled: &Mangled) -> Fix {
    let block = format!("---\n{}\n---", mangled.fields(context.text).join("\n"));
    let edit = Edit::replace(mangled.span, block.replace('\n', line_ending(context.text)));
    let fix = Fix::unsafe_edit("Restore the frontmatter", edit);
    if mangled.is_plain(context.text) {
        fix
    } else {
        fix.manual_because("check where each field ends")
    }
}

/// The fields are there, and only the fences are missing or mistyped.
fn fence_fields(context: &Context) -> Option<Fix> {
    let (text, start) = (context.text, context.document.first_line().start);
    let first = line_at(text, start);
    let opening = Span::new(
        start,
        if is_attempt_at_fence(&text[start..first.end()]) { first.next } else { start },
    );
    split_key(&text[opening.end..line_at(text, opening.end).end()])
        .filter(|(key, _)| field(key).is_some())?;
    let fence = format!("---{}", line_ending(text));
    let frontmatter = frontmatter::find(&format!("{fence}{}", &text[opening.end..]))?;
    let close = frontmatter
        .close
        .is_none()
        .then(|| closing_fence(text, opening.end + frontmatter.yaml.end - fence.len()));
    let edits = [Edit::replace(opening, fence)].into_iter().chain(close).collect();
    Some(Fix::new(Applicability::Unsafe, "Put the fields between `---` lines", edits))
}

fn insert_block(context: &Context) -> Option<Fix> {
    let name = default_name(context)?;
    let block = format!("---\nname: {name}\ndescription: {PLACEHOLDER}\n---\n\n")
        .replace('\n', line_ending(context.text));
    Some(Fix::unsafe_edit(
        "Insert frontmatter",
        Edit::insert(frontmatter::text_start(context.text), block),
    ))
}
