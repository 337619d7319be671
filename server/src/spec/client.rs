//! The traits that decide whether a client loads a skill. `clients` has the values.

use super::dialect::{Dialect, Repair};
use super::framing::Framing;
use super::place::Place;

/// What a client does when it meets one irregularity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Loads,
    /// Loads, with the loss that the text names.
    Loses(&'static str),
    Skips,
    /// Nobody has verified it.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LengthUnit {
    CodePoints,
    Utf16,
    Bytes,
}

#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub most: usize,
    pub unit: LengthUnit,
    pub beyond: Outcome,
}

#[derive(Debug)]
pub struct Yaml {
    pub dialect: &'static Dialect,
    pub repair: Repair,
    /// The repair fails too, or the block is not a map.
    pub failure: Outcome,
}

#[derive(Debug)]
pub struct Name {
    pub missing: Outcome,
    pub empty: Outcome,
    /// A number or a boolean.
    pub not_text: Outcome,
    /// A list or a map.
    pub collection: Outcome,
    /// If set, a name is an ASCII letter or digit, and then those or these characters.
    pub punctuation: Option<&'static str>,
    /// Characters that become `-`.
    pub replaced: &'static str,
    /// Anything but ASCII lowercase words joined by single hyphens.
    pub irregular: Outcome,
    pub differs_from_folder: Outcome,
    /// Which of the two it calls the skill by.
    pub identity: Identity,
    pub limit: Option<Limit>,
    /// Texts that the name must not contain.
    pub forbidden: &'static [&'static str],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Identity {
    Name,
    Folder,
    Both,
}

#[derive(Debug)]
pub struct Description {
    pub missing: Outcome,
    /// The key with no value, if that differs from `missing`.
    pub null: Option<Outcome>,
    pub empty: Outcome,
    /// Only white space, if that differs from `empty`.
    pub blank: Option<Outcome>,
    pub tidy: Tidy,
    /// A number or a boolean.
    pub not_text: Outcome,
    /// A list or a map.
    pub collection: Outcome,
    /// Fields that, when `true`, make the description optional.
    pub optional_with: &'static [&'static str],
    /// A field whose text is appended before the limit applies.
    pub joined_with: Option<&'static str>,
    pub limit: Option<Limit>,
    /// Text shaped like `<tag>`.
    pub tag: Outcome,
    /// A `<` or `>` that is not part of a tag.
    pub angle_bracket: Outcome,
}

/// What a client does to the text of a description.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tidy {
    Trim,
    /// Each run of white space becomes one space.
    OneLine,
    /// Quote marks at either end go.
    Unquote,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    Text,
    Bool,
    TextOrList,
}

#[derive(Debug)]
pub struct Fields {
    /// Keys outside the specification that it acts on.
    pub reads: &'static [&'static str],
    /// Keys under `metadata` that it acts on, and that may be more than a string.
    pub reads_metadata: &'static [&'static str],
    /// Any other key outside the specification.
    pub others: Outcome,
    /// Fields that make it skip the skill if they have another type.
    pub typed: &'static [(&'static str, Wanted)],
    /// A field that limits the skill to operating systems.
    pub systems: Option<&'static str>,
    pub metadata_not_map: Outcome,
    /// `null`, `false`, `""` and `[]` pass for an empty `metadata`.
    pub metadata_may_be_falsy: bool,
    /// Keys under `metadata` that make it skip the skill if they hold a list or a map.
    pub scalar_metadata: &'static [&'static str],
    /// A list, a map, a date or nothing as a value under `metadata`.
    pub metadata_nested: Outcome,
    pub compatibility_limit: Option<Limit>,
    /// A key under `metadata` that hides the skill when it is `true`.
    pub hidden_by_metadata: Option<&'static str>,
    /// Whether a quoted `"true"` counts as a boolean.
    pub quoted_booleans: bool,
    /// Whether `yes`, `on` and `1` count as booleans.
    pub worded_booleans: bool,
}

#[derive(Debug)]
pub struct Client {
    pub id: &'static str,
    /// Two letters, to head a narrow column.
    pub abbreviation: &'static str,
    pub title: &'static str,
    /// The release that these traits hold for.
    #[cfg_attr(not(test), expect(dead_code, reason = "for the generated docs"))]
    pub version: &'static str,
    #[cfg_attr(not(test), expect(dead_code, reason = "for the generated docs"))]
    pub source: &'static str,
    /// It only accepts or refuses a file, so we cannot say what text is lost afterwards.
    pub only_validates: bool,
    /// It installs, parses or tests a skill, and leaves its text to whichever agent gets it.
    pub passes_it_on: bool,
    /// Its entry in `policy.products`, if it reads `agents/openai.yaml`.
    pub openai_product: Option<&'static str>,
    pub place: &'static Place,
    pub framing: Framing,
    pub yaml: Yaml,
    pub name: Name,
    pub description: Description,
    pub fields: Fields,
    /// What it replaces in the body, as it is written there.
    pub expands: &'static [&'static str],
}

impl Client {
    pub fn reads(&self, field: &str) -> bool {
        self.fields.reads.contains(&field)
    }

    pub(crate) fn uses(&self, field: &str) -> bool {
        matches!(field, "name" | "description") || self.reads(field)
    }
}

/// Stands in `expands` for a command that runs before the model sees the body.
pub const INJECTION: &str = "!`";
