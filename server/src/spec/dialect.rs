//! The YAML parsers that clients use: what each refuses, and how it types an unquoted value.

use YamlQuirk::{
    BadDate, BadMerge, CollectionAsKey, ColonInFlow, ControlInText, ControlOutsideText,
    DuplicateField, DuplicateKey, MismatchedTag, QuestionMarkInFlow, ReservedValue, ReusedAnchor,
    SurrogateEscape, TabAsSpace, TabBeforeToken, TabInIndentation, TightComment, Unindented,
    UnknownTag, UnusualAnchorName,
};

#[derive(Debug)]
pub struct Dialect {
    #[cfg_attr(not(test), expect(dead_code, reason = "for the generated docs"))]
    pub name: &'static str,
    pub rejects: &'static [YamlQuirk],
    pub schema: Schema,
    /// `<<` brings in the entries of another map.
    pub merges: bool,
    /// `!!binary` and `!!timestamp` give something other than text.
    pub decodes_binary: bool,
    /// U+0085, U+2028 and U+2029 end a line, as in YAML 1.1.
    pub has_old_line_breaks: bool,
    /// A tab at the start of a line is skipped, and does not indent.
    pub skips_leading_tabs: bool,
}

/// YAML that some parsers accept and others reject.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum YamlQuirk {
    /// A control character in a value. Between quotes, only one below U+0020.
    ControlInText,
    /// Any other control character, as in a comment.
    ControlOutsideText,
    /// A tab that is not in quotes, a block scalar or a comment.
    TabAsSpace,
    /// A tab after a list's dash, or at the start of a line outside a value or first in a block scalar.
    TabBeforeToken,
    /// A later line of a quoted or bracketed value that is not indented.
    Unindented,
    /// A tab among the spaces before a key.
    TabInIndentation,
    /// A `#` right after a closing quote, a bracket or a comma.
    TightComment,
    /// Half of a UTF-16 pair as an escape, as JSON writes an emoji.
    SurrogateEscape,
    DuplicateKey,
    /// `name`, `description` or `metadata` twice.
    DuplicateField,
    UnknownTag,
    /// As in `!!int many`.
    MismatchedTag,
    /// An anchor's name with more than letters, digits, `-` and `_`.
    UnusualAnchorName,
    ReusedAnchor,
    /// `=` or `<<` as a value.
    ReservedValue,
    /// Shaped like a date, but invalid, as `2024-02-30`.
    BadDate,
    /// `<<` with something other than maps.
    BadMerge,
    /// As in `{{name}}`.
    CollectionAsKey,
    /// In an unquoted value between brackets.
    QuestionMarkInFlow,
    /// At the start of an unquoted value between brackets, or right before a comma or bracket.
    ColonInFlow,
}

/// Which unquoted values are not text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Schema {
    /// None.
    Text,
    /// YAML 1.2: null, booleans and numbers.
    Core,
    /// As `Core`, but a value keeps its spelling where text is wanted.
    Verbatim,
    /// Also dates, and numbers such as `1_000`.
    JsYaml4,
    /// Also `12:30`.
    JsYaml3,
    /// Also `yes` and `off`, but not `1e3`.
    Python,
}

const PLAIN: Dialect = Dialect {
    name: "its own",
    rejects: &[],
    schema: Schema::Core,
    merges: false,
    decodes_binary: false,
    has_old_line_breaks: false,
    skips_leading_tabs: false,
};

/// Assumed to follow YAML 1.2, except where it is known not to.
pub static CLAUDE_CODE: Dialect =
    Dialect { rejects: &[Unindented, TabInIndentation, TightComment], merges: true, ..PLAIN };

/// Refuses nothing that our own parser reads, and takes every value for text.
pub static LENIENT: Dialect = Dialect { schema: Schema::Text, ..PLAIN };

/// Rejects the same characters as libyaml, and is assumed to share the rest of its syntax.
pub static COPILOT_CLI: Dialect = Dialect {
    rejects: &[
        ControlInText,
        ControlOutsideText,
        TabBeforeToken,
        SurrogateEscape,
        DuplicateKey,
        UnusualAnchorName,
        ColonInFlow,
    ],
    has_old_line_breaks: true,
    ..PLAIN
};

/// Deserializes into a struct, and so ignores unknown keys. A property test holds this against the
/// crate.
pub static SERDE_YAML: Dialect = Dialect {
    name: "serde_yaml",
    rejects: &[
        ControlInText,
        ControlOutsideText,
        TabBeforeToken,
        SurrogateEscape,
        DuplicateField,
        UnusualAnchorName,
        ColonInFlow,
    ],
    schema: Schema::Verbatim,
    has_old_line_breaks: true,
    ..PLAIN
};

pub static PYYAML: Dialect = Dialect {
    name: "PyYAML",
    rejects: &[
        ControlInText,
        ControlOutsideText,
        TabAsSpace,
        UnknownTag,
        MismatchedTag,
        UnusualAnchorName,
        ReusedAnchor,
        ReservedValue,
        BadDate,
        BadMerge,
        CollectionAsKey,
        QuestionMarkInFlow,
    ],
    schema: Schema::Python,
    decodes_binary: true,
    merges: true,
    has_old_line_breaks: true,
    ..PLAIN
};

pub static PYYAML_ON_LIBYAML: Dialect = Dialect {
    name: "PyYAML on libyaml",
    rejects: &[
        ControlInText,
        ControlOutsideText,
        TabBeforeToken,
        SurrogateEscape,
        UnknownTag,
        MismatchedTag,
        UnusualAnchorName,
        ReusedAnchor,
        ReservedValue,
        BadDate,
        BadMerge,
        CollectionAsKey,
        ColonInFlow,
    ],
    schema: Schema::Python,
    decodes_binary: true,
    merges: true,
    has_old_line_breaks: true,
    ..PLAIN
};

pub static JS_YAML_3: Dialect = Dialect {
    name: "js-yaml 3",
    rejects: &[ControlInText, DuplicateKey, UnknownTag, MismatchedTag, BadMerge],
    schema: Schema::JsYaml3,
    decodes_binary: true,
    merges: true,
    skips_leading_tabs: true,
    ..PLAIN
};

pub static JS_YAML_4: Dialect = Dialect {
    name: "js-yaml 4",
    rejects: &[ControlInText, TabInIndentation, DuplicateKey, UnknownTag, MismatchedTag, BadMerge],
    schema: Schema::JsYaml4,
    decodes_binary: true,
    merges: true,
    ..PLAIN
};

pub static NPM_YAML: Dialect = Dialect {
    name: "npm yaml",
    rejects: &[Unindented, TabInIndentation, TightComment, DuplicateKey],
    decodes_binary: true,
    ..PLAIN
};

/// What a client does with the whole block after its parser has failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repair {
    None,
    /// Quotes each top-level value with one of these characters or `: ` on its first line, turns
    /// leading tabs into spaces, and retries.
    QuoteSpecial(&'static str),
    /// Quotes values with a colon, or with a leading bracket, `@` or backtick, and retries.
    QuoteAmbiguous,
    /// Turns top-level values with a colon into block scalars, unless their key has a hyphen, and
    /// retries. Only if the file starts with a bare `---`.
    ColonsToBlocks,
    /// Quotes a broken first line of `description`, or one with `: ` of these fields, and retries.
    QuoteProse(&'static [&'static str]),
    /// Scans the lines for `name:` and `description:`, also if either is not a string.
    ScanLines,
    /// Splits each line at its first colon.
    SplitLines,
    /// The client's own parser never fails, and keeps what it understood of a value.
    Forgiving,
}
