//! After a parse error, parses each entry alone, so that one error hides no other entry.

use std::ops::Range;

use super::diagnosis::{self, EntryContext, SyntaxError};
use super::document::Yaml;
use super::key_line::split_key;
use super::reader::{self, ErrorCause, ParseError, ParsedDocument};
use super::tree::{Entry, Node, Value};
use crate::text::Span;
use crate::text::lines::{Line, lines_in};

/// Each level parses its text again, so deeper errors are reported on the entry that contains them.
const MAX_LEVEL: usize = 8;

pub fn recover(text: &str, span: Span, known_keys: &[&str], error: &ParseError) -> Yaml {
    // Report only the merge conflict: the text between its markers must not be checked or fixed.
    if let Some(marker) = lines_in(text, span).find(|line| line.text.starts_with("<<<<<<<")) {
        let root = Some(Node::new(span.trim(text), Value::Broken));
        let (errors, comments) =
            (vec![diagnosis::merge_conflict(marker)], comment_lines(text, span).collect());
        return Yaml { root, errors, comments, too_deep: None };
    }
    let written: Vec<&str> =
        lines_in(text, span).filter_map(|line| Some(split_key(line.text)?.0)).collect();
    let absent = known_keys.iter().copied().filter(|key| !written.contains(key)).collect();
    let mut recovery = Recovery {
        text,
        masked: text[..span.end].to_string(),
        known: known_keys,
        absent,
        yaml: Yaml::default(),
    };
    let root = recovery.collection(span, 0);
    let mut yaml = recovery.yaml;
    if let Some(too_deep) = yaml.too_deep {
        return Yaml { too_deep: Some(too_deep), ..Yaml::default() };
    }
    if yaml.errors.is_empty() {
        yaml.errors.push(diagnosis::unexplained(text, error, EntryContext::default()));
    }
    yaml.root = Some(root.unwrap_or(Node::new(span.trim(text), Value::Broken)));
    yaml.comments.sort();
    yaml.comments.dedup();
    yaml
}

struct Recovery<'a> {
    text: &'a str,
    /// The text, with the dashes of entered list items blanked out.
    masked: String,
    known: &'a [&'a str],
    /// Known keys that start no line, and so may be inside a value.
    absent: Vec<&'a str>,
    yaml: Yaml,
}

