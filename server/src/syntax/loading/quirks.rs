//! Finds what some parsers refuse in a block that ours has read.

use rustc_hash::FxHashSet;

use super::properties;
use super::schema::{self, ValueKind};
use crate::spec::dialect::{Schema, YamlQuirk};
use crate::syntax::yaml::{Entry, Node, Scalar, Style, Value};
use crate::text::Span;
use crate::text::lines::lines_in;

/// The keys that a Rust client's struct has.
pub const STRUCT_FIELDS: [&str; 3] = ["name", "description", "metadata"];
/// The first of the private-use characters that replace control characters for our parser.
const MASK_BASE: u32 = 0x10_FE00;

fn is_control(character: char) -> bool {
    character.is_control() && !matches!(character, '\t' | '\n' | '\r' | '\u{85}')
}

pub(super) fn mask_control(character: char) -> char {
    let masked = char::from_u32(MASK_BASE + u32::from(character));
    masked.filter(|_| is_control(character)).unwrap_or(character)
}

pub(super) fn unmask_control(character: char) -> char {
    let plain = u32::from(character).checked_sub(MASK_BASE).and_then(char::from_u32);
    plain.filter(|plain| is_control(*plain)).unwrap_or(character)
}

/// The first quirk of each kind.
pub(super) fn find(text: &str, block: Span, root: Option<&Node>) -> Vec<(YamlQuirk, Span)> {
    let source = block.of(text);
    let has_odd_character = source.bytes().any(|byte| !matches!(byte, b' '..=b'~' | b'\n' | b'\r'))
        && source.chars().any(|c| c == '\t' || is_unprintable(c));
    let mut search = QuirkFinder {
        text,
        found: Vec::new(),
        anchors: FxHashSet::default(),
        flows: Vec::new(),
        scalars: has_odd_character.then(Vec::new),
    };
    if let Some(root) = root {
        search.node(root, 0, false);
    }
    search.characters(block);
    search.found
}

fn is_unprintable(character: char) -> bool {
    is_control(unmask_control(character)) || matches!(character, '\u{fffe}' | '\u{ffff}')
}

struct QuirkFinder<'a> {
    text: &'a str,
    found: Vec<(YamlQuirk, Span)>,
    anchors: FxHashSet<&'a str>,
    /// The outermost brackets, in order.
    flows: Vec<Span>,
    /// Every key and scalar in order. Collected only if the block has tabs or control characters.
    scalars: Option<Vec<(Span, Style)>>,
}

