//! A parsed YAML document: its tree, its errors and its comments.

use rustc_hash::FxHashMap;

use super::diagnosis::SyntaxError;
use super::tree::{Entry, Node, Style};
use crate::text::Span;

#[derive(Debug, Default)]
pub struct Yaml {
    pub root: Option<Node>,
    pub errors: Vec<SyntaxError>,
    /// Each comment from its `#` to the end of its line, in order.
    pub comments: Vec<Span>,
    /// Where nesting passed `MAX_DEPTH`. Nothing was read in that case.
    pub too_deep: Option<Span>,
}

impl Yaml {
    /// The entries of the top-level map.
    pub fn entries(&self) -> &[Entry] {
        self.root.as_ref().map_or(&[], Node::entries)
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.root.as_ref()?.entry(key)
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.value)
    }

    pub fn comments_in(&self, span: Span) -> &[Span] {
        let first = self.comments.partition_point(|comment| comment.start < span.start);
        let last = self.comments.partition_point(|comment| comment.start < span.end);
        &self.comments[first..last]
    }

    /// Each entry that repeats a key of its map, with the first entry of that key.
    pub fn duplicates(&self) -> Vec<(&Entry, &Entry)> {
        let mut found = Vec::new();
        for node in self.root.iter().flat_map(Node::descendants).filter(|node| !node.is_alias()) {
            let mut firsts = FxHashMap::default();
            for entry in node.entries() {
                let first = *firsts.entry(entry.key.as_str()).or_insert(entry);
                if !std::ptr::eq(first, entry) {
                    found.push((entry, first));
                }
            }
        }
        found
    }

    /// The first word of an unquoted value that YAML takes for a tag or an anchor, as in `!new tool`.
    pub fn accidental_property(&self, text: &str, entry: &Entry) -> Option<Span> {
        entry.value.scalar().filter(|scalar| {
            entry.value.has_properties
                && scalar.style == Style::Plain
                && !entry.value.span.is_empty()
        })?;
        let word = text
            .get(entry.key_span.end..entry.value.span.start)?
            .trim_start_matches([' ', ':'])
            .trim_end_matches(' ');
        let is_used = |name: &str| {
            self.root.as_ref().is_some_and(|root| root.span.of(text).contains(&format!("*{name}")))
        };
        let is_meant = word.starts_with("!!")
            || word.contains(char::is_whitespace)
            || word.strip_prefix('&').is_some_and(is_used);
        Span::locate(text, word).filter(|_| !is_meant && !word.is_empty())
    }

    /// The end of an unquoted value that YAML drops as a comment, as in `fix #12 now`.
    pub fn accidental_comment(&self, text: &str, entry: &Entry) -> Option<Span> {
        let value = entry.value.scalar().filter(|scalar| scalar.style == Style::Plain)?;
        let end = entry.value.span.end;
        let comment = *self.comments_in(Span::new(end, text.len())).first()?;
        let is_on_same_line = text[end..comment.start].trim_start_matches([' ', '\t']).is_empty();
        // Real comments have a space after the `#`, or follow a value that is a single word.
        let first =
            comment.of(text)[1..].chars().next().filter(|c| !c.is_whitespace() && *c != '#')?;
        let reads_as_text =
            value.text.is_empty() || value.text.contains(' ') || first.is_ascii_digit();
        let is_meant_as_text = reads_as_text || entry.key == "description";
        let is_directive = comment.of(text).contains("skill-lsp:");
        (is_on_same_line && is_meant_as_text && !is_directive && !entry.value.is_alias())
            .then_some(comment)
    }
}
