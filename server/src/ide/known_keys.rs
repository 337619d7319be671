//! The keys that may stand in a file's YAML: the built-in ones, and those of the repository's schema.

use crate::document::house_schema::HouseSchema;
use crate::document::{Role, schema};
use crate::ide::markup;
use crate::spec::shape::{Key, Shape};
use crate::workspace::FileContext;

/// The keys of the map that `path` leads to. Their `doc` is Markdown.
pub fn under(file: &FileContext, path: &[&str]) -> Vec<Key> {
    let mut keys: Vec<Key> =
        schema::keys_under(&file.document, file.role, path).into_iter().cloned().collect();
    for declared in house_schema(file).map_or(&[][..], |schema| schema.keys_under(path)) {
        let doc = markup::message(&declared.doc);
        let Some(known) = keys.iter_mut().find(|key| key.name == declared.name) else {
            keys.push(Key { doc, ..declared.clone() });
            continue;
        };
        known.required |= declared.required;
        known.limit = known.limit.into_iter().chain(declared.limit).min();
        known.doc = format!("{doc}\n\n{}", known.doc).trim_start().into();
        if !matches!(declared.shape, Shape::Any | Shape::Text) {
            known.shape = declared.shape.clone();
        }
    }
    keys
}

pub fn at(file: &FileContext, path: &[&str]) -> Option<Key> {
    let (last, parents) = path.split_last()?;
    under(file, parents).into_iter().find(|key| key.name == *last)
}

/// The key as the repository's schema declares it.
pub fn declared<'a>(file: &'a FileContext, path: &[&str]) -> Option<&'a Key> {
    house_schema(file)?.key_at(path)
}

fn house_schema<'a>(file: &'a FileContext) -> Option<&'a HouseSchema> {
    file.settings.house_schema().filter(|_| file.role == Role::SkillFile)
}
