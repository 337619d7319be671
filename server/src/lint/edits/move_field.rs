//! Moves a top-level field under `metadata`, with its comments. Each move is verified by parsing
//! the result.

use super::value::{as_string, comment_lines};
use super::verify::EditVerifier;
use crate::lint::context::Context;
use crate::lint::heuristics::fields::may_be_prose;
use crate::lint::{Applicability, Fix};
use crate::syntax::yaml::Entry;
use crate::syntax::yaml::Style;
use crate::syntax::yaml::scalar::{self};
use crate::text::lines::Line;
use crate::text::lines::{line_at, line_before, line_ending, lines_in};
use crate::text::words::code;
use crate::text::{Edit, Span};

pub fn move_under_metadata(context: &Context, entry: &Entry) -> Option<Fix> {
    let frontmatter =
        context.document.frontmatter().filter(|frontmatter| frontmatter.close.is_some())?;
    let verifier = EditVerifier::new(context, entry, frontmatter.yaml)?;
    let yaml = context.yaml();
    let (string, is_json) = as_string(&entry.value)?;
    let occurrences = |key: &str| yaml.entries().iter().filter(|entry| entry.key == key).count();
    let line = line_at(context.text, entry.key_span.start);
    let starts_line = line.content_start() == entry.key_span.start;
    // In `issue: #12` YAML reads the value as a comment. Moving an empty string would hide that.
    let is_cut_short =
        entry.value.string().is_none() && yaml.accidental_comment(context.text, entry).is_some();
    if !starts_line
        || is_cut_short
        || yaml.root.as_ref()?.is_flow()
        || occurrences(&entry.key) > 1
        || occurrences("metadata") > 1
    {
        return None;
    }
    let field = FieldMove::new(context, entry, frontmatter.yaml, string);
    let (insertions, is_exclusive) = field.insertions(yaml.entry("metadata"))?;
    let mut candidates =
        insertions.into_iter().map(|edits| [edits, vec![Edit::delete(field.lines)]].concat());
    let edits = candidates.find(|edits| verifier.is_valid_move(edits, &field.string))?;
    let suffix = if is_json { " as JSON text" } else { "" };
    let title = format!("Move {} under `metadata`{suffix}", code(&entry.key));
    // No search can show that nothing reads the key where it is now.
    let fix =
        Fix { moves_field: true, is_exclusive, ..Fix::new(Applicability::Unsafe, title, edits) };
    Some(if may_be_prose(context.text, entry) { fix.manual() } else { fix })
}

/// Deletes a top-level field. Its comments stay.
pub fn remove_field(context: &Context, entry: &Entry) -> Option<Vec<Edit>> {
    let verifier = EditVerifier::new(context, entry, context.document.frontmatter()?.yaml)?;
    let (text, yaml) = (context.text, context.yaml());
    let line = line_at(text, entry.key_span.start);
    let is_plain = line.content_start() == entry.key_span.start
        && !yaml.root.as_ref()?.is_flow()
        && as_string(&entry.value).is_some();
    let lines = Span::new(line.start, line_at(text, entry.span().end).next);
    let comments = comment_lines(context, entry, lines, line.indentation(), None);
    let edits = vec![Edit::replace(lines, comments)];
    let is_single = yaml.entries().iter().filter(|other| other.key == entry.key).count() == 1;
    (is_plain && is_single && verifier.is_valid_removal(&edits)).then_some(edits)
}

/// The end of the field's lines. Comments below it count if they are indented, or are lines of its
/// list or map that were commented out.
fn end_of_field(context: &Context, entry: &Entry) -> usize {
    let text = context.text;
    let (indent, end) =
        (line_at(text, entry.key_span.start).indent(), line_at(text, entry.span().end).next);
    let belongs = |line: &Line| {
        let comment = line.content().strip_prefix('#');
        comment.is_some_and(|comment| {
            line.indent() > indent
                || (entry.value.is_list() && comment.trim_start().starts_with("- "))
                || (entry.value.scalar().is_none() && comment.starts_with("  "))
        })
    };
    let below = lines_in(text, Span::new(end, text.len())).filter(|line| !line.is_blank());
    below.take_while(belongs).last().map_or(end, |line| line.next)
}

struct FieldMove<'a, 'c> {
    context: &'a Context<'c>,
    entry: &'a Entry,
    frontmatter: Span,
    /// The field's value after the move.
    string: String,
    /// The field's lines, with its comments above and below.
    lines: Span,
    indent: usize,
    ending: &'static str,
}

impl<'a, 'c> FieldMove<'a, 'c> {
    fn new(context: &'a Context<'c>, entry: &'a Entry, frontmatter: Span, string: String) -> Self {
        let text = context.text;
        let first = line_at(text, entry.key_span.start);
        let lines_above = std::iter::successors(line_before(text, first.start), |line| {
            line_before(text, line.start)
        });
        let comments_above = lines_above.take_while(|line| {
            let is_comment =
                !context.yaml().comments_in(Span::sized(line.content_start(), 1)).is_empty();
            let is_for_file =
                ["ignore-file", "yaml-language-server"].iter().any(|word| line.text.contains(word));
            is_comment && line.indent() <= first.indent() && !is_for_file
        });
        let previous =
            context.yaml().entries().iter().rfind(|other| other.key_span.start < first.start);
        let floor = previous.map_or(0, |previous| end_of_field(context, previous));
        let start =
            comments_above.take_while(|line| line.start >= floor).last().unwrap_or(first).start;
        let lines = Span::new(start, end_of_field(context, entry));
        Self {
            context,
            entry,
            frontmatter,
            string,
            lines,
            indent: first.indent(),
            ending: line_ending(text),
        }
    }

