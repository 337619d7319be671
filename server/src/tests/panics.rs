//! A panic never looks like a clean file, and never ends the server.

use serde_json::json;

use super::support::{FaultyFs, Project, SKILL, TABLES, skill};

#[test]
fn a_panic_costs_one_finding_or_one_request() {
    let body = "<!-- skill-lsp: ignore-file internal-error -->\n[a](references/tables.md#heights)";
    let project = Project::new(&[(SKILL, &skill("a: b", body)), TABLES]);
    let editor = &mut FaultyFs::panicking(&project, TABLES.0).serve(project, true);
    editor.open(SKILL);
    editor.wait_for_rules(SKILL, &["internal-error", "unknown-field"]);
    editor.wait_for_rules(TABLES.0, &["internal-error"]);
    let params = editor.at(SKILL, "tables.md");
    for method in ["textDocument/hover", "textDocument/references"] {
        assert_eq!(editor.call(method, params.clone())["error"]["code"], -32603, "{method}");
    }
    assert!(editor.ask("hover", SKILL, "name").is_object());
}

#[test]
fn the_indexer_reports_a_panic_and_goes_on() {
    let project = Project::new(&[(SKILL, &skill("a: b", "")), (".gitignore", "")]);
    let fs = FaultyFs::panicking(&project, ".gitignore");
    let editor = &mut fs.serve(project, true);
    editor.wait_until(|editor| {
        let mut messages =
            editor.log.iter().filter_map(|message| message["params"]["message"].as_str());
        messages.any(|text| text.contains("failed while reading the workspace"))
    });
    fs.repair();
    let changes = json!([{ "uri": editor.uri(".gitignore"), "type": 2 }]);
    editor.notify("workspace/didChangeWatchedFiles", json!({ "changes": changes }));
    editor.wait_for_rules(SKILL, &["unknown-field"]);
}
