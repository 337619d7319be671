//! The text that a new skill starts from, with the fields and sections that its repository requires.

use crate::spec::fields::field;
use crate::spec::shape::{Key, Shape};
use crate::syntax::yaml::scalar;
use crate::workspace::settings::Settings;

pub enum Part<'a> {
    Text(String),
    /// The value of a required field that has no default, which the author must write.
    Blank(&'a Key),
}

/// The lines of the frontmatter after `name` and `description`.
pub fn required_fields(settings: &Settings) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    let keys = settings.house_schema().map_or(&[][..], |schema| schema.keys_under(&[]));
    for key in
        keys.iter().filter(|key| key.required && field(&key.name).is_none_or(|own| !own.required))
    {
        add_field(key, "", &mut parts);
    }
    parts
}

fn add_field<'a>(key: &'a Key, indent: &str, parts: &mut Vec<Part<'a>>) {
    let start = format!("{indent}{}:", scalar::write(&key.name));
    match (&key.default, &key.shape) {
        (Some(default), _) => parts.push(Part::Text(format!("{start} {default}\n"))),
        (None, Shape::Map(keys)) if keys.iter().any(|key| key.required) => {
            parts.push(Part::Text(start + "\n"));
            keys.iter()
                .filter(|key| key.required)
                .for_each(|key| add_field(key, &format!("{indent}  "), parts));
        }
        (None, _) => parts.extend([Part::Text(start), Part::Blank(key), Part::Text("\n".into())]),
    }
}

/// The required headings, each after a blank line.
pub fn required_sections(settings: &Settings) -> String {
    let sections = settings.house.required_sections.as_deref().unwrap_or_default();
    sections.iter().map(|section| format!("\n{}\n", section.heading())).collect()
}
