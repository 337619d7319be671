//! Where the cursor is in block YAML, judged by indentation alone.

use crate::document::Document;
use crate::syntax::yaml::split_key;
use crate::text::Span;
use crate::text::lines::{Line, line_at, line_before, lines_in};

pub struct YamlContext<'a> {
    /// The keys of the maps around the cursor, the outermost first.
    pub parents: Vec<&'a str>,
    /// The key whose value is being typed on this line.
    pub key: Option<&'a str>,
    /// From the start of the key, value or item to the cursor.
    pub typed: Span,
    /// The keys that the cursor's map has on other lines.
    pub siblings: Vec<&'a str>,
    /// Whether the cursor's line starts with `- `.
    pub starts_item: bool,
}

pub fn at(document: &Document, offset: usize) -> Option<YamlContext<'_>> {
    let (text, yaml) = (document.text.as_str(), document.yaml_span()?);
    let line = line_at(text, offset);
    let is_inside = match document.frontmatter().map(|frame| frame.close) {
        Some(Some(close)) => line.start < close.start,
        // Without a closing fence, the parsed block ends before a half-typed key.
        Some(None) => text[yaml.end..line.start.max(yaml.end)].trim().is_empty(),
        None => true,
    };
    let start = line.start.max(yaml.start);
    if offset < yaml.start
        || !is_inside
        || text[start..offset].contains(" #")
        || text[start..offset].starts_with('#')
    {
        return None;
    }
    let current = Entry::of(Line { text: &text[start..offset], start, ..line });
    let above =
        std::iter::successors(line_before(text, line.start), |line| line_before(text, line.start));
    let mut context = YamlContext {
        parents: Vec::new(),
        key: current.key,
        typed: Span::new(current.value_start, offset),
        siblings: Vec::new(),
        starts_item: current.is_item,
    };
    context.collect_enclosing_keys(
        &current,
        above.take_while(|line| line.next > yaml.start).filter(is_content).map(Entry::of),
    );
    let below = lines_in(text, Span::new(line.next.min(yaml.end), yaml.end))
        .filter(is_content)
        .map(Entry::of);
    let same_map = below.take_while(|entry| {
        entry.column > current.column || (entry.column == current.column && !entry.is_item)
    });
    context.siblings.extend(
        same_map.filter(|entry| entry.column == current.column).filter_map(|entry| entry.key),
    );
    Some(context)
}

impl<'a> YamlContext<'a> {
    fn collect_enclosing_keys(&mut self, current: &Entry, above: impl Iterator<Item = Entry<'a>>) {
        let mut column = current.column;
        let mut is_in_own_map = !current.is_item;
        for entry in above {
            if entry.column < column {
                self.parents.insert(0, entry.key.unwrap_or_default());
                (column, is_in_own_map) = (entry.column, false);
            } else if entry.column == column && is_in_own_map {
                self.siblings.extend(entry.key);
                is_in_own_map = !entry.is_item;
            }
        }
    }
}

/// A line, read as `- key: value`. The dash, the key and the value are each optional.
struct Entry<'a> {
    is_item: bool,
    column: usize,
    key: Option<&'a str>,
    value_start: usize,
}

impl<'a> Entry<'a> {
    fn of(line: Line<'a>) -> Self {
        let content = line.text.trim_start_matches([' ', '\t']);
        let item = content.strip_prefix("- ").map(|rest| rest.trim_start_matches(' '));
        let content = item.unwrap_or(content);
        let (key, value) = split_key(content)
            .map_or((None, content), |(key, rest)| (Some(key), rest.trim_start()));
        Self {
            is_item: item.is_some(),
            column: line.text.len() - content.len(),
            key,
            value_start: line.end() - value.len(),
        }
    }
}

fn is_content(line: &Line) -> bool {
    !line.is_blank() && !line.content().starts_with('#')
}
