//! Moves text to the end of the description, where every client reads it.

use super::move_field::remove_field;
use super::value::replace_value;
use crate::lint::context::Context;
use crate::lint::{Applicability, Fix};
use crate::spec::client_fields::TRIGGER_TEXT;
use crate::spec::limits;
use crate::syntax::yaml::scalar;
use crate::syntax::yaml::{Entry, Style};
use crate::text::Edit;
use crate::text::Span;
use crate::text::lines::line_at;

/// `None` unless `key` is the key of `when_to_use`, and a target ignores that field.
pub fn fold_trigger_text(context: &Context, key: Span) -> Option<Fix> {
    let yaml = context.yaml();
    let trigger = yaml.entry(TRIGGER_TEXT).filter(|entry| entry.key_span == key)?;
    let description = yaml.entries().iter().find(|entry| entry.key == "description")?;
    let is_ignored = context.settings.targets().iter().any(|target| !target.reads(TRIGGER_TEXT));
    let is_whole = [description, trigger].iter().all(|entry| {
        !entry.value.has_properties
            && !entry.value.is_alias()
            && yaml.accidental_comment(context.text, entry).is_none()
    });
    if !is_ignored || !is_whole || !yaml.errors.is_empty() {
        return None;
    }
    let (start, end) = (description.value.string()?.trim(), trigger.value.string()?.trim());
    let gap = if start.ends_with(['.', '!', '?', '。']) { " " } else { " - " };
    let folded = format!("{start}{gap}{end}");
    // The strictest client counts UTF-16 units.
    let fits = folded.encode_utf16().count() <= limits::DESCRIPTION;
    if start.is_empty() || end.is_empty() || start.contains(end) || !fits {
        return None;
    }
    let mut edits = remove_field(context, trigger)?;
    edits.extend(replace_value(context, description, &scalar::write(&folded)));
    Some(Fix::new(
        Applicability::Unsafe,
        format!("Fold `{TRIGGER_TEXT}` into `description`"),
        edits,
    ))
}

/// Makes the line of `entry`, which YAML takes for a field, the end of the description above it.
pub fn join_description(context: &Context, entry: &Entry) -> Option<Fix> {
    let (text, yaml) = (context.text, context.yaml());
    let description = yaml.entry("description").filter(|own| !own.value.has_properties)?;
    let (start, line) = (description.value.scalar()?, line_at(text, entry.key_span.start));
    if entry.span().end > line.end()
        || !yaml.comments_in(Span::new(description.key_span.start, line.end())).is_empty()
    {
        return None;
    }
    let edits = if start.style == Style::Block {
        let above = line_at(text, description.value.span.end);
        vec![Edit::insert(line.start, above.indentation())]
    } else {
        let whole = scalar::write(&format!("{} {}", start.text, line.text.trim()));
        let mut edits = replace_value(context, description, &whole);
        edits.push(Edit::delete(Span::new(line.start, line.next)));
        edits
    };
    Some(Fix::new(Applicability::Unsafe, "Make this line part of the description", edits))
}
