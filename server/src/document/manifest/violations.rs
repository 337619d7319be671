//! Checks a manifest's JSON against its fields. One pass serves all clients.

use crate::spec::manifest_schema::{ClientIds, Constraint, Field, Type};
use crate::syntax::json::{self, Json, JsonValue, Member};
use crate::text::words::{code, did_you_mean};
use crate::text::{Edit, Span, typos};

#[derive(Clone, Debug)]
pub struct Violation {
    pub kind: ViolationKind,
    pub span: Span,
    /// The field that it is about.
    pub field: &'static str,
    /// What is wrong, as a sentence without its full stop.
    pub message: String,
    pub refused_by: ClientIds,
    pub repair: Option<Repair>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ViolationKind {
    Syntax,
    Missing,
    Misspelled,
    Null,
    Type,
    Constraint(&'static Constraint),
}

#[derive(Clone, Debug)]
pub struct Repair {
    pub edit: Edit,
    /// The edit keeps what the author wrote, and guesses nothing.
    pub is_safe: bool,
}

impl Repair {
    pub fn guess(span: Span, written: impl Into<String>) -> Self {
        Self { edit: Edit::replace(span, written), is_safe: false }
    }

    /// Puts `./` before the path in `value`, unless that could not help.
    pub fn add_prefix(value: &Json) -> Option<Self> {
        let path =
            value.text().filter(|path| !path.is_empty() && !path.starts_with(['/', '~', '$']))?;
        let edit = Edit::replace(value.span, json::quote(&format!("./{path}")));
        (!path.contains("..") && !path.contains(['\\', ':']))
            .then_some(Self { edit, is_safe: true })
    }
}

pub fn of_syntax(text: &str, json: &Json) -> Option<Violation> {
    let (mut span, mut message) = json::first_error(text).or_else(|| {
        let message = format!("A manifest must be an object, but this is {}", json.describe());
        (!json.is_object()).then(|| (json.report_span(), message))
    })?;
    let mut repair = None;
    if let Some(before) = text[..span.start].trim_end().strip_suffix(',')
        && text[span.start..].starts_with(['}', ']'])
        && json.is_present()
    {
        (span, message) =
            (Span::sized(before.len(), 1), "JSON allows no comma after the last item".into());
        repair = Some(Repair { edit: Edit::delete(span), is_safe: true });
    }
    Some(Violation {
        kind: ViolationKind::Syntax,
        span,
        field: "",
        message,
        refused_by: &[],
        repair,
    })
}

/// In the order of the text.
pub fn find(text: &str, object: &Json, fields: &'static [Field]) -> Vec<Violation> {
    let mut checker = Checker { text, found: Vec::new() };
    if object.is_object() {
        checker.object(object, fields, None);
    }
    checker.found.sort_by_key(|violation| violation.span);
    checker.found
}

struct Checker<'a> {
    text: &'a str,
    found: Vec<Violation>,
}

impl Checker<'_> {
    fn object(&mut self, object: &Json, fields: &'static [Field], parent: Option<&'static Field>) {
        let mut absent: Vec<&'static Field> = Vec::new();
        for field in fields {
            match object.member(field.name) {
                Some(member) => self.value(&member.value, &field.value, field, false),
                None => absent.push(field),
            }
        }
        let required_by = |field: &Field| {
            let source = object.get("source").text().unwrap_or_default();
            let applies = field.required_for.is_empty() || field.required_for.contains(&source);
            if applies { field.required_by } else { &[] }
        };
        let mut constraints = parent.into_iter().flat_map(|parent| parent.constraints);
        let closed = constraints.find(|(constraint, _)| *constraint == Constraint::Closed);
        let is_unknown = |member: &&Member| fields.iter().all(|field| field.name != member.key);
        for member in object.members().iter().filter(is_unknown) {
            let meant = absent.iter().position(|field| is_misspelling(member, field));
            let span = Span::new(member.key_span.start + 1, member.key_span.end.max(2) - 1);
            let span = if self.text[member.key_span.start..].starts_with('"') {
                span
            } else {
                member.key_span
            };
            if let Some(meant) = meant.map(|index| absent.remove(index)) {
                self.found.push(Violation {
                    kind: ViolationKind::Misspelled,
                    span,
                    field: meant.name,
                    message: format!(
                        "{} is not a key here{}",
                        code(&member.key),
                        did_you_mean(Some(meant.name))
                    ),
                    refused_by: closed.map_or(required_by(meant), |(_, clients)| clients),
                    repair: Some(Repair::guess(span, meant.name)),
                });
            } else if let Some((constraint, refused_by)) = closed {
                let message = format!("{} {}", code(&member.key), constraint.complaint());
                let kind = ViolationKind::Constraint(constraint);
                self.found.push(Violation {
                    kind,
                    span,
                    field: "",
                    message,
                    refused_by,
                    repair: None,
                });
            }
        }
        let subject = match parent {
            None => "The manifest".into(),
            Some(Field { value: Type::List(_), .. }) => "This entry".into(),
            Some(parent) => code(parent.name),
        };
        for field in absent.into_iter().filter(|field| !required_by(field).is_empty()) {
            self.found.push(Violation {
                kind: ViolationKind::Missing,
                span: object.report_span(),
                field: field.name,
                message: format!("{subject} has no `{}`", field.name),
                refused_by: field.required_by,
                repair: None,
            });
        }
    }

