//! Recognises a skill that was copied from a chat with the code fence and the chatter around it.

use super::fences::{Fence, intended_blocks};
use crate::text::Span;
use crate::text::lines::{Line, line_at, lines_in};

const MAX_CHATTER_LINES: usize = 12;

/// The line of the code fence that `leading` ends in, if only chatter precedes that line. Under a
/// heading, such a fence starts an example.
pub fn opening_fence(text: &str, leading: Span) -> Option<Line<'_>> {
    let line = lines_in(text, leading).filter(|line| !line.is_blank()).last()?;
    let language = text[Fence::on(line)?.marks.end..line.end()].trim().to_lowercase();
    (matches!(&*language, "" | "md" | "markdown" | "yaml" | "yml" | "text" | "plaintext")
        && is_chatter(text, Span::new(leading.start, line.start)))
    .then_some(line)
}

/// The fence that closes `opening`, with any chatter after it.
pub fn ending(text: &str, opening: Line, body_start: usize) -> Option<Span> {
    let first = Fence::on(opening)?;
    let body = lines_in(text, Span::new(body_start, text.len())).filter(|line| !line.is_blank());
    let fences = body.clone().filter_map(Fence::on).filter(|fence| fence.can_end(first));
    // Blocks in the skill have two fences each.
    if fences.clone().count() % 2 == 0 && first.marks.len() == 3 {
        return None;
    }
    let paired = intended_blocks(text, opening.start)
        .and_then(|blocks| blocks.into_iter().find(|block| block.is_outermost))
        .map(|block| block.closing);
    let last = fences.filter(|fence| fence.closes(first)).last();
    let line_of = |fence: Fence| line_at(text, fence.marks.start);
    let ends_file = |line: &Line| is_chatter(text, Span::new(line.next, text.len()));
    let starts_body = |line: &Line| body.clone().next().is_some_and(|own| own.start == line.start);
    match paired.map(line_of) {
        // Only the frontmatter was in the block.
        Some(line) if starts_body(&line) => Some(Span::new(line.start, line.next)),
        paired => {
            let line = paired.filter(ends_file).or(last.map(line_of))?;
            Some(Span::new(line.start, if ends_file(&line) { text.len() } else { line.next }))
        }
    }
}

fn is_chatter(text: &str, span: Span) -> bool {
    let mut lines = lines_in(text, span).filter(|line| !line.is_blank());
    lines
        .by_ref()
        .take(MAX_CHATTER_LINES)
        .all(|line| !line.text.starts_with('#') && Fence::on(line).is_none())
        && lines.next().is_none()
}
