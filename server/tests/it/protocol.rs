//! The server's life, its sync, and how it follows the disk and the settings.

use serde_json::{Value, json};

use crate::support::{Editor, Project, Run, SKILL, TABLES, frames, named_skill, skill};

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}

fn opened(text: &str) -> Editor {
    let mut editor = Editor::new(&[(SKILL, text)]);
    editor.open(SKILL);
    editor.diagnostics(SKILL);
    editor
}

#[test]
fn diagnostics_use_the_negotiated_encoding() {
    for (offered, chosen, start) in
        [(json!(null), "utf-16", 8), (json!(["utf-8", "utf-16"]), "utf-8", 11)]
    {
        let project = Project::new(&[(SKILL, &skill("", "😀é [a](references/b.md)"))]);
        let mut editor = Editor::with(project, |params| {
            params["capabilities"]["general"] = json!({ "positionEncodings": offered })
        });
        editor.open(SKILL);
        let expected = json!({ "range": range(4, start, start + 15), "severity": 2, "code": "broken-reference", "source": "skill-lsp", "message": "`references/b.md` does not exist, so an agent cannot open it. Correct the path, or add the file." });
        assert_eq!(editor.diagnostics(SKILL), [expected]);
        assert_eq!(editor.capabilities["positionEncoding"], chosen);
    }
}

#[test]
fn a_burst_of_edits_among_slow_requests_is_applied_in_order() {
    let mut editor = opened(&skill(": x", ""));
    let key: String = ('a'..='z').cycle().take(900).collect();
    for (column, letter) in (0..).zip(key.chars()) {
        if column % 30 == 0 {
            let params = editor.at_position(SKILL, json!({ "line": 1, "character": 7 }));
            editor.start_call("textDocument/references", params);
        }
        editor.change(
            SKILL,
            json!({ "range": range(3, column, column), "text": letter.to_string() }),
            String::new(),
        );
    }
    let found = editor.diagnostics(SKILL);
    assert_eq!(found[0]["range"], range(3, 0, 900));
    assert!(found[0]["message"].as_str().unwrap().contains(&key[..90]));
}

#[test]
fn edits_beyond_the_end_are_clamped() {
    let mut editor = opened(&skill("a", ""));
    editor.change(SKILL, json!({ "range": { "start": { "line": 3, "character": 1e99 }, "end": { "line": 3, "character": 99 } }, "text": ": b" }), String::new());
    editor.change(
        SKILL,
        json!({ "range": range(99, 5, 2), "text": "[a](references/b.md)" }),
        String::new(),
    );
    editor.wait_for_rules(SKILL, &["unknown-field", "broken-reference"]);
}

#[test]
fn bad_frames_do_not_end_the_server() {
    let mut editor = opened(&skill("", ""));
    for body in [
        &b"{ not json"[..],
        b"\xff\xfe",
        b"[]",
        b"{}",
        b"",
        b"{\"jsonrpc\":\"2.0\",\"id\":1.5,\"method\":7}",
        b"{\"jsonrpc\":\"2.0\",\"id\":99,\"result\":1}",
    ] {
        editor.send_body(body);
    }
    editor.send_bytes(b"garbage\r\n\r\nContent-Length: x\r\n\r\nContent-Length: 99999999999\r\n\r\n{\"too\":\"large\"}");
    editor.notify("textDocument/didChange", json!({ "textDocument": 1 }));
    assert_eq!(editor.call("no/such", json!({}))["error"]["code"], -32601);
    editor.open_with(SKILL, &skill("a: b", ""));
    editor.wait_for_rules(SKILL, &["unknown-field"]);
    assert!(editor.log.iter().any(|message| message["error"]["message"] == "the message is over the limit of 64 MiB"));
}

#[test]
fn a_lone_surrogate_keeps_later_positions_right() {
    let mut editor = opened(&skill("", " [a](references/b.md)"));
    let change = json!({ "jsonrpc": "2.0", "method": "textDocument/didChange", "params": {
        "textDocument": { "uri": editor.uri(SKILL), "version": 2 }, "contentChanges": [{ "range": range(4, 0, 0), "text": "HALF\\ud83d" }] } });
    editor.send_body(change.to_string().replace("HALF", "\\ud83d").as_bytes());
    editor.buffers.get_mut(SKILL).unwrap().1 = 2;
    assert_eq!(editor.diagnostics(SKILL)[0]["range"], range(4, 12, 27));
}

