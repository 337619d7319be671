//! Tells which references belong to a sample document in a code block, and not to the skill.

use std::cell::OnceCell;

use crate::document::Document;
use crate::document::reference::Reference;
use crate::syntax::fences::{IntendedBlock, intended_blocks};

pub struct Samples<'a> {
    document: &'a Document,
    /// The outermost blocks, in order. Most files have no faulty reference, and never need them.
    blocks: OnceCell<Vec<IntendedBlock>>,
}

impl<'a> Samples<'a> {
    pub fn of(document: &'a Document) -> Self {
        Self { document, blocks: OnceCell::new() }
    }

    /// The parser finds a link between fences only where it pairs them otherwise than the author.
    pub fn contain(&self, reference: &Reference) -> bool {
        let text = &self.document.text;
        let blocks = self.blocks.get_or_init(|| {
            let blocks = intended_blocks(text, self.document.body_start()).unwrap_or_default();
            blocks.into_iter().filter(|block| block.is_outermost).collect()
        });
        let at = reference.path.start;
        let block = blocks.get(blocks.partition_point(|block| block.closing.marks.end <= at));
        block.filter(|block| block.opening.marks.end <= at).is_some_and(|block| {
            let language = text[block.opening.marks.end..].lines().next().map(str::trim);
            reference.is_link() || matches!(language, Some("md" | "markdown"))
        })
    }
}
