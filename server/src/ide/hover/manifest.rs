//! The hover on a key of a manifest: its meaning, and which clients insist on what.

use crate::spec::clients::labels;
use crate::spec::manifest_schema::{Constraint, Field};
use crate::syntax::json::Json;
use crate::text::Span;
use crate::workspace::FileContext;

pub fn at(file: &FileContext, offset: usize) -> Option<(Span, String)> {
    let manifest = file.document.manifest();
    let (mut value, mut keys) = (&manifest.json, Vec::new());
    loop {
        let has_cursor = |inner: &&Json| inner.span.has_cursor(offset);
        if value.is_list() {
            value = value.items().iter().find(has_cursor)?;
            continue;
        }
        let member = value
            .members()
            .iter()
            .find(|own| own.key_span.has_cursor(offset) || has_cursor(&&own.value))?;
        keys.push(member.key.as_str());
        if member.key_span.has_cursor(offset) {
            return Some((member.key_span, describe(manifest.kind.field_at(&keys)?)));
        }
        value = &member.value;
    }
}

pub fn describe(field: &Field) -> String {
    let mut text = format!("**{}**: {}\n\n{}", field.name, field.value.describe(), field.doc);
    if !field.required_by.is_empty() && field.required_for.is_empty() {
        text += &format!("\n\nRequired by {}.", labels(field.required_by));
    }
    for (constraint, clients) in field.constraints {
        if !matches!(
            constraint,
            Constraint::Reserved(_)
                | Constraint::Closed
                | Constraint::MaxLength(_)
                | Constraint::NotEmpty
        ) {
            text += &format!("\n\nFor {}, it {}.", labels(clients), constraint.complaint());
        }
    }
    text
}
