//! What a schema's keyword demands, in plain words.

use jsonschema::error::{TypeKind, ValidationErrorKind as Kind};
use jsonschema::{JsonType, ValidationError};
use serde_json::Value;

use crate::text::words::{code, count, join};

const MAX_CHOICES_LISTED: usize = 12;

/// Words that follow "must". `None` for an error that is not about one value as a whole.
pub fn demand(error: &ValidationError) -> Option<String> {
    let counted =
        |bound, limit: &u64, noun| format!("have {bound} {}", count(*limit as usize, noun));
    if let Some(choices) = choices(error) {
        return Some(format!("be {}", list_choices(&choices)));
    }
    Some(match error.kind() {
        Kind::Type { kind: TypeKind::Single(only) } => format!("be {}", type_name(*only)),
        Kind::Type { kind: TypeKind::Multiple(all) } => {
            format!("be {}", join(all.iter().map(type_name), "or"))
        }
        Kind::Pattern { pattern } => format!("match the pattern {}", code(pattern)),
        Kind::Format { format } => format!("be {}", format_name(format)),
        Kind::MinLength { limit } => counted("at least", limit, "character"),
        Kind::MaxLength { limit } => counted("at most", limit, "character"),
        Kind::MinItems { limit } => counted("at least", limit, "item"),
        Kind::MaxItems { limit } => counted("at most", limit, "item"),
        Kind::AdditionalItems { limit } => counted("at most", &(*limit as u64), "item"),
        Kind::MinProperties { limit } => counted("at least", limit, "key"),
        Kind::MaxProperties { limit } => counted("at most", limit, "key"),
        Kind::MinContains { limit } => {
            counted("at least", limit, "item") + " of the kind that the schema asks for"
        }
        Kind::MaxContains { limit } => {
            counted("at most", limit, "item") + " of the kind that the schema limits"
        }
        Kind::Contains => "have an item of the kind that the schema asks for".into(),
        Kind::Minimum { limit } => format!("be at least {limit}"),
        Kind::Maximum { limit } => format!("be at most {limit}"),
        Kind::ExclusiveMinimum { limit } => format!("be more than {limit}"),
        Kind::ExclusiveMaximum { limit } => format!("be less than {limit}"),
        Kind::MultipleOf { multiple_of } => format!("be a multiple of {multiple_of}"),
        Kind::UniqueItems => "have each item only once".into(),
        Kind::Required { property } => format!("have {}", value(property)),
        Kind::Not { schema } => format!("not {}", forbidden(schema)),
        Kind::OneOfMultipleValid { .. } => {
            "have only one of the forms that the schema allows".into()
        }
        Kind::AnyOf { context } | Kind::OneOfNotValid { context } => {
            let of_branch = |errors: &Vec<ValidationError>| {
                let first =
                    errors.first().filter(|first| first.instance_path() == error.instance_path());
                demand(first?)
            };
            let mut demands: Vec<String> = context.iter().map(of_branch).collect::<Option<_>>()?;
            demands.dedup();
            demands.join(", or ")
        }
        _ => return None,
    })
}

/// The allowed values, if the error is that the value is none of them.
pub fn choices<'a>(error: &'a ValidationError) -> Option<Vec<&'a Value>> {
    match error.kind() {
        Kind::Enum { options } => Some(options.as_array()?.iter().collect()),
        Kind::Constant { expected_value } => Some(vec![expected_value]),
        Kind::AnyOf { context } | Kind::OneOfNotValid { context } => {
            let of_branch = |errors: &'a Vec<ValidationError>| {
                errors
                    .iter()
                    .filter(|own| own.instance_path() == error.instance_path())
                    .find_map(choices)
            };
            Some(context.iter().map(of_branch).collect::<Option<Vec<_>>>()?.concat())
        }
        _ => None,
    }
}

pub fn list_choices(choices: &[&Value]) -> String {
    let mut listed: Vec<String> =
        choices.iter().take(MAX_CHOICES_LISTED).map(|choice| value(choice)).collect();
    if choices.len() > MAX_CHOICES_LISTED {
        listed.push(format!("one of {} more", choices.len() - MAX_CHOICES_LISTED));
    }
    join(listed, "or")
}

fn value(value: &Value) -> String {
    value.as_str().map_or_else(|| code(&value.to_string()), code)
}

fn forbidden(schema: &Value) -> String {
    let values = |keyword: &str| {
        schema[keyword].as_array().map(|all| all.iter().map(value).collect::<Vec<_>>())
    };
    let pattern =
        schema.get("pattern").map(|pattern| format!("match the pattern {}", value(pattern)));
    (pattern.or(schema.get("const").map(|only| format!("be {}", value(only)))))
        .or(values("enum").map(|all| format!("be {}", join(all, "or"))))
        .or(values("required").map(|all| format!("have {} together", join(all, "and"))))
        .unwrap_or("have this form".into())
}

fn type_name(name: JsonType) -> &'static str {
    match name {
        JsonType::Array => "a list",
        JsonType::Boolean => "`true` or `false`",
        JsonType::Integer => "a whole number",
        JsonType::Null => "empty",
        JsonType::Number => "a number",
        JsonType::Object => "a map",
        JsonType::String => "a string",
    }
}

fn format_name(format: &str) -> String {
    match format {
        "date" => "a date such as `2030-12-31`".into(),
        "date-time" => "a date and time such as `2030-12-31T23:59:00Z`".into(),
        "email" => "an email address".into(),
        "uri" => "a whole URL".into(),
        "regex" => "a valid regular expression".into(),
        other => format!("in the format {}", code(other)),
    }
}

/// Whether the error is about a type, and `value` has one of the types that are allowed.
pub fn allows_type(error: &ValidationError, value: &Value) -> bool {
    let fits = |allowed: JsonType| {
        allowed == JsonType::from(value) || (allowed == JsonType::Integer && value.is_i64())
    };
    match error.kind() {
        Kind::Type { kind: TypeKind::Single(only) } => fits(*only),
        Kind::Type { kind: TypeKind::Multiple(all) } => all.iter().any(fits),
        _ => false,
    }
}
