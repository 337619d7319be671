//! Compares the verdicts of `compat` with an expectation in words.

use std::collections::BTreeMap;

use super::{Project, SKILL};

/// Each case is the text of a SKILL.md, and an expectation for [`assert_verdicts_in`].
#[track_caller]
pub fn assert_verdicts(clients: &[&str], cases: &[(String, &str)]) {
    for (text, expected) in cases {
        assert_verdicts_in(&[(SKILL, text)], clients, expected);
    }
}

/// `expected` is one verdict for all `clients`, or has the form
/// "degraded: codex pi; unknown: vscode; else rejected".
#[track_caller]
pub fn assert_verdicts_in(files: &[(&str, &str)], clients: &[&str], expected: &str) {
    let report = Project::new(files).run("compat --json").json();
    let mut found = BTreeMap::new();
    for &client in clients {
        let assessment = &report["skills"][0]["clients"][client];
        let verdict = assessment["verdict"].as_str().unwrap();
        assert_eq!(assessment["reasons"].as_array().unwrap().is_empty(), verdict == "loads");
        found.insert(client, verdict);
    }
    assert_eq!(found, parse(clients, expected), "{files:?}");
}

fn parse<'a>(clients: &[&'a str], expected: &'a str) -> BTreeMap<&'a str, &'a str> {
    let mut verdicts = BTreeMap::new();
    for group in expected.split("; ") {
        if let Some((verdict, named)) = group.split_once(": ") {
            verdicts.extend(named.split(' ').map(|client| (client, verdict)));
        } else {
            for client in clients {
                verdicts.entry(client).or_insert(group.trim_start_matches("else "));
            }
        }
    }
    verdicts
}
