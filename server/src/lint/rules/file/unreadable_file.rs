use crate::document::Unreadable;
use crate::lint::rules::prelude::*;
use crate::text::words::printable;

pub static RULE: Rule = Rule {
    name: "unreadable-file",
    level: Level::Error,
    aliases: &["skill-structure"],
    summary: "A file or folder cannot be read.",
    explanation: "The message names the cause, such as missing permission or a symlink that leads \
                  nowhere. Other files are still checked. For a bundled Markdown file it is a \
                  warning.",
    fix: None,
    example: None,
    scope: Scope::File(super::FILES_READ, check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let Some(Unreadable::Io(cause)) = &context.document.unreadable else { return };
    out.add(Span::at(0), format!("This file cannot be read: {}", printable(cause)))
        .level(super::level(context))
        .cause(Cause::Unreadable);
}
