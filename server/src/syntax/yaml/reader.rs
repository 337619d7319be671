//! Builds the tree from granit's events. No other file knows that parser.

use std::sync::Arc;

use granit_parser::{
    ErrorKind, Event, Options, Parser, ScalarStyle, ScanError, StructureStyle, Tag,
};
use rustc_hash::FxHashMap;

use super::scalar::ScalarType;
use super::tree::{Entry, Node, Scalar, Style, Value};
use crate::text::Span;

pub const MAX_DEPTH: usize = 64;

#[derive(Default)]
pub struct ParsedDocument {
    pub root: Option<Node>,
    pub comments: Vec<Span>,
}

#[derive(Debug)]
pub struct ParseError {
    pub offset: usize,
    pub cause: ErrorCause,
}

#[derive(Debug, PartialEq, Eq)]
pub enum ErrorCause {
    TooDeep,
    BadEscape,
    Other(String),
}

impl ParseError {
    /// The character at the error, or the last one before it on a line that has ended.
    pub fn span(&self, text: &str) -> Span {
        let offset = text.floor_char_boundary(self.offset);
        match text[offset..].chars().next().filter(|c| !c.is_ascii_whitespace()) {
            Some(character) => Span::sized(offset, character.len_utf8()),
            None => {
                let before = text[..offset].trim_ascii_end();
                Span::new(before.floor_char_boundary(before.len().saturating_sub(1)), before.len())
            }
        }
    }
}

/// Parses `source`, which starts at offset `base` of its file.
pub fn read(source: &str, base: usize) -> Result<ParsedDocument, ParseError> {
    if let Some(offset) = source.find(is_forbidden) {
        let cause =
            ErrorCause::Other("a control character must be escaped inside double quotes".into());
        return Err(ParseError { offset: base + offset, cause });
    }
    let mut options = Options::default();
    options.max_buffered_comment_events = usize::MAX;
    let mut builder = Builder { source, base, ..Builder::default() };
    for event in Parser::new_from_str_with_options(source, options) {
        let (event, span) = event.map_err(|error| translate(&error, base))?;
        let range = span.byte_range().unwrap_or_default();
        let start = match &event {
            Event::Scalar {
                style: ScalarStyle::Literal { syntax, .. } | ScalarStyle::Folded { syntax, .. },
                ..
            } => syntax
                .as_ref()
                .and_then(|syntax| syntax.header_byte_range(&span))
                .map_or(range.start, |header| header.start),
            _ => range.start,
        };
        builder.accept(event, Span::new(start.min(range.end), range.end))?;
    }
    builder.document.comments.sort();
    Ok(builder.document)
}

/// Characters that YAML forbids, and at which granit would stop without an error.
fn is_forbidden(character: char) -> bool {
    character.is_control() && !matches!(character, '\t' | '\n' | '\r' | '\u{85}')
}

fn translate(error: &ScanError, base: usize) -> ParseError {
    let cause = match error.kind() {
        ErrorKind::RecursionLimitExceeded => ErrorCause::TooDeep,
        ErrorKind::UnknownQuotedScalarEscape => ErrorCause::BadEscape,
        _ if error.info().contains("hex") => ErrorCause::BadEscape,
        _ => ErrorCause::Other(error.info().to_string()),
    };
    ParseError { offset: base + error.marker().byte_offset().unwrap_or(0), cause }
}

#[derive(Default)]
struct Builder<'a> {
    source: &'a str,
    base: usize,
    document: ParsedDocument,
    /// The collections that have started and not ended, outermost first.
    open: Vec<Open>,
    anchors: FxHashMap<usize, Arc<Node>>,
}

struct Open {
    node: Node,
    anchor: usize,
    key: Option<(String, Span)>,
}

