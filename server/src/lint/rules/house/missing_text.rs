use crate::lint::rules::prelude::*;
use crate::syntax::frontmatter::text_start;
use crate::text::unix_text::UnixText;

pub static RULE: Rule = Rule {
    name: "missing-text",
    level: Level::Error,
    aliases: &[],
    summary: "A file does not match a `require` of `[[patterns]]`.",
    explanation: "Each of the pattern's files must match. That such a file exists is for `required-files` to say.",
    fix: None,
    example: Example::body(
        "Read the tide tables.",
        "# Tides\n\nRead the tide tables.",
        &[(super::CONFIG, "patterns = [{ require = '^# ', message = \"Add a title\" }]\n")],
    ),
    scope: Scope::File(super::ANY_FILE, check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let mut patterns = super::patterns(context);
    // An asset that is not text has been left empty.
    patterns.retain(|pattern| {
        pattern.require.is_some() && (context.file.role != Role::Asset || !context.text.is_empty())
    });
    if patterns.is_empty() {
        return;
    }
    let searched = UnixText::new(context.text, text_start(context.text));
    for pattern in patterns {
        if let Some(regex) =
            pattern.require.as_ref().filter(|regex| !regex.is_match(&searched.text))
        {
            let fact = || {
                format!(
                    "This repository requires text that matches {} in this file",
                    code(regex.as_str())
                )
            };
            super::report(out, context.document.first_line(), pattern, fact)
                .topic(regex.as_str().to_string());
        }
    }
}
