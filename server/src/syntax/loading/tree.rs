//! A parsed block, with the text that its spans refer to.

use std::borrow::Cow;

use crate::spec::dialect::YamlQuirk;
use crate::syntax::yaml::{Entry, Node, Value};
use crate::text::Span;

pub struct ParsedBlock<'a> {
    pub text: Cow<'a, str>,
    pub root: Option<Cow<'a, Node>>,
    pub quirks: Vec<(YamlQuirk, Span)>,
}

impl ParsedBlock<'_> {
    pub fn of_entries(text: Cow<str>, entries: Vec<Entry>) -> ParsedBlock {
        let root = Node::new(Span::default(), Value::Map { entries, flow: false });
        ParsedBlock { text, root: Some(Cow::Owned(root)), quirks: Vec::new() }
    }
}
