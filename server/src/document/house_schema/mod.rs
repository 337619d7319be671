//! A repository's JSON Schema for the frontmatter. The `jsonschema` crate validates; this module
//! tells which fields the schema declares, and places and words its errors.

mod fields;
mod violations;
mod wording;

use jsonschema::error::ValidationErrorKind;
use jsonschema::{ReferencingError, Retrieve, ValidationError, Validator};
use serde_json::Value;
pub use violations::{Violation, ViolationKind, is_near};

use crate::config::Pattern;
use crate::spec::shape::{Key, Shape};
use crate::text::words::{code, one_line, printable, shorten};

pub struct HouseSchema {
    validator: Validator,
    /// The declared keys, as a `Shape::Map`.
    fields: Shape,
    /// The top-level `patternProperties`.
    key_patterns: Vec<Pattern>,
}

impl HouseSchema {
    /// `uri` is where the schema lies. The error completes "The schema cannot be used:".
    pub fn compile(
        schema: &Value,
        uri: &str,
        files: impl Retrieve + 'static,
    ) -> Result<Self, String> {
        let options = jsonschema::options()
            .with_base_uri(uri)
            .with_retriever(files)
            .should_validate_formats(true);
        let validator = options.build(schema).map_err(|error| describe_fault(&error))?;
        let inlined = options.dereference(schema).map_err(|error| describe_reference(&error))?;
        Ok(Self {
            validator,
            fields: Shape::Map(fields::keys(&[&inlined])),
            key_patterns: fields::key_patterns(&inlined),
        })
    }

    /// The declared keys of the map that `path` leads to. Lists on the way take no step of their own.
    pub fn keys_under(&self, path: &[&str]) -> &[Key] {
        path.iter().try_fold(&self.fields, |shape, name| shape.child(name)).map_or(&[], Shape::keys)
    }

    pub fn key_at(&self, path: &[&str]) -> Option<&Key> {
        let (last, parents) = path.split_last()?;
        self.keys_under(parents).iter().find(|key| key.name == *last)
    }

    /// `key` is a top-level key, or `metadata.KEY`, which counts only if its type is declared.
    pub fn declares(&self, key: &str) -> bool {
        match key.strip_prefix("metadata.") {
            Some(nested) => self
                .key_at(&["metadata", nested])
                .is_some_and(|key| !matches!(key.shape, Shape::Any)),
            None => {
                self.key_at(&[key]).is_some()
                    || self.key_patterns.iter().any(|pattern| pattern.is_match(key))
            }
        }
    }
}

fn describe_fault(error: &ValidationError) -> String {
    const MAX_CHARACTERS: usize = 200;
    if let ValidationErrorKind::Referencing(error) = error.kind() {
        return describe_reference(error);
    }
    let cause = match (wording::demand(error), error.instance().as_str()) {
        (Some(demand), Some(text)) => format!("{} must {demand}", code(text)),
        (Some(demand), None) => format!("the value must {demand}"),
        (None, _) => printable(&shorten(&one_line(&error.to_string()), MAX_CHARACTERS)).into(),
    };
    match error.instance_path().as_str() {
        "" => cause,
        pointer => format!("at {}, {cause}", code(pointer)),
    }
}

fn describe_reference(error: &ReferencingError) -> String {
    match error {
        ReferencingError::Unretrievable { source, .. } => source.to_string(),
        ReferencingError::PointerToNowhere { pointer } => {
            format!("a `$ref` leads to {}, which it does not have", code(pointer))
        }
        other => printable(&one_line(&other.to_string())).into(),
    }
}
