//! The traits that decide whether a client loads a skill. `clients` has the values.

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

/// How a client finds the frontmatter block.
#[derive(Debug)]
pub struct Framing {
    pub byte_order_mark: Outcome,
    pub blank_line_first: Outcome,
    pub space_after_fence: Outcome,
    pub unclosed: Outcome,
    /// No block at all, or text before it.
    pub absent: Outcome,
    /// The block ends at the next `---`, even inside a value.
    pub ends_inside_value: bool,
}

/// What a client does after its YAML parser has failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repair {
    None,
    /// Reads a one-line value with a colon, a backtick or brackets as text. Otherwise the
    /// skill loads without any field.
    OneLineValuesElseBare,
    /// Quotes one-line values with a colon or a leading bracket, `@` or backtick, and retries.
    QuoteAndRetry,
    /// Turns values with a colon into block scalars, unless their key has a hyphen.
    ColonsToBlocks,
    /// Reads one-line values of these fields as text.
    OneLineFields(&'static [&'static str]),
    /// Scans the lines for `name:` and `description:`, joining indented lines.
    ScanLines,
    /// Splits each line at its first colon.
    SplitLines,
    /// Its own parser never fails, and keeps what it understood of a value.
    Forgiving,
}

impl Repair {
    pub fn describe(self) -> String {
        match self {
            Self::None => "none".into(),
            Self::OneLineValuesElseBare => "some one-line values; else loads with no field".into(),
            Self::QuoteAndRetry => "quotes one-line values and retries".into(),
            Self::ColonsToBlocks => "values with a colon, under keys without a hyphen".into(),
            Self::OneLineFields(fields) => format!("one-line `{}`", fields.join("`, `")),
            Self::ScanLines => "scans lines for `name` and `description`".into(),
            Self::SplitLines => "splits each line at its first colon".into(),
            Self::Forgiving => "keeps what it understood".into(),
        }
    }
}

/// The library that a client parses with, where its quirks decide verdicts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parser {
    /// We run the same library, into a struct of the client's shape.
    SerdeYaml,
    /// YAML 1.1, in which `yes` is a boolean and `2026-01-31` a date.
    PyYaml,
    Other(&'static str),
}

#[derive(Debug)]
pub struct Yaml {
    pub parser: Parser,
    pub repair: Repair,
    pub tab_indent: Outcome,
    pub duplicate_key: Outcome,
}

#[derive(Debug)]
pub struct Name {
    pub missing: Outcome,
    pub empty: Outcome,
    /// A number or a boolean.
    pub not_text: Outcome,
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
    pub empty: Outcome,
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

#[derive(Debug)]
pub struct Fields {
    /// Keys outside the specification that it acts on.
    pub reads: &'static [&'static str],
    /// Keys under `metadata` that it acts on, and that may be more than a string.
    pub reads_metadata: &'static [&'static str],
    /// Any other key outside the specification.
    pub others: Outcome,
    pub metadata_not_map: Outcome,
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
    pub version: &'static str,
    pub source: &'static str,
    /// It only accepts or refuses a file, so we cannot say what text is lost afterwards.
    pub only_validates: bool,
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
}

/// Stands in `expands` for a command that runs before the model sees the body.
pub const INJECTION: &str = "!`";
