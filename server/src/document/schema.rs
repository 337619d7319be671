//! Which keys may stand where in a document's YAML.

use super::{Document, Role};
use crate::spec::client_fields::CLIENT_FIELDS;
use crate::spec::fields::FIELDS;
use crate::spec::forma;
use crate::spec::shape::Key;

/// The keys of the map that `path` leads to. Lists on the way take no step of their own.
pub fn keys_under(document: &Document, role: Role, path: &[&str]) -> Vec<&'static Key> {
    if !path.is_empty() {
        return key_at(document, role, path).iter().flat_map(|key| key.shape.keys()).collect();
    }
    // A nearly empty file is assumed to be in the format that its name suggests.
    let is_ours = || document.is_recognized() || document.yaml().entries().len() < 2;
    match role {
        Role::SkillFile => FIELDS.iter().chain(&*CLIENT_FIELDS).collect(),
        Role::Guideline => forma::GUIDELINE.keys().iter().collect(),
        Role::Cases | Role::Evals | Role::OpenAi if is_ours() => {
            document.format.shape().iter().flat_map(|shape| shape.keys()).collect()
        }
        _ => Vec::new(),
    }
}

fn key_at(document: &Document, role: Role, path: &[&str]) -> Option<&'static Key> {
    let (last, parents) = path.split_last()?;
    keys_under(document, role, parents).into_iter().find(|key| key.name == *last)
}
