use crate::lint::heuristics::file_names::is_template_path;
use crate::lint::rules::prelude::*;
use crate::syntax::fences::{Fence, IntendedBlock, intended_blocks};
use crate::syntax::markdown::{self, Markdown, Region, RegionKind};
use crate::syntax::pasted;
use crate::text::apply_edits;
use crate::text::lines::{Line, line_at, lines_in};

pub static RULE: Rule = Rule {
    name: "unclosed-fence",
    level: Level::Warning,
    aliases: &[],
    summary: "A code fence is never closed.",
    explanation: "All up to the next block's end, or the file's, then counts as code. The usual cause is a block that \
                  holds a fence as long as its own. It is an info if no heading is swallowed, and in a file other \
                  than SKILL.md.",
    fix: Some("lengthens the fences of a block that holds others (unsafe)."),
    example: Example::body(
        "```sh\ntide --port dover\n\n## Heights\n\nIn metres.",
        "```sh\ntide --port dover\n```\n\n## Heights\n\nIn metres.",
        &[],
    ),
    scope: Scope::File(&[Role::SkillFile, Role::Bundled], check),
};

const CLOSE_IT: &str = "End the block with a fence like the one that opens it";

fn check(context: &Context, out: &mut FindingSink) {
    if !context.is_skill_file()
        && (!may_end_in_block(context.text) || is_template_path(context.path_in_skill()))
    {
        return;
    }
    let (text, markdown) = (context.text, context.document.markdown());
    // `misplaced-frontmatter` reports a fence around the whole skill.
    if context
        .document
        .frontmatter()
        .is_some_and(|own| pasted::opening_fence(text, own.leading).is_some())
    {
        return;
    }
    let highest = if context.is_skill_file() { Level::Warning } else { Level::Info };
    let Some(block) = unclosed_block(text, markdown) else {
        for (opening, next) in
            markdown.regions.iter().filter_map(|region| runs_into_next(text, region))
        {
            let line = context.document.lines().line_of(next.start) + 1;
            let message = format!(
                "This code fence is not closed before the next one, on line {line}, so a heading counts as code"
            );
            out.add(opening, message).help(CLOSE_IT).level(highest).related(
                &context.document.path,
                next,
                "The next fence",
            );
        }
        return;
    };
    let level = if lines_in(text, block).any(is_heading) { highest } else { Level::Info };
    let opening = Span::new(block.start, line_at(text, block.start).end());
    let mut message =
        "This code fence is never closed, so the rest of the file counts as code".to_string();
    let outer =
        markdown.regions.iter().find(|region| region.span != block && contains_fence(text, region));
    let Some(outer) = outer.map(|region| line_at(text, region.span.start).span()) else {
        out.add(opening, message).help(CLOSE_IT).level(level);
        return;
    };
    let line = context.document.lines().line_of(outer.start) + 1;
    message += &format!(
        ". The block on line {line} ends early, at a fence inside it. Give that block longer fences"
    );
    out.add(opening, message)
        .level(level)
        .related(&context.document.path, outer, "This block ends early")
        .fix(|| lengthen_outer_fences(context));
}

/// The opening fence of a code block, and the further lines.
fn fenced<'a>(
    text: &'a str,
    region: &Region,
) -> Option<(Fence, impl Iterator<Item = Line<'a>> + use<'a>)> {
    if !matches!(region.kind, RegionKind::ShellBlock | RegionKind::OtherBlock) {
        return None;
    }
    let mut lines = lines_in(text, region.span);
    // An indented block may start with backticks too.
    let is_indented = text[..region.span.start].ends_with("    ")
        && line_at(text, region.span.start).start + 4 == region.span.start;
    Some((Fence::on(lines.next().filter(|_| !is_indented)?)?, lines))
}

/// Pairs the fences without parsing, which `check` cannot afford for every bundled file.
fn may_end_in_block(text: &str) -> bool {
    let (mut open, mut next_line) = (None::<Fence>, 0);
    for at in memchr::memmem::find_iter(text.as_bytes(), "```") {
        if at < next_line {
            continue;
        }
        let line = line_at(text, at);
        next_line = line.next;
        open = match (open, Fence::on(line)) {
            (Some(opening), Some(fence)) if fence.closes(opening) => None,
            (open, fence) => open.or(fence),
        };
    }
    open.is_some()
}

fn unclosed_block(text: &str, markdown: &Markdown) -> Option<Span> {
    let region = markdown.regions.last().filter(|last| text[last.span.end..].trim().is_empty())?;
    let (opening, lines) = fenced(text, region)?;
    let last = lines.filter(|line| !line.is_blank()).last().and_then(Fence::on);
    last.is_none_or(|last| !last.closes(opening)).then_some(region.span)
}

fn is_heading(line: Line) -> bool {
    line.text.starts_with("##") && line.text.trim_start_matches('#').starts_with(' ')
}

/// If a block of program code contains a heading and then another opening fence, the lines of both
/// fences.
fn runs_into_next(text: &str, region: &Region) -> Option<(Span, Span)> {
    let bytes = region.span.of(text).as_bytes();
    let starts_heading = |at: usize| bytes[..at].ends_with(b"\n#");
    if region.kind == RegionKind::InlineCode
        || !memchr::memchr_iter(b'#', bytes).any(starts_heading)
    {
        return None;
    }
    let (opening, mut lines) = fenced(text, region)?;
    let first = Span::new(region.span.start, line_at(text, region.span.start).end());
    let language = text[opening.marks.end..first.end].trim();
    if matches!(language, "" | "md" | "markdown" | "mdx" | "text" | "txt") || !lines.any(is_heading)
    {
        return None;
    }
    let opens = |fence: Fence| fence.opens_inside(opening);
    Some((first, lines.find(|line| Fence::on(*line).is_some_and(opens))?.span()))
}

fn contains_fence(text: &str, region: &Region) -> bool {
    fenced(text, region).is_some_and(|(opening, lines)| {
        lines.filter_map(Fence::on).any(|inner| inner.opens_inside(opening))
    })
}

fn lengthen_outer_fences(context: &Context) -> Option<Fix> {
    let (text, start) = (context.text, context.document.body_start());
    let mut edits = Vec::new();
    for IntendedBlock { opening, closing, needed_marks, .. } in intended_blocks(text, start)? {
        if needed_marks > opening.marks.len() {
            let marks = opening.mark.to_string().repeat(needed_marks);
            edits.extend([opening, closing].map(|fence| Edit::replace(fence.marks, &marks)));
        }
    }
    let fixed = apply_edits(text, &edits);
    let is_fixed = unclosed_block(&fixed, &markdown::parse(&fixed, start)).is_none();
    is_fixed.then(|| Fix::new(Applicability::Unsafe, "Lengthen the outer fences", edits))
}
