//! Rules of indentation that our parser relaxes, as PyYAML does, so that the values are still read:
//! later lines of a quoted or bracketed value must be indented, and a key never with a tab.

use super::diagnosis::{EntryContext, SyntaxError, tab_before, unindented_lines};
use super::tree::{Node, Style, Value};
use crate::text::Span;
use crate::text::lines::{line_at, lines_in};

/// One error for each misindented value, and for each line with a tab.
pub fn misindented(text: &str, root: &Node) -> Vec<SyntaxError> {
    let mut errors = Vec::new();
    visit(text, root, 0, &mut errors);
    errors
}

fn visit(text: &str, node: &Node, level: usize, errors: &mut Vec<SyntaxError>) {
    match &node.value {
        Value::Map { entries, flow: false } => {
            for entry in entries {
                errors.extend(tab_before(text, entry.key_span.start, level));
                if is_open_ended(text, &entry.value) {
                    let indent = key_column(text, entry.key_span.start);
                    let entry_context = EntryContext { key: entry.key.clone(), level, indent };
                    errors.extend(check(text, &entry.value, entry_context));
                }
                visit(text, &entry.value, level + 1, errors);
            }
        }
        Value::List { items, flow: false } => {
            for item in items {
                if is_open_ended(text, item) {
                    let indent = line_at(text, node.span.start).indent();
                    errors.extend(check(
                        text,
                        item,
                        EntryContext { key: String::new(), level, indent },
                    ));
                }
                visit(text, item, level + 1, errors);
            }
        }
        _ => {}
    }
}

fn is_open_ended(text: &str, node: &Node) -> bool {
    let is_quoted = matches!(&node.value, Value::Scalar(scalar) if scalar.style == Style::Quoted);
    (is_quoted || node.is_flow()) && node.span.of(text).contains(['\n', '\r'])
}

/// Where the entry starts: after any dashes, but before a `?`, a tag or an anchor.
fn key_column(text: &str, key: usize) -> usize {
    let before = &text[line_at(text, key).start..key];
    before.len() - before.trim_start_matches([' ', '-']).len()
}

fn check(text: &str, value: &Node, entry_context: EntryContext) -> Option<SyntaxError> {
    let mut lines = Vec::new();
    for line in lines_in(text, value.span).skip(1) {
        let spaces = line.text.len() - line.text.trim_start_matches(' ').len();
        // Parsers take a last bracket below its key, and it is a common way to write JSON.
        let is_last_bracket = line.content().len() == 1 && line.end() == value.span.end;
        let is_exempt = value.is_flow()
            && (line.content().starts_with('#')
                || (is_last_bracket && spaces == entry_context.indent));
        if spaces <= entry_context.indent && !line.is_blank() && !is_exempt {
            lines.push(Span::new(line.start + spaces, line.end()));
        }
    }
    unindented_lines(text, value.span, &lines, entry_context)
}
