//! Rules about the files that point at skills.

pub mod broken_manifest_path;
pub mod broken_skill_link;
pub mod invalid_manifest;

const PLUGIN: &str = ".claude-plugin/plugin.json";
