//! The exact text that fixes give.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::lint::Applicability::{self, Safe, Unsafe};
use crate::lint::fix_all::fix_all;
use crate::tests::support::{MemoryRepo, SKILL};
use crate::tests::support::{findings, fixed, for_all, frontmatter, skill};
use crate::workspace::reference_graph::ReferenceGraph;

#[track_caller]
fn assert_fixed(applicability: Applicability, before: &str, after: &str) {
    assert_eq!(fixed(&skill(before, "Body.\n"), applicability), skill(after, "Body.\n"));
}

#[test]
fn a_move_creates_the_map_at_the_end() {
    assert_fixed(Unsafe, "category: sea\nlicense: MIT", "license: MIT\nmetadata:\n  category: sea");
    assert_fixed(
        Unsafe,
        "a: 1.10\nb: yes\nc:\nd: ~\ne: '2'\n\"f g\": 0x1F",
        "metadata:\n  a: \"1.10\"\n  b: \"yes\"\n  c: \"\"\n  d: \"~\"\n  e: '2'\n  \"f g\": \"0x1F\"",
    );
}

#[test]
fn a_move_fills_an_empty_map() {
    for empty in ["", " {}", " null", " { }"] {
        assert_fixed(
            Unsafe,
            &format!("metadata:{empty} # ours\nlicense: MIT\na: b"),
            "metadata: # ours\n  a: b\nlicense: MIT",
        );
    }
}

#[test]
fn a_move_keeps_the_indentation_of_the_map() {
    assert_fixed(
        Unsafe,
        "a: b\nmetadata:\n     x: y\nc: d",
        "metadata:\n     x: y\n     a: b\n     c: d",
    );
    assert_eq!(
        fixed(&frontmatter("  name: tides\n  a: b\n  description: Reads."), Unsafe),
        frontmatter("  name: tides\n  description: Reads.\n  metadata:\n    a: b")
    );
}

#[test]
fn a_move_joins_a_flow_map_in_its_style() {
    assert_fixed(
        Unsafe,
        "# why\na: x, y # note\nmetadata: { k: v }",
        "# why\n# note\nmetadata: { k: v, a: \"x, y\" }",
    );
    assert_fixed(
        Unsafe,
        "metadata: {\"k\": \"v\"}\na: 1\nb: 2",
        "metadata: {\"k\": \"v\", \"a\": \"1\", \"b\": \"2\"}",
    );
    assert_fixed(
        Unsafe,
        "metadata:\n  {\n    k: v,\n  }\na: b",
        "metadata:\n  {\n    k: v,\n    a: \"b\",\n  }",
    );
}

#[test]
fn a_move_takes_comments_along() {
    assert_fixed(
        Unsafe,
        "# stays\n\n# goes\na: 1  # too\nlicense: MIT",
        "# stays\n\nlicense: MIT\nmetadata:\n  # goes\n  a: \"1\"  # too",
    );
    assert_fixed(
        Unsafe,
        "tags: # all\n  - sea # first\n  # between\n  - moon",
        "metadata:\n  # sea: first\n  # between\n  tags: \"sea, moon\" # all",
    );
}

#[test]
fn a_move_keeps_values_of_several_lines() {
    assert_fixed(
        Unsafe,
        "a: |\n  one\n\n    # two\nlicense: MIT",
        "license: MIT\nmetadata:\n  a: |\n    one\n\n      # two",
    );
    assert_fixed(Unsafe, "a: >2-\n   lead\n  x", "metadata:\n  a: >2-\n     lead\n    x");
    assert_fixed(Unsafe, "a: one\n  two", "metadata:\n  a: one\n    two");
    assert_fixed(
        Unsafe,
        "metadata:\n  x: |+\n    kept\n\na: b",
        "metadata:\n  a: b\n  x: |+\n    kept\n",
    );
}

#[test]
fn a_list_or_a_map_becomes_one_string() {
    assert_fixed(
        Unsafe,
        "tags: [a, 1.10]\nnone: []",
        "metadata:\n  tags: \"a, 1.10\"\n  none: \"\"",
    );
    let nested = "a: [\"x, y\"]\nb:\n  n: 1.10\n  l: [true, ~, it's]";

    assert_fixed(
        Unsafe,
        nested,
        "metadata:\n  a: '[\"x, y\"]'\n  b: '{\"n\": 1.10, \"l\": [true, null, \"it''s\"]}'",
    );
}

