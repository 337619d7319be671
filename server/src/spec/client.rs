//! The behaviour that decides whether a client loads a skill. `clients` has the values.

use super::dialect::{Dialect, Repair};
use super::discovery::DiscoveryRules;
use super::framing::Framing;
use super::outcome::{Limit, Outcome};
use super::plugins::PluginRules;

#[derive(Debug)]
pub struct YamlRules {
    pub dialect: &'static Dialect,
    pub repair: Repair,
    /// The repair fails too, or the block is not a map.
    pub failure: Outcome,
}

#[derive(Debug)]
pub struct NameRules {
    pub missing: Outcome,
    pub empty: Outcome,
    /// A number or a boolean.
    pub not_text: Outcome,
    /// A list or a map.
    pub collection: Outcome,
    /// If set, a name starts with an ASCII letter or digit, and may also contain these characters.
    pub punctuation: Option<&'static str>,
    /// Characters that become `-`.
    pub replaced: &'static str,
    /// Anything but ASCII lowercase words joined by single hyphens.
    pub irregular: Outcome,
    pub differs_from_folder: Outcome,
    /// Whether the client identifies a skill by its `name` or by its folder.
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
pub struct DescriptionRules {
    pub missing: Outcome,
    /// The key with no value, if that differs from `missing`.
    pub null: Option<Outcome>,
    pub empty: Outcome,
    /// Only white space, if that differs from `empty`.
    pub blank: Option<Outcome>,
    pub normalization: Normalization,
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
pub enum Normalization {
    Trim,
    /// Each run of white space becomes one space.
    OneLine,
    /// Quote marks at either end are removed.
    Unquote,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldType {
    Text,
    Bool,
    TextOrList,
}

#[derive(Debug)]
pub struct FieldRules {
    /// Keys outside the specification that the client acts on.
    pub reads: &'static [&'static str],
    /// Keys under `metadata` that the client acts on. Their values need not be strings.
    pub reads_metadata: &'static [&'static str],
    /// Any other key outside the specification.
    pub others: Outcome,
    /// Fields that make the client skip the skill if they have another type.
    pub typed: &'static [(&'static str, FieldType)],
    /// A field that limits the skill to operating systems.
    pub systems: Option<&'static str>,
    pub metadata_not_map: Outcome,
    /// `null`, `false`, `""` and `[]` pass for an empty `metadata`.
    pub metadata_may_be_falsy: bool,
    /// Keys under `metadata` that make the client skip the skill if they hold a list or a map.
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
    /// The product's short name, for messages.
    pub label: &'static str,
    pub title: &'static str,
    /// The release that this entry describes.
    #[cfg_attr(not(test), expect(dead_code, reason = "for the generated docs"))]
    pub version: &'static str,
    #[cfg_attr(not(test), expect(dead_code, reason = "for the generated docs"))]
    pub source: &'static str,
    /// The client only accepts or rejects a file, so a degraded result does not apply.
    pub only_validates: bool,
    /// The client installs, parses or tests skills, and passes their text on to an agent.
    pub is_intermediary: bool,
    /// The client's entry in `policy.products`, if it reads `agents/openai.yaml`.
    pub openai_product: Option<&'static str>,
    pub discovery: &'static DiscoveryRules,
    /// `None` where the client has no plugins, or they are not modelled.
    pub plugins: Option<&'static PluginRules>,
    pub framing: Framing,
    pub yaml: YamlRules,
    pub name: NameRules,
    pub description: DescriptionRules,
    pub fields: FieldRules,
    /// The placeholders that the client expands in the body, as they are written there.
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
