use crate::config::Searcher;
use crate::lint::rules::prelude::*;
use crate::spec::limits::FINDINGS_PER_FILE;
use crate::syntax::frontmatter::text_start;
use crate::text::unix_text::UnixText;

pub static RULE: Rule = Rule {
    name: "forbidden-text",
    level: Level::Error,
    aliases: &[],
    summary: "The text matches a `forbid` of `[[patterns]]`.",
    explanation: "The whole file is searched, with its frontmatter, code and comments.",
    fix: None,
    example: Example::body(
        "Lorem ipsum.",
        "Read the tide tables.",
        &[(super::CONFIG, "patterns = [{ forbid = '(?i)lorem ipsum' }]\n")],
    ),
    scope: Scope::File(super::ANY_FILE, check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let patterns = super::patterns(context);
    if patterns.is_empty() {
        return;
    }
    let searched = UnixText::new(context.text, text_start(context.text));
    // Each search may read to the end of the file, so their number is bounded, unless a baseline needs all.
    let limit = if context.settings.selection.lifts_finding_limit {
        usize::MAX
    } else {
        FINDINGS_PER_FILE + 1
    };
    let mut searcher = Searcher::new(&searched.text);
    for (pattern, regex) in
        patterns.into_iter().filter_map(|pattern| Some((pattern, pattern.forbid.as_ref()?)))
    {
        for found in searcher.find_all(regex).take(limit) {
            let fact = || match found.of(&searched.text) {
                text if text.trim().is_empty() || text.contains(['\n', '`']) => format!(
                    "This repository does not allow text that matches {}",
                    code(regex.as_str())
                ),
                text => format!("This repository does not allow {} here", code(text)),
            };
            super::report(out, searched.original(found), pattern, fact);
        }
    }
}