impl Recovery<'_> {
    /// Reads a block map or list piece by piece. `None` if `span` holds neither.
    fn collection(&mut self, span: Span, level: usize) -> Option<Node> {
        let first = lines_in(&self.masked, span).find(is_content).filter(|_| level < MAX_LEVEL)?;
        // If the first line is a slip, the first key shows the map's indentation.
        let is_key = |line: &Line| {
            split_key(line.content()).is_some()
                && (!is_item(&first) || line.indent() == first.indent())
        };
        let model =
            lines_in(&self.masked, span).find(is_key).filter(|_| level > 0).unwrap_or(first);
        let (indent, is_list) = (model.indent(), is_item(&model));
        let starts_piece = |line: &Line| {
            line.indent() <= indent
                && !line.indentation().contains('\t')
                && if is_list { is_item(line) } else { split_key(line.content()).is_some() }
        };
        let mut starts: Vec<usize> =
            lines_in(&self.masked, span).filter(starts_piece).map(|line| line.start).collect();
        let mut entries = Vec::new();
        let mut items = Vec::new();
        if *starts.first()? > first.start {
            self.stray_lines(Span::new(span.start, starts[0]), level, &mut entries);
        } else {
            starts[0] = span.start;
        }
        starts.push(span.end);
        if let Some(prose) = self.pieces_of_description(&starts, indent) {
            starts.drain(prose);
        }
        for piece in starts.windows(2).map(|pair| Span::new(pair[0], pair[1])) {
            match is_list {
                true => self.item(piece, level, &mut items),
                false => self.entry(piece, level, &mut entries),
            }
        }
        let value = match is_list {
            true => Value::List { items, flow: false },
            false => Value::Map { entries, flow: false },
        };
        Some(Node::new(span.trim(&self.masked), value))
    }

    fn read(&mut self, piece: Span) -> Result<Option<Node>, ParseError> {
        let ParsedDocument { root, comments } = reader::read(piece.of(&self.masked), piece.start)
            .inspect_err(|error| {
            if error.cause == ErrorCause::TooDeep {
                self.yaml.too_deep = Some(error.span(self.text));
            }
            self.yaml.comments.extend(comments_around(self.text, piece));
        })?;
        self.yaml.comments.extend(comments);
        Ok(root)
    }

    fn item(&mut self, piece: Span, level: usize, items: &mut Vec<Node>) {
        let error = match self.read(piece) {
            Ok(list) => return items.extend(list.iter().flat_map(Node::items).cloned()),
            Err(error) => error,
        };
        let Some(line) = lines_in(&self.masked, piece).find(is_content) else { return };
        let (indent, dash) = (line.indent(), line.content_start());
        let holds_map = split_key(line.content()[1..].trim_start()).is_some();
        if holds_map {
            self.masked.replace_range(dash..=dash, " ");
        }
        let nested = holds_map.then(|| self.collection(piece, level + 1)).flatten();
        let entry_context = EntryContext { level: level + 1, indent, ..EntryContext::default() };
        items.push(
            nested.unwrap_or_else(|| {
                self.broken(Span::new(dash + 1, piece.end), &error, entry_context)
            }),
        );
    }

    fn entry(&mut self, piece: Span, level: usize, entries: &mut Vec<Entry>) {
        let error = match self.read(piece) {
            Ok(map) => return entries.extend(map.iter().flat_map(Node::entries).cloned()),
            Err(error) => error,
        };
        let Some(line) = lines_in(&self.masked, piece).find(is_content) else { return };
        let Some((key, rest)) = split_key(line.content()) else { return };
        let (key, indent, below) =
            (key.to_string(), line.indent(), Span::new(line.next, piece.end));
        let after_colon = line.end() - rest.len();
        let key_span = Span::new(line.start + indent, after_colon - 1).trim_end(self.text);
        let has_inline_value = !rest.trim().is_empty() && !rest.trim().starts_with('#');

        let awaits_block = rest.trim_start().starts_with(['|', '>']);
        if let Some(stray) = self.half_typed_keys(below, indent, awaits_block) {
            self.entry(Span::new(piece.start, stray.start), level, entries);
            return self.stray_lines(stray, level, entries);
        }

        let entry_context = EntryContext { key: key.clone(), level, indent };
        let nested = match diagnosis::tab_indent(self.text, piece, &entry_context) {
            Some(syntax_error) => {
                self.yaml.errors.push(syntax_error);
                Some(Node::new(Span::new(after_colon, piece.end).trim(self.text), Value::Broken))
            }
            None if has_inline_value || self.is_prose_block(&key, below) => None,
            None => self.nested(below, level, &error, &entry_context),
        };
        let value = nested.unwrap_or_else(|| {
            self.broken(Span::new(after_colon, piece.end), &error, entry_context)
        });
        entries.push(Entry { key, key_span, value });
        // A key that was found inside this value is present, though unreadable.
        entries.extend(self.yaml.errors.last_mut().and_then(SyntaxError::take_hidden_key));
    }

    /// The end of `below`, if those lines are half-typed keys and not the rest of a value.
    fn half_typed_keys(&self, below: Span, indent: usize, awaits_block: bool) -> Option<Span> {
        let lines = lines_in(&self.masked, below).filter(is_content);
        let mut rest = lines.clone().skip_while(|line| line.indent() > indent || is_item(line));
        let first = rest.clone().next()?;
        let is_block_text = awaits_block && lines.clone().next()?.start == first.start;
        (!is_block_text
            && rest.all(|line| {
                line.indent() <= indent
                    && (is_half_typed(&line)
                        || diagnosis::key_without_colon(line.content(), &self.absent).is_some())
            }))
        .then(|| Span::new(first.start, below.end))
    }

    /// A map or list under a key. If each part parses, the error is between the parts.
    fn nested(
        &mut self,
        below: Span,
        level: usize,
        error: &ParseError,
        entry_context: &EntryContext,
    ) -> Option<Node> {
        let errors_before = self.yaml.errors.len();
        let node = self.collection(below, level + 1)?;
        if self.yaml.errors.len() == errors_before && !below.of(self.text).contains('*') {
            self.yaml.errors.push(diagnosis::unexplained(self.text, error, entry_context.clone()));
        }
        Some(node)
    }

    /// Whether the lines under `key` are text, and not entries of which the first has a slip.
    fn is_prose_block(&self, key: &str, span: Span) -> bool {
        let Some(first) = lines_in(&self.masked, span).find(is_content) else { return true };
        let is_slip = key == "metadata" || (key != "description" && is_half_typed(&first));
        !is_item(&first) && split_key(first.content()).is_none() && !is_slip
    }

    fn broken(
        &mut self,
        after_marker: Span,
        error: &ParseError,
        entry_context: EntryContext,
    ) -> Node {
        let last = lines_in(self.text, after_marker).filter(is_content).last();
        let raw = Span::new(after_marker.start, last.map_or(after_marker.end, |line| line.end()));
        let raw = self.without_comment(raw.trim(self.text));
        if !diagnosis::is_alias_to_elsewhere(self.text, raw) {
            let absent = if entry_context.level == 0 { &self.absent[..] } else { &[] };
            self.yaml.errors.push(diagnosis::explain(self.text, raw, error, entry_context, absent));
        }
        Node::new(raw, Value::Broken)
    }

    fn without_comment(&mut self, raw: Span) -> Span {
        let source = raw.of(self.text);
        let is_bare_line = !source.starts_with(['"', '\'']) && !source.contains(['\n', '\r']);
        let Some(at) = source.find(" # ").filter(|_| is_bare_line) else { return raw };
        self.yaml.comments.push(Span::new(raw.start + at + 1, raw.end));
        Span::sized(raw.start, at).trim_end(self.text)
    }

    /// Reports the first line, and each later line that can be repaired.
    fn stray_lines(&mut self, span: Span, level: usize, entries: &mut Vec<Entry>) {
        let absent = if level == 0 { &self.absent[..] } else { &[] };
        self.yaml.comments.extend(comment_lines(self.text, span));
        for (index, line) in lines_in(self.text, span).filter(is_content).enumerate() {
            let mut syntax_error = diagnosis::stray_line(self.text, line, absent);
            entries.extend(syntax_error.take_hidden_key());
            if index == 0 || !syntax_error.repair.is_empty() {
                self.yaml.errors.push(syntax_error);
            }
        }
    }

    /// A description that continues unindented may have lines that only look like keys, as in an
    /// example dialogue. Returns their indexes in `starts`.
    fn pieces_of_description(&self, starts: &[usize], indent: usize) -> Option<Range<usize>> {
        let lines = |index: usize| {
            lines_in(&self.masked, Span::new(starts[index], starts[index + 1])).filter(is_content)
        };
        let key = |index: usize| {
            lines(index).next().and_then(|line| Some(split_key(line.text.trim_start())?.0))
        };
        let spills = |index: &usize| {
            lines(*index)
                .skip(1)
                .any(|line| line.indent() <= indent && !is_item(&line) && !is_half_typed(&line))
        };
        let pieces = starts.len() - 1;
        let first =
            (0..pieces).find(|index| key(*index) == Some("description")).filter(spills)? + 1;
        let unknown = (first..pieces)
            .take_while(|index| key(*index).is_some_and(|key| !self.known.contains(&key)));
        Some(first..unknown.filter(spills).last()? + 1)
    }
}

