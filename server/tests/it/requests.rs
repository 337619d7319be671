//! Requests that search the workspace, and commands that make edits.

use serde_json::{Value, json};

use crate::support::{Editor, Project, Run, SKILL, frames, skill};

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
    let run = Run::of(project.command(""), &frames(&messages));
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
