//! Frontmatter that a Markdown formatter has rewritten: `---` as a rule, and the fields as a heading.

use super::frontmatter::{is_fence, text_start};
use super::yaml::{scalar, split_key};
use crate::spec::client_fields::client_field;
use crate::spec::fields::field;
use crate::text::Span;
use crate::text::lines::{Line, lines_in};

const MAX_LINES: usize = 60;

pub struct Mangled {
    /// From the rule to the end of the heading.
    pub span: Span,
    /// The fields, without the heading's marks.
    heading: Span,
}

pub fn find(text: &str) -> Option<Mangled> {
    let mut lines = lines_in(text, Span::new(text_start(text), text.len())).take(MAX_LINES);
    let rule = lines.next().filter(is_rule)?;
    let (gap, first) = (lines.next()?, lines.next()?);
    let title = first.text.strip_prefix("## ");
    if !gap.is_blank() || !starts_field(title.unwrap_or(first.text)) {
        return None;
    }
    if let Some(title) = title {
        let is_whole = title.contains("name: ") && title.contains("description: ");
        let stands_alone = lines.next().is_none_or(|line| line.is_blank());
        let next = lines.find(|line| !line.is_blank() && !line.text.starts_with('#'));
        let is_comment_on_fields =
            is_fence(&rule) && next.is_some_and(|line| starts_field(line.text));
        if !is_whole || !stands_alone || is_comment_on_fields {
            return None;
        }
        let heading = Span::locate(text, title)?;
        return Some(Mangled { span: Span::new(rule.start, first.end()), heading });
    }
    let underline = underline(&rule, first, lines)?;
    let heading = Span::new(first.start, underline.start).trim_end(text);
    Some(Mangled { span: Span::new(rule.start, underline.end()), heading })
}

/// The heading underline that was the closing fence. `last` is the first line of the fields, and
/// `lines` follow it.
fn underline<'a>(
    rule: &Line,
    mut last: Line<'a>,
    lines: impl Iterator<Item = Line<'a>>,
) -> Option<Line<'a>> {
    let mut is_in_body = false;
    for line in lines {
        if is_rule(&line) {
            // A formatter underlines the whole line, which tells its work from a mistyped fence.
            let is_full =
                line.text.trim_end().len() >= last.text.chars().count() && !is_fence(&line);
            return (!is_in_body && (is_full || !is_fence(rule))).then_some(line);
        }
        // Below a real fence, only one paragraph can be a formatter's heading.
        if line.is_blank() && is_fence(rule) {
            return None;
        }
        // A `#` line starts the body, unless a field follows, in which case that line was a YAML
        // comment.
        is_in_body = line.text.starts_with('#') || (is_in_body && !starts_field(line.text));
        last = line;
    }
    None
}

impl Mangled {
    /// Whether joining the lines has lost nothing: no list, no map, and no key that we do not know.
    pub fn is_plain(&self, text: &str) -> bool {
        let heading = self.heading.of(text);
        let is_doubtful = |key: &str| {
            matches!(key, "metadata" | "hooks")
                || (!is_field(key) && key.starts_with(char::is_lowercase))
        };
        !text[..self.heading.start].ends_with("## ")
            || !(heading.contains(": - ")
                || heading.split(' ').filter_map(|word| word.strip_suffix(':')).any(is_doubtful))
    }

    /// The lines of YAML that the heading was made from, as far as that can be told.
    pub fn fields(&self, text: &str) -> Vec<String> {
        let mut heading = self.heading.of(text).to_string();
        for mark in ["_", "*", "[", "]", "<", "#", "&"] {
            heading = heading.replace(&format!("\\{mark}"), mark);
        }
        if !text[..self.heading.start].ends_with("## ") {
            return heading.lines().map(String::from).collect();
        }
        let mut fields: Vec<(&str, Vec<&str>)> = Vec::new();
        for word in heading.split(' ') {
            let is_new = |key: &&str| is_field(key) && fields.iter().all(|(own, _)| own != key);
            match (word.strip_suffix(':').filter(is_new), fields.last_mut()) {
                (Some(key), _) => fields.push((key, Vec::new())),
                (None, Some((_, words))) => words.push(word),
                (None, None) => {}
            }
        }
        fields.into_iter().map(|(key, words)| format!("{key}: {}", value(&words))).collect()
    }
}

fn value(words: &[&str]) -> String {
    let is_block_header = |word: &&str| matches!(*word, ">" | ">-" | "|" | "|-");
    let value = words[usize::from(words.first().is_some_and(is_block_header))..].join(" ");
    let is_quoted =
        ['"', '\''].iter().any(|&quote| value.starts_with(quote) && value.ends_with(quote));
    if is_quoted || matches!(value.as_str(), "true" | "false") {
        value
    } else {
        scalar::write(&value)
    }
}

fn starts_field(line: &str) -> bool {
    split_key(line).is_some_and(|(key, _)| is_field(key))
}

fn is_field(key: &str) -> bool {
    field(key).is_some() || client_field(key).is_some()
}

fn is_rule(line: &Line) -> bool {
    let marks = || line.text.chars().filter(|c| !matches!(c, ' ' | '\t'));
    line.indent() == 0
        && marks().count() >= 3
        && ['-', '_', '*'].iter().any(|mark| marks().all(|own| own == *mark))
}
