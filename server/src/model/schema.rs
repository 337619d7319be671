//! Which keys may stand where in a document's YAML.

use super::{Role, Subject, evals};
use crate::spec::client_fields::CLIENT_FIELDS;
use crate::spec::fields::FIELDS;
use crate::spec::forma;
use crate::spec::shape::{Key, Shape};

/// The keys of the map that `path` leads to. Lists on the way take no step of their own.
pub fn keys_under(subject: &Subject, path: &[&str]) -> Vec<&'static Key> {
    match (subject.role, path) {
        (Role::SkillFile, []) => FIELDS.iter().chain(CLIENT_FIELDS).collect(),
        (Role::Guideline, []) => forma::GUIDELINE.keys().iter().collect(),
        (Role::Cases | Role::Evals | Role::OpenAi, []) => {
            let document = &subject.document;
            // A file that has only just been begun is given the benefit of the doubt.
            let is_ours = evals::is_recognized(document) || document.yaml().entries().len() < 2;
            document
                .format
                .shape()
                .filter(|_| is_ours)
                .map_or(&[][..], Shape::keys)
                .iter()
                .collect()
        }
        (_, []) => Vec::new(),
        _ => key_at(subject, path).map_or(&[][..], |key| key.shape.keys()).iter().collect(),
    }
}

pub fn key_at(subject: &Subject, path: &[&str]) -> Option<&'static Key> {
    let (last, parents) = path.split_last()?;
    keys_under(subject, parents).into_iter().find(|key| key.name == *last)
}
