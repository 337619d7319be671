//! Cuts the block out of the raw text by one client's rule.

use crate::spec::framing::{ClosingFence, Framing, LeadingText, OpeningFence, Padding};
use crate::syntax::frontmatter::text_start;
use crate::text::Span;
use crate::text::lines::{Line, lines_in};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    Block(Span),
    /// All that follows the opening fence.
    Unclosed(Span),
    Unopened,
}

/// Ignores a byte order mark and lone carriage returns: the caller knows which clients accept them.
pub fn cut(text: &str, framing: &Framing) -> Cut {
    let Some((start, second_line)) = open(text, framing) else { return Cut::Unopened };
    let end = if framing.close == ClosingFence::Anywhere {
        text[start..].find("---").map(|at| start + at)
    } else {
        let mut lines = lines_in(text, Span::new(second_line, text.len()));
        lines.find(|line| closes(line, framing.close)).map(|line| line.start)
    };
    match end {
        Some(end) => Cut::Block(Span::new(start, end)),
        None => Cut::Unclosed(Span::new(start, text.len())),
    }
}

/// Where the block starts, and where the line after the fence does.
fn open(text: &str, framing: &Framing) -> Option<(usize, usize)> {
    let whole = &text[text_start(text)..];
    let rest = match framing.lead {
        LeadingText::Nothing => whole,
        LeadingText::Indentation => {
            whole.trim_start_matches(|c: char| c.is_whitespace() && c != '\n')
        }
        LeadingText::BlankLines => whole.trim_start(),
    };
    let line = lines_in(text, Span::new(text.len() - rest.len(), text.len())).next()?;
    let after = line.text.strip_prefix("---")?;
    let after_dashes = line.start + 3;
    let start = match framing.open {
        _ if is_padding(after, Padding::Nothing) => line.next,
        OpeningFence::Line(padding) => is_padding(after, padding).then_some(line.next)?,
        _ if is_padding(after, Padding::SpacesAndTabs) => line.next,
        OpeningFence::Language => match after.trim().to_lowercase().as_str() {
            "" => after_dashes,
            "yaml" | "yml" | "json" => line.next,
            _ => return None,
        },
        OpeningFence::Prefix(dropped) => {
            after_dashes + after.chars().take(dropped).map(char::len_utf8).sum::<usize>()
        }
    };
    Some((start, line.next))
}

fn closes(line: &Line, close: ClosingFence) -> bool {
    let after = line.text.strip_prefix("---");
    match close {
        ClosingFence::Line(padding) => after.is_some_and(|after| is_padding(after, padding)),
        ClosingFence::TrimmedLine => line.text.trim() == "---",
        ClosingFence::EndedLine => line.text.trim_end() == "---" && line.next > line.end(),
        ClosingFence::Prefix | ClosingFence::Anywhere => after.is_some(),
    }
}

fn is_padding(text: &str, padding: Padding) -> bool {
    match padding {
        Padding::Nothing => text.is_empty(),
        Padding::SpacesAndTabs => text.trim_matches([' ', '\t']).is_empty(),
        Padding::WhiteSpace => text.trim().is_empty(),
    }
}
