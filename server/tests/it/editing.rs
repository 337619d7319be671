//! What an author meets while editing: new files, links to lines, and what a rename leaves.

use serde_json::{Value, json};

use crate::support::{Editor, Project, apply_text_edits};

const SKILL: &str = "skills/health/SKILL.md";
const SCRIPT: &str = "tools/deploy.sh";

fn skill(name: &str, body: &str) -> String {
    format!(
        "---\nname: {name}\ndescription: Checks a service. Use when one is down.\n---\n\n{body}\n"
    )
}

fn sent(editor: &Editor, method: &str) -> Vec<Value> {
    let messages = editor.log.iter().filter(|message| message["method"] == method);
    messages.map(|message| message["params"].clone()).collect()
}

/// The messages so far. The server answers in order, so one more request lets them all arrive.
fn shown(editor: &mut Editor) -> Vec<String> {
    editor.request("workspace/symbol", json!({ "query": "" }));
    let messages = sent(editor, "window/showMessage");
    messages.iter().map(|params| params["message"].as_str().unwrap().into()).collect()
}

fn action(editor: &mut Editor, needle: &str, title: &str) -> Value {
    let actions = editor.ask("codeAction", SKILL, needle);
    let has_title = |action: &&Value| action["title"].as_str().unwrap().starts_with(title);
    actions.as_array().unwrap().iter().find(has_title).unwrap().clone()
}

#[test]
fn a_created_file_has_a_title_and_the_linked_heading() {
    for (link, file, text) in [
        ("sea-ports.md#deep-water", "sea-ports.md", "# Sea ports\n\n## Deep water\n"),
        ("ports.md#ports", "ports.md", "# Ports\n"),
        ("ports.md#L20", "ports.md", "# Ports\n"),
        ("ports.md#a--b", "ports.md", "# Ports\n\n## A  b\n"),
        ("ports.md#%C3%BCber", "ports.md", "# Ports\n\n## Über\n"),
        ("ports.md#v1.2", "ports.md", "# Ports\n\n<a id=\"v1.2\"></a>\n\n## v1.2\n"),
        ("run.py#main", "run.py", ""),
    ] {
        for ending in ["\n", "\r\n"] {
            let source = skill("health", &format!("See [it](references/{link})."));
            let mut editor = Editor::new(&[(SKILL, &source.replace('\n', ending))]);
            editor.act(SKILL, "references/", "Create");
            let created = format!("skills/health/references/{file}");
            assert_eq!(editor.project.read(&created), text.replace('\n', ending));
            assert!(!editor.project.run("check").stdout.contains("broken-"), "{link}");
        }
    }
}

#[test]
fn create_opens_the_file_where_the_editor_can() {
    let source = skill("health", "See [it](references/ports.md).");
    let mut editor = Editor::new(&[(SKILL, &source)]);
    assert!(action(&mut editor, "references/", "Create")["command"].is_null());

    let mut editor = Editor::with(Project::new(&[(SKILL, &source)]), |params| {
        params["capabilities"]["window"] = json!({ "showDocument": { "support": true } });
    });
    let command = action(&mut editor, "references/", "Create")["command"].take();
    editor.request("workspace/executeCommand", command);
    let uri = &sent(&editor, "window/showDocument")[0]["uri"];
    assert_eq!(editor.path_of(uri), "skills/health/references/ports.md");
}

#[test]
fn a_link_to_a_line_leads_there() {
    let script = "pass\n".repeat(30);
    for (fragment, first, last) in [
        ("L20", 19, 19),
        ("L20-L30", 19, 29),
        ("L20C2-L21C3", 19, 20),
        ("L1", 0, 0),
        ("L99", 29, 29),
        ("L0", 0, 0),
    ] {
        let source = skill("health", &format!("See [it](run.py#{fragment})."));
        let mut editor = Editor::new(&[(SKILL, &source), ("skills/health/run.py", &script)]);
        let range = editor.ask("definition", SKILL, "run.py")[0]["range"].take();
        assert_eq!([&range["start"]["line"], &range["end"]["line"]], [first, last], "{fragment}");
        let target = editor.ask("documentLink", SKILL, "run.py")[0]["target"].take();
        let end = if fragment == "L0" { "run.py".into() } else { format!("run.py#L{}", first + 1) };
        assert!(target.as_str().unwrap().ends_with(&end), "{target}");
    }
}

