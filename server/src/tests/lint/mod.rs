//! What each rule marks, where it stays quiet, and what its fixes give.

mod authoring;
mod body;
mod clients;
mod evals;
mod examples;
mod fields;
mod first_run;
mod fixes;
mod frontmatter;
mod house_rules;
mod house_schema;
mod lazy_parsing;
mod levels;
mod links;
mod plugins;
mod repository;

use crate::tests::support::{SKILL, TABLES, findings, findings_in, skill};

fn in_fields(fields: &str) -> Vec<String> {
    findings(&skill(fields, ""))
}

fn in_body(body: &str) -> Vec<String> {
    findings_in(&[(SKILL, &skill("", &format!("Use `references/tables.md`.\n\n{body}\n"))), TABLES])
}

fn configured(config: &str, text: &str) -> Vec<String> {
    findings_in(&[(SKILL, text), ("skill-lsp.toml", config)])
}

/// "rule level" for each finding, apart from `unreferenced-file`.
fn rule_levels(found: Vec<String>) -> Vec<String> {
    let rules = found.iter().map(|line| line.split(':').next().unwrap().to_string());
    rules.filter(|rule| !rule.starts_with("unreferenced-file")).collect()
}
