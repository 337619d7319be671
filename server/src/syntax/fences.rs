//! Code fences, read line by line. Authors often pair them otherwise than CommonMark does.

use crate::text::Span;
use crate::text::lines::{Line, lines_in};

#[derive(Clone, Copy)]
pub struct Fence {
    pub marks: Span,
    pub mark: char,
    has_info: bool,
}

impl Fence {
    pub fn on(line: Line) -> Option<Self> {
        let content = line.text.trim_start_matches([' ', '\t', '>']);
        let mark = content.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
        let info = content.trim_start_matches(mark);
        let marks = Span::sized(line.end() - content.len(), content.len() - info.len());
        (marks.len() >= 3 && !info.contains('`')).then_some(Self {
            marks,
            mark,
            has_info: !info.trim().is_empty(),
        })
    }

    pub fn closes(self, opening: Self) -> bool {
        !self.has_info && self.can_end(opening)
    }

    /// A fence with a language was meant to open a nested block, whose closing fence ends `outer`
    /// early.
    pub fn opens_inside(self, outer: Self) -> bool {
        self.has_info && self.can_end(outer)
    }

    fn can_end(self, opening: Self) -> bool {
        self.mark == opening.mark && self.marks.len() >= opening.marks.len()
    }
}

pub struct IntendedBlock {
    pub opening: Fence,
    pub closing: Fence,
    /// The number of marks that its fences need, to be longer than those inside.
    pub needed_marks: usize,
    pub is_outermost: bool,
}

/// Pairs the fences from `start` on as the author meant: a fence with a language opens a block,
/// even inside another block or directly after a tag. `None` if a fence is left over.
pub fn intended_blocks(text: &str, start: usize) -> Option<Vec<IntendedBlock>> {
    let (mut open, mut blocks): (Vec<(Fence, usize)>, _) = (Vec::new(), Vec::new());
    for fence in lines_in(text, Span::new(start, text.len())).filter_map(Fence::on) {
        let Some((opening, longest_inside)) = open.pop_if(|(opening, _)| fence.closes(*opening))
        else {
            open.push((fence, 0));
            continue;
        };
        let needed_marks = opening.marks.len().max(longest_inside + 1);
        let is_outermost = open.is_empty();
        blocks.push(IntendedBlock { opening, closing: fence, needed_marks, is_outermost });
        if let Some((_, outer_longest)) = open.last_mut() {
            *outer_longest = needed_marks.max(*outer_longest);
        }
    }
    open.is_empty().then_some(blocks)
}
