//! Recognises a skill that was copied from a chat with the code fence and the chatter around it.

use super::fences::Fence;
use crate::text::Span;
use crate::text::lines::{Line, line_at, lines_in};

const MAX_CLOSING_LINES: usize = 4;

/// The line of the code fence that `leading` ends in, if only chatter precedes that line. Under a
/// heading, such a fence starts an example.
pub fn opening_fence(text: &str, leading: Span) -> Option<Line<'_>> {
    let is_file_name = |line: &Line| line.text.contains("SKILL.md") && Fence::on(*line).is_none();
    let mut lines = lines_in(text, leading).filter(|line| !line.is_blank() && !is_file_name(line));
    let line = lines.find(|line| line.text.starts_with('#') || Fence::on(*line).is_some())?;
    let info = text[Fence::on(line)?.marks.end..line.end()].trim().to_lowercase();
    let language = info.split([' ', ':']).next().unwrap_or_default();
    (matches!(language, "" | "md" | "markdown" | "yaml" | "yml" | "text" | "plaintext")
        && lines.next().is_none())
    .then_some(line)
}

/// The fence that closes `opening`, with any chatter after it.
pub fn ending(text: &str, opening: Line, body_start: usize) -> Option<Span> {
    let outer = Fence::on(opening)?;
    let body = lines_in(text, Span::new(body_start, text.len()));
    let mut fences = body.filter_map(|line| Some((line, Fence::on(line)?))).peekable();
    while let Some((line, fence)) = fences.next() {
        // A bare fence with code directly below it opens a block of the skill.
        let has_code_below = !line_at(text, line.next).is_blank() && fences.peek().is_some();
        if fence.closes(outer) && (line.start == body_start || !has_code_below) {
            let is_all_chatter =
                line.start > body_start && is_chatter(text, Span::new(line.next, text.len()));
            return Some(Span::new(
                line.start,
                if is_all_chatter { text.len() } else { line.next },
            ));
        }
        fences.find(|(_, later)| later.closes(fence));
    }
    None
}

/// A few plain sentences. Anything more may belong to the skill, and stays.
fn is_chatter(text: &str, span: Span) -> bool {
    let mut lines = lines_in(text, span).filter(|line| !line.is_blank());
    lines.by_ref().take(MAX_CLOSING_LINES).all(|line| line.text.starts_with(char::is_alphabetic))
        && lines.next().is_none()
}
