//! What happens during a search. The search is held at one file until the test lets it go on.

use std::sync::Arc;

use serde_json::{Value, json};

use super::support::{Editor, FaultyFs, Project, SKILL, named_skill, skill};

const BERTHS: &str = "skills/berths/SKILL.md";
/// Only a search reads this file.
const GATE: &str = "docs/gate.md";

/// Sends a request at the skill's name, and returns once its search is held.
fn held(method: &str) -> (Editor, Arc<FaultyFs>, i64) {
    let berths = named_skill("berths", "", "Run /tides.");
    let project = Project::new(&[(SKILL, &skill("", "")), (BERTHS, &berths), (GATE, "Notes.")]);
    let fs = FaultyFs::blocking(&project, GATE);
    let mut editor = fs.serve(project, false);
    let mut params = editor.at(SKILL, "tides");
    params["newName"] = "waves".into();
    params["files"] =
        json!([{ "oldUri": editor.uri("skills/tides"), "newUri": editor.uri("skills/waves") }]);
    let id = editor.start_call(method, params);
    fs.wait_for_blocked_reader();
    (editor, fs, id)
}

#[test]
fn typing_goes_on_during_a_rename_whose_edit_is_then_refused() {
    let (mut editor, fs, id) = held("textDocument/rename");
    editor.open_with(SKILL, &skill("a: b", ""));
    editor.wait_for_rules(SKILL, &["unknown-field"]);
    fs.repair();
    assert_eq!(editor.response(id)["error"]["code"], -32801);
    assert!(editor.rename(SKILL, "tides", "waves").is_ok());
}

#[test]
fn a_file_that_is_opened_with_other_text_meanwhile_refuses_the_edit_too() {
    let (mut editor, fs, id) = held("textDocument/rename");
    editor.open_with(BERTHS, "/tides");
    editor.diagnostics(BERTHS);
    fs.repair();
    assert_eq!(editor.response(id)["error"]["code"], -32801);
}

#[test]
fn the_edits_for_a_move_are_computed_again() {
    let (mut editor, fs, id) = held("workspace/willRenameFiles");
    editor.open_with(SKILL, &format!("\n{}", skill("", "")));
    editor.diagnostics(SKILL);
    fs.repair();
    let mut steps = editor.response(id)["result"]["documentChanges"].take();
    let own = steps.as_array_mut().unwrap().pop().unwrap();
    assert_eq!(
        (&own["textDocument"]["version"], &own["edits"][0]["range"]["start"]["line"]),
        (&json!(2), &json!(2))
    );
}

#[test]
fn a_cancelled_request_is_answered_at_once_and_only_once() {
    let (mut editor, fs, id) = held("textDocument/references");
    editor.notify("$/cancelRequest", json!({ "id": id }));
    assert_eq!(editor.response(id)["error"]["code"], -32800);
    fs.repair();
    assert_eq!(editor.ask("references", SKILL, "tides").as_array().unwrap().len(), 1);
    editor.request("shutdown", Value::Null);
    assert!(editor.log.iter().all(|message| message["id"] != id));
}

#[test]
fn typing_goes_on_behind_more_searches_than_there_are_workers() {
    let (mut editor, fs, first) = held("textDocument/references");
    let params = editor.at(SKILL, "tides");
    let mut ids = vec![first];
    ids.extend((0..20).map(|_| editor.start_call("textDocument/references", params.clone())));
    editor.open_with(SKILL, &skill("a: b", ""));
    editor.wait_for_rules(SKILL, &["unknown-field"]);
    assert!(editor.ask("hover", SKILL, "name").is_object());
    fs.repair();
    assert!(ids.into_iter().all(|id| editor.response(id)["result"].is_array()));
}
