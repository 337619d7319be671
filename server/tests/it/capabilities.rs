//! What an editor gets depends on the capabilities that it declares.

use serde_json::json;

use crate::support::{Editor, Project, SKILL, skill};

#[test]
fn a_plain_client_gets_only_what_it_declares() {
    let project = Project::new(&[
        (SKILL, &skill("port: Dover", "[a]()")),
        ("skills/tides/references/a.md", ""),
    ]);
    let mut editor = Editor::with(project, |params| {
        params["trace"] = "loud".into();
        params["capabilities"] = json!({ "workspace": { "applyEdit": true }, "textDocument": { "hover": { "contentFormat": ["html", "markdown"] } } });
    });
    assert_eq!(
        [&editor.capabilities["codeActionProvider"], &editor.capabilities["renameProvider"]],
        [true, true]
    );
    assert!(editor.call("$/other", json!({}))["error"].is_object());
    assert_eq!(editor.ask("completion", SKILL, ")")["items"][0]["kind"], 17);
    assert_eq!(
        editor.ask("completion", SKILL, "port")["items"][0]["documentation"]["kind"],
        "plaintext"
    );
    let command = editor.ask("codeAction", SKILL, "port")[0].take();
    assert!(command["command"].is_string() && command["edit"].is_null(), "{command}");
    editor.request("workspace/executeCommand", command);
    assert!(editor.log.iter().any(|message| message["method"] == "workspace/applyEdit"
        && message.to_string().contains("metadata")));
}
