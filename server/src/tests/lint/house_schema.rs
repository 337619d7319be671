//! The frontmatter against a repository's JSON Schema.

use serde_json::{Value, json};

use crate::tests::support::{NONE, SKILL, findings_in, frontmatter, skill, snapshot_messages};

const CONFIG: (&str, &str) = ("skill-lsp.toml", "schema = \"skill.schema.json\"\n");

fn against(schema: &Value, text: &str) -> Vec<String> {
    findings_in(&[(SKILL, text), CONFIG, ("skill.schema.json", &schema.to_string())])
}

/// The marked texts, all of which must be violations.
fn marked(schema: &Value, fields: &str) -> Vec<String> {
    let found = against(schema, &skill(fields, ""));
    let text = |finding: &String| {
        finding
            .strip_prefix("schema-violation error: ")
            .unwrap_or_else(|| panic!("{found:?}"))
            .to_string()
    };
    found.iter().map(text).collect()
}

#[test]
fn a_wrong_value_is_marked_and_worded_by_its_keyword() {
    snapshot_messages!();
    for (declaration, value, expected) in [
        (json!({ "enum": ["north", "baltic"] }), "nroth", "nroth"),
        (json!({ "enum": ["north", "baltic"] }), "red", "red"),
        (json!({ "enum": ["1.0", "2.0"] }), "1.0", "1.0"),
        (json!({ "enum": ["1.0", "2.0"] }), "\"3.0\"", "\"3.0\""),
        (
            json!({ "oneOf": [{ "const": "North Sea" }, { "const": "Baltic" }] }),
            "north sea",
            "north sea",
        ),
        (json!({ "enum": ["stable"] }), "unstable", "unstable"),
        (json!({ "type": "string", "enum": ["north"] }), "3", "3"),
        (json!({ "type": "boolean" }), "yes", "yes"),
        (json!({ "type": "integer" }), "1.5", "1.5"),
        (json!({ "items": { "enum": ["north, west"] } }), "[north west]", "north west"),
        (json!({ "type": "string" }), "1.10", "1.10"),
        (json!({ "type": "string" }), "", "sea"),
        (json!({ "type": "integer" }), "\"3\"", "\"3\""),
        (json!({ "type": ["array", "boolean"] }), "calm", "calm"),
        (
            json!({ "pattern": "^N", "description": "Start with\nthe compass point." }),
            "Baltic",
            "Baltic",
        ),
        (json!({ "not": { "pattern": "TODO" } }), "TODO", "TODO"),
        (
            json!({ "allOf": [{ "minLength": 1, "description": "Other." }, { "pattern": "z", "description": "Add a z." }] }),
            "a",
            "a",
        ),
        (json!({ "maxLength": 3 }), "északi", "északi"),
        (json!({ "format": "date" }), "31.12.2030", "31.12.2030"),
        (json!({ "minimum": 3 }), "0x2", "0x2"),
        (json!({ "minItems": 2 }), "\n  - north", "sea"),
        (json!({ "uniqueItems": true }), "[a, a]", "[a, a]"),
        (json!({ "items": { "enum": ["north"] } }), "[north, red]", "red"),
        (json!({ "items": { "required": ["depth"] } }), "\n  - port: Dover", "port"),
        (
            json!({ "anyOf": [{ "type": "string" }, { "type": "array", "items": { "type": "string" } }] }),
            "[a, 1]",
            "1",
        ),
        (json!({ "anyOf": [{ "type": "string" }, { "type": "array" }] }), "1", "1"),
        (json!({ "propertyNames": { "pattern": "^[a-z]+$" } }), "\n  Port: Dover", "Port"),
    ] {
        let schema = json!({ "properties": { "sea": declaration } });
        assert_eq!(marked(&schema, &format!("sea: {value}")), [expected], "{schema}");
    }
}

#[test]
fn a_key_that_is_missing_misspelled_or_forbidden_is_one_error() {
    snapshot_messages!();
    let open = json!({ "required": ["name", "season"], "properties": { "name": {}, "description": {}, "season": { "default": "spring" } } });
    let mut closed = open.clone();
    closed["additionalProperties"] = false.into();
    for schema in [&open, &closed] {
        assert_eq!(marked(schema, ""), ["---"]);
        assert_eq!(marked(schema, "seasno: spring"), ["seasno"]);
    }
    assert_eq!(
        against(&open, &frontmatter("description: Use for tides.\nseason: a")),
        ["missing-field error: ---"]
    );
    for forbidding in [
        json!({ "properties": { "version": false } }),
        json!({ "not": { "required": ["version"] } }),
    ] {
        assert_eq!(marked(&forbidding, "version: one"), ["version"]);
    }
    let nested = json!({ "properties": { "metadata": { "required": ["version"], "properties": { "version": { "const": "1.0" } } } } });
    assert_eq!(marked(&nested, "metadata:\n  author: Ann"), ["metadata"]);
    let optional = json!({ "properties": { "season": {}, "metadata": { "properties": { "source_book": {} } } } });
    assert_eq!(
        against(&optional, &skill("metadata:\n  source_bok: a", "")),
        ["misspelled-field warning: source_bok"]
    );
    assert_eq!(
        against(&optional, &skill("seasno: spring", "")),
        ["misspelled-field warning: seasno"]
    );
    assert_eq!(against(&optional, &skill("reason: none", "")), ["unknown-field warning: reason"]);
}

