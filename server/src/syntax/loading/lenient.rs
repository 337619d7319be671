//! Parses a block as the most lenient of the parsers would, and lists what the others refuse.

use std::borrow::Cow;

use super::quirks;
use super::tree::ParsedBlock;
use crate::spec::dialect::YamlQuirk;
use crate::syntax::yaml::{self, Node, SyntaxErrorKind};
use crate::text::Span;
use crate::text::lines::lines_in;

/// Each such comment costs another parse.
const MAX_TIGHT_COMMENTS: usize = 4;

pub fn read(block: &str) -> Option<ParsedBlock<'static>> {
    let mut text: String = block.chars().map(quirks::mask_control).collect();
    let mut found = Vec::new();
    let root = loop {
        match yaml::parse_exactly(&text) {
            Ok(root) => break root,
            Err(at) if is_tight_comment(&text, at) && found.len() < MAX_TIGHT_COMMENTS => {
                text.insert(at, ' ');
                found.push((YamlQuirk::TightComment, Span::at(at)));
            }
            Err(_) => break Some(with_tabs_in_brackets(&text)?),
        }
    };
    found.extend(quirks::find(&text, Span::whole(&text), root.as_ref()));
    for error in root.iter().flat_map(|root| yaml::misindented(&text, root)) {
        let is_in_value =
            error.kind != SyntaxErrorKind::Tab || error.value.start < error.span.start;
        let quirk = if is_in_value { YamlQuirk::Unindented } else { YamlQuirk::TabInIndentation };
        if found.iter().all(|(own, _)| *own != quirk) {
            found.push((quirk, error.span));
        }
    }
    Some(ParsedBlock { text: text.into(), root: root.map(Cow::Owned), quirks: found })
}

fn is_tight_comment(text: &str, at: usize) -> bool {
    text.split_at_checked(at).is_some_and(|(before, after)| {
        after.starts_with('#') && before.ends_with(['"', '\'', ']', '}', ','])
    })
}

/// The tree, if all lines that are indented with tabs are between brackets, as in pasted JSON.
fn with_tabs_in_brackets(text: &str) -> Option<Node> {
    let lines = lines_in(text, Span::whole(text));
    let tabbed: Vec<_> = lines.filter(|line| line.indentation().contains('\t')).collect();
    if !text[..tabbed.first()?.start].contains(['[', '{']) {
        return None;
    }
    // A space for each tab keeps every span.
    let root = yaml::parse_exactly(&text.replace('\t', " ")).ok()??;
    let mut flows: Vec<Span> =
        root.descendants().iter().filter(|node| node.is_flow()).map(|node| node.span).collect();
    flows.sort();
    let mut flows = flows.into_iter().peekable();
    for line in tabbed {
        while flows.next_if(|flow| flow.end <= line.start).is_some() {}
        if !flows.peek().is_some_and(|flow| flow.contains(line.start)) {
            return None;
        }
    }
    Some(root)
}
