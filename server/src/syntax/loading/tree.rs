//! A parsed block, with the text that its spans refer to.

use std::borrow::Cow;

use crate::spec::dialect::Oddity;
use crate::syntax::yaml::{Entry, Node, Value};
use crate::text::Span;

pub struct Tree<'a> {
    pub text: Cow<'a, str>,
    pub root: Option<Cow<'a, Node>>,
    pub oddities: Vec<(Oddity, Span)>,
}

impl Tree<'_> {
    pub fn of_entries(text: Cow<str>, entries: Vec<Entry>) -> Tree {
        let root = Node::new(Span::default(), Value::Map { entries, flow: false });
        Tree { text, root: Some(Cow::Owned(root)), oddities: Vec::new() }
    }
}
