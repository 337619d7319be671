//! What a client holds of a skill once it has found and read the file.

use std::sync::Arc;

use super::field::{Seen, see};
use super::fields::listed_systems;
use super::{Cause, File, Loader, Reason, meaning, required};
use crate::document::Document;
use crate::spec::client::{Client, Outcome};
use crate::spec::clients::FROM_BODY;
use crate::text::{Edit, apply_edits};
use crate::workspace::{Skill, Workspace};

pub struct Loaded {
    /// What the content of the file gives rise to. Its name, its place and its body are left out.
    pub reasons: Vec<Reason>,
    /// `None` if the client gets none from the frontmatter.
    pub name: Option<String>,
    /// Before any limit cuts it. `None` if the client gets none from the frontmatter.
    pub description: Option<String>,
    /// The text of the body that the client lists for want of a description.
    pub stand_in: Option<String>,
    /// The operating systems that the client takes it to be for. Empty for all.
    pub systems: Vec<String>,
    /// Whether the file, or `agents/openai.yaml`, keeps it out of this client's list for the model.
    pub is_manual_only: bool,
    /// False where the client gets no field at all, whether or not it loads the skill.
    pub has_fields: bool,
    /// It loads, but is left out of the model's list for another reason than `is_manual_only`.
    pub is_hidden: bool,
}

/// One result for each of `clients`.
pub fn load(
    workspace: &Workspace,
    document: &Arc<Document>,
    skill: &Skill,
    clients: &[&'static Client],
) -> Vec<Loaded> {
    let file = File::new(*workspace, document, skill);
    let mut all = Vec::new();
    for client in clients {
        let mut loader = file.load(client);
        loader.reasons.retain(|reason| !matches!(reason.cause, Cause::FileName | Cause::Place));
        all.push(Loaded {
            name: name(&loader),
            description: description(&loader),
            stand_in: stand_in(&loader),
            systems: systems(&loader).unwrap_or_default(),
            is_manual_only: loader.is_manual_only,
            has_fields: loader.fields.is_some(),
            is_hidden: loader.is_hidden,
            reasons: loader.reasons,
        });
    }
    all
}

/// A field's text, given what the client does with other scalars and with collections.
fn text(loader: &Loader, key: &str, not_text: Outcome, collection: Outcome) -> Option<String> {
    let fields = loader.fields.as_ref()?;
    match see(fields, key) {
        Seen::Text(text) => Some(text.into()),
        Seen::NotText(_, text) if not_text == Outcome::Loads => Some(text.into()),
        Seen::Collection(_) if collection == Outcome::Loads => {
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
    Some(meaning::tidied(&text, rules.tidy))
}

fn stand_in(loader: &Loader) -> Option<String> {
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
