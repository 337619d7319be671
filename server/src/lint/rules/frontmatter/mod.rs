//! Rules about the frontmatter block and its YAML.

pub mod duplicate_key;
pub mod fence_whitespace;
pub mod misplaced_frontmatter;
pub mod missing_frontmatter;
pub mod truncated_value;
pub mod unclosed_frontmatter;
pub mod yaml_syntax;

const GOOD: &str = "---\nname: tides\ndescription: Reads tide tables.\n---\n# Tides\n";
