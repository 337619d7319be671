//! Applies `skill-lsp: ignore RULE` comments, and inserts them where they do not change the document.

use rustc_hash::FxHashSet;

use super::finding::Finding;
use crate::document::Document;
use crate::document::directives::{MARKER, directives};
use crate::syntax::fences::Fence;
use crate::syntax::markdown::{LinkKind, RegionKind};
use crate::syntax::yaml::{Node, Value};
use crate::text::Edit;
use crate::text::lines::{line_at, line_before, line_ending};

pub(super) struct Suppressions<'a> {
    document: &'a Document,
    /// A line, or `None` for the file, and a rule, or `*` for all.
    silenced: FxHashSet<(Option<usize>, &'a str)>,
}

impl<'a> Suppressions<'a> {
    pub fn of(document: &'a Document) -> Self {
        let mut silenced = FxHashSet::default();
        for directive in directives(document) {
            let line = document.lines().line_of(directive.verb.start);
            let lines = match directive.verb.of(&document.text) {
                "ignore" => vec![Some(line), Some(line + 1)],
                "ignore-file" => vec![None],
                _ => continue,
            };
            let named = directive.rules.iter().map(|rule| rule.of(&document.text));
            for rule in named.chain(directive.rules.is_empty().then_some("*")) {
                silenced.extend(lines.iter().map(|line| (*line, rule)));
            }
        }
        Self { document, silenced }
    }

    pub fn covers(&self, finding: &Finding) -> bool {
        if self.silenced.is_empty() {
            return false;
        }
        let line_of = |offset| Some(self.document.lines().line_of(offset));
        let start = finding.span.start;
        let lines = [None, line_of(start), line_of(start_of_block(self.document, start))];
        let mut names = finding.aliases.iter().copied().chain([finding.rule.name, "*"]);
        names.any(|name| lines.iter().any(|line| self.silenced.contains(&(*line, name))))
    }
}

/// A comment cannot go inside a code block or a YAML value, so a comment above covers the whole
/// block.
fn start_of_block(document: &Document, offset: usize) -> usize {
    if offset < document.body_start() {
        return document
            .yaml()
            .root
            .as_ref()
            .and_then(|root| start_of_entry(root, offset))
            .unwrap_or(offset);
    }
    let code = document
        .markdown()
        .region_at(offset)
        .filter(|region| region.kind != RegionKind::Destination);
    code.map_or(offset, |region| region.span.start)
}

fn start_of_entry(node: &Node, offset: usize) -> Option<usize> {
    match &node.value {
        Value::Map { entries, flow: false } => {
            let entry = entries[..entries.partition_point(|entry| entry.key_span.start <= offset)]
                .last()?;
            let start = start_of_entry(&entry.value, offset).unwrap_or(entry.key_span.start);
            (offset <= entry.span().end || entry.value.scalar().is_some()).then_some(start)
        }
        Value::List { items, flow: false } => start_of_entry(
            items[..items.partition_point(|item| item.span.start <= offset)].last()?,
            offset,
        ),
        _ => None,
    }
}

/// The edit that suppresses `finding` on its line.
pub fn ignore_here(document: &Document, finding: &Finding) -> Option<Edit> {
    let text = &document.text;
    let directive = format!("{MARKER} ignore {}", rule_names(finding));
    let start = start_of_block(document, finding.span.start);
    let line = line_at(text, start);
    // Extend a comment above: a second comment would separate the first from the line that it
    // covers.
    let above = |comment: String| match end_of_rules_above(document, line.start) {
        Some(end) => Edit::insert(end, format!(", {}", rule_names(finding))),
        None => Edit::insert(
            line.start,
            format!("{}{comment}{}", line.indentation(), line_ending(text)),
        ),
    };
    if start < document.body_start() {
        let yaml =
            document.yaml_span().filter(|yaml| yaml.contains(start) && has_comments(document))?;
        let mut broken_values = document.yaml().errors.iter().map(|error| error.value);
        let is_in_value =
            broken_values.any(|value| value.start < line.start && line.start < value.end);
        return (line.start >= yaml.start && !is_in_value).then(|| above(format!("# {directive}")));
    }
    // A line of its own would split a paragraph, a list or a table.
    let markdown = document.markdown();
    let end = line.span().trim_end(text).end;
    let needs_own_line = markdown.region_at(start).is_some_and(|region| region.span.end > end)
        || markdown.region_at(end).is_some()
        || Fence::on(line).is_some()
        || text[..end].ends_with('\\')
        || markdown.headings.iter().any(|heading| heading.span.touches(line.span()))
        || markdown
            .links
            .iter()
            .any(|link| link.kind == LinkKind::Definition && link.span.touches(line.span()));
    let comment = format!("<!-- {directive} -->");
    if !needs_own_line {
        return Some(Edit::insert(end, format!(" {comment}")));
    }
    // In an indented code block the comment would be more code.
    let is_indented_code = line.indent() >= 4 && !line.content().starts_with(['`', '~']);
    if is_indented_code || (line.start == 0 && document.has_byte_order_mark()) {
        return None;
    }
    Some(above(comment))
}

/// The end of the rule list in an `ignore` comment that is alone on the previous line.
fn end_of_rules_above(document: &Document, line_start: usize) -> Option<usize> {
    let line = line_before(&document.text, line_start)?;
    let mut on_line =
        directives(document).into_iter().filter(|found| line.span().covers(found.verb));
    let directive = on_line.find(|found| found.verb.of(&document.text) == "ignore")?;
    let is_alone = line.content().starts_with('#') || line.content().starts_with("<!--");
    Some(directive.rules.last().filter(|_| is_alone)?.end)
}

/// The edit that silences the finding's rule in the whole file.
pub fn ignore_in_file(document: &Document, finding: &Finding) -> Option<Edit> {
    let directive = format!("{MARKER} ignore-file {}", rule_names(finding));
    let ending = line_ending(&document.text);
    match document.yaml_span() {
        Some(yaml) if has_comments(document) => {
            Some(Edit::insert(yaml.start, format!("# {directive}{ending}")))
        }
        None if document.format.is_markdown() => {
            Some(Edit::insert(document.body_start(), format!("<!-- {directive} -->{ending}")))
        }
        _ => None,
    }
}

/// With only its own rule silenced, a merged finding would come back under the other's name.
fn rule_names(finding: &Finding) -> String {
    match finding.merged_with {
        Some(other) => format!("{}, {}", finding.rule.name, other.name),
        None => finding.rule.name.into(),
    }
}

fn has_comments(document: &Document) -> bool {
    let is_json = document.path.extension().is_some_and(|extension| extension == "json");
    let is_read = !document.has_oversized_frontmatter() && document.yaml().too_deep.is_none();
    !is_json
        && is_read
        && document
            .frontmatter()
            .is_none_or(|frontmatter| frontmatter.yaml.start > frontmatter.open.end)
}
