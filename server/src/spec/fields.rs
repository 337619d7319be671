//! The six frontmatter fields of the Agent Skills specification.

use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;

use super::limits;
use super::shape::{Key, Shape, map_of};

/// The folder in which clients and installers look for skills.
pub const SKILLS_FOLDER: &str = "skills";
pub const SKILL_FILE: &str = "SKILL.md";
pub const SPECIFICATION_URL: &str = "https://agentskills.io/specification";

pub static FIELDS: LazyLock<[Key; 6]> = LazyLock::new(|| {
    [
    Key::required(
        "name",
        Shape::Text,
        "The skill's id: lowercase letters, digits and single inner hyphens, equal to the name of \
         its folder.",
    )
    .at_most(limits::NAME),
    Key::required(
        "description",
        Shape::Text,
        "What the skill does and when to use it. Agents read this at start-up to decide whether \
         to load the rest.",
    )
    .at_most(limits::DESCRIPTION),
    Key::optional("license", Shape::Text, "The name of a licence, or of a bundled licence file."),
    Key::optional(
        "compatibility",
        Shape::Text,
        "What the skill needs from its environment: a product, programs, network access.",
    )
    .at_most(limits::COMPATIBILITY),
    Key::optional(
        "metadata",
        map_of(Shape::Text),
        "A map of strings to strings, for everything that has no field of its own.",
    ),
    Key::optional(
        "allowed-tools",
        Shape::Text,
        "Tools that the skill may use without asking, separated by spaces. Of the known clients \
         only Claude Code acts on it.",
    ),
]
});

/// Folders that by convention hold a skill's own files.
pub const CONVENTIONAL_FOLDERS: [&str; 7] =
    ["references", "reference", "scripts", "assets", "resources", "templates", "examples"];

pub fn field(name: &str) -> Option<&'static Key> {
    FIELDS.iter().find(|field| field.name == name)
}

/// The form in which a name and its folder are compared.
pub fn normalize_name(name: &str) -> String {
    if name.is_ascii() { name.trim().into() } else { name.trim().nfkc().collect() }
}

/// Why `name` breaks the character rules, as a predicate such as "has two hyphens in a row".
pub fn name_fault(name: &str) -> Option<String> {
    let name = normalize_name(name);
    if let Some(illegal) = name.chars().find(|&c| !c.is_alphanumeric() && c != '-') {
        let shown = match illegal {
            ' ' => "a space".to_string(),
            other => format!("`{}`", other.escape_debug()),
        };
        return Some(format!("has {shown}"));
    }
    let fault = if name != name.to_lowercase() {
        "has capital letters"
    } else if name.starts_with('-') || name.ends_with('-') {
        "starts or ends with a hyphen"
    } else if name.contains("--") {
        "has two hyphens in a row"
    } else {
        return None;
    };
    Some(fault.to_string())
}

pub fn is_legal_name(name: &str) -> bool {
    (1..=limits::NAME).contains(&name.chars().count())
        && name == name.trim()
        && name_fault(name).is_none()
}

/// Legal, and in the ASCII subset that every client takes.
pub fn is_portable_name(name: &str) -> bool {
    name.is_ascii() && is_legal_name(name)
}

/// The legal name closest to `text`; empty if it has no letter or digit.
pub fn to_legal_name(text: &str) -> String {
    let lower = normalize_name(text).to_lowercase();
    let words: Vec<&str> =
        lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let name: String = words.join("-").chars().take(limits::NAME).collect();
    name.trim_end_matches('-').to_string()
}

/// Splits `allowed-tools` at spaces and commas, except inside parentheses.
pub fn split_tools(text: &str) -> Vec<&str> {
    let mut depth = 0usize;
    let separates = |character: char| {
        match character {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && (character == ',' || character.is_whitespace())
    };
    text.split(separates).filter(|tool| !tool.is_empty()).collect()
}