#[test]
fn a_raw_uri_is_served_and_answered_as_it_was_sent() {
    let path = "[技能]/tides/SKILL.md";
    let mut editor = Editor::new(&[(path, &skill("a: b", ""))]);
    editor.open(path);
    editor.wait_for_rules(path, &["unknown-field"]);
    assert!(editor.published[path]["uri"].as_str().unwrap().contains('['));
    assert!(editor.ask("hover", path, "name").is_object());
}

#[test]
fn exit_and_the_end_of_input_end_the_server() {
    for (shuts_down, exits, status) in [(true, true, 0), (false, true, 1), (false, false, 0)] {
        let mut editor = opened(&skill("", ""));
        if shuts_down {
            editor.request("shutdown", json!({}));
        }
        if exits {
            editor.notify("exit", Value::Null)
        } else {
            editor.input = None
        }
        assert_eq!(editor.server.as_mut().unwrap().wait().unwrap().code(), Some(status));
    }
}

#[test]
fn only_the_markdown_of_a_skill_is_checked_with_or_without_folders() {
    let (broken, bundled) = ("[a](references/gone.md)", "skills/tides/references/notes.md");
    let project = Project::new(&[
        (SKILL, &skill("", "`references/notes.md`")),
        (bundled, broken),
        ("README.md", broken),
    ]);
    let mut editor = Editor::with(project, |params| params["workspaceFolders"] = Value::Null);
    editor.open(bundled);
    editor.open("README.md");
    assert_eq!([editor.diagnostics(bundled).len(), editor.diagnostics("README.md").len()], [1, 0]);
    editor.close(bundled);
    editor.wait_for_rules(bundled, &[]);
}

#[test]
fn findings_follow_the_disk_without_any_event_from_the_editor() {
    let mut editor = opened(&skill("", "[a](references/tables.md#heights)"));
    editor.wait_for_rules(SKILL, &["broken-reference"]);
    editor.project.write(TABLES.0, "# Tables");
    editor.wait_for_rules(SKILL, &["broken-anchor"]);
    editor.project.write(TABLES.0, TABLES.1);
    editor.wait_for_rules(SKILL, &[]);
    std::fs::rename(
        editor.project.path("skills/tides/references"),
        editor.project.path("skills/tides/old"),
    )
    .unwrap();
    editor.wait_for_rules(SKILL, &["broken-reference"]);
    editor.project.write("skill-lsp.toml", "[rules]\nbroken-reference = \"off\"");
    editor.wait_for_rules(SKILL, &[]);
    editor.project.write("skills/waves/SKILL.md", skill("", ""));
    editor.wait_for_rules(SKILL, &["duplicate-name"]);
}

#[cfg(unix)]
#[test]
fn a_workspace_can_vanish_and_come_back() {
    let text = skill("", "[a](references/tables.md)");
    let mut editor = Editor::new(&[(SKILL, &text), TABLES]);
    editor.open(SKILL);
    editor.wait_for_rules(SKILL, &[]);
    std::fs::remove_dir_all(&editor.project.root).unwrap();
    editor.wait_for_rules(SKILL, &["broken-reference"]);
    editor.project.write(SKILL, &text);
    editor.project.write(TABLES.0, TABLES.1);
    editor.wait_for_rules(SKILL, &[]);
}

#[test]
fn open_buffers_win_over_the_disk() {
    let waves = "skills/waves/SKILL.md";
    let mut editor = Editor::new(&[
        (SKILL, &skill("", "[a](references/tables.md#heights)")),
        TABLES,
        (waves, &named_skill("waves", "", "")),
    ]);
    editor.open(SKILL);
    editor.open_with(TABLES.0, "# Tables");
    editor.wait_for_rules(SKILL, &["broken-anchor"]);
    editor.close(TABLES.0);
    editor.wait_for_rules(SKILL, &[]);
    editor.open(waves);
    editor.open_with(waves, &skill("", ""));
    editor.wait_for_rules(SKILL, &["duplicate-name"]);
}

#[test]
fn a_byte_order_mark_that_the_editor_hides_is_found_on_disk() {
    let mut editor = Editor::new(&[(SKILL, &format!("\u{feff}{}", skill("", "")))]);
    editor.open_with(SKILL, &skill("", ""));
    editor.wait_for_rules(SKILL, &["byte-order-mark"]);
}