#[test]
fn a_move_never_overwrites_and_never_switches_off() {
    for fields in [
        "a: 1\nmetadata:\n  a: two",
        "a: 1\nmetadata: text",
        "a: &x 1\nb: *x",
        "a: 1\na: 2",
        "user-invocable: false",
    ] {
        assert_fixed(Unsafe, fields, fields);
        assert!(!findings(&skill(fields, "")).is_empty());
    }
}

#[test]
fn a_move_works_beside_a_broken_field() {
    let broken = "license: |\n  Text\n less indented";
    assert_fixed(Unsafe, &format!("{broken}\na: b"), &format!("{broken}\nmetadata:\n  a: b"));
}

#[test]
fn yaml_repairs_keep_the_text() {
    assert_fixed(
        Safe,
        "compatibility: Needs: \"git\" \\ sh",
        "compatibility: \"Needs: \\\"git\\\" \\\\ sh\"",
    );
    assert_fixed(Safe, "argument-hint: [a] [b]", "argument-hint: \"[a] [b]\"");
    assert_fixed(Safe, "compatibility: one\ntwo words", "compatibility: one\n  two words");
    assert_fixed(Safe, "metadata:\n\ta: b", "metadata:\n  a: b");
    assert_fixed(
        Unsafe,
        "compatibility: Needs git.license: MIT",
        "compatibility: Needs git.\nlicense: MIT",
    );
    assert_fixed(Unsafe, "compatibility: bug #12 now", "compatibility: \"bug #12 now\"");
}

#[test]
fn repairs_of_typing_errors_lose_no_text() {
    assert_fixed(
        Safe,
        "license：许可\ncompatibility:\u{a0}git",
        "license: 许可\ncompatibility: git",
    );
    assert_fixed(
        Safe,
        "compatibility: >\nNot indented\nmore",
        "compatibility: >\n  Not indented\n  more",
    );
    assert_fixed(Safe, "argument-hint: [a] [b] # why", "argument-hint: \"[a] [b]\" # why");
    assert_fixed(Unsafe, "metadata:\n  a: b\n   c: d", "metadata:\n  a: b\n  c: d");
    let unprintable = "---\n\u{1}key:\nname: tides\ndescription: Reads.\n---\n";
    assert_eq!(fixed(unprintable, Unsafe), unprintable);
    assert_fixed(Safe, "metadata:\n  ?", "metadata:\n  ?");
    assert_fixed(Safe, "a:\n?", "a:\n?");
    let conflict = "<<<<<<< HEAD\na: b\n=======\na: c\n>>>>>>> theirs";
    assert_fixed(Unsafe, conflict, conflict);
    assert_eq!(findings(&skill(conflict, "")), ["yaml-syntax error: <<<<<<< HEAD"]);
    assert_eq!(
        findings(&skill("license: |\n  Text\n less indented", "")),
        ["yaml-syntax error: less indented"]
    );
}

#[test]
fn what_may_mean_something_else_is_not_fixed_safely() {
    for fields in [
        "license MIT",
        "license = MIT",
        "allowed-tools: \"Read\", \"Grep\"",
        "allowed-tools: Read, Web Search",
        "Use when: asked",
        "metadata:\n  tags: [a, b",
    ] {
        assert_fixed(Safe, fields, fields);
    }
    assert_fixed(Unsafe, "license = MIT", "license: MIT");
    assert_fixed(Unsafe, "compatibility: !important tools", "compatibility: \"!important tools\"");
}

#[test]
fn a_dialogue_in_a_description_is_one_fault() {
    let before = frontmatter(
        "name: tides\ndescription: Reads. Examples:\n\n(example)\nuser: \"hi\"\nContext: x\n(end)\nlicense: MIT",
    );
    let after = "description: \"Reads. Examples:\n\n  (example)\n  user: \\\"hi\\\"\n  Context: x\n  (end)\"";
    assert_eq!(findings(&before), ["yaml-syntax error: :"]);
    assert_eq!(fixed(&before, Safe), frontmatter(&format!("name: tides\n{after}\nlicense: MIT")));
}

