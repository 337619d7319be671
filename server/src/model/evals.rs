//! Tells the eval files that we know from those of other tools, which use the same file names.

use super::Document;
use super::document::Format;
use crate::spec::skill_gate::CASES_FILE;
use crate::syntax::yaml::{Entry, Node};

/// Whether a data file is in the format that its name suggests.
pub fn is_recognized(document: &Document) -> bool {
    match document.format {
        Format::Cases => is_case_pack(document),
        Format::Evals if document.yaml().root.as_ref().is_some_and(Node::is_map) => {
            let evals = document.yaml().get("evals");
            document.yaml().get("skill_name").is_some() && evals.is_some_and(Node::is_list)
        }
        // JSON that does not parse is ours if it has both of our keys.
        Format::Evals => {
            document.text.trim_start_matches(|c| c != '{' && c != '[').starts_with('{')
                && ["\"skill_name\"", "\"evals\""].iter().all(|key| document.text.contains(key))
        }
        _ => true,
    }
}

/// The entry of an eval file that names the skill under test.
pub fn skill_entry(document: &Document) -> Option<&Entry> {
    let key = match document.format {
        Format::Cases => "skill",
        Format::Evals => "skill_name",
        _ => return None,
    };
    document.yaml().entry(key).filter(|_| is_recognized(document))
}

/// The cases of either kind of eval file.
pub fn cases(document: &Document) -> &[Node] {
    let key = if document.format == Format::Cases { "cases" } else { "evals" };
    document.yaml().get(key).map_or(&[], Node::items)
}

/// The `judge` of a case pack, and those of its cases.
pub fn judges(document: &Document) -> impl Iterator<Item = &Node> {
    let holders = document.yaml().root.iter().chain(cases(document));
    holders.filter(|_| document.format == Format::Cases).filter_map(|holder| holder.get("judge"))
}

fn is_case_pack(document: &Document) -> bool {
    let yaml = document.yaml();
    let case_shape = CASES_FILE.child("cases").unwrap_or(&CASES_FILE);
    let case_keys =
        || cases(document).iter().flat_map(Node::entries).map(|entry| entry.key.as_str());
    let uses = |key| case_keys().any(|used| used == key);
    let has_only_our_keys = yaml.entries().iter().all(|entry| CASES_FILE.key(&entry.key).is_some())
        && case_keys().all(|key| case_shape.key(key).is_some());
    let signs = [
        yaml.get("skill").is_some(),
        yaml.get("schema").and_then(Node::text).is_some_and(|schema| schema.parse::<u8>().is_ok()),
        uses("id") && uses("prompt"),
        ["golden", "status", "trigger_mode", "output_optional"].into_iter().any(uses),
        has_only_our_keys,
    ];
    signs.into_iter().filter(|&sign| sign).count() >= 2
}
