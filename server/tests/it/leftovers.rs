//! How an editor learns of the mentions that a rename leaves unedited.

use serde_json::{Value, json};

use crate::support::{Editor, Project};

const SKILL: &str = "skills/health/SKILL.md";
const SCRIPT: &str = "tools/deploy.sh";

fn skill(name: &str, body: &str) -> String {
    format!(
        "---\nname: {name}\ndescription: Checks a service. Use when one is down.\n---\n\n{body}\n"
    )
}

/// The messages so far. The server answers in order, so one more request lets them all arrive.
fn shown(editor: &mut Editor) -> Vec<String> {
    editor.request("workspace/symbol", json!({ "query": "" }));
    let messages = editor.received("window/showMessage");
    messages.iter().map(|params| params["message"].as_str().unwrap().into()).collect()
}

const DOUBTFUL_LINE: &str = "Run /health first. Then call the `/health` endpoint.";

fn with_leftovers(adjust: impl FnOnce(&mut Value)) -> Editor {
    let files = [
        (SKILL, &*skill("health", "")),
        ("skills/ship/SKILL.md", &skill("ship", DOUBTFUL_LINE)),
        (SCRIPT, "set -e\ncp -r skills/health out\n"),
    ];
    Editor::with(Project::new(&files), adjust)
}

fn confirm_edits(params: &mut Value) {
    params["capabilities"]["workspace"]["workspaceEdit"]["changeAnnotationSupport"] = json!({});
}

fn steps_for_ship(edit: &Value) -> Vec<&Value> {
    let is_for_ship = |step: &&Value| {
        step["textDocument"]["uri"].as_str().is_some_and(|uri| uri.ends_with("ship/SKILL.md"))
    };
    edit["documentChanges"].as_array().unwrap().iter().filter(is_for_ship).collect()
}

#[test]
fn a_rename_names_what_it_leaves() {
    let mut editor = with_leftovers(|_| {});
    let edit = editor.rename(SKILL, "health", "wellness").unwrap();
    assert!(edit["changeAnnotations"].is_null());
    assert_eq!(
        shown(&mut editor),
        [
            "Not edited: `skills/ship/SKILL.md`:6 and `tools/deploy.sh`:2. 2 places may still have the old name."
        ]
    );
    let log = editor.received("window/logMessage")[0]["message"].to_string();
    assert!(log.contains("tools/deploy.sh:2: cp -r skills/health out"), "{log}");
    editor.apply(&edit);
    assert!(
        editor
            .project
            .read("skills/ship/SKILL.md")
            .contains("/wellness first. Then call the `/health`")
    );
}

#[test]
fn doubtful_edits_ask_for_confirmation() {
    // Neovim asks about a whole step, so doubtful edits get a step of their own.
    for (name, step_count, place) in
        [("Visual Studio Code", 1, ""), ("Neovim", 2, " in skills/ship/SKILL.md")]
    {
        let mut editor = with_leftovers(|params| {
            confirm_edits(params);
            params["clientInfo"] = json!({ "name": name });
        });
        let edit = editor.rename(SKILL, "health", "wellness").unwrap();
        let steps = steps_for_ship(&edit);
        assert_eq!(steps.len(), step_count);
        let edits: Vec<_> =
            steps.iter().flat_map(|step| step["edits"].as_array().unwrap()).collect();
        assert!(edits[0]["annotationId"].is_null());
        let id = edits[1]["annotationId"].as_str().unwrap();
        assert_eq!(edit["changeAnnotations"][id]["needsConfirmation"], true);
        assert_eq!(
            edit["changeAnnotations"][id]["label"],
            format!("Also change “health” to “wellness”{place}")
        );
        assert!(shown(&mut editor)[0].starts_with("Not edited, unless you confirmed it: "));
        editor.apply(&edit);
        let renamed = DOUBTFUL_LINE.replace("health", "wellness");
        assert_eq!(editor.project.read("skills/ship/SKILL.md"), skill("ship", &renamed));
    }
}

#[test]
fn a_move_that_edits_nothing_still_reports_leftovers() {
    let mut editor = with_leftovers(|_| {});
    editor.will_rename("skills/health", "old/health");
    assert!(shown(&mut editor)[0].contains("`tools/deploy.sh`:2"));
}

#[test]
fn a_leftover_in_a_moved_folder_is_named_by_its_new_path() {
    let mut editor = Editor::new(&[(SKILL, &skill("health", DOUBTFUL_LINE))]);
    editor.will_rename("skills/health", "skills/fit");
    assert!(shown(&mut editor)[0].contains("`skills/fit/SKILL.md`:6"));
}

#[test]
fn an_action_reports_leftovers_only_once_it_is_chosen() {
    for resolves in [true, false] {
        let mut editor = with_leftovers(|params| {
            if !resolves {
                params["capabilities"]["textDocument"]["codeAction"] =
                    json!({ "codeActionLiteralSupport": {} });
            }
        });
        editor.open_with(SKILL, &skill("wellness", ""));
        let offered = editor.action(SKILL, "wellness", "Rename the folder");
        let command = editor.request("codeAction/resolve", offered)["command"].take();
        assert!(shown(&mut editor).is_empty());
        editor.request("workspace/executeCommand", command);
        assert!(shown(&mut editor)[0].contains("`tools/deploy.sh`:2"));
    }
}

#[test]
fn a_label_that_is_the_files_name_follows_its_link() {
    let files = [
        (
            SKILL,
            &*skill(
                "health",
                "See [notes.md](references/notes.md) and [`notes.md`](references/notes.md#a).",
            ),
        ),
        ("skills/health/references/notes.md", "# A\n"),
    ];
    for (to, name) in
        [("references/log.md", "log.md"), ("old/log.md", "log.md"), ("old/notes.md", "notes.md")]
    {
        let mut editor = Editor::new(&files);
        let edit = editor.rename(SKILL, "references/notes.md", to).unwrap();
        editor.apply(&edit);
        let expected = format!("See [{name}]({to}) and [`{name}`]({to}#a).");
        assert_eq!(editor.project.read(SKILL), skill("health", &expected));
        assert_eq!(shown(&mut editor), [""; 0]);
    }
}
