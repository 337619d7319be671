//! Reads a node's tag and anchor from the text, since the tree only records that the node has
//! either.

use crate::syntax::yaml::Node;
use crate::text::Span;

/// Bounds the search in a long line.
const SEARCH_WINDOW: usize = 256;

pub fn tag(text: &str, node: &Node) -> Option<Span> {
    find(text, node, '!')
}

pub fn anchor(text: &str, node: &Node) -> Option<Span> {
    find(text, node, '&')
}

fn find(text: &str, node: &Node, mark: char) -> Option<Span> {
    if !node.has_properties {
        return None;
    }
    let at = node.span.start;
    // An omitted value is placed right after its colon, and so before its tag.
    let words: Vec<&str> = if node.span.is_empty() {
        text[at..text.floor_char_boundary(at + SEARCH_WINDOW)]
            .split_ascii_whitespace()
            .take(2)
            .collect()
    } else {
        let before = &text[text.ceil_char_boundary(at.saturating_sub(SEARCH_WINDOW))..at];
        let words = before.rsplit([' ', '\t', '\n', '\r', '[', '{']);
        words.filter(|word| !word.is_empty()).take(2).collect()
    };
    let mut properties = words.into_iter().take_while(|word| word.starts_with(['!', '&']));
    Span::locate(text, properties.find(|word| word.starts_with(mark))?)
}