#[test]
fn a_completed_config_key_gets_its_sign() {
    let mut editor = Editor::new(&[]);
    for (typed, label, expected) in [
        ("str█", "strict", "strict = "),
        ("str█ = true", "strict", "strict = true"),
        ("st█ri= true", "strict", "strict= true"),
        ("[rules]\nbody█\n", "body-size", "[rules]\nbody-size = \n"),
        ("[rules]\n\"body█\"", "body-size", "[rules]\n\"body-size\""),
    ] {
        let position = editor.open_with("skill-lsp.toml", typed);
        let params = editor.at_position("skill-lsp.toml", position);
        let list = editor.request("textDocument/completion", params);
        let item = list["items"].as_array().unwrap().iter().find(|item| item["label"] == label);
        let edits = json!([item.unwrap()["textEdit"]]);
        assert_eq!(apply_text_edits(&typed.replace('█', ""), &edits), expected);
    }
}

#[test]
fn the_server_gives_the_template_and_the_verdict_on_a_name() {
    let mut editor = Editor::new(&[(SKILL, &skill("health", ""))]);
    let parent = editor.uri("skills");
    let mut ask =
        |name| editor.call("skill-lsp/newSkill", json!({ "parent": parent, "name": name }));
    for name in ["", "Knots", "../knots", "health"] {
        assert!(ask(name)["error"]["message"].is_string(), "{name}");
    }
    let template = ask("2048")["result"].take();
    let edits = json!([{ "range": template["selection"], "newText": "Plays." }]);
    let text = apply_text_edits(template["text"].as_str().unwrap(), &edits);
    assert!(text.starts_with("---\nname: \"2048\"\ndescription: Plays.\n---\n"), "{text}");
    assert_eq!(editor.path_of(&template["uri"]), "skills/2048/SKILL.md");
    assert!(!editor.project.path("skills/2048").exists());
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
    let log = sent(&editor, "window/logMessage")[0]["message"].to_string();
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
    // Neovim asks about a whole step, so there they have one of their own.
    for (name, step_count) in [("Visual Studio Code", 1), ("Neovim", 2)] {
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
        assert_eq!(edit["changeAnnotations"][id]["label"], "Also change “health” to “wellness”");
        assert!(shown(&mut editor)[0].starts_with("Not edited, unless you confirmed it: "));
        editor.apply(&edit);
        let renamed = DOUBTFUL_LINE.replace("health", "wellness");
        assert_eq!(editor.project.read("skills/ship/SKILL.md"), skill("ship", &renamed));
    }
}

#[test]
fn a_move_that_edits_nothing_still_tells() {
    let mut editor = with_leftovers(|_| {});
    editor.will_rename("skills/health", "old/health");
    assert!(shown(&mut editor)[0].contains("`tools/deploy.sh`:2"));
}

#[test]
fn a_leftover_in_a_moved_folder_is_named_at_its_new_place() {
    let mut editor = Editor::new(&[(SKILL, &skill("health", DOUBTFUL_LINE))]);
    editor.will_rename("skills/health", "skills/fit");
    assert!(shown(&mut editor)[0].contains("`skills/fit/SKILL.md`:6"));
}

#[test]
fn an_action_tells_only_once_it_is_chosen() {
    for resolves in [true, false] {
        let mut editor = with_leftovers(|params| {
            if !resolves {
                params["capabilities"]["textDocument"]["codeAction"] =
                    json!({ "codeActionLiteralSupport": {} });
            }
        });
        editor.open_with(SKILL, &skill("wellness", ""));
        let offered = action(&mut editor, "wellness", "Rename the folder");
        let command = editor.request("codeAction/resolve", offered)["command"].take();
        assert!(shown(&mut editor).is_empty());
        editor.request("workspace/executeCommand", command);
        assert!(shown(&mut editor)[0].contains("`tools/deploy.sh`:2"));
    }
}
