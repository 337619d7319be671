//! Typing and `check`, with and without a repository's own rules.

use std::fs;
use std::path::Path;

use serde_json::{Map, Value, json};

use crate::inputs::{self, Size};
use crate::load::Session;
use crate::measure::{best_of, best_time, isolated, print_header, print_ratio};

const FIELDS: usize = 50;

/// Of the kinds that validation scripts have: literals, words in any case, classes and anchors.
const PATTERNS: [(&str, &str); 20] = [
    ("forbid", r"(?i)lorem ipsum"),
    ("forbid", r"\[TODO[:\]]"),
    ("forbid", r"\bFIXME\b"),
    ("forbid", r"(?i)\b(synergy|game-changing)\b"),
    ("forbid", r"/Users/[a-z]+/secrets"),
    ("forbid", r"C:\\Users\\Admin"),
    ("forbid", r"AKIA[0-9A-Z]{16}"),
    ("forbid", r"ghp_[A-Za-z0-9]{36}"),
    ("forbid", r"-----BEGIN [A-Z ]*PRIVATE KEY"),
    ("forbid", r"http://intranet\."),
    ("forbid", r"(?i)as an ai language model"),
    ("forbid", r"^#{7,} "),
    ("forbid", r"^description: *\|2"),
    ("forbid", r"mcp__legacy__\w+"),
    ("forbid", r"raw-web-search|smart-scrape-links|get-reddit-post"),
    ("forbid", r"chmod -R 777 /$"),
    ("forbid", r"\b\d{3}-\d{2}-\d{4}-\d{5}\b"),
    ("require", r"\A---"),
    ("require", r"^name: *\S"),
    ("require", r"^description:"),
];

pub fn compare(server: &Path, real_skills: Option<&Path>) {
    let all = real_skills.map_or_else(|| inputs::workspace(2000, Size::TYPICAL), inputs::copy);
    let skills = inputs::skill_files(all.path());

    print_header(&["A schema of 50 fields, and 20 patterns", "Without", "With", "Ratio"]);
    for kilobytes in [9, 70] {
        let root = match real_skills {
            Some(_) => inputs::copy_alone(&inputs::nearest_first(&skills, kilobytes)[0]),
            None => inputs::workspace(1, Size::of_kilobytes(kilobytes)),
        };
        let file = &inputs::skill_files(root.path())[0];
        let type_in = || Session::run(server, root.path(), file, Value::Null).keystroke;
        print_both(&format!("Keystroke at {kilobytes} KB, median (ms)"), root.path(), || {
            best_of(5, type_in, |time| *time)
        });
    }
    let check = || {
        best_time(isolated(server).current_dir(all.path()).args(["check", "--json"]), 10) / 1000.0
    };
    print_both(&format!("`check` on {} skills (s)", skills.len()), all.path(), check);
}

fn print_both(label: &str, root: &Path, measure: impl Fn() -> f64) {
    let without = measure();
    write_rules(root);
    print_ratio(label, without, measure());
}

fn write_rules(root: &Path) {
    let kinds = [
        json!({ "enum": ["draft", "beta", "stable"] }),
        json!({ "type": "string", "pattern": r"^\d+\.\d+\.\d+$" }),
        json!({ "type": "array", "items": { "type": "string", "maxLength": 40 } }),
        json!({ "type": "integer", "minimum": 1 }),
        json!({ "$ref": "#/$defs/person" }),
    ];
    let mut fields: Map<String, Value> = (2..FIELDS)
        .map(|index| (format!("field-{index}"), kinds[index % kinds.len()].clone()))
        .collect();
    fields.insert("name".into(), json!({ "pattern": r"^\S" }));
    fields.insert("description".into(), json!({ "minLength": 10 }));
    let person = json!({ "type": "object", "required": ["email"], "properties": { "email": { "format": "email" } } });
    let schema = json!({ "required": ["name", "description"], "properties": fields, "$defs": { "person": person } });
    fs::write(root.join("skill.schema.json"), schema.to_string()).unwrap();

    let patterns = PATTERNS.map(|(key, pattern)| format!("[[patterns]]\n{key} = '{pattern}'\n"));
    fs::write(
        root.join("skill-lsp.toml"),
        format!("schema = \"skill.schema.json\"\n{}", patterns.concat()),
    )
    .unwrap();
}
