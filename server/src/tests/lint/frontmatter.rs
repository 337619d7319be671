//! The rules about fences and YAML.

use super::{in_fields, rule_levels};
use crate::lint::Applicability::Unsafe;
use crate::tests::support::{NONE, findings, fixed, frontmatter, snapshot_messages};

#[test]
fn valid_frontmatter_is_quiet() {
    for fields in [
        "",
        "license: CeCILL FREE SOFTWARE LICENSE AGREEMENT",
        "compatibility: >-\n  Needs git: any\n  version # really",
        "metadata:",
        "metadata: {a: b, on: off}",
        "allowed-tools: Bash(git add *, git mv *) BrandNewTool",
        "allowed-tools: []",
        "license: MIT # a comment",
        "license: \"a --\\\n  b\"",
    ] {
        assert_eq!(in_fields(fields), NONE, "{fields}");
    }
    assert_eq!(findings("---\rname: tides\rdescription: Old line ends.\r---\r# Tides\r"), NONE);
}

#[test]
fn framing_faults_have_one_finding_each() {
    snapshot_messages!();
    let fields = "name: tides\ndescription: Reads tides.\n";
    assert_eq!(findings(""), ["missing-frontmatter error: "]);
    assert_eq!(
        findings("# Tides\n\n---\n\nA rule.\n\n---\n"),
        ["missing-frontmatter error: # Tides"]
    );
    assert_eq!(findings(&format!("{fields}---\n")), ["missing-frontmatter error: name: tides"]);
    assert_eq!(findings(&format!("\n---\n{fields}---\n")), ["misplaced-frontmatter error: \n"]);
    assert_eq!(
        findings(&format!("<!-- c -->\n---\n{fields}---\n")),
        ["misplaced-frontmatter error: <!-- c -->"]
    );
    assert_eq!(
        findings(&format!("---\n{fields}\n# Tides\n\nSome text here.\n\n---\nMore.\n")),
        ["unclosed-frontmatter error: ---"]
    );
    assert_eq!(
        findings("---\nname: tides\ndescription: a --- b\n").first().unwrap(),
        "unclosed-frontmatter error: ---"
    );
    assert_eq!(findings(&format!("---\n{fields}---\t\n")), ["fence-whitespace warning: \t"]);
    assert_eq!(
        findings(&format!("\u{feff}---\n{fields}---\n")),
        ["byte-order-mark warning: \u{feff}---"]
    );
}

#[test]
fn a_yaml_fault_marks_its_characters_and_hides_no_other_field() {
    snapshot_messages!();
    for (line, marked) in [
        ("description: Use when: asked", ":"),
        ("description: First line\n  then: more", ":"),
        ("description: \"Good\" text", "text"),
        ("description: `code` first", "`"),
        ("description: @someone helps", "@"),
        ("description: [a] [b]", "[a] [b]"),
        ("description: \"never closed", "\""),
        ("description: \"C:\\dir\"", "\\d"),
        ("description: First line\nand the second line", "and the second line"),
        ("description: Tidies logs.license: MIT", "license"),
        ("description:no space", ":"),
        ("description: Fine.\nmetadata:\n\ta: b", "\t"),
    ] {
        let found = findings(&frontmatter(&format!("name: tides\n{line}\ncategory: sea")));
        assert_eq!(
            found,
            [format!("yaml-syntax error: {marked}"), "unknown-field warning: category".into()],
            "{line}"
        );
    }
    assert_eq!(findings(&frontmatter("- a\n- b")), ["yaml-syntax error: - a\n- b"]);
    assert_eq!(findings(&frontmatter("name: tides\ndesc")), ["yaml-syntax error: desc"]);
}

#[test]
fn duplicates_and_comments_in_values() {
    snapshot_messages!();
    assert_eq!(in_fields("description: Again."), ["duplicate-key error: description"]);
    assert_eq!(in_fields("metadata:\n  a: b\n  a: c"), ["duplicate-key error: a"]);
    assert_eq!(in_fields("compatibility: Fixes bug #12 now"), ["truncated-value warning: #12 now"]);
    assert_eq!(
        findings(&frontmatter("name: tides\ndescription: #1 choice")),
        ["missing-field error: #1 choice"]
    );
}

#[test]
fn frontmatter_that_a_formatter_rewrote_is_restored() {
    snapshot_messages!();
    let restored = "---\nname: tides\ndescription: Reads tide_tables.\n---\n\n# Tides\n";
    for top in [
        "______\n\n## name: tides description: Reads tide\\_tables.",
        "---\n\n## name: tides description: >- Reads tide_tables.",
        "***\n\nname: tides\ndescription: Reads tide\\_tables.\n----------",
    ] {
        let text = format!("{top}\n\n# Tides\n");
        assert_eq!(rule_levels(findings(&text)), ["missing-frontmatter error"]);
        assert_eq!(fixed(&text, Unsafe), restored);
    }
    assert_eq!(findings("---\n\nname: tides\ndescription: Reads tables.\n---\n"), NONE);
}
