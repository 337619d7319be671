//! A small schema language. One description drives checks, completion and hover.

#[derive(Debug)]
pub enum Shape {
    Any,
    Text,
    /// Text that names a file, relative to the skill's folder.
    Path,
    Bool,
    Integer,
    IntegerIn(i64, i64),
    Number,
    OneOf(&'static [&'static str]),
    /// Like `OneOf`, in any letter case.
    OneOfAnyCase(&'static [&'static str]),
    Null,
    List(&'static Shape),
    Map(&'static [Key]),
    /// A map with keys of the author's choice.
    MapOf(&'static Shape),
    Either(&'static [Shape]),
}

#[derive(Debug)]
pub struct Key {
    pub name: &'static str,
    pub shape: Shape,
    pub required: bool,
    /// The most code points that a text value may have.
    pub limit: Option<usize>,
    pub doc: &'static str,
}

impl Key {
    pub const fn optional(name: &'static str, shape: Shape, doc: &'static str) -> Self {
        Self { name, shape, required: false, limit: None, doc }
    }

    pub const fn required(name: &'static str, shape: Shape, doc: &'static str) -> Self {
        Self { required: true, ..Self::optional(name, shape, doc) }
    }

    pub const fn at_most(self, limit: usize) -> Self {
        Self { limit: Some(limit), ..self }
    }
}

pub const TEXT_OR_LIST: Shape = Shape::Either(&[Shape::Text, Shape::List(&Shape::Text)]);

impl Shape {
    /// The keys of this map, or of the maps in this list.
    pub fn keys(&self) -> &'static [Key] {
        match self {
            Self::Map(keys) => keys,
            Self::List(item) => item.keys(),
            Self::Either(shapes) => {
                shapes.iter().map(Self::keys).find(|keys| !keys.is_empty()).unwrap_or_default()
            }
            _ => &[],
        }
    }

    pub fn key(&self, name: &str) -> Option<&'static Key> {
        self.keys().iter().find(|key| key.name == name)
    }

    /// The shape of the value under `name`.
    pub fn child(&self, name: &str) -> Option<&'static Shape> {
        match self {
            Self::MapOf(value) => Some(value),
            Self::Either(shapes) => shapes.iter().find_map(|shape| shape.child(name)),
            _ => self.key(name).map(|key| &key.shape),
        }
    }

    /// The words that a value, or an item of it, may be.
    pub fn words(&self) -> Vec<&'static str> {
        match self {
            Self::Bool => vec!["true", "false"],
            Self::OneOf(words) | Self::OneOfAnyCase(words) => words.to_vec(),
            Self::List(item) => item.words(),
            Self::Either(shapes) => {
                shapes.iter().map(Self::words).find(|words| !words.is_empty()).unwrap_or_default()
            }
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
            Self::OneOf([word]) => format!("`{word}`"),
            Self::OneOf(words) | Self::OneOfAnyCase(words) => {
                format!("one of `{}`", words.join("`, `"))
            }
            Self::Null => "empty".into(),
            Self::List(_) => "a list".into(),
            Self::Map(_) | Self::MapOf(_) => "a map".into(),
            Self::Either(shapes) => {
                let worth_naming = |shape: &&Self| !matches!(shape, Self::Null | Self::OneOf([""]));
                let names: Vec<_> =
                    shapes.iter().filter(worth_naming).map(Self::describe).collect();
                names.join(" or ")
            }
        }
    }
}