    fn value(&mut self, value: &Json, wanted: &'static Type, field: &'static Field, is_item: bool) {
        match (matching_type(value, wanted), &value.value) {
            (None, _) => self.mismatch(value, wanted, field, is_item),
            (Some(Type::Object(fields)), _) => self.object(value, fields, Some(field)),
            (Some(Type::List(item)), JsonValue::List(items)) => {
                items.iter().for_each(|each| self.value(each, item, field, true));
            }
            (_, JsonValue::String(text)) => self.constraints(value, text, field),
            _ => {}
        }
    }

    fn constraints(&mut self, value: &Json, text: &str, field: &'static Field) {
        for (constraint, refused_by) in field.constraints {
            // Anthropic's own marketplaces may have the names that are kept for them.
            let is_exempt = || {
                matches!(constraint, Constraint::Reserved(_))
                    && ["anthropic.com", "anthropics/"].iter().any(|sign| self.text.contains(sign))
            };
            if constraint.allows(text) || is_exempt() {
                continue;
            }
            let repair = match constraint {
                Constraint::Relative | Constraint::RelativeOrDot => Repair::add_prefix(value),
                Constraint::OneOf(words) => typos::nearest(text, words.iter().copied())
                    .map(|word| Repair::guess(value.span, json::quote(word))),
                _ => None,
            };
            let subject = code(if text.is_empty() { field.name } else { text });
            self.found.push(Violation {
                kind: ViolationKind::Constraint(constraint),
                span: value.report_span(),
                field: field.name,
                message: format!("{subject} {}", constraint.complaint()),
                refused_by,
                repair,
            });
        }
    }

    fn mismatch(
        &mut self,
        value: &Json,
        wanted: &'static Type,
        field: &'static Field,
        is_item: bool,
    ) {
        let subject = if is_item { "Each item of " } else { "" };
        let is_null = matches!(value.value, JsonValue::Null) && !is_item;
        let written = value.span.of(self.text);
        let converted = match (&value.value, wanted) {
            (JsonValue::Number, Type::Text) => Some(json::quote(written)),
            (JsonValue::String(text), Type::Bool) => {
                Some(text.clone()).filter(|text| text == "true" || text == "false")
            }
            (JsonValue::String(_), Type::List(Type::Text)) => Some(format!("[{written}]")),
            (JsonValue::String(_), Type::Object([first, ..])) if first.name == "name" => {
                Some(format!("{{ \"name\": {written} }}"))
            }
            (JsonValue::Object(_), Type::Folder | Type::Path | Type::Text) => {
                let inner = value.get(if matches!(wanted, Type::Text) { "url" } else { "path" });
                inner.text().map(json::quote)
            }
            _ => None,
        };
        self.found.push(Violation {
            kind: if is_null { ViolationKind::Null } else { ViolationKind::Type },
            span: value.report_span(),
            field: field.name,
            message: format!(
                "{subject}`{}` must be {}, but this is {}",
                field.name,
                wanted.describe(),
                value.describe()
            ),
            refused_by: field.typed_by,
            repair: converted.map(|converted| Repair::guess(value.span, converted)),
        });
    }
}

/// Manifests have many keys of other tools, so the value must fit the field too.
fn is_misspelling(member: &Member, field: &'static Field) -> bool {
    typos::is_typo_of(&member.key, field.name)
        && matching_type(&member.value, &field.value).is_some()
}

/// The alternative of `wanted` that is of the value's kind.
fn matching_type(value: &Json, wanted: &'static Type) -> Option<&'static Type> {
    match (wanted, &value.value) {
        (Type::Either(types), _) => types.iter().find_map(|each| matching_type(value, each)),
        (Type::Any, _)
        | (Type::Text | Type::Folder | Type::Path, JsonValue::String(_))
        | (Type::Bool, JsonValue::Bool(_))
        | (Type::List(_), JsonValue::List(_))
        | (Type::Object(_), JsonValue::Object(_)) => Some(wanted),
        _ => None,
    }
}
