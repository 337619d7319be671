//! Validates a YAML value against a `Shape`, with the type coercion of a particular program.

use crate::spec::shape::{Key, Shape};
use crate::syntax::yaml::scalar::{self, ScalarType};
use crate::syntax::yaml::{Entry, Node, Scalar, Style, Value};
use crate::text::typos;
use crate::text::words::{self, code};
use crate::text::{Edit, Span};

/// Aliases can make a small file a huge tree.
const MAX_NODES_VISITED: usize = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coercion {
    /// Frontmatter, as the most lenient client reads it.
    Lenient,
    /// PyYAML into pydantic: strings must be strings, while numbers and booleans are coerced.
    Pydantic,
    /// serde_yaml into structs: any scalar is a string, and any value may be empty.
    Serde,
    /// YAML 1.2 types, exactly.
    Exact,
}

#[derive(Debug)]
pub struct Mismatch {
    pub kind: MismatchKind,
    pub span: Span,
    pub message: String,
    pub repair: Option<MismatchFix>,
}

#[derive(Clone, Debug)]
pub enum MismatchFix {
    Quote(Edit),
    Unquote(Edit),
    /// The key or value that was most likely meant.
    Use(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MismatchKind {
    Value,
    MissingKey,
    /// `true` if the key is a likely typo of an absent key.
    UnknownKey(bool),
}

/// Checks `node`. Messages call the node `name`, and findings about an empty node point at `mark`.
pub fn check(
    text: &str,
    node: &Node,
    shape: &Shape,
    name: &str,
    empty_span: Span,
    coercion: Coercion,
) -> Vec<Mismatch> {
    let mut checker = Checker { text, coercion, found: Vec::new(), visits_left: MAX_NODES_VISITED };
    checker.value(node, shape, name, empty_span);
    checker.found
}

pub fn check_entry(text: &str, entry: &Entry, shape: &Shape, coercion: Coercion) -> Vec<Mismatch> {
    check(text, &entry.value, shape, &code(&entry.key), entry.key_span, coercion)
}

struct Checker<'a> {
    text: &'a str,
    coercion: Coercion,
    found: Vec<Mismatch>,
    visits_left: usize,
}

impl Checker<'_> {
    fn value(&mut self, node: &Node, shape: &Shape, name: &str, empty_span: Span) {
        self.visits_left = self.visits_left.saturating_sub(1);
        if node.is_broken() || self.visits_left == 0 {
            return;
        }
        match self.matching_shape(node, shape) {
            None => self.mismatch(node, shape, name, empty_span),
            Some(Shape::Map(keys)) if node.is_map() => self.map(node, keys, name, empty_span),
            Some(Shape::MapOf(values)) => {
                for entry in node.entries() {
                    self.value(&entry.value, values, &code(&entry.key), entry.key_span);
                }
            }
            Some(Shape::List(items)) => {
                let name = format!("An item of {name}");
                for item in node.items() {
                    let first_key = item.entries().first().map(|entry| entry.key_span);
                    self.value(item, items, &name, first_key.unwrap_or(empty_span));
                }
            }
            Some(_) => {}
        }
    }

    fn map(&mut self, node: &Node, keys: &[Key], name: &str, empty_span: Span) {
        let absent = || keys.iter().filter(|key| node.entry(&key.name).is_none());
        let mut misspelled = Vec::new();
        for entry in node.entries().iter().filter(|entry| entry.key != "<<") {
            if let Some(key) = keys.iter().find(|key| key.name == entry.key) {
                self.value(&entry.value, &key.shape, &code(&key.name), entry.key_span);
                continue;
            }
            let meant = typos::nearest(&entry.key, absent().map(|key| key.name.as_str()));
            misspelled.extend(meant);
            let is_required = absent().any(|key| key.required && Some(key.name.as_str()) == meant);
            self.found.push(Mismatch {
                kind: if is_required {
                    MismatchKind::Value
                } else {
                    MismatchKind::UnknownKey(meant.is_some())
                },
                span: entry.key_span,
                message: format!("Unknown key {}{}", code(&entry.key), words::did_you_mean(meant)),
                repair: meant.map(|word| MismatchFix::Use(word.into())),
            });
        }
        for key in absent().filter(|key| key.required && !misspelled.contains(&key.name.as_str())) {
            let message = format!("{name} has no `{}`, which is required", key.name);
            self.found.push(Mismatch {
                kind: MismatchKind::MissingKey,
                span: empty_span,
                message,
                repair: None,
            });
        }
    }