    /// Candidate edits that add the field, in order of preference, and whether they create the map.
    fn insertions(&self, metadata: Option<&Entry>) -> Option<(Vec<Vec<Edit>>, bool)> {
        let text = self.context.text;
        let nested = self.indent + self.indentation_step();
        let Some(metadata) = metadata else {
            let after_last = line_at(text, self.frontmatter.trim_end(text).end).next;
            let header = format!("{}metadata:{}", " ".repeat(self.indent), self.ending);
            return Some((
                self.in_block(&[after_last, self.frontmatter.end], nested, &header),
                true,
            ));
        };
        let map = &metadata.value;
        if (map.has_properties && map.entries().is_empty())
            || map.is_alias()
            || !(map.is_map() || map.is_null())
            || map.entry(&self.entry.key).is_some()
        {
            return None;
        }
        let after = line_at(text, metadata.span().end).next;
        match map.entries() {
            [] if self.context.yaml().comments_in(metadata.span()).is_empty() => {
                let colon = metadata.key_span.end + text[metadata.key_span.end..].find(':')? + 1;
                let mut candidates = self.in_block(&[after], nested, "");
                for edits in &mut candidates {
                    edits.push(Edit::delete(Span::new(colon, map.span.end.max(colon))));
                }
                Some((candidates, true))
            }
            [] => None,
            [.., last] if map.is_flow() => Some((vec![self.in_flow(metadata, last)], false)),
            [first, ..] => {
                let first = line_at(text, first.key_span.start);
                Some((self.in_block(&[after, first.start], first.indent(), ""), false))
            }
        }
    }

    fn in_block(&self, offsets: &[usize], indent: usize, header: &str) -> Vec<Vec<Edit>> {
        let forms = self.as_written(indent).into_iter().chain([self.as_quoted(indent)]);
        let at_each_offset = |form: String| {
            offsets.iter().map(move |&at| vec![Edit::insert(at, format!("{header}{form}"))])
        };
        forms.flat_map(at_each_offset).collect()
    }

    /// The field's own lines, reindented. `None` unless the value is a string.
    fn as_written(&self, indent: usize) -> Option<String> {
        // YAML 1.1 readers take more bare words for numbers, dates and booleans.
        self.entry.value.scalar().filter(|value| {
            value.style != Style::Plain || scalar::is_string_when_bare(&value.text)
        })?;
        let text = self.context.text;
        let shift = " ".repeat(indent.checked_sub(self.indent)?);
        let shifted = lines_in(text, self.lines).flat_map(|line| {
            [if line.text.is_empty() { "" } else { &shift }, &text[line.start..line.next]]
        });
        Some(shifted.collect())
    }

    fn as_quoted(&self, indent: usize) -> String {
        let text = self.context.text;
        let key_line = line_at(text, self.entry.key_span.start);
        let beside = self.context.yaml().comments_in(key_line.span()).first();
        let trailing =
            beside.map_or("", |comment| &text[text[..comment.start].trim_end().len()..comment.end]);
        let (key, value) = (self.entry.key_span.of(text), scalar::quote_readably(&self.string));
        let line = format!("{}{key}: {value}{trailing}{}", " ".repeat(indent), self.ending);
        self.comment_lines(indent, beside) + &line
    }

    fn in_flow(&self, metadata: &Entry, last: &Entry) -> Vec<Edit> {
        let text = self.context.text;
        let last_line = line_at(text, last.key_span.start);
        let gap = match last_line.content_start() == last.key_span.start {
            true => format!("{}{}", self.ending, last_line.indentation()),
            false => " ".into(),
        };
        // Some clients read a flow map as JSON, so a map that is valid JSON must stay valid.
        let is_bare = !last.key_span.of(text).starts_with('"')
            && self.entry.key.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
        let key = if is_bare {
            self.entry.key_span.of(text).to_string()
        } else {
            scalar::quote(&self.entry.key)
        };
        vec![
            Edit::insert(
                line_at(text, metadata.key_span.start).start,
                self.comment_lines(self.indent, None),
            ),
            Edit::insert(last.span().end, format!(",{gap}{key}: {}", scalar::quote(&self.string))),
        ]
    }

    fn comment_lines(&self, indent: usize, except: Option<&Span>) -> String {
        comment_lines(self.context, self.entry, self.lines, &" ".repeat(indent), except)
    }

    /// How far the file indents a nested map.
    fn indentation_step(&self) -> usize {
        let blocks = self
            .context
            .yaml()
            .entries()
            .iter()
            .filter(|entry| !entry.value.is_flow() && !entry.value.is_alias());
        let nested = blocks.filter_map(|entry| entry.value.entries().first()).next();
        nested.map_or(2, |entry| {
            line_at(self.context.text, entry.key_span.start)
                .indent()
                .saturating_sub(self.indent)
                .max(1)
        })
    }
}
