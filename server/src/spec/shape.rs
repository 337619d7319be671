//! A small schema language. One description drives checks, completion and hover.

#[derive(Clone, Debug)]
pub enum Shape {
    Any,
    Text,
    /// Text that names a file, relative to the skill's folder.
    Path,
    Bool,
    Integer,
    IntegerIn(i64, i64),
    Number,
    OneOf(Vec<String>),
    /// Like `OneOf`, in any letter case.
    OneOfAnyCase(Vec<String>),
    Null,
    List(Box<Shape>),
    Map(Vec<Key>),
    /// A map with keys of the author's choice.
    MapOf(Box<Shape>),
    Either(Vec<Shape>),
}

#[derive(Clone, Debug)]
pub struct Key {
    pub name: String,
    pub shape: Shape,
    pub required: bool,
    /// The maximum length of a text value, in code points.
    pub limit: Option<usize>,
    pub doc: String,
    /// The value to start from, as YAML.
    pub default: Option<String>,
}

impl Key {
    pub fn optional(name: &str, shape: Shape, doc: &str) -> Self {
        Self {
            name: name.into(),
            shape,
            required: false,
            limit: None,
            doc: doc.into(),
            default: None,
        }
    }

    pub fn required(name: &str, shape: Shape, doc: &str) -> Self {
        Self { required: true, ..Self::optional(name, shape, doc) }
    }

    pub fn at_most(self, limit: usize) -> Self {
        Self { limit: Some(limit), ..self }
    }
}

pub fn list(item: Shape) -> Shape {
    Shape::List(Box::new(item))
}

pub fn map_of(value: Shape) -> Shape {
    Shape::MapOf(Box::new(value))
}

pub fn one_of(values: &[&str]) -> Shape {
    Shape::OneOf(values.iter().map(|value| value.to_string()).collect())
}

impl Shape {
    /// The keys of this map, or of the maps in this list.
    pub fn keys(&self) -> &[Key] {
        match self {
            Self::Map(keys) => keys,
            Self::List(item) => item.keys(),
            Self::Either(shapes) => {
                shapes.iter().map(Self::keys).find(|keys| !keys.is_empty()).unwrap_or_default()
            }
            _ => &[],
        }
    }

    pub fn key(&self, name: &str) -> Option<&Key> {
        self.keys().iter().find(|key| key.name == name)
    }

    /// The shape of the value under `name`.
    pub fn child(&self, name: &str) -> Option<&Shape> {
        match self {
            Self::MapOf(value) => Some(value),
            Self::Either(shapes) => shapes.iter().find_map(|shape| shape.child(name)),
            _ => self.key(name).map(|key| &key.shape),
        }
    }

    /// The values that are allowed, for this value or for its items. Empty if any text is.
    pub fn choices(&self) -> Vec<&str> {
        match self {
            Self::Bool => vec!["true", "false"],
            Self::OneOf(values) | Self::OneOfAnyCase(values) => {
                values.iter().map(String::as_str).collect()
            }
            Self::List(item) => item.choices(),
            Self::Either(shapes) => shapes
                .iter()
                .map(Self::choices)
                .find(|values| !values.is_empty())
                .unwrap_or_default(),
            _ => Vec::new(),
        }
    }

    pub fn is_path(&self) -> bool {
        match self {
            Self::Path => true,
            Self::List(item) => item.is_path(),
            Self::Either(shapes) => shapes.iter().any(Self::is_path),
            _ => false,
        }
    }

    /// The shape in words that follow "must be".
    pub fn describe(&self) -> String {
        match self {
            Self::Any => "any value".into(),
            Self::Text => "a string".into(),
            Self::Path => "a path".into(),
            Self::Bool => "`true` or `false`".into(),
            Self::Integer => "a whole number".into(),
            Self::IntegerIn(low, high) if low == high => format!("`{low}`"),
            Self::IntegerIn(low, i64::MAX) => format!("a whole number from {low} up"),
            Self::IntegerIn(low, high) => format!("a whole number from {low} to {high}"),
            Self::Number => "a number".into(),
            Self::OneOf(values) if values.len() == 1 => format!("`{}`", values[0]),
            Self::OneOf(values) | Self::OneOfAnyCase(values) => {
                format!("one of `{}`", values.join("`, `"))
            }
            Self::Null => "empty".into(),
            Self::List(_) => "a list".into(),
            Self::Map(_) | Self::MapOf(_) => "a map".into(),
            Self::Either(shapes) => {
                let is_non_empty =
                    |shape: &&Self| !matches!(shape, Self::Null) && shape.choices() != [""];
                let names: Vec<_> =
                    shapes.iter().filter(is_non_empty).map(Self::describe).collect();
                names.join(" or ")
            }
        }
    }
}
