//! The result of one client loading a skill file.

use super::field_value::{FieldValue, field_value};
use super::fields::listed_systems;
use super::state::Loader;
use super::{altered, required};
use crate::compat::verdict::{Cause, Reason};
use crate::spec::clients::FROM_BODY;
use crate::spec::outcome::Outcome;
use crate::text::{Edit, apply_edits};

pub struct Loaded {
    /// Only reasons from the frontmatter, and not from the file's name or body.
    pub reasons: Vec<Reason>,
    /// `None` if the client gets none from the frontmatter.
    pub name: Option<String>,
    /// Before truncation. `None` if the client gets no description from the frontmatter.
    pub description: Option<String>,
    /// The text of the body that the client lists when there is no description.
    pub fallback_description: Option<String>,
    /// The operating systems that the client limits the skill to. Empty for all.
    pub systems: Vec<String>,
    /// Whether the frontmatter or `agents/openai.yaml` asks that only a person starts the skill.
    pub is_manual_only: bool,
    /// False where the client gets no field at all, whether or not it loads the skill.
    pub has_fields: bool,
    /// The skill loads but is not listed for the model, for a reason other than `is_manual_only`.
    pub is_hidden: bool,
}

impl Loaded {
    pub(super) fn new(mut loader: Loader) -> Self {
        loader.reasons.retain(|reason| reason.cause != Cause::FileName);
        Self {
            name: name(&loader),
            description: description(&loader),
            fallback_description: fallback_description(&loader),
            systems: systems(&loader).unwrap_or_default(),
            is_manual_only: loader.is_manual_only,
            has_fields: loader.fields.is_some(),
            is_hidden: loader.is_hidden,
            reasons: loader.reasons,
        }
    }
}

/// A field's text, given what the client does with other scalars and with collections.
fn text(loader: &Loader, key: &str, not_text: Outcome, collection: Outcome) -> Option<String> {
    let fields = loader.fields.as_ref()?;
    match field_value(fields, key) {
        FieldValue::Text(text) => Some(text.into()),
        FieldValue::NotText(_, text) if not_text == Outcome::Loads => Some(text.into()),
        FieldValue::Collection(_) if collection == Outcome::Loads => {
            Some(fields.text(fields.get(key)?).into())
        }
        _ => None,
    }
}

fn name(loader: &Loader) -> Option<String> {
    let rules = &loader.client.name;
    let name = text(loader, "name", rules.not_text, rules.collection)?;
    Some(name.trim().replace(|c| rules.replaced.contains(c), "-"))
}

fn description(loader: &Loader) -> Option<String> {
    let rules = &loader.client.description;
    let mut text = text(loader, "description", rules.not_text, rules.collection)?;
    if matches!(rules.tag, Outcome::Loses(_)) {
        text = apply_edits(&text, &required::tags(&text).map(Edit::delete).collect::<Vec<_>>());
    }
    Some(altered::normalized(&text, rules.normalization))
}

fn fallback_description(loader: &Loader) -> Option<String> {
    let is_from_body = match loader.fields {
        None => loader.client.description.missing == FROM_BODY,
        Some(_) => {
            loader.reasons.iter().any(|reason| reason.loss.map(Outcome::Loses) == Some(FROM_BODY))
        }
    };
    if !is_from_body {
        return None;
    }
    let mut lines =
        loader.file.document.body().lines().map(|line| line.trim_start_matches('#').trim());
    lines.find(|line| !line.is_empty()).map(String::from)
}

fn systems(loader: &Loader) -> Option<Vec<String>> {
    let fields = loader.fields.as_ref()?;
    let value = fields.get(loader.client.fields.systems?)?;
    Some(listed_systems(fields, value).into_iter().map(String::from).collect())
}
