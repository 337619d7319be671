//! SARIF 2.1.0, for code scanning.

use std::collections::BTreeMap;

use percent_encoding::utf8_percent_encode;
use serde_json::{Value, json};

use super::Report;
use crate::cli::diagnostic::{Diagnostic, FixSummary, LineRange};
use crate::config::Level;
use crate::lint::{Rule, manual, rules};
use crate::syntax::frontmatter::BYTE_ORDER_MARK;
use crate::text::paths::ENCODED_IN_URI;

pub fn log(report: &Report) -> Value {
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "skill-lsp",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules::ALL.iter().map(|rule| descriptor(rule)).collect::<Value>(),
            } },
            "columnKind": "unicodeCodePoints",
            "results": results(report),
        }],
    })
}

/// Code scanning tracks a finding by its fingerprint, so the fingerprint has no line number.
fn results(report: &Report) -> Value {
    let mut repeats: BTreeMap<_, usize> = BTreeMap::new();
    let mut results = Vec::new();
    for diagnostic in &report.diagnostics {
        let (rule, about) = (diagnostic.rule.name, &diagnostic.identity);
        let count = repeats.entry((&diagnostic.path, rule, about)).or_default();
        *count += 1;
        let mut result = result(diagnostic);
        let fingerprint = format!(
            "{:08x}:{count}",
            crc32fast::hash(format!("{}\n{rule}\n{about}", diagnostic.path).as_bytes())
        );
        result["partialFingerprints"] = json!({ "primaryLocationLineHash": fingerprint });
        results.push(result);
    }
    results.into()
}

fn descriptor(rule: &Rule) -> Value {
    let help = manual::explain(rule);
    json!({
        "id": rule.name,
        "shortDescription": message(rule.summary),
        "fullDescription": message(rule.explanation),
        "help": { "text": help, "markdown": help },
        "defaultConfiguration": { "enabled": rule.level != Level::Off, "level": level(rule.level) },
        "properties": { "aliases": rule.aliases },
    })
}

fn result(diagnostic: &Diagnostic) -> Value {
    let mut result = json!({
        "ruleId": diagnostic.rule.name,
        "ruleIndex": rules::ALL.iter().position(|rule| *rule == diagnostic.rule),
        "level": level(diagnostic.level),
        "message": message(&diagnostic.message),
        "locations": [{ "physicalLocation": location(&diagnostic.path, diagnostic.region) }],
    });
    if !diagnostic.related.is_empty() {
        let related = diagnostic.related.iter().enumerate().map(|(id, (path, at, text))| {
            json!({ "id": id, "physicalLocation": location(path, *at), "message": message(text) })
        });
        result["relatedLocations"] = related.collect();
    }
    if let Some(summary) = diagnostic.fix.as_ref().filter(|fix| !fix.edits.is_empty()) {
        result["fixes"] = json!([fix(&diagnostic.path, summary)]);
    }
    result
}

fn fix(path: &str, fix: &FixSummary) -> Value {
    let replacement = |(at, text): &(LineRange, String)| {
        // A byte order mark has no column, so only its bytes can name it.
        let is_mark = at.start == at.end && text.is_empty();
        let deleted = if is_mark {
            json!({ "byteOffset": 0, "byteLength": BYTE_ORDER_MARK.len() })
        } else {
            region(*at)
        };
        json!({ "deletedRegion": deleted, "insertedContent": { "text": text } })
    };
    let replacements: Value = fix.edits.iter().map(replacement).collect();
    json!({
        "description": message(&fix.title),
        "artifactChanges": [{ "artifactLocation": artifact(path), "replacements": replacements }],
        "properties": { "safe": fix.is_safe },
    })
}

/// In a SARIF message, `[a](b)` is a link and `{0}` a placeholder.
fn message(text: &str) -> Value {
    let text = if text.contains("](") {
        text.replace('[', "\\[").replace(']', "\\]")
    } else {
        text.into()
    };
    let has_placeholder =
        text.split('{').skip(1).any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    json!({ "text": if has_placeholder { text.replace('{', "{{").replace('}', "}}") } else { text } })
}

fn level(level: Level) -> &'static str {
    match level {
        Level::Error => "error",
        Level::Warning | Level::Off => "warning",
        Level::Info | Level::Hint => "note",
    }
}

fn location(path: &str, at: LineRange) -> Value {
    json!({ "artifactLocation": artifact(path), "region": region(at) })
}

fn artifact(path: &str) -> Value {
    json!({ "uri": utf8_percent_encode(path, ENCODED_IN_URI).to_string() })
}

fn region(LineRange { start, end }: LineRange) -> Value {
    json!({ "startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column })
}