#[test]
fn editor_settings_apply_at_once_and_yield_to_the_config() {
    let mut editor = opened(&skill("a: b", ""));
    editor.notify(
        "workspace/didChangeConfiguration",
        json!({ "settings": { "skillLsp": { "targets": ["claude-ai", "codx"] } } }),
    );
    editor.wait_for_rules(SKILL, &["client-rejects"]);
    assert!(editor.log.iter().any(|message| {
        message["params"]["message"]
            .as_str()
            .is_some_and(|text| text.contains("Did you mean `codex`?"))
    }));
    editor.open_with("skill-lsp.toml", "targets = []\nstrct = true");
    editor.wait_for_rules(SKILL, &["unknown-field"]);
    editor.wait_for_rules("skill-lsp.toml", &["invalid-config"]);
}

#[test]
fn workspace_diagnostics_cover_closed_files_while_they_are_on() {
    let mut editor = Editor::with(Project::new(&[(SKILL, &skill("a: b", ""))]), |params| {
        params["initializationOptions"] = json!({ "workspaceDiagnostics": true });
        params["capabilities"]["window"] = json!({ "workDoneProgress": true });
    });
    editor.wait_for_rules(SKILL, &["unknown-field"]);
    editor.wait_until(|editor| {
        editor.log.iter().any(|message| message["params"]["value"]["kind"] == "end")
    });
    editor.notify("workspace/didChangeConfiguration", json!({ "settings": { "skillLsp": {} } }));
    editor.wait_for_rules(SKILL, &[]);
}

#[test]
fn initialize_takes_what_the_protocols_types_would_refuse() {
    let odd = [
        json!(null),
        json!({ "workspace": [], "textDocument": { "hover": { "contentFormat": ["rst"] } } }),
        json!({ "workspace": { "workspaceEdit": { "resourceOperations": ["copy"] } } }),
    ];
    for capabilities in odd {
        let editor = &mut Editor::with(Project::new(&[(SKILL, &skill("", ""))]), |params| {
            params["rootUri"] = params["workspaceFolders"].take()[0]["uri"].take();
            (params["capabilities"], params["trace"]) = (capabilities, "all".into());
        });
        assert_eq!(editor.request("workspace/symbol", json!({ "query": "" }))[0]["name"], "tides");
    }
}

#[test]
fn each_workspace_folder_has_its_own_settings() {
    let (text, other) = (skill("a: b", ""), "../second/skills/tides/SKILL.md");
    let mut editor = Editor::with(Project::new(&[(SKILL, &text), (other, &text)]), |params| {
        params["capabilities"]["workspace"]["configuration"] = true.into();
    });
    let added = json!([{ "uri": editor.uri("../second"), "name": "second" }]);
    editor.notify(
        "workspace/didChangeWorkspaceFolders",
        json!({ "event": { "added": added, "removed": [] } }),
    );
    editor.answer = json!([{ "strict": false }, { "strict": false }, { "strict": true }]);
    editor.open(SKILL);
    editor.open(other);
    let other = editor.uri(other);
    let severity = |editor: &Editor, uri: &str| {
        let published = editor.published.values().find(|published| published["uri"] == uri);
        published.map(|published| published["diagnostics"][0]["severity"].clone())
    };
    editor.wait_until(|editor| severity(editor, &other) == Some(1.into()));
    assert_eq!(severity(&editor, &editor.uri(SKILL)), Some(2.into()));
}

#[test]
fn an_unanswered_request_to_the_editor_holds_up_nothing() {
    let project = Project::new(&[(SKILL, &skill("a: b", ""))]);
    let uri = project.uri(SKILL);
    let messages = [
        json!({ "id": 1, "method": "initialize", "params": { "capabilities": { "workspace": { "configuration": true } } } }),
        json!({ "method": "initialized" }),
        json!({ "method": "textDocument/didOpen", "params": { "textDocument": { "uri": uri, "languageId": "", "version": 1, "text": skill("a: b", "") } } }),
        json!({ "id": 2, "method": "shutdown" }),
        json!({ "method": "exit" }),
    ];
    let run = Run::of(project.command(""), &frames(&messages));
    assert_eq!(run.status, 0);
    assert!(
        run.stdout.contains("unknown-field") && run.stdout.contains(r#""result":null,"id":2"#),
        "{run:?}"
    );
}
