//! Tells the eval files that we know from those of other tools, which use the same file names.

use super::kind::Format;
use crate::spec::skill_gate::CASES_FILE;
use crate::syntax::yaml::{Entry, Node, Yaml};
use crate::text::typos::{edit_distance, is_typo_of};

#[derive(Clone, Copy)]
pub struct EvalFile<'a> {
    pub(super) format: Format,
    pub(super) text: &'a str,
    pub(super) yaml: &'a Yaml,
}

impl<'a> EvalFile<'a> {
    /// Always true for a file that is not an eval file.
    pub(super) fn is_recognized(self) -> bool {
        match self.format {
            Format::Cases => self.is_case_pack(),
            Format::Evals if self.yaml.root.as_ref().is_some_and(Node::is_map) => {
                let find = |key| self.yaml.entries().iter().find(|entry| is_meant(&entry.key, key));
                find("skill_name").is_some()
                    && find("evals").is_some_and(|entry| entry.value.is_list())
            }
            // JSON that does not parse is ours if it has both of our keys.
            Format::Evals => {
                self.text.trim_start_matches(|c| c != '{' && c != '[').starts_with('{')
                    && ["\"skill_name\"", "\"evals\""].iter().all(|key| self.text.contains(key))
            }
            _ => true,
        }
    }

    /// The entry that names the skill under test.
    pub fn skill_entry(self) -> Option<&'a Entry> {
        let key = match self.format {
            Format::Cases => "skill",
            Format::Evals => "skill_name",
            _ => return None,
        };
        self.yaml.entry(key).filter(|_| self.is_recognized())
    }

    pub fn cases(self) -> &'a [Node] {
        let key = if self.format == Format::Cases { "cases" } else { "evals" };
        self.yaml.get(key).map_or(&[], Node::items)
    }

    /// The `verify` of a case pack, and those of its cases.
    pub fn judges(self) -> Vec<&'a Node> {
        if self.format != Format::Cases {
            return Vec::new();
        }
        self.yaml.root.iter().chain(self.cases()).filter_map(|parent| parent.get("judge")).collect()
    }

    fn is_case_pack(self) -> bool {
        let yaml = self.yaml;
        let case_shape = CASES_FILE.child("cases").unwrap_or(&CASES_FILE);
        let case_keys =
            || self.cases().iter().flat_map(Node::entries).map(|entry| entry.key.as_str());
        let uses = |key| case_keys().any(|used| used == key);
        let is_ours =
            |entry: &Entry| CASES_FILE.keys().iter().any(|key| is_meant(&entry.key, &key.name));
        let has_only_our_keys = yaml.entries().iter().all(is_ours)
            && case_keys().all(|key| case_shape.key(key).is_some());
        let signs = [
            yaml.entries().iter().any(|entry| is_meant(&entry.key, "skill")),
            yaml.get("schema")
                .and_then(Node::text)
                .is_some_and(|schema| schema.parse::<u8>().is_ok()),
            uses("id") && uses("prompt"),
            ["golden", "status", "trigger_mode", "output_optional"].into_iter().any(uses),
            has_only_our_keys,
        ];
        signs.into_iter().filter(|&sign| sign).count() >= 2
    }
}

/// Other tools write `skillName`, so that spelling does not count as a typo.
fn is_meant(written: &str, key: &str) -> bool {
    written != "skillName" && (is_typo_of(written, key) || edit_distance(written, key, 1).is_some())
}