#[test]
fn values_are_rewritten_in_place() {
    assert_fixed(
        Unsafe,
        "metadata:\n  v: 1.10 # c\n  l:\n    - a # d\n    - b",
        "metadata:\n  v: \"1.10\" # c\n  # a: d\n  l: \"a, b\"",
    );
    assert_fixed(Unsafe, "metadata: {v: 1, w}", "metadata: {v: \"1\", w: \"\"}");
}

#[test]
fn framing_is_repaired() {
    let good = skill("", "# Tides\n");
    assert_eq!(fixed(&format!("\u{feff}\n\n{}", good.replace("---", "--- ")), Safe), good);
    assert_eq!(fixed(&format!("# Tides\n{}", skill("", "")), Safe), good);
    assert_eq!(fixed(&good.replace("\n---", "\n--"), Safe), good);
    assert_eq!(fixed(&good.replace("---", "----"), Unsafe), good);
    assert_eq!(fixed(&format!("  {}", good.replacen('\n', "\n  ", 3)), Safe), good);
    assert_eq!(fixed(&good.replacen("---\n", "", 1), Unsafe), good);
    assert_eq!(fixed(&good.replace("name: tides\n", ""), Safe), good);
    assert_eq!(
        fixed(&good.replace("tides", "'Tide Tables'"), Unsafe),
        good.replace("tides", "'tides'")
    );
    assert_eq!(
        fixed("# Tides\n\nUse for tide data.\n", Unsafe),
        "---\nname: tides\ndescription: TODO. Say what this skill does and when to use it.\n---\n\n# Tides\n\nUse for tide data.\n"
    );
}

#[test]
fn a_hook_event_is_not_renamed_to_one_that_is_there() {
    let after = "hooks:\n  Stop: []\n  stop: []";
    assert_fixed(Unsafe, after, after);
    assert_fixed(Unsafe, "hooks:\n  STOP: []\n  stop: []", after);
}

#[test]
fn no_field_is_added_above_a_byte_order_mark() {
    let text = "---\n\u{feff}description: Reads.\n---\n";
    assert_eq!(fixed(text, Unsafe), text);
}

#[test]
fn odd_yaml_keeps_its_values_and_its_comments() {
    let huge = "7".repeat(30);
    for (before, after) in [
        ("metadata:\n  ? depth\n  : 4", "metadata:\n  ? depth\n  : \"4\""),
        (
            "tags:\n  - sea # salt\n  - moon # far",
            "metadata:\n  # sea: salt\n  # moon: far\n  tags: \"sea, moon\"",
        ),
        (
            "metadata:\n  tags:\n    - sea\n    - moon # far",
            "metadata:\n  # moon: far\n  tags: \"sea, moon\"",
        ),
        ("author: Ann # first\nmetadata:\n  author: Ann", "# first\nmetadata:\n  author: Ann"),
        (
            "license: |+\n  MIT\nx: a\n\nmetadata:\n  x: a",
            "license: |+\n  MIT\nx: a\n\nmetadata:\n  x: a",
        ),
        ("x: a\nx: b\nmetadata:\n  x: a", "x: a\nx: b\nmetadata:\n  x: a"),
        ("author: Ann\nmetadata:\n  author: Bo", "author: Ann\nmetadata:\n  author: Bo"),
        (
            &format!("batch: {huge}\nmetadata:\n  note: |+\n    x\n\n\nlicense: MIT"),
            &format!("metadata:\n  batch: \"{huge}\"\n  note: |+\n    x\n\n\nlicense: MIT"),
        ),
    ] {
        assert_eq!(fixed(&skill(before, ""), Unsafe), skill(after, ""));
    }
}

