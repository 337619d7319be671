//! The terms in which `manifest_fields` describes a manifest, and which clients enforce what.

use crate::text::words::join;

/// The ids of some clients.
pub type ClientIds = &'static [&'static str];

#[derive(Debug)]
pub struct Field {
    pub name: &'static str,
    pub value: Type,
    pub doc: &'static str,
    /// The clients that refuse the manifest without this field.
    pub required_by: ClientIds,
    /// If not empty, the field is required only where the object's `source` is one of these.
    pub required_for: &'static [&'static str],
    /// The clients that refuse a value of another type.
    pub typed_by: ClientIds,
    /// What each text in the value must be, and for which clients.
    pub constraints: &'static [(Constraint, ClientIds)],
    /// The clients in whose manifests completion offers the field. Empty for all.
    pub offered_in: ClientIds,
}

#[derive(Debug)]
pub enum Type {
    Any,
    Text,
    /// Text that names a folder.
    Folder,
    /// Text that names a file or a folder.
    Path,
    Bool,
    List(&'static Type),
    /// Other keys than these are allowed.
    Object(&'static [Field]),
    Either(&'static [Type]),
}

#[derive(Debug, PartialEq, Eq)]
pub enum Constraint {
    /// ASCII letters, digits and this punctuation.
    Characters(&'static str),
    /// Lowercase words, joined by single hyphens or dots.
    PortableName,
    MaxLength(usize),
    NotEmpty,
    NoSpace,
    Url,
    Email,
    /// Starts with `./`.
    Relative,
    /// Like `Relative`, or `.` alone.
    RelativeOrDot,
    MarkdownFile,
    OneOf(&'static [&'static str]),
    Reserved(&'static [&'static str]),
    /// An object has only the keys that its type lists.
    Closed,
}

pub(super) const fn field(name: &'static str, value: Type, doc: &'static str) -> Field {
    Field {
        name,
        value,
        doc,
        required_by: &[],
        required_for: &[],
        typed_by: &[],
        constraints: &[],
        offered_in: &[],
    }
}

impl Field {
    pub(super) const fn required(self, clients: ClientIds) -> Self {
        Self { required_by: clients, typed_by: clients, ..self }
    }

    pub(super) const fn required_for(self, sources: &'static [&'static str]) -> Self {
        Self { required_for: sources, ..self }
    }

    pub(super) const fn typed(self, typed_by: ClientIds) -> Self {
        Self { typed_by, ..self }
    }

    pub(super) const fn with(self, constraints: &'static [(Constraint, ClientIds)]) -> Self {
        Self { constraints, ..self }
    }

    pub(super) const fn only_in(self, offered_in: ClientIds) -> Self {
        Self { offered_in, ..self }
    }

    /// The values that some client allows. Empty if any text is allowed.
    pub fn choices(&self) -> Vec<&'static str> {
        let mut choices = Vec::new();
        for (constraint, _) in self.constraints {
            let Constraint::OneOf(words) = constraint else { continue };
            for word in *words {
                choices.extend((!choices.contains(word)).then_some(*word));
            }
        }
        choices
    }
}

impl Type {
    /// The first type in this one, through lists and alternatives, for which `test` holds.
    pub fn find(&self, test: fn(&Self) -> bool) -> Option<&Self> {
        match self {
            _ if test(self) => Some(self),
            Self::List(item) => item.find(test),
            Self::Either(types) => types.iter().find_map(|each| each.find(test)),
            _ => None,
        }
    }

    /// The fields of this object, or of the objects in this list.
    pub fn fields(&self) -> &'static [Field] {
        match self.find(|each| matches!(each, Self::Object(_))) {
            Some(Self::Object(fields)) => fields,
            _ => &[],
        }
    }

    /// The type in words that follow "must be".
    pub fn describe(&self) -> String {
        match self {
            Self::Any => "any value".into(),
            Self::Text => "a string".into(),
            Self::Folder | Self::Path => "a path".into(),
            Self::Bool => "`true` or `false`".into(),
            Self::List(Self::Text) => "a list of strings".into(),
            Self::List(Self::Folder | Self::Path) => "a list of paths".into(),
            Self::List(_) => "a list".into(),
            Self::Object(_) => "an object".into(),
            Self::Either(types) => join(types.iter().map(Self::describe), "or"),
        }
    }
}

impl Constraint {
    pub fn allows(&self, text: &str) -> bool {
        match *self {
            Self::Characters(punctuation) => {
                !text.is_empty()
                    && text.chars().all(|c| c.is_ascii_alphanumeric() || punctuation.contains(c))
            }
            Self::PortableName => {
                Self::Characters("-.").allows(text)
                    && !text.contains(|c: char| c.is_ascii_uppercase())
                    && text.trim_matches(['-', '.']) == text
                    && !text.contains("--")
                    && !text.contains("..")
            }
            Self::MaxLength(max) => text.chars().count() <= max,
            Self::NotEmpty => !text.is_empty(),
            Self::NoSpace => !text.contains(' '),
            Self::Url => text.split_once(':').is_some_and(|(scheme, rest)| {
                Self::Characters("+-.").allows(scheme) && !rest.trim_matches('/').is_empty()
            }),
            Self::Email => text.split_once('@').is_some_and(|(user, host)| {
                !user.is_empty() && host.contains('.') && !text.contains(' ')
            }),
            Self::Relative => text.starts_with("./"),
            Self::RelativeOrDot => text.starts_with("./") || text == ".",
            Self::MarkdownFile => text.ends_with(".md"),
            Self::OneOf(words) => words.contains(&text),
            Self::Reserved(words) => !words.contains(&text),
            Self::Closed => true,
        }
    }

    /// Follows a value that breaks the constraint.
    pub fn complaint(&self) -> String {
        let quoted = |word: &dyn std::fmt::Display| format!("`{word}`");
        match *self {
            Self::Characters(punctuation) => format!(
                "must consist of ASCII letters, digits, {}",
                join(punctuation.chars().map(|mark| quoted(&mark)), "and")
            ),
            Self::PortableName => {
                "must be lowercase words, joined by single hyphens or dots".into()
            }
            Self::MaxLength(max) => format!("has over {max} characters"),
            Self::NotEmpty => "must not be empty".into(),
            Self::NoSpace => "must not have a space".into(),
            Self::Url => "must be a whole URL, with `https://` or the like".into(),
            Self::Email => "must be an email address".into(),
            Self::Relative | Self::RelativeOrDot => "must start with `./`".into(),
            Self::MarkdownFile => "must name a `.md` file, and not a folder".into(),
            Self::OneOf(words) => {
                format!("must be {}", join(words.iter().map(|word| quoted(word)), "or"))
            }
            Self::Reserved(_) => "is a reserved name, and must be changed".into(),
            Self::Closed => "is not allowed here".into(),
        }
    }
}
