//! Requests that run beside the typing: cancelling them, and edits that come too late.

use serde_json::{Value, json};

use crate::support::{Editor, Project, SKILL, named_skill, skill};

/// Enough to search that the next few messages are read long before the search ends.
fn crowded() -> Editor {
    let project = Project::new(&[(SKILL, &skill("", ""))]);
    for number in 0..60 {
        let name = format!("berth-{number}");
        let body = "Run /tides, see [it](../tides/SKILL.md).\n\n".repeat(50);
        project.write(&format!("skills/{name}/SKILL.md"), named_skill(&name, "", &body));
    }
    let mut editor = Editor::with(project, |_| {});
    editor.open(SKILL);
    editor.diagnostics(SKILL);
    editor
}

fn start_rename(editor: &mut Editor) -> i64 {
    let mut params = editor.at(SKILL, "tides");
    params["newName"] = "waves".into();
    editor.start_call("textDocument/rename", params)
}

#[test]
fn typing_goes_on_during_a_rename_whose_edit_is_then_refused() {
    let editor = &mut crowded();
    let id = start_rename(editor);
    editor.open_with(SKILL, &skill("a: b", ""));
    editor.wait_for_rules(SKILL, &["unknown-field"]);
    assert_eq!(editor.response(id)["error"]["code"], -32801);
    assert!(editor.rename(SKILL, "tides", "waves").is_ok());
}

#[test]
fn a_file_that_is_opened_with_other_text_meanwhile_refuses_the_edit_too() {
    let editor = &mut crowded();
    let id = start_rename(editor);
    editor.open_with("skills/berth-7/SKILL.md", "/tides");
    assert_eq!(editor.response(id)["error"]["code"], -32801);
}

#[test]
fn the_edits_for_a_move_are_worked_out_again() {
    let editor = &mut crowded();
    let files =
        json!([{ "oldUri": editor.uri("skills/tides"), "newUri": editor.uri("skills/waves") }]);
    let id = editor.start_call("workspace/willRenameFiles", json!({ "files": files }));
    editor.open_with(SKILL, &format!("\n{}", skill("", "")));
    let mut steps = editor.response(id)["result"]["documentChanges"].take();
    let own = steps.as_array_mut().unwrap().pop().unwrap();
    assert_eq!(
        (&own["textDocument"]["version"], &own["edits"][0]["range"]["start"]["line"]),
        (&json!(2), &json!(2))
    );
}

#[test]
fn a_cancelled_request_gets_one_answer() {
    let editor = &mut crowded();
    let params = editor.at(SKILL, "tides");
    let id = editor.start_call("textDocument/references", params);
    editor.notify("$/cancelRequest", json!({ "id": id }));
    assert_eq!(editor.response(id)["error"]["code"], -32800);
    assert_eq!(editor.ask("references", SKILL, "tides").as_array().unwrap().len(), 6000);
    editor.request("shutdown", Value::Null);
    assert!(editor.log.iter().all(|message| message["id"] != id));
}

#[test]
fn a_search_sees_a_file_that_no_event_has_told_of() {
    let editor = &mut Editor::new(&[(SKILL, &skill("", ""))]);
    assert_eq!(editor.ask("references", SKILL, "tides"), json!([]));
    editor.project.write("docs/deep/AGENTS.md", "Run /tides.");
    assert_eq!(
        editor.ask("references", SKILL, "tides")[0]["uri"],
        editor.uri("docs/deep/AGENTS.md")
    );
}

#[test]
fn an_editor_that_cannot_resolve_actions_gets_a_command_while_the_cursor_rests() {
    let project = Project::new(&[(SKILL, &skill("", "## Neaps\n\nSmall.\n"))]);
    let editor = &mut Editor::with(project, |params| {
        params["capabilities"]["textDocument"]["codeAction"] =
            json!({ "codeActionLiteralSupport": {} });
        params["capabilities"]["workspace"]["applyEdit"] = true.into();
    });
    let invoked = editor.ask("codeAction", SKILL, "## Neaps")[0].take();
    let mut params = editor.at(SKILL, "## Neaps");
    params["context"]["triggerKind"] = 2.into();
    let resting = editor.request("textDocument/codeAction", params)[0].take();
    assert!(invoked["edit"].is_object() && resting["edit"].is_null(), "{invoked} {resting}");
    editor.request("workspace/executeCommand", resting["command"].clone());
    let applied = editor.log.iter().find(|message| message["method"] == "workspace/applyEdit");
    assert_eq!(applied.unwrap()["params"]["edit"], invoked["edit"]);
}

#[test]
fn a_client_that_sends_everything_before_it_reads_gets_every_answer() {
    let project = Project::new(&[]);
    // It does not even send `initialized`.
    let mut messages = vec![json!({ "id": 0, "method": "initialize", "params": {} })];
    let search = |id| json!({ "id": id, "method": if id % 500 == 0 { "workspace/symbol" } else { "no/such" }, "params": { "query": "" } });
    messages.extend((1..=5000).map(search));
    let frame =
        |message: &Value| format!("Content-Length: {}\r\n\r\n{message}", message.to_string().len());
    let run = crate::support::Run::of(
        project.command(""),
        messages.iter().map(frame).collect::<String>().as_bytes(),
    );
    assert_eq!((run.status, run.stdout.matches("\"id\":").count()), (0, 5001));
    assert_eq!(run.stdout.matches("\"result\":[]").count(), 10);
}

#[test]
fn an_edit_that_the_editor_cannot_make_is_reported() {
    let editor = &mut Editor::new(&[]);
    editor.answer = json!({ "applied": false, "failureReason": "read-only" });
    let command = json!({ "command": "skill-lsp.applyEdit", "arguments": [{ "changes": {} }] });
    editor.request("workspace/executeCommand", command);
    let is_it = |message: &Value| {
        message["params"]["message"] == "The editor did not make the edit: read-only"
    };
    editor.wait_until(|editor| editor.log.iter().any(is_it));
}
