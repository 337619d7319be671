//! Edits of `skill-lsp.toml` that keep its layout and its comments.

use toml::de::DeTable;

use crate::syntax::frontmatter::text_start;
use crate::text::lines::{line_at, line_ending, lines_in};
use crate::text::{Edit, Span};

/// Adds `item` to the top-level list `key`. `None` if the TOML is invalid.
pub fn add_to_list(text: &str, key: &str, item: &str) -> Option<Edit> {
    // A JSON string is a TOML string too.
    let (item, ending) = (serde_json::Value::from(item).to_string(), line_ending(text));
    let table = DeTable::parse(text).ok()?;
    let Some(list) = table.get_ref().get(key) else {
        // Insert at the top: below a table's header, the key would belong to that table.
        let start = text_start(text);
        let schema = lines_in(text, Span::new(start, text.len())).next();
        let schema =
            schema.filter(|line| line.text.starts_with("#:schema") && line.next > line.end());
        let at = schema.map_or(start, |line| line.next);
        return Some(Edit::insert(at, format!("{key} = [{item}]{ending}")));
    };
    let Some(last) = list.get_ref().as_array()?.last().map(|last| last.span()) else {
        return Some(Edit::insert(list.span().start + 1, item));
    };
    let line = line_at(text, last.start);
    if line.content_start() < last.start {
        return Some(Edit::insert(last.end, format!(", {item}")));
    }
    // Insert before the last item's line, so that a trailing comment stays beside its item.
    Some(Edit::insert(line.start, format!("{}{item},{ending}", line.indentation())))
}
