//! A repository's JSON Schema for the frontmatter. The `jsonschema` crate validates; this module
//! tells which fields the schema declares, and places and words its errors.

mod fields;
mod near_miss;
mod violations;
mod wording;

use jsonschema::error::ValidationErrorKind;
use jsonschema::{ReferencingError, Retrieve, ValidationError, Validator};
pub use near_miss::is_near;
use serde_json::Value;
pub use violations::{Violation, ViolationKind};

use crate::spec::shape::{Key, Shape};
use crate::text::words::{code, one_line, printable, shorten};

pub struct HouseSchema {
    validator: Validator,
    /// The schema with what each `$ref` leads to in its place.
    inlined: Value,
    /// The declared keys, as a `Shape::Map`.
    fields: Shape,
    /// Each accepts the top-level keys of one of the `patternProperties`.
    key_patterns: Vec<Validator>,
    /// The same for the keys under `metadata` that are given a type.
    metadata_patterns: Vec<Validator>,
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
            metadata_patterns: fields::metadata_patterns(&inlined),
            inlined,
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

    /// The `description` nearest to the keyword that failed, within the schema of its field.
    fn advice(&self, error: &ValidationError) -> Option<&str> {
        let path = error.evaluation_path().as_str().replace("/$ref", "");
        let field_start = path.rfind("/properties/").map_or(0, |at| at + "/properties".len());
        let parents = path.rmatch_indices('/').map(|(end, _)| &path[..end]);
        parents
            .take_while(|parent| parent.len() > field_start)
            .find_map(|parent| self.inlined.pointer(parent)?["description"].as_str())
    }

    /// `key` is a top-level key, or `metadata.KEY`, which counts only if its type is declared.
    pub fn declares(&self, key: &str) -> bool {
        let matches = |patterns: &[Validator], key: &str| {
            patterns.iter().any(|pattern| pattern.is_valid(&key.into()))
        };
        match key.strip_prefix("metadata.") {
            Some(nested) => {
                self.key_at(&["metadata", nested])
                    .is_some_and(|key| !matches!(key.shape, Shape::Any))
                    || matches(&self.metadata_patterns, nested)
            }
            None => self.key_at(&[key]).is_some() || matches(&self.key_patterns, key),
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
