//! Completion, with `█` as the cursor.

use serde_json::{Value, json};

use crate::support::{Editor, SKILL, TABLES, apply_text_edits, named_skill, skill};

const NONE: [&str; 0] = [];

fn editor() -> Editor {
    let neighbour = named_skill("berth-plans", "", "");
    Editor::new(&[
        (SKILL, ""),
        TABLES,
        ("skills/tides/references/a b.md", ""),
        ("skills/tides/LICENSE.txt", ""),
        ("skills/berth-plans/SKILL.md", &neighbour),
    ])
}

fn items(editor: &mut Editor, path: &str, marked: &str) -> Vec<Value> {
    let position = editor.open_with(path, marked);
    editor.request("textDocument/completion", editor.at_position(path, position))["items"]
        .as_array()
        .unwrap()
        .clone()
}

fn labels(editor: &mut Editor, path: &str, marked: &str) -> Vec<String> {
    items(editor, path, marked).iter().map(|item| item["label"].as_str().unwrap().into()).collect()
}

fn accept(editor: &mut Editor, marked: &str, label: &str) -> String {
    let item =
        items(editor, SKILL, marked).into_iter().find(|item| item["label"] == label).unwrap();
    apply_text_edits(&marked.replace('█', ""), &json!([item["textEdit"]]))
}

#[test]
fn absent_fields_with_the_required_ones_first() {
    let editor = &mut editor();
    let all = ["name", "description", "license", "compatibility", "metadata", "allowed-tools"];
    assert_eq!(labels(editor, SKILL, "---\n█\n---\n"), all);
    assert_eq!(labels(editor, SKILL, "---\nname: tides\ndes█"), all[1..]);
    assert_eq!(labels(editor, SKILL, "---\nname: \"open\nli█\ndescription: a: b\n---\n"), all[2..]);
    assert_eq!(
        labels(editor, ".claude/skills/tides/SKILL.md", &skill("█", ""))[3..5],
        ["allowed-tools", "when_to_use"]
    );
    assert_eq!(accept(editor, &skill("lic█", ""), "license"), skill("license: ", ""));
    assert_eq!(accept(editor, &skill("li█cs: MIT", ""), "license"), skill("license: MIT", ""));
}

#[test]
fn an_empty_file_gets_a_whole_frontmatter() {
    let item = &items(&mut editor(), SKILL, "█")[0];
    assert_eq!(item["insertTextFormat"], 2);
    assert!(
        item["textEdit"]["newText"]
            .as_str()
            .unwrap()
            .starts_with("---\nname: tides\ndescription: ${1:")
    );
}

#[test]
fn values() {
    let editor = &mut editor();
    assert_eq!(labels(editor, SKILL, "---\nname: █\n---\n"), ["tides"]);
    assert_eq!(
        labels(editor, SKILL, &skill("license: █", ""))[..3],
        ["LICENSE.txt", "MIT", "Apache-2.0"]
    );
    assert_eq!(labels(editor, SKILL, &skill("user-invocable: █", "")), ["true", "false"]);
    assert_eq!(
        labels(editor, SKILL, &skill("platforms:\n  - █", "")),
        ["macos", "linux", "windows"]
    );
    assert_eq!(accept(editor, &skill("context:█", ""), "fork"), skill("context: fork", ""));
    assert_eq!(
        accept(editor, &skill("allowed-tools: Read Gr█", ""), "Grep"),
        skill("allowed-tools: Read Grep", "")
    );
    assert_eq!(labels(editor, SKILL, &skill("license: MIT█", "")), NONE);
    assert!(!labels(editor, SKILL, &skill("allowed-tools: Read █", "")).contains(&"Read".into()));
}

#[test]
fn paths_and_anchors() {
    let editor = &mut editor();
    for body in [
        "[a](references/█)",
        "See `references/t█",
        "```sh\ncat ${CLAUDE_SKILL_DIR}/references/█\n```",
        "[a]: ./references/█",
    ] {
        assert_eq!(labels(editor, SKILL, &skill("", body)), ["a b.md", "tables.md"], "{body}");
    }
    assert_eq!(
        accept(editor, &skill("", "[a](references/a█ble.md)"), "a b.md"),
        skill("", "[a](references/a%20b.md)")
    );
    assert_eq!(
        labels(editor, SKILL, &skill("", "[a](references/tables.md#█)")),
        ["tables", "heights"]
    );
    assert_eq!(labels(editor, SKILL, &skill("", "# Own one\n[a](#█")), ["own-one"]);
}

#[test]
fn mentions_and_variables() {
    let editor = &mut editor();
    assert_eq!(labels(editor, SKILL, &skill("", "Run /b█")), ["berth-plans"]);
    assert_eq!(
        labels(editor, SKILL, &skill("arguments: port", "For $█"))[..3],
        ["$ARGUMENTS", "$port", "${CLAUDE_SKILL_DIR}"]
    );
    assert_eq!(
        accept(editor, &skill("", "${CL█}/a"), "${CLAUDE_SKILL_DIR}"),
        skill("", "${CLAUDE_SKILL_DIR}/a")
    );
}

#[test]
fn prose_gets_nothing() {
    let editor = &mut editor();
    for body in [
        "█",
        "name█",
        "this and/█",
        "(aside█",
        "`code` █",
        "# █",
        "costs $5█",
        "`a $█`",
        "[a](https://█",
    ] {
        assert_eq!(labels(editor, SKILL, &skill("", body)), NONE, "{body}");
    }
    for fields in [
        "compatibility: Needs █",
        "compatibility: >\n  li█",
        "metadata:\n  █",
        "# li█",
        "allowed-tools: Bash(git █",
    ] {
        assert_eq!(labels(editor, SKILL, &skill(fields, "")), NONE, "{fields}");
    }
}

#[test]
fn eval_and_config_files() {
    let editor = &mut editor();
    let mut cases = |rest: &str| {
        labels(
            editor,
            "skills/tides/evals/cases.yaml",
            &format!("skill: tides\ncases:\n  - id: a\n    prompt: b\n{rest}"),
        )
    };
    assert_eq!(cases("    █")[..2], ["status", "should_trigger"]);
    assert_eq!(cases("  - █")[..2], ["id", "prompt"]);
    assert_eq!(cases("    status: █"), ["pinned", "draft"]);
    assert_eq!(
        cases("    input:\n      files:\n      - dest: a\n        src: references/█"),
        ["a b.md", "tables.md"]
    );
    assert_eq!(
        labels(editor, "skills/tides/evals/evals.json", "{ \"evals\": [{ \"id\": 1, \"█\" }] }"),
        ["prompt", "expected_output", "assertions", "files"]
    );
    assert_eq!(labels(editor, "skill-lsp.toml", "[rules]\nbody-size = \"█\"")[0], "off");
}