    /// The alternative of `shape` that is of the node's kind.
    fn matching_shape<'s>(&self, node: &Node, shape: &'s Shape) -> Option<&'s Shape> {
        let fits = match shape {
            Shape::Either(shapes) => {
                return shapes.iter().find_map(|shape| self.matching_shape(node, shape));
            }
            _ if node.is_null() && self.coercion == Coercion::Serde => true,
            Shape::Any => true,
            Shape::Null => node.is_null(),
            Shape::List(_) => node.is_list(),
            Shape::Map(_) | Shape::MapOf(_) => node.is_map(),
            Shape::Text | Shape::Path => self.string(node).is_some(),
            Shape::OneOf(words) => {
                self.string(node).is_some_and(|text| words.iter().any(|word| word == text))
            }
            Shape::OneOfAnyCase(words) => {
                self.string(node).is_some_and(|text| words.contains(&text.trim().to_lowercase()))
            }
            Shape::Bool => self.is_bool(node),
            Shape::Integer => self.number(node).is_some_and(|number| number.fract() == 0.0),
            Shape::IntegerIn(low, high) => self
                .number(node)
                .filter(|_| low != high || node.string().is_none())
                .is_some_and(|number| {
                    number.fract() == 0.0 && (*low as f64..=*high as f64).contains(&number)
                }),
            Shape::Number => self.number(node).is_some(),
        };
        fits.then_some(shape)
    }

    fn string<'n>(&self, node: &'n Node) -> Option<&'n str> {
        match self.coercion {
            Coercion::Lenient | Coercion::Serde => node.text(),
            Coercion::Pydantic => node.text().filter(|_| node.kind() == Some(ScalarType::Text)),
            Coercion::Exact => node.string(),
        }
    }

    fn is_bool(&self, node: &Node) -> bool {
        match self.coercion {
            Coercion::Lenient => node.lenient_bool().is_some(),
            Coercion::Pydantic => {
                node.lenient_bool().is_some()
                    || matches!(node.text(), Some("y" | "n" | "t" | "f" | "Y" | "N"))
            }
            Coercion::Serde | Coercion::Exact => node.kind() == Some(ScalarType::Bool),
        }
    }

    fn number(&self, node: &Node) -> Option<f64> {
        match self.coercion {
            Coercion::Lenient | Coercion::Pydantic => {
                node.text()?.trim().replace('_', "").parse().ok()
            }
            Coercion::Serde | Coercion::Exact => {
                node.text().filter(|_| node.string().is_none())?.parse().ok()
            }
        }
    }

    fn fits_without_quotes(&self, node: &Node, shape: &Shape) -> bool {
        let Some(quoted) = node.scalar().filter(|scalar| scalar.style == Style::Quoted) else {
            return false;
        };
        let text = quoted.text.trim().to_string();
        let kind = match text.as_str() {
            "true" | "false" => ScalarType::Bool,
            number if number.parse::<i64>().is_ok() => ScalarType::Integer,
            number if number.parse::<serde_json::Number>().is_ok() => ScalarType::Float,
            _ => return false,
        };
        let bare = Node::new(node.span, Value::Scalar(Scalar { text, style: Style::Plain, kind }));
        !node.is_alias() && self.matching_shape(&bare, shape).is_some()
    }

    fn mismatch(&mut self, node: &Node, shape: &Shape, name: &str, empty_span: Span) {
        let span = if node.span.is_empty() { empty_span } else { node.span };
        let expected = shape.describe();
        let words = shape.choices();
        let (message, repair) = match node.text() {
            Some(text) if self.fits_without_quotes(node, shape) => (
                format!("{name} must be {expected}, but the quotes make this a string"),
                Some(MismatchFix::Unquote(Edit::replace(node.span, text.trim()))),
            ),
            Some(text) if !words.is_empty() => {
                let as_bool = node.lenient_bool().map(|value| if value { "true" } else { "false" });
                let meant = as_bool
                    .filter(|word| words.contains(word))
                    .or_else(|| typos::nearest(text, words.iter().copied()));
                let repair = meant.map(|word| MismatchFix::Use(word.into()));
                let mut message = format!("{name} must be {expected}, not {}", code(text));
                if words.contains(&text) {
                    message = format!(
                        "{name} must be {expected}, but YAML reads this as {}",
                        node.describe()
                    );
                }
                (message + &words::invisible_difference(text, meant.unwrap_or(text)), repair)
            }
            Some(text)
                if matches!(shape, Shape::IntegerIn(..))
                    || node.string().is_some() && node.kind() == Some(ScalarType::Text) =>
            {
                (format!("{name} must be {expected}, not {}", code(text)), None)
            }
            _ => {
                let wants_text = matches!(shape, Shape::Text | Shape::Path);
                let repair = quote_as_written(self.text, node).filter(|_| wants_text);
                let message = match node.is_null() {
                    true => format!("{name} must be {expected}, but it is empty"),
                    false => format!(
                        "{name} must be {expected}, but YAML reads this as {}",
                        node.describe()
                    ),
                };
                (message, repair.map(MismatchFix::Quote))
            }
        };
        self.found.push(Mismatch { kind: MismatchKind::Value, span, message, repair });
    }
}

/// Puts quotes around a one-line value that YAML reads as something other than text.
pub fn quote_as_written(text: &str, node: &Node) -> Option<Edit> {
    let written = node.span.of(text);
    let is_inline = node.scalar().is_some() || node.is_flow();
    let is_plain = !node.is_alias() && node.descendants().iter().all(|part| !part.has_properties);
    (is_inline && is_plain && !written.is_empty() && !written.contains(['\n', '\r']))
        .then(|| Edit::replace(node.span, scalar::quote(written)))
}
