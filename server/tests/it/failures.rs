//! A failure of ours never looks like a clean file. Only a debug build can be made to panic.

use crate::support::{Project, SKILL, skill};

#[test]
fn aliases_that_would_fill_the_memory_still_let_a_field_move() {
    let (items, aliases) = (["x"; 5000].join(","), ["*a"; 5000].join(","));
    let project = Project::new(&[(
        SKILL,
        &skill(&format!("tags: x\nmetadata:\n  a: &a [{items}]\n  b: [{aliases}]"), ""),
    )]);
    let mut limited = project.command("check --diff");
    if cfg!(target_os = "linux") {
        limited = std::process::Command::new("sh");
        limited.args([
            "-c",
            "ulimit -d 500000; exec \"$0\" check --diff",
            env!("CARGO_BIN_EXE_skill-lsp"),
        ]);
    }
    let output = limited.current_dir(&project.root).output().unwrap();
    assert!(
        String::from_utf8(output.stdout).unwrap().contains("\n+  tags: x\n"),
        "{}",
        output.status
    );
}

#[cfg(debug_assertions)]
mod panics {
    use serde_json::{Value, json};

    use super::*;
    use crate::support::{Editor, TABLES};

    fn editor_that_fails_on(name: &str, project: Project) -> Editor {
        let mut command = project.command("");
        command.env("SKILL_LSP_PANIC_ON", name);
        Editor::running(command, project, |params| {
            params["initializationOptions"] = json!({ "workspaceDiagnostics": true })
        })
    }

    #[test]
    fn a_panic_in_a_rule_is_a_finding_beside_the_others() {
        let body =
            "<!-- skill-lsp: ignore-file internal-error -->\n[a](references/tables.md#heights)";
        let project = Project::new(&[(SKILL, &skill("a: b", body)), TABLES]);
        let output = project
            .command("check --json")
            .env("SKILL_LSP_PANIC_ON", "tables.md")
            .output()
            .unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!((output.status.code(), &report["status"]), (Some(2), &json!("failed")));
        let message = report["diagnostics"][0]["message"].as_str().unwrap();
        assert!(
            message.contains("rule `broken-anchor`") && message.contains("please report it"),
            "{message}"
        );

        let editor = &mut editor_that_fails_on("tables.md", project);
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
    fn the_background_thread_reports_a_panic_and_goes_on() {
        let project = Project::new(&[(SKILL, &skill("a: b", "")), (".gitignore", "")]);
        let editor = &mut editor_that_fails_on(".gitignore", project);
        editor.wait_until(|editor| {
            let mut messages =
                editor.log.iter().filter_map(|message| message["params"]["message"].as_str());
            messages.any(|text| text.contains("failed while reading the workspace"))
        });
        std::fs::remove_file(editor.project.path(".gitignore")).unwrap();
        editor.wait_for_rules(SKILL, &["unknown-field"]);
    }
}
