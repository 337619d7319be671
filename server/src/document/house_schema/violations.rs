//! Puts each of the validator's errors on the key or value that causes it.

use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind as Kind;
use serde_json::{Value, json};

use super::near_miss::{self, is_near};
use super::{HouseSchema, wording};
use crate::document::Document;
use crate::document::shape_check::MismatchFix;
use crate::spec::limits::FINDINGS_PER_FILE;
use crate::spec::shape::Key;
use crate::syntax::data;
use crate::syntax::yaml::{self, Entry, Node};
use crate::text::Span;
use crate::text::words::{code, only};
use rustc_hash::FxHashSet;

pub struct Violation<'a> {
    pub span: Span,
    pub message: String,
    pub kind: ViolationKind<'a>,
    /// What the schema says about the field, if that helps.
    pub doc: Option<&'a str>,
}

pub enum ViolationKind<'a> {
    /// A required key is absent from this map. The path is that of the key.
    Missing(Option<&'a Node>, Vec<String>),
    /// The value at this path is too long.
    TooLong(String),
    WrongType(Option<MismatchFix>),
    Other(Option<MismatchFix>),
}

/// The value that an error is about.
struct Subject<'a> {
    /// `None` for empty frontmatter.
    node: Option<&'a Node>,
    /// The keys on the way to the value.
    path: Vec<&'a str>,
    /// The value's key, or that of its list, or the opening fence.
    key_span: Span,
    is_item: bool,
}

struct Collector<'a> {
    schema: &'a HouseSchema,
    document: &'a Document,
    found: Vec<Violation<'a>>,
}

impl HouseSchema {
    pub fn violations<'a>(&'a self, document: &'a Document) -> Vec<Violation<'a>> {
        let mut collector = Collector { schema: self, document, found: Vec::new() };
        match document.yaml().root.as_ref().map_or(Some(json!({})), data::typed) {
            Some(fields) => self
                .validator
                .iter_errors(&fields)
                .take(FINDINGS_PER_FILE)
                .for_each(|error| collector.add(&error)),
            None => collector.push(
                document.first_line(),
                "The frontmatter's aliases make it too large to hold against the schema".into(),
                None,
            ),
        }
        let mut found = collector.found;
        // A misspelled key is both missing and unknown.
        found.sort_by(|a, b| (a.span, &a.message).cmp(&(b.span, &b.message)));
        found.dedup_by(|a, b| a.span == b.span && a.message == b.message);
        // The list of allowed values tells their type too.
        let is_type = |own: &Violation| matches!(own.kind, ViolationKind::WrongType(_));
        let others: FxHashSet<Span> =
            found.iter().filter(|own| !is_type(own)).map(|own| own.span).collect();
        found.retain(|own| !is_type(own) || !others.contains(&own.span));
        found
    }
}

impl<'a> Collector<'a> {
    fn add(&mut self, error: &ValidationError) {
        let subject = self.locate(error);
        let entry = |key: &str| subject.node?.entry(key);
        match error.kind() {
            _ if subject.node.is_some_and(Node::is_broken) => {}
            Kind::Required { property } => {
                self.add_missing(&subject, property.as_str().unwrap_or_default())
            }
            Kind::AdditionalProperties { unexpected }
            | Kind::UnevaluatedProperties { unexpected } => {
                for entry in unexpected.iter().filter_map(|key| entry(key)) {
                    self.add_unexpected(&subject, entry, error);
                }
            }
            Kind::PropertyNames { error } => {
                let key = error.instance().as_str().unwrap_or_default();
                let demand =
                    wording::demand(error).unwrap_or("be one that the schema allows".into());
                let span = entry(key).map_or(subject.key_span, |entry| entry.key_span);
                self.push(span, format!("The key {} must {demand}", code(key)), None);
            }
            Kind::FalseSchema if !subject.is_item => {
                self.add_forbidden(subject.key_span, &subject.name())
            }
            Kind::Not { schema } if schema.as_object().is_some_and(|not| not.is_empty()) => {
                self.add_forbidden(subject.key_span, &subject.name())
            }
            Kind::Not { schema } if !forbidden_keys(schema).is_empty() => {
                for entry in forbidden_keys(schema).iter().filter_map(|key| entry(key)) {
                    self.add_forbidden(entry.key_span, &code(&entry.key));
                }
            }
            Kind::AnyOf { context } | Kind::OneOfNotValid { context }
                if wording::choices(error).is_none() =>
            {
                self.add_alternatives(error, context)
            }
            _ => self.add_wrong_value(error, wording::choices(error)),
        }
    }