#[test]
fn a_fault_that_a_built_in_rule_also_sees_is_reported_once() {
    let schema = json!({ "properties": {
        "name": { "type": "string", "pattern": "^[a-z]+$" },
        "description": { "type": "string" },
        "metadata": { "properties": { "version": { "type": "string" } } },
        "sea": { "type": "string" },
    } });
    assert_eq!(
        against(&schema, &frontmatter("name: tides\ndescription:")),
        ["missing-field error: description"]
    );
    assert_eq!(marked(&schema, "metadata:\n  version: 1.0"), ["1.0"]);
    let found = against(&schema, &skill("sea: [a", ""));
    assert!(
        found.iter().all(|finding| finding.starts_with("yaml-syntax")) && !found.is_empty(),
        "{found:?}"
    );
}

#[test]
fn fields_are_known_wherever_the_schema_declares_them() {
    let schema = json!({
        "$defs": { "dated": { "properties": { "reviewed": { "type": "string", "format": "date" } } } },
        "allOf": [{ "$ref": "#/$defs/dated" }],
        "properties": { "stage": {}, "argument-hint": {}, "metadata": { "properties": { "tags": { "type": "array" } } } },
        "patternProperties": { "^x-": {} },
        "if": { "required": ["stage"], "properties": { "stage": { "const": "retired" } } },
        "then": { "required": ["successor"] },
    });
    let fields = "reviewed: 2030-01-01\nx-team: a\nargument-hint: a port\nsuccessor: ebb\nmetadata:\n  tags: [a]";
    assert_eq!(marked(&schema, fields), NONE);
    assert_eq!(marked(&schema, "stage: retired"), ["---"]);
}

#[test]
fn aliases_and_merges_are_followed_within_a_bound() {
    let schema = json!({ "properties": { "a": {}, "b": { "required": ["depth"] } }, "patternProperties": { "^l": {} } });
    assert_eq!(marked(&schema, "a: &a { depth: 3 }\nb:\n  <<: *a"), NONE);
    let levels = (1..12).map(|level| {
        format!("l{level}: &l{level} [{}]\n", vec![format!("*l{}", level - 1); 9].join(", "))
    });
    assert_eq!(
        marked(&schema, format!("l0: &l0 a\n{}", String::from_iter(levels)).trim_end()),
        ["---"]
    );
}

#[test]
fn a_reference_leads_to_files_of_the_repository() {
    for id in ["", r#""$id": "https://example.org/team/skill.json","#, r#""$id": "schemas/skill","#]
    {
        let schema = format!(r#"{{ {id} "$ref": "shared parts/sea.json" }}"#)
            .replace("shared parts", "shared%20parts");
        let part =
            ("shared parts/sea.json", r#"{ "properties": { "sea": { "enum": ["north"] } } }"#);
        let found = findings_in(&[
            (SKILL, &skill("sea: red", "")),
            CONFIG,
            ("skill.schema.json", &schema),
            part,
        ]);
        assert_eq!(found, ["schema-violation error: red"]);
    }
}

#[test]
fn a_faulty_schema_is_an_error_in_the_config_and_on_the_skill() {
    snapshot_messages!();
    let expected = ["schema-violation error: ---", "invalid-config error: \"skill.schema.json\""];
    assert_eq!(findings_in(&[(SKILL, &skill("", "")), CONFIG]), expected);
    for text in [
        "{",
        r#"{ "type": "objekt" }"#,
        r#"{ "required": "sea" }"#,
        r#"{ "properties": { "sea": { "pattern": "(" } } }"#,
        r##"{ "$ref": "#/$defs/sea" }"##,
        r#"{ "$ref": "gone.json" }"#,
        r#"{ "$ref": "../outside.json" }"#,
        r#"{ "$ref": "https://example.org/skill.json" }"#,
    ] {
        let files = [
            (SKILL, &*skill("", "")),
            CONFIG,
            ("skill.schema.json", text),
            ("../outside.json", "{}"),
        ];
        assert_eq!(findings_in(&files), expected, "{text}");
    }
}

#[test]
fn a_field_that_tells_alternatives_apart_selects_the_errors() {
    let branch = |kind: &str, needed: &str| json!({ "properties": { "kind": { "enum": [kind] } }, "required": [needed] });
    let schema = json!({ "oneOf": [branch("tool", "command"), branch("guide", "topic")] });
    assert_eq!(marked(&schema, "kind: other"), ["other"]);
    assert_eq!(marked(&schema, "kind: tool"), ["---"]);
    assert_eq!(marked(&schema, "kind: tool\ncommand: a"), NONE);
}

#[test]
fn no_built_in_rule_works_against_the_schema() {
    let under_metadata = |rules: Value| json!({ "properties": { "metadata": rules } });
    for (schema, fields) in [
        (
            under_metadata(json!({ "patternProperties": { "^n-": { "type": "integer" } } })),
            "metadata:\n  n-a: 007",
        ),
        (
            under_metadata(json!({ "additionalProperties": { "type": "array" } })),
            "metadata:\n  tags: [a]",
        ),
        (
            json!({ "properties": { "allowed-tools": { "type": "array" } } }),
            "allowed-tools: [Read]",
        ),
        (json!({ "dependentRequired": { "old": ["successor"] } }), "old: a\nsuccessor: b"),
        (
            json!({ "if": { "properties": { "stage": { "const": "old" } } }, "then": {} }),
            "stage: old",
        ),
        (json!({ "patternProperties": { "^x-(?!y)": {} } }), "x-a: b"),
    ] {
        assert_eq!(marked(&schema, fields), NONE, "{schema}");
    }
    // The helper proves that no fix, such as the move under `metadata`, adds a finding.
    let closed =
        json!({ "properties": { "name": {}, "description": {} }, "additionalProperties": false });
    assert_eq!(marked(&closed, "owner: Ann"), ["owner"]);
}
