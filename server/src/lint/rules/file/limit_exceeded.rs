use crate::document::Unreadable;
use crate::lint::rules::prelude::*;
use crate::spec::limits::FILE_BYTES;
use crate::syntax::yaml::{MAX_DEPTH, MAX_FRONTMATTER_BYTES};

pub static RULE: Rule = Rule {
    name: "limit-exceeded",
    level: Level::Error,
    aliases: &[],
    summary: "A file is too large or too deeply nested to be checked.",
    explanation: "The limits are 8 MiB for a file, 256 KiB for frontmatter and 64 levels of YAML. \
                  For a bundled Markdown file it is a warning. After 1,000 findings in one file, \
                  one finding of this rule counts the rest.",
    fix: None,
    example: None,
    scope: Scope::File(super::FILES_READ, check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let document = context.document;
    let is_bundled = matches!(context.file.role, Role::Bundled | Role::Manifest);
    if document.unreadable == Some(Unreadable::TooLarge) {
        let message =
            format!("This file is over the limit of {} MiB, and was not checked", FILE_BYTES >> 20);
        out.add(Span::at(0), message).level(super::level(context));
    } else if !is_bundled && document.has_oversized_frontmatter() {
        let limit = MAX_FRONTMATTER_BYTES >> 10;
        out.add(
            document.first_line(),
            format!("The frontmatter is over the limit of {limit} KiB, and was not checked"),
        );
    } else if !is_bundled && let Some(span) = context.yaml().too_deep {
        out.add(
            span,
            format!(
                "The YAML nests deeper than the limit of {MAX_DEPTH} levels, and was not checked"
            ),
        );
    }
}
