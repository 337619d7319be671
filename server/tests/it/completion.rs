//! Completion, with `█` as the cursor.

use serde_json::{Value, json};

use crate::support::{Editor, NONE, Project, SKILL, TABLES, apply_text_edits, named_skill, skill};

const EVALS: &str = "skills/tides/evals/evals.json";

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
    accept_in(editor, SKILL, marked, label)
}

fn accept_in(editor: &mut Editor, path: &str, marked: &str, label: &str) -> String {
    let item = items(editor, path, marked).into_iter().find(|item| item["label"] == label).unwrap();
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
        "See `references/t█`",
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
        labels(editor, EVALS, "{ \"evals\": [{ \"id\": 1, \"█\" }] }"),
        ["prompt", "expected_output", "assertions", "files"]
    );
    assert_eq!(labels(editor, "skill-lsp.toml", "[rules]\nbody-size = \"█\"")[0], "off");
}

/// The labels in the list that the character before the cursor opens by itself.
fn triggered_labels(editor: &mut Editor, path: &str, marked: &str) -> Vec<String> {
    let position = editor.open_with(path, marked);
    let mut params = editor.at_position(path, position);
    let character = marked.split('█').next().unwrap().chars().last();
    params["context"] = json!({ "triggerKind": 2, "triggerCharacter": character });
    let list = editor.request("textDocument/completion", params);
    let items = list["items"].as_array().into_iter().flatten();
    items.map(|item| item["label"].as_str().unwrap().into()).collect()
}

#[test]
fn a_list_opens_by_itself_only_in_a_link_or_a_field() {
    let editor = &mut editor();
    for body in ["Call GET /█", "See references/█", "Run `/█", "```sh\nls references/█\n```"]
    {
        assert_eq!(triggered_labels(editor, SKILL, &skill("", body)), NONE, "{body}");
        assert_ne!(labels(editor, SKILL, &skill("", body)), NONE, "{body}, when asked");
    }
    for body in ["[a](references/█", "[a]: references/█", "See `references/█"] {
        let labels = triggered_labels(editor, SKILL, &skill("", body));
        assert_eq!(labels, ["a b.md", "tables.md"], "{body}");
    }
    assert_eq!(triggered_labels(editor, SKILL, &skill("allowed-tools: \"Read\"█", "")), NONE);
    assert_eq!(triggered_labels(editor, EVALS, "{ \"█\" }"), ["skill_name", "evals"]);
}

#[test]
fn in_vs_code_no_list_opens_on_the_last_word_of_a_command() {
    let project = Project::new(&[(SKILL, ""), TABLES]);
    let mut editor = Editor::with(project, |params| {
        params["clientInfo"] = json!({ "name": "skill-lsp-vscode" })
    });
    for (command, opens) in [
        ("mkdir references/ta█", false),
        ("cat references/█", true),
        ("cat references/ta█ -n", true),
    ] {
        let position = editor.open_with(SKILL, &skill("", &format!("```sh\n{command}\n```")));
        let mut params = editor.at_position(SKILL, position);
        params["context"] = json!({ "triggerKind": 1 });
        let list = editor.request("textDocument/completion", params);
        assert_eq!(list["items"][0]["label"] == "tables.md", opens, "{command}");
    }
}

#[test]
fn a_complete_word_gets_no_list() {
    let editor = &mut editor();
    for body in [
        "Run /berth-plans█",
        "Use $ARGUMENTS█",
        "See references/tables.md█",
        "[a](references/a%20b.md█)",
        "[a](references/tables.md#heights█)",
        "```sh\ncd ./references█\n```",
    ] {
        assert_eq!(labels(editor, SKILL, &skill("", body)), NONE, "{body}");
    }
    assert_eq!(labels(editor, "skill-lsp.toml", "strict = true█"), NONE);
}

#[test]
fn the_last_word_of_a_line_is_only_extended() {
    let editor = &mut editor();
    let in_block = |word: &str| skill("", &format!("```sh\ncat references/{word}█\n```"));
    assert_eq!(labels(editor, SKILL, &in_block("tab")), ["tables.md"]);
    assert_eq!(labels(editor, SKILL, &in_block("table.md")), NONE);
    assert_eq!(labels(editor, SKILL, &skill("license: Ask for it at MI█", "")), NONE);
    assert_eq!(labels(editor, SKILL, &skill("license: MIT OR apache-2█", "")), ["Apache-2.0"]);
}