/// The comment lines before and after a piece that does not parse. Those inside it may be text.
fn comments_around(text: &str, piece: Span) -> impl Iterator<Item = Span> {
    let mut content = lines_in(text, piece).filter(is_content);
    let first = content.next();
    let inside = first
        .map(|first| Span::new(first.start, content.last().unwrap_or(first).next))
        .unwrap_or_default();
    let around =
        lines_in(text, piece).filter(move |line| !line.is_blank() && !inside.contains(line.start));
    around.map(|line| line.span().trim(text))
}

fn comment_lines(text: &str, span: Span) -> impl Iterator<Item = Span> {
    lines_in(text, span)
        .filter(|line| line.content().starts_with('#'))
        .map(|line| line.span().trim(text))
}

fn is_content(line: &Line) -> bool {
    !line.is_blank() && !line.content().starts_with('#')
}

fn is_item(line: &Line) -> bool {
    line.content() == "-" || line.content().starts_with("- ")
}

/// Whether the line is a half-typed key, such as `desc` or `name:x`, and not the end of a sentence.
fn is_half_typed(line: &Line) -> bool {
    let (word, rest) = line
        .content()
        .trim_end()
        .split_once([':', '：'])
        .unwrap_or((line.content().trim_end(), ""));
    word.starts_with(char::is_alphabetic)
        && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_')
        && !rest.starts_with("//")
}
