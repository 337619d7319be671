//! Compares a key or a value with what the schema allows, and repairs a slip.

use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind as Kind;
use serde_json::Value;

use super::fields::as_yaml;
use super::wording;
use crate::document::shape_check::{MismatchFix, quote_as_written};
use crate::syntax::yaml::Node;
use crate::text::words::{code, only, thousands};
use crate::text::{Edit, typos};

/// A clause about the value as it is, and the repair of a near miss. `source` is the document's text.
pub fn compare(
    source: &str,
    node: &Node,
    error: &ValidationError,
    choices: Option<Vec<&Value>>,
) -> (String, Option<MismatchFix>) {
    let misread = || {
        format!(
            ", but YAML reads this as {}",
            if node.string().is_some() { "a string" } else { node.describe() }
        )
    };
    let text = node.text().unwrap_or_default();
    if node.is_null() {
        return (", but it is empty".into(), None);
    }
    if let Some(choices) = choices.filter(|_| node.scalar().is_some()) {
        let spelling =
            |choice: &Value| choice.as_str().map_or_else(|| choice.to_string(), String::from);
        let same = choices.iter().find(|choice| spelling(choice) == text);
        let meant = same.or_else(|| {
            only(choices.iter().filter(|choice| is_near_value(text, &spelling(choice))))
        });
        let found = if same.is_some() { misread() } else { format!(", not {}", code(text)) };
        return (found, meant.map(|choice| MismatchFix::Use(as_yaml(choice))));
    }
    match error.kind() {
        Kind::Type { .. }
            if error.instance().is_f64() && wording::allows_type(error, &0.into()) =>
        {
            (format!(", not {}", code(text)), None)
        }
        Kind::Type { .. } => (misread(), retype(source, node, error)),
        Kind::MinLength { .. } | Kind::MaxLength { .. } => {
            (format!(", but has {}", thousands(text.chars().count())), None)
        }
        _ => Default::default(),
    }
}

fn retype(source: &str, node: &Node, error: &ValidationError) -> Option<MismatchFix> {
    let Some(string) = node.string() else {
        let edit = quote_as_written(source, node);
        return edit
            .filter(|_| wording::allows_type(error, &Value::from("")))
            .map(MismatchFix::Quote);
    };
    if let Some(switch) = node.lenient_bool().filter(|_| wording::allows_type(error, &true.into()))
    {
        return Some(MismatchFix::Use(switch.to_string()));
    }
    let bare: Value =
        string.parse().ok().filter(|bare: &Value| bare.is_number() || bare.is_boolean())?;
    wording::allows_type(error, &bare)
        .then(|| MismatchFix::Unquote(Edit::replace(node.span, string.trim())))
}

/// Whether `written` is a slip for the key `meant`. In a short key, one other letter makes another word.
pub fn is_near(written: &str, meant: &str) -> bool {
    let is_long_and_close = meant.len() >= 8
        && !meant.contains(char::is_numeric)
        && typos::edit_distance(written, meant, 1).is_some();
    typos::is_typo_of(written, meant) || typos::is_swap(written, meant) || is_long_and_close
}

/// Like `is_near`, and one other letter counts too, since the value is wrong anyway. Another digit does not.
fn is_near_value(written: &str, meant: &str) -> bool {
    let is_one_letter_off =
        typos::edit_distance(&written.to_lowercase(), &meant.to_lowercase(), 1).is_some();
    let is_slip = is_near(written, meant) || (meant.len() > 3 && is_one_letter_off);
    written.eq_ignore_ascii_case(meant) || (is_slip && !meant.contains(char::is_numeric))
}
