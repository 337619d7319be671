//! The rules about the fields of the specification, and keys outside it.

use super::{in_fields, rule_levels};
use crate::lint::Applicability::Unsafe;
use crate::tests::support::{
    CLAUDE_SKILL, NONE, SKILL, findings, findings_in, fixed, frontmatter, named_skill, skill,
    snapshot_messages,
};

#[test]
fn required_fields_types_and_lengths() {
    snapshot_messages!();
    assert_eq!(findings("---\n---\n"), ["missing-field error: ---"; 2]);
    assert_eq!(
        findings(&frontmatter("name:\ndescription: \" \"")),
        ["missing-field error: name", "field-length error: \" \""]
    );
    assert_eq!(
        in_fields("license: [MIT]\nmetadata: text"),
        ["field-type error: [MIT]", "field-type error: text"]
    );
    assert_eq!(in_fields("allowed-tools: {a: b}"), ["field-type error: {a: b}"]);
    let described =
        |text: &str| findings(&frontmatter(&format!("name: tides\ndescription: {text}")));
    assert_eq!(described(&"😀".repeat(1024)), NONE);
    assert_eq!(
        described(&format!("{}字 more", "😀".repeat(1024))),
        ["field-length error: 字 more"]
    );
    assert_eq!(
        described(&format!("\"{}\\\"end\"", "\\n".repeat(3) + &"a".repeat(1020))),
        ["field-length error: end"]
    );
    assert_eq!(
        described(&format!(">-\n  {}\n  {}tail", "a".repeat(1000), "b".repeat(23))),
        ["field-length error: tail"]
    );
    assert_eq!(
        in_fields(&format!("compatibility: {}xy", "a".repeat(500))),
        ["field-length error: xy"]
    );
}

#[test]
fn names() {
    snapshot_messages!();
    let named = |folder: &str, name: &str| {
        findings_in(&[(&format!("skills/{folder}/SKILL.md"), &named_skill(name, "", ""))])
    };
    for name in ["Tides", "ti_des", "ti--des", "tides-", "ti des"] {
        assert_eq!(named("tides", name), [format!("invalid-name error: {name}")]);
    }
    assert_eq!(named("tides", "waves"), ["name-mismatch error: waves"]);
    assert_eq!(named("tides", &"a".repeat(65)), ["field-length error: a"]);
    assert_eq!(named("mare\u{301}e", "marée"), ["invalid-name warning: marée"]);
    assert_eq!(named("2024", "2024"), ["field-type error: 2024"]);
}

#[test]
fn only_siblings_are_duplicates() {
    snapshot_messages!();
    let text = skill("", "");
    assert_eq!(findings_in(&[(SKILL, &text), (CLAUDE_SKILL, &text)]), NONE);
    assert_eq!(
        findings_in(&[(SKILL, &text), ("skills/waves/SKILL.md", &text.replace("data", "charts"))]),
        [
            "duplicate-name error: tides",
            "duplicate-name error: tides",
            "name-mismatch error: tides"
        ]
    );
}

#[test]
fn keys_outside_the_specification() {
    snapshot_messages!();
    assert_eq!(
        findings(&frontmatter("Name: tides\ndescripton: Reads.")),
        ["misspelled-field warning: Name", "misspelled-field warning: descripton"]
    );
    assert_eq!(in_fields("user-invokable: true"), ["misspelled-field warning: user-invokable"]);
    for key in ["mode", "tools", "content", "agents", "description_zh", "Name"] {
        assert_eq!(in_fields(&format!("{key}: x")), [format!("unknown-field warning: {key}")]);
    }
    assert_eq!(
        in_fields("disable-model-invocation: true"),
        ["client-field hint: disable-model-invocation"]
    );
    assert_eq!(in_fields("metadata:\n  openclaw: {os: [linux]}"), ["client-field hint: openclaw"]);
    assert_eq!(
        in_fields("metadata:\n  a: 2026-01-31\n  b: [x]"),
        ["metadata-value warning: 2026-01-31", "metadata-value warning: [x]"]
    );
}

fn quoted(name: &str, description: &str) -> String {
    frontmatter(&format!("name: {name}\ndescription: \"{description}\""))
}

#[test]
fn placeholders_are_told_from_descriptions() {
    snapshot_messages!();
    for text in [
        "TODO: fill in",
        "TODO add a description",
        "[TODO: what it does]",
        "{{description}}",
        "Tides",
        "tides skill",
        "...",
        "A brief description of what this skill does",
        "What the skill does, and when to use it.",
        "Say what this skill does and when an agent should use it.",
    ] {
        assert_eq!(
            rule_levels(findings(&quoted("tides", text))),
            ["placeholder-description warning"],
            "{text}"
        );
    }
    for text in [
        "TODO list for a crossing",
        "TODO.md manager",
        "TODO, FIXME and HACK comment finder. Use when auditing code.",
        "Todo: manage the task list.",
        "Todo - manage tasks in Todoist.",
        "[Beta] Reads [tide] tables",
        "Tides and currents",
        "潮汐表",
        "A tide reader",
    ] {
        assert_eq!(findings(&quoted("tides", text)), NONE, "{text}");
    }
    assert_eq!(
        rule_levels(findings(&fixed("# Tides\n\nRead them.\n", Unsafe))),
        ["placeholder-description warning"]
    );
}

#[test]
fn only_siblings_must_differ_in_description() {
    snapshot_messages!();
    let own = quoted("tides", "Reads tables.");
    let beside = |path, text: String| rule_levels(findings_in(&[(SKILL, &own), (path, &text)]));
    assert_eq!(
        beside("skills/ebb/SKILL.md", quoted("ebb", "Reads  tables.")),
        ["duplicate-description warning"; 2]
    );
    assert_eq!(beside("other/ebb/SKILL.md", quoted("ebb", "Reads tables.")), NONE);
    assert_eq!(beside("skills/ebb/SKILL.md", quoted("ebb", "Reads tables, twice.")), NONE);
}