impl Builder<'_> {
    fn accept(&mut self, event: Event, local: Span) -> Result<(), ParseError> {
        let span = local.shifted(self.base);
        match event {
            Event::Comment { .. } => {
                self.document.comments.push(local.trim_end(self.source).shifted(self.base));
            }
            Event::DocumentStart { .. } if self.document.root.is_some() => {
                let cause = ErrorCause::Other("a second YAML document starts here".into());
                return Err(ParseError { offset: span.start, cause });
            }
            // An entry without a key has no span that a finding or a fix could use.
            Event::Scalar { .. } if span.is_empty() && self.awaits_key() => {
                return Err(ParseError {
                    offset: span.start,
                    cause: ErrorCause::Other("a key is missing".into()),
                });
            }
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let scalar = read_scalar(value.into_owned(), style, tag.as_deref(), local);
                let mut node = Node::new(span, Value::Scalar(scalar));
                node.span = local.trim_end(self.source).shifted(self.base);
                node.has_properties = anchor_id != 0 || tag.is_some();
                self.finish(node, anchor_id);
            }
            Event::Alias { anchor_id, .. } => {
                let Some(target) = self.anchors.get(&anchor_id) else {
                    let cause =
                        ErrorCause::Other("an alias cannot stand inside its own anchor".into());
                    return Err(ParseError { offset: span.start, cause });
                };
                self.finish(Node::new(span, Value::Alias(target.clone())), 0);
            }
            Event::SequenceStart { style, anchor_id, tag, .. } => {
                let value = Value::List { items: Vec::new(), flow: style == StructureStyle::Flow };
                self.start(Node::new(span, value), anchor_id, tag.is_some())?;
            }
            Event::MappingStart { style, anchor_id, tag, .. } => {
                let value = Value::Map { entries: Vec::new(), flow: style == StructureStyle::Flow };
                self.start(Node::new(span, value), anchor_id, tag.is_some())?;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                if let Some(Open { mut node, anchor, .. }) = self.open.pop() {
                    if node.is_flow() {
                        node.span.end = node.span.end.max(span.end);
                    }
                    self.finish(node, anchor);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn awaits_key(&self) -> bool {
        self.open.last().is_some_and(|parent| parent.node.is_map() && parent.key.is_none())
    }

    fn start(&mut self, mut node: Node, anchor: usize, tagged: bool) -> Result<(), ParseError> {
        if self.open.len() == MAX_DEPTH {
            return Err(ParseError { offset: node.span.start, cause: ErrorCause::TooDeep });
        }
        node.has_properties = anchor != 0 || tagged;
        self.open.push(Open { node, anchor, key: None });
        Ok(())
    }

    fn finish(&mut self, mut node: Node, anchor: usize) {
        if anchor != 0 {
            self.anchors.insert(anchor, Arc::new(node.clone()));
        }
        let Some(parent) = self.open.last_mut() else {
            self.document.root = Some(node).filter(|node| !node.span.is_empty());
            return;
        };
        if let Some((_, key)) = parent.key.as_ref().filter(|_| node.span.is_empty()) {
            // An omitted value belongs right after its colon.
            let rest = &self.source[key.end - self.base..];
            let colon = rest.trim_start_matches(' ').strip_prefix(':');
            node.span = Span::at(key.end + colon.map_or(0, |after| rest.len() - after.len()));
        }
        if !node.span.is_empty() || parent.key.is_some() {
            parent.node.span.start = parent.node.span.start.min(node.span.start);
            parent.node.span.end = parent.node.span.end.max(node.span.end);
        }
        match (&mut parent.node.value, parent.key.take()) {
            (Value::List { items, .. }, _) => items.push(node),
            (Value::Map { entries, .. }, Some((key, key_span))) => {
                entries.push(Entry { key, key_span, value: node });
            }
            _ => {
                let written = &self.source[node.span.start - self.base..node.span.end - self.base];
                let key = match &node.value {
                    Value::Scalar(scalar) => &scalar.text,
                    _ => written,
                };
                parent.key = Some((key.to_string(), node.span));
            }
        }
    }
}

fn read_scalar(text: String, style: ScalarStyle, tag: Option<&Tag>, span: Span) -> Scalar {
    let style = match style {
        ScalarStyle::Plain { .. } => Style::Plain,
        ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. } => Style::Block,
        _ => Style::Quoted,
    };
    let text = if span.is_empty() { String::new() } else { text };
    let is_typed =
        style == Style::Plain && !tag.is_some_and(|tag| tag.is_yaml_core_schema_tag("str"));
    let kind = if is_typed { ScalarType::of_plain(&text) } else { ScalarType::Text };
    Scalar { text, style, kind }
}