    /// Reports on the one alternative that the value's type, or a field that tells them apart, selects.
    fn add_alternatives(
        &mut self,
        error: &ValidationError,
        branches: &[Vec<ValidationError<'static>>],
    ) {
        let is_wrong_type = |own: &ValidationError| {
            matches!(own.kind(), Kind::Type { .. }) && own.instance_path() == error.instance_path()
        };
        let mut branches: Vec<_> =
            branches.iter().filter(|errors| !errors.iter().any(is_wrong_type)).collect();
        let is_choice_like = |own: &ValidationError, other: &ValidationError| {
            own.instance_path() == other.instance_path() && wording::choices(own).is_some()
        };
        let all = || branches.iter().copied().flatten();
        let refusing = |field: &ValidationError| {
            branches
                .iter()
                .filter(|errors| errors.iter().any(|own| is_choice_like(own, field)))
                .count()
        };
        if let Some(field) = all().find(|own| {
            is_choice_like(own, own) && branches.len() > 1 && refusing(own) + 1 >= branches.len()
        }) {
            if refusing(field) == branches.len() {
                let choices = all()
                    .filter(|own| is_choice_like(own, field))
                    .filter_map(wording::choices)
                    .flatten();
                return self.add_wrong_value(field, Some(choices.collect()));
            }
            branches.retain(|errors| !errors.iter().any(|own| is_choice_like(own, field)));
        }
        match branches[..] {
            [meant] => meant.iter().for_each(|error| self.add(error)),
            _ => self.add_wrong_value(error, None),
        }
    }

    fn locate(&self, error: &ValidationError) -> Subject<'a> {
        let fence = self.document.frontmatter().map(|frontmatter| frontmatter.open);
        let mut subject = Subject {
            node: self.document.yaml().root.as_ref(),
            path: Vec::new(),
            key_span: fence.unwrap_or_default(),
            is_item: false,
        };
        for step in error.instance_path().as_str().split('/').skip(1) {
            let Some(node) = subject.node else { break };
            if let Some(entry) = node.entry(&step.replace("~1", "/").replace("~0", "~")) {
                subject.path.push(&entry.key);
                (subject.node, subject.key_span, subject.is_item) =
                    (Some(&entry.value), entry.key_span, false);
            } else if let Some(item) =
                step.parse().ok().and_then(|index: usize| node.items().get(index))
            {
                let first_key = item.entries().first().map(|entry| entry.key_span);
                (subject.node, subject.key_span, subject.is_item) =
                    (Some(item), first_key.unwrap_or(subject.key_span), true);
            }
        }
        subject
    }

    fn add_missing(&mut self, subject: &Subject<'a>, key: &str) {
        let entries = subject.node.map_or(&[][..], Node::entries);
        let is_typo = |entry: &&Entry| {
            self.declared(subject, &entry.key).is_none() && is_near(&entry.key, key)
        };
        if let Some(entry) = entries.iter().find(is_typo) {
            return self.add_misspelled(entry, key);
        }
        let message = match subject.path.is_empty() {
            true => format!("The required field {} is missing", code(key)),
            false => format!("{} must have {}", subject.name(), code(key)),
        };
        let path = subject.path.iter().copied().chain([key]).map(String::from).collect();
        self.found.push(Violation {
            span: subject.key_span,
            message,
            kind: ViolationKind::Missing(subject.node, path),
            doc: self.declared(subject, key).map(|key| &*key.doc),
        });
    }

    fn add_unexpected(&mut self, subject: &Subject<'a>, entry: &Entry, error: &ValidationError) {
        // A key whose value fails is also unevaluated.
        if matches!(error.kind(), Kind::UnevaluatedProperties { .. })
            && self.found.iter().any(|own| entry.span().covers(own.span))
        {
            return;
        }
        let declared = self.schema.keys_under(&subject.path).iter().map(|key| key.name.as_str());
        let mut absent =
            declared.filter(|name| subject.node.is_none_or(|map| map.entry(name).is_none()));
        match absent.find(|name| is_near(&entry.key, name)) {
            Some(meant) => self.add_misspelled(entry, meant),
            None => self.add_forbidden(entry.key_span, &code(&entry.key)),
        }
    }

    fn add_forbidden(&mut self, key_span: Span, name: &str) {
        self.push(key_span, format!("{name} is not allowed here"), None);
    }

    fn add_misspelled(&mut self, entry: &Entry, meant: &str) {
        let message = format!("{} is not a known field", code(&entry.key));
        self.push(entry.key_span, message, Some(MismatchFix::Use(yaml::scalar::write(meant))));
    }

    /// `choices` are the allowed values, if the schema lists them.
    fn add_wrong_value(&mut self, error: &ValidationError, choices: Option<Vec<&Value>>) {
        let subject = self.locate(error);
        let demand = choices
            .as_ref()
            .map(|choices| format!("be {}", wording::list_choices(choices)))
            .or_else(|| wording::demand(error));
        let demand = demand.unwrap_or("have one of the forms that the schema allows".into());
        let (found, repair) = subject
            .node
            .map(|node| near_miss::compare(&self.document.text, node, error, choices))
            .unwrap_or_default();
        let is_marked_at_key = |node: &Node| {
            node.span.is_empty()
                || (node.scalar().is_none() && !node.is_flow())
                || subject.path.is_empty()
        };
        self.found.push(Violation {
            span: subject
                .node
                .filter(|node| !is_marked_at_key(node))
                .map_or(subject.key_span, |node| node.span),
            message: format!("{} must {demand}{found}", subject.name()),
            doc: self.schema.advice(error).filter(|_| repair.is_none()),
            kind: match error.kind() {
                Kind::MaxLength { .. } => ViolationKind::TooLong(subject.path.join(".")),
                Kind::Type { .. } => ViolationKind::WrongType(repair),
                _ => ViolationKind::Other(repair),
            },
        });
    }

    fn declared(&self, subject: &Subject, key: &str) -> Option<&'a Key> {
        self.schema.keys_under(&subject.path).iter().find(|declared| declared.name == key)
    }

    fn push(&mut self, span: Span, message: String, repair: Option<MismatchFix>) {
        self.found.push(Violation { span, message, kind: ViolationKind::Other(repair), doc: None });
    }
}

impl Subject<'_> {
    fn name(&self) -> String {
        match code(&self.path.join(".")) {
            _ if self.path.is_empty() => "The frontmatter".into(),
            name if self.is_item => format!("An item of {name}"),
            name => name,
        }
    }
}

/// The keys that a `not` forbids, each on its own.
fn forbidden_keys(not: &Value) -> Vec<&str> {
    let branches = not["anyOf"].as_array().map_or(std::slice::from_ref(not), Vec::as_slice);
    let bare = branches
        .iter()
        .map(|branch| branch.as_object().filter(|keywords| keywords.len() == 1)?.get("required"));
    bare.map(|required| only(data::texts(required?))).collect::<Option<_>>().unwrap_or_default()
}
