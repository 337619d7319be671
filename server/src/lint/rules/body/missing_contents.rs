use crate::lint::heuristics::file_names::{is_for_agent, is_for_people, is_template_path};
use crate::lint::rules::prelude::*;
use crate::spec::limits::REFERENCE_LINES;
use crate::syntax::fences::Fence;
use crate::text::lines::{Line, line_at, line_ending, lines_in};
use crate::text::paths;
use crate::text::words::{one_line, thousands};

pub static RULE: Rule = Rule {
    name: "missing-contents",
    level: Level::Hint,
    aliases: &[],
    summary: "A reference of over 300 lines and several sections has no table of contents.",
    explanation: "An agent often reads only the start of a long file, and so does not learn what the \
                  rest has. A heading such as \"Contents\", or a few links to the file's own headings, \
                  count as one.",
    fix: Some("an editor offers to write one before the first section."),
    example: None,
    scope: Scope::File(&[Role::Bundled], check),
};

const MIN_SECTIONS: usize = 4;
const MIN_OWN_LINKS: usize = 3;
const MAX_LINES_SEARCHED: usize = 60;

/// Reads lines, since `check` cannot afford to parse every bundled file.
fn check(context: &Context, out: &mut FindingSink) {
    let (text, path) = (context.text, context.path_in_skill());
    let line_count = memchr::memchr_iter(b'\n', text.as_bytes()).count();
    if line_count <= REFERENCE_LINES
        || !is_for_agent(context)
        || is_template_path(path)
        || is_for_people(paths::file_name(path.as_ref()))
    {
        return;
    }
    let body = lines_in(text, Span::new(context.document.body_start(), text.len()));
    let start = body.clone().take(MAX_LINES_SEARCHED);
    let has_own_links =
        start.clone().filter(|line| line.text.contains("](#")).nth(MIN_OWN_LINKS - 1).is_some();
    if has_own_links
        || start.clone().any(is_contents_title)
        || section_headings(body.clone()).nth(MIN_SECTIONS - 1).is_none()
    {
        return;
    }
    let first = body.clone().find(|line| !line.is_blank()).map(|line| line.span());
    let message = format!(
        "This file has {} lines and no table of contents, so an agent that reads only its start misses the rest",
        thousands(line_count)
    );
    out.add(first.unwrap_or_default(), message)
        .help("List its sections at the top")
        .topic("contents")
        .manual_fixes(|| write_contents(context));
}

fn is_contents_title(line: Line) -> bool {
    const TITLES: [&str; 12] = [
        "contents",
        "table of content",
        "toc",
        "index",
        "in this",
        "on this page",
        "quick navigation",
        "navigation",
        "sections",
        "目录",
        "目次",
        "목차",
    ];
    if !line.text.starts_with(['#', '*', '[', '<']) && !line.text.ends_with(':') {
        return false;
    }
    let title = line.text.trim_start_matches(|c: char| !c.is_alphabetic()).to_lowercase();
    TITLES.iter().any(|known| {
        title
            .strip_prefix(known)
            .is_some_and(|rest| known.contains(' ') || !rest.contains(char::is_alphabetic))
    })
}

fn section_headings<'a>(lines: impl Iterator<Item = Line<'a>>) -> impl Iterator<Item = Line<'a>> {
    let mut open = None::<Fence>;
    lines.filter(move |line| {
        open = match (open, Fence::on(*line)) {
            (Some(opening), Some(fence)) if fence.closes(opening) => None,
            (open, fence) => open.or(fence),
        };
        open.is_none() && line.text.starts_with("## ")
    })
}

fn write_contents(context: &Context) -> Option<Fix> {
    let (text, markdown) = (context.text, context.document.markdown());
    let sections = || {
        markdown
            .headings
            .iter()
            .zip(markdown.slugs())
            .filter(|(heading, _)| heading.level == 2 && heading.is_top_level)
    };
    let entries = sections().map(|(heading, slug)| {
        let title =
            one_line(&heading.title).replace('[', "\\[").replace(']', "\\]").replace('<', "\\<");
        format!("- [{title}](#{slug})\n")
    });
    // A heading would take the anchor of another that has its title.
    let title =
        if markdown.anchor("contents").is_some() { "**Contents**\n\n" } else { "## Contents\n\n" };
    let contents = format!("{title}{}\n", entries.collect::<String>());
    let edit = Edit::insert(
        line_at(text, sections().next()?.0.span.start).start,
        contents.replace('\n', line_ending(text)),
    );
    Some(Fix::new(Applicability::Manual, "Write a table of contents", vec![edit]))
}
