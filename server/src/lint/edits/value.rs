//! Converts a YAML value to a string, and replaces the value of an entry.

use crate::lint::context::Context;
use crate::syntax::yaml::scalar::{self, ScalarType};
use crate::syntax::yaml::{Entry, Node, Value};
use crate::text::lines::{line_at, line_ending};
use crate::text::{Edit, Span};

/// A scalar as it is spelled, a simple list as `a, b`, and anything else as JSON, with whether it
/// is JSON. `None` where an anchor, an alias, a tag or a syntax error is involved.
pub fn as_string(node: &Node) -> Option<(String, bool)> {
    if node
        .descendants()
        .iter()
        .any(|part| part.has_properties || part.is_alias() || part.is_broken())
    {
        return None;
    }
    if let Some(scalar) = node.scalar() {
        return Some((scalar.text.clone(), false));
    }
    let is_simple =
        |text: &&str| !text.is_empty() && *text == text.trim() && !text.contains([',', '\n']);
    let items: Option<Vec<&str>> =
        node.items().iter().map(|item| item.text().filter(is_simple)).collect();
    Some(match items.filter(|_| node.is_list()) {
        Some(items) => (items.join(", "), false),
        None => (json(node), true),
    })
}

/// Written by hand because a number must keep its spelling, and a map its repeated keys.
fn json(node: &Node) -> String {
    let string = |text: &str| serde_json::Value::from(text).to_string();
    match &node.value {
        Value::List { items, .. } => {
            format!("[{}]", items.iter().map(json).collect::<Vec<_>>().join(", "))
        }
        Value::Map { entries, .. } => {
            let pairs = entries
                .iter()
                .map(|entry| format!("{}: {}", string(&entry.key), json(&entry.value)));
            format!("{{{}}}", pairs.collect::<Vec<_>>().join(", "))
        }
        Value::Scalar(scalar) => match scalar.kind {
            ScalarType::Bool => scalar.text.to_lowercase(),
            ScalarType::Integer | ScalarType::Float
                if scalar.text.parse::<serde_json::Number>().is_ok() =>
            {
                scalar.text.clone()
            }
            ScalarType::Null => "null".into(),
            _ => string(&scalar.text),
        },
        Value::Alias(_) | Value::Broken => "null".into(),
    }
}

/// Replaces the entry's value with the one-line `written`. Comments in the old value move above the
/// entry.
pub fn replace_value(context: &Context, entry: &Entry, written: &str) -> Vec<Edit> {
    let (text, value) = (context.text, entry.value.span);
    let line = line_at(text, entry.key_span.start);
    if value.is_empty() {
        let colon = if text[..value.start].ends_with(':') { "" } else { ":" };
        return vec![Edit::insert(value.start, format!("{colon} {written}"))];
    }
    if value.end <= line.end() {
        return vec![Edit::replace(value, written)];
    }
    // After `? key`, the colon has a line of its own.
    let is_explicit = text[line.start..entry.key_span.start].trim_end().ends_with('?');
    let (start, colon) = if is_explicit { (value.start, "") } else { (entry.key_span.end, ": ") };
    let last = line_at(text, value.end);
    // A comment after a list's last item belongs to that item.
    let is_block_list = entry.value.is_list() && !entry.value.is_flow();
    let replaced = Span::new(start, if is_block_list { last.end() } else { value.end });
    let above = comment_lines(context, entry, replaced, line.indentation(), None);
    let keep_comments = (!above.is_empty()).then(|| Edit::insert(line.start, above));
    keep_comments
        .into_iter()
        .chain([Edit::replace(replaced, format!("{colon}{written}"))])
        .collect()
}

/// The comments within `span`, each on its own line. A comment beside a list item is prefixed with
/// that item.
pub(super) fn comment_lines(
    context: &Context,
    entry: &Entry,
    span: Span,
    indent: &str,
    except: Option<&Span>,
) -> String {
    let (text, items) = (context.text, entry.value.items());
    let mut lines = String::new();
    for comment in
        context.yaml().comments_in(span).iter().filter(|comment| Some(*comment) != except)
    {
        let line = line_at(text, comment.start);
        let before = &items[..items.partition_point(|item| item.span.start < comment.start)];
        let item = before
            .last()
            .filter(|item| item.span.start >= line.start && item.span.end <= comment.start);
        let written = comment.of(text);
        // A suppression comment must stay unchanged to keep working.
        let kept = match item.filter(|_| !written.contains("skill-lsp:")) {
            Some(item) => format!("# {}: {}", item.span.of(text), written[1..].trim_start()),
            None => written.into(),
        };
        lines.extend([indent, &kept, line_ending(text)]);
    }
    lines
}

/// Sets the entry to the string `new`, and keeps the old quoting style where possible.
pub fn set_text(context: &Context, entry: &Entry, new: &str) -> Vec<Edit> {
    match entry.value.text_span(context.text).filter(|span| !span.is_empty()) {
        Some(span) if scalar::is_safe_bare(new) && !new.contains(['"', '\'', '\\']) => {
            vec![Edit::replace(span, new)]
        }
        _ => replace_value(context, entry, &scalar::write(new)),
    }
}