const FIELDS: &[&str] = &[
    "a: plain",
    "b: 1.10 # note",
    "# above\nc: 'it''s'",
    "d: |\n  one\n   two",
    "e: [x, y]",
    "f:\n- x # first\n- y",
    "g:\n    h: {i: [1]}",
    "j:",
    "k: >+\n  kept\n",
    "\"l m\": \"\\t\"",
    "license: MIT",
    "model: inherit",
    "allowed-tools: [Read, Grep]",
    "",
];

const METADATA: &[&str] = &[
    "",
    "metadata:",
    "metadata: {}",
    "metadata: {z: y}",
    "metadata:\n   z: 1\n   # end",
    "metadata: # ours\n  a: taken",
    "metadata:\n  z: |\n    text",
];

#[test]
fn every_fix_of_any_mix_of_fields_is_sound() {
    let inputs = (proptest::sample::subsequence(FIELDS, 1..5), select(METADATA), any::<Index>());
    for_all(96, inputs, |(fields, metadata, position)| {
        let mut lines = fields.clone();
        lines.insert(position.index(lines.len() + 1), metadata);
        let found = findings(&skill(&lines.join("\n"), "Body.\n"));
        assert!(!found.iter().any(|finding| finding.contains(" error")), "{found:?}");
    });
}

#[test]
fn no_safe_fix_moves_a_field_or_changes_a_type() {
    for fields in [
        "a: b",
        "a: b\nmetadata:\n  a: b",
        "metadata:\n  v: 1.10",
        "compatibility: 3.12",
        "license: [MIT]",
    ] {
        assert_fixed(Safe, fields, fields);
        assert_ne!(fixed(&skill(fields, ""), Unsafe), skill(fields, ""));
    }
}

#[test]
fn a_moved_value_is_a_string_in_yaml_1_1_too() {
    for value in ["1:30", "1_000", "-0b1", "y", "=", "2026-1-2 3:04:05"] {
        assert_fixed(Unsafe, &format!("a: {value}"), &format!("metadata:\n  a: \"{value}\""));
    }
}

#[test]
fn two_moves_do_not_put_a_comment_into_a_block_scalar() {
    let before = "license: >\n  MIT\nzone: 5\nports:\n  - dover\n  # - deal\nmetadata:\n  a: b";
    let text = fixed(&skill(before, ""), Unsafe);
    let fields: serde_yaml::Value =
        serde_yaml::from_str(text.split("---\n").nth(1).unwrap()).unwrap();
    assert_eq!(
        (fields["license"].as_str(), fields["metadata"]["zone"].as_str()),
        (Some("MIT\n"), Some("5"))
    );
}

#[test]
fn a_list_of_tools_is_renamed_and_never_buried() {
    assert_fixed(Unsafe, "tools: Read Grep", "allowed-tools: Read Grep");
    assert_fixed(
        Unsafe,
        "allowed-tools: Read\ntools: [Grep]",
        "allowed-tools: Read\ntools: [Grep]",
    );
    assert_fixed(Unsafe, "tools: sextant", "metadata:\n  tools: sextant");
}

#[test]
fn a_comment_in_valid_frontmatter_is_no_heading() {
    let text = skill("\n# For the pilots\nboat size: two berths\nlicense: MIT", "");
    assert_eq!(findings(&text), ["unknown-field warning: boat size"]);
}

#[test]
fn only_a_tag_gets_square_brackets() {
    let with = |description: &str| frontmatter(&format!("name: tides\ndescription: {description}"));
    let fix = |description| {
        let project =
            MemoryRepo::new(&[(SKILL, &with(description)), ("skill-lsp.toml", "level = 'hint'")]);
        let workspace = project.workspace();
        let file = workspace.file_context(&MemoryRepo::path(SKILL)).unwrap();
        fix_all(&file, &ReferenceGraph::default(), Unsafe, |_, _| ()).text
    };
    assert_eq!(fix("Reads <port> with x => x."), Some(with("Reads [port] with x => x.")));
    assert_eq!(fix("Holds if a < b and c > d."), None);
}

#[test]
fn a_broken_list_stays_a_list() {
    assert_fixed(Safe, "allowed-tools: [@web, Read, *]", "allowed-tools: [\"@web\", Read, \"*\"]");
    assert_fixed(Safe, "license: [a] [b]", "license: [a] [b]");
}