impl QuirkFinder<'_> {
    fn add(&mut self, quirk: YamlQuirk, span: Span) {
        if self.found.iter().all(|(own, _)| *own != quirk) {
            self.found.push((quirk, span));
        }
    }

    fn node(&mut self, node: &Node, level: usize, in_flow: bool) {
        self.properties(node);
        if node.is_flow() && !in_flow {
            self.flows.push(node.span);
        }
        match &node.value {
            Value::Scalar(scalar) => self.scalar(node, scalar, in_flow),
            Value::List { items, flow } => {
                for item in items {
                    self.node(item, level + 1, in_flow || *flow);
                }
            }
            Value::Map { entries, flow } => {
                let mut keys = FxHashSet::default();
                for entry in entries {
                    if !keys.insert(entry.key.as_str()) {
                        self.add(YamlQuirk::DuplicateKey, entry.key_span);
                        if level == 0 && STRUCT_FIELDS.contains(&entry.key.as_str()) {
                            self.add(YamlQuirk::DuplicateField, entry.key_span);
                        }
                    }
                    self.key(entry, in_flow || *flow);
                    self.node(&entry.value, level + 1, in_flow || *flow);
                }
            }
            // The syntax error already explains this value.
            Value::Broken => self.keep(node.span, Style::Quoted),
            Value::Alias(_) => {}
        }
    }

    fn keep(&mut self, span: Span, style: Style) {
        if let Some(scalars) = &mut self.scalars {
            scalars.push((span, style));
        }
    }

    fn key(&mut self, entry: &Entry, in_flow: bool) {
        let (span, value) = (entry.key_span, &entry.value);
        let written = span.of(self.text);
        if written.starts_with(['"', '\'']) {
            return self.keep(span, Style::Quoted);
        }
        self.keep(span, Style::Plain);
        if written.starts_with(['[', '{']) {
            self.add(YamlQuirk::CollectionAsKey, span);
        } else if written == "<<" {
            let is_maps = value.is_list() && value.items().iter().take(64).all(Node::is_map);
            if !value.is_map() && !is_maps && !value.is_broken() {
                self.add(YamlQuirk::BadMerge, entry.report_span());
            }
        } else if schema::is_bad_date(written) {
            self.add(YamlQuirk::BadDate, span);
        } else if in_flow {
            self.plain_in_flow(span);
        }
    }

    fn scalar(&mut self, node: &Node, scalar: &Scalar, in_flow: bool) {
        self.keep(node.span, scalar.style);
        match scalar.style {
            Style::Quoted if !scalar.text.is_ascii() => self.escapes(node.span),
            Style::Block if self.scalars.is_some() => self.block_start(node.span),
            _ => {}
        }
        if scalar.style != Style::Plain || properties::tag(self.text, node).is_some() {
            return;
        }
        if matches!(scalar.text.as_str(), "=" | "<<") {
            self.add(YamlQuirk::ReservedValue, node.span);
        } else if scalar.text.starts_with(|c: char| c.is_ascii_digit())
            && schema::is_bad_date(&scalar.text)
        {
            self.add(YamlQuirk::BadDate, node.span);
        } else if in_flow {
            self.plain_in_flow(node.span);
        }
    }

    fn escapes(&mut self, span: Span) {
        let written = span.of(self.text).as_bytes();
        if !written.starts_with(b"\"") {
            return;
        }
        let mut at = 0;
        while at < written.len() {
            if let [b'\\', b'u', b'd' | b'D', b'8' | b'9' | b'a' | b'b' | b'A' | b'B', _, _, ..] =
                written[at..]
            {
                return self.add(YamlQuirk::SurrogateEscape, Span::sized(span.start + at, 6));
            }
            at += if written[at] == b'\\' { 2 } else { 1 };
        }
    }

    /// Tabs in the header of a block scalar, and in the line that sets its indentation.
    fn block_start(&mut self, span: Span) {
        let mut lines = lines_in(self.text, span);
        let Some(header) = lines.next() else { return };
        let marks = header.text.split('#').next().unwrap_or_default();
        if let Some(at) = marks.find('\t') {
            self.add(YamlQuirk::TabAsSpace, Span::sized(header.start + at, 1));
        }
        let first = lines.find(|line| !line.text.trim_matches(' ').is_empty());
        if let Some(line) = first.filter(|_| !marks.contains(|c: char| c.is_ascii_digit()))
            && let Some(at) = line.indentation().find('\t')
        {
            self.add(YamlQuirk::TabBeforeToken, Span::sized(line.start + at, 1));
        }
    }

    fn plain_in_flow(&mut self, span: Span) {
        let written = span.of(self.text);
        if let Some(at) = written.find('?').filter(|at| *at > 0) {
            self.add(YamlQuirk::QuestionMarkInFlow, Span::sized(span.start + at, 1));
        }
        if written.starts_with(':') {
            self.add(YamlQuirk::ColonInFlow, Span::sized(span.start, 1));
            self.add(YamlQuirk::QuestionMarkInFlow, Span::sized(span.start, 1));
        }
        let after = self.text[span.end..].strip_prefix(':').filter(|_| !span.is_empty());
        if after.is_some_and(|after| after.starts_with([',', '[', ']', '{', '}'])) {
            self.add(YamlQuirk::ColonInFlow, Span::sized(span.end, 1));
        }
    }

    fn properties(&mut self, node: &Node) {
        if let Some(anchor) = properties::anchor(self.text, node) {
            let name = &anchor.of(self.text)[1..];
            if !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_') {
                self.add(YamlQuirk::UnusualAnchorName, anchor);
            }
            if !self.anchors.insert(name) {
                self.add(YamlQuirk::ReusedAnchor, anchor);
            }
        }
        let Some(tag) = properties::tag(self.text, node) else { return };
        let kind = node.scalar().map(|scalar| schema::kind(&scalar.text, Schema::JsYaml3));
        let written = tag.of(self.text);
        let long = written.strip_prefix("!<tag:yaml.org,2002:").and_then(|n| n.strip_suffix('>'));
        let fits = match written.strip_prefix("!!").or(long) {
            _ if written == "!" => true,
            Some("str" | "binary") => kind.is_some(),
            Some("int" | "float") => kind == Some(ValueKind::Number),
            Some("bool") => kind == Some(ValueKind::Bool),
            Some("null") => kind == Some(ValueKind::Null),
            Some("timestamp") => kind == Some(ValueKind::Date),
            Some("map" | "set") => node.is_map(),
            Some("seq" | "omap" | "pairs") => node.is_list(),
            _ => return self.add(YamlQuirk::UnknownTag, tag),
        };
        if !fits {
            self.add(YamlQuirk::MismatchedTag, tag);
        }
    }

    /// Classifies tabs and control characters by the kind of token that they are in.
    fn characters(&mut self, block: Span) {
        let Some(scalars) = self.scalars.take() else { return };
        let mut scalars = scalars.into_iter().peekable();
        for line in lines_in(self.text, block) {
            let (mut in_comment, mut only_marks) = (false, true);
            for (at, character) in line.text.char_indices() {
                let span = Span::sized(line.start + at, character.len_utf8());
                // A block scalar has the rest of its last line, which its span leaves out.
                let end = |(own, style): &(Span, Style)| match style {
                    Style::Block if own.end > line.start => usize::MAX,
                    _ => own.end,
                };
                while scalars.next_if(|scalar| end(scalar) <= span.start).is_some() {}
                let style = scalars.peek().filter(|(own, _)| own.start <= span.start);
                let style = style.map(|(_, style)| *style);
                in_comment |= style.is_none() && character == '#';
                if character == '\t' && !in_comment && matches!(style, None | Some(Style::Plain)) {
                    self.add(YamlQuirk::TabAsSpace, span);
                    if only_marks && style.is_none() && !self.is_in_flow(span) {
                        self.add(YamlQuirk::TabBeforeToken, span);
                    }
                } else if is_unprintable(character) {
                    let plain = unmask_control(character);
                    let is_in_text = match style {
                        Some(Style::Quoted) => plain < ' ',
                        Some(_) => true,
                        None => plain == '\0',
                    };
                    let quirk = if is_in_text {
                        YamlQuirk::ControlInText
                    } else {
                        YamlQuirk::ControlOutsideText
                    };
                    self.add(quirk, span);
                }
                only_marks &= matches!(character, ' ' | '\t' | '-' | '?');
            }
        }
    }

    fn is_in_flow(&self, span: Span) -> bool {
        let next = self.flows.partition_point(|flow| flow.start <= span.start);
        self.flows[..next].last().is_some_and(|flow| flow.covers(span))
    }
}