#[test]
fn a_json_key_is_replaced_whole_and_gets_one_colon() {
    let editor = &mut editor();
    let case = |entry: &str| format!("{{ \"evals\": [{{ {entry} }}] }}");
    for (before, after) in [
        (r#""█""#, r#""prompt": "#),
        (r#""pr█"#, r#""prompt": "#),
        (r#""prom█pt""#, r#""prompt": "#),
        (r#""prom█pt": "a""#, r#""prompt": "a""#),
    ] {
        assert_eq!(accept_in(editor, EVALS, &case(before), "prompt"), case(after), "{before}");
    }
}

#[test]
fn a_completed_config_key_gets_its_equals_sign() {
    let mut editor = Editor::new(&[]);
    for (typed, label, expected) in [
        ("str█", "strict", "strict = "),
        ("str█ = true", "strict", "strict = true"),
        ("st█ri= true", "strict", "strict= true"),
        ("[rules]\nbody█\n", "body-size", "[rules]\nbody-size = \n"),
        ("[rules]\n\"body█\"", "body-size", "[rules]\n\"body-size\""),
    ] {
        assert_eq!(accept_in(&mut editor, "skill-lsp.toml", typed, label), expected);
    }
}

#[test]
fn a_key_at_the_start_of_the_closing_fence_gets_its_own_line() {
    assert_eq!(accept(&mut editor(), "---\nlic█---\n", "license"), "---\nlicense: $0\n---\n");
}

#[test]
fn paths_complete_in_every_form_of_reference() {
    let editor = &mut editor();
    for (fields, body, name) in [
        ("", "[a](<references/█>)", "a b.md"),
        ("", "![a](references/█ \"Title\")", "a%20b.md"),
        ("", "[a]: <references/█>", "a b.md"),
        ("", "<img src=\"references/█\">", "a%20b.md"),
        ("", "[a](/skills/tides/references/█)", "a%20b.md"),
        ("", "<steps>\n`skills/tides/references/█`\n</steps>", "a b.md"),
        ("allowed-tools: Bash(cat references/█:*)", "", "a b.md"),
    ] {
        let marked = skill(fields, body);
        assert_eq!(accept(editor, &marked, "a b.md"), marked.replace('█', name));
    }
}

#[test]
fn eval_files_start_from_a_case_and_complete_outside_quotes() {
    let editor = &mut editor();
    for path in [EVALS, "skills/tides/evals/cases.yaml"] {
        let text = accept_in(editor, path, "█", "A first case");
        editor.open_with(path, &text);
        let diagnostics = editor.diagnostics(path);
        assert!(
            text.contains("tides")
                && diagnostics.iter().all(|own| own["code"] == "eval-nothing-pinned"),
            "{diagnostics:?}"
        );
    }
    assert_eq!(labels(editor, EVALS, r#"{ █ "evals": [{ "skill_name": 1 }] }"#), ["skill_name"]);
    assert_eq!(
        accept_in(editor, EVALS, r#"{ "skill_name": █ }"#, "tides"),
        r#"{ "skill_name": "tides" }"#
    );
    let added = accept_in(
        editor,
        EVALS,
        r#"{ "skill_name": "tides", "evals": [{ "id": 4 }, █] }"#,
        "A new case",
    );
    assert_eq!(serde_json::from_str::<Value>(&added).unwrap()["evals"][1]["id"], 5);

    editor.open_with(
        EVALS,
        r#"{ "skill_name": "tides", "evals": [{ "files": ["evals/files/a.csv"] }] }"#,
    );
    assert_eq!(editor.titles(EVALS, "a.csv")[0], "Create `evals/files/a.csv`");
}

#[test]
fn a_completion_replaces_no_neighbour() {
    let editor = &mut editor();
    for (fields, body, label, rest) in [
        ("license: (MIT OR Apa█che-2.0).", "", "Apache-2.0", ""),
        ("license: M█IT（详见）", "", "MIT", ""),
        ("allowed-tools: Re█ad，Grep", "", "Read", ""),
        ("", "请阅读 references/ta█然后继续。", "tables.md", "bles.md"),
        ("", "[a](references/tables.md#█を参照", "heights", "heights"),
        ("", "(See [a](references/ta█ or the notes.md)", "tables.md", "bles.md"),
    ] {
        let marked = skill(fields, body);
        assert_eq!(accept(editor, &marked, label), marked.replace('█', rest));
    }
    assert_eq!(accept(editor, "---\nlicense: M█---\n", "MIT"), "---\nlicense: MIT$0\n---\n");
}
