//! Creating a missing file, and the template of a new skill.

use serde_json::json;

use crate::support::{Editor, Project, SKILL, apply_text_edits, skill};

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
            let source = skill("", &format!("See [it](references/{link})."));
            let mut editor = Editor::new(&[(SKILL, &source.replace('\n', ending))]);
            editor.act(SKILL, "references/", "Create");
            let created = format!("skills/tides/references/{file}");
            assert_eq!(editor.project.read(&created), text.replace('\n', ending));
            assert!(!editor.project.run("check").stdout.contains("broken-"), "{link}");
        }
    }
}

#[test]
fn create_opens_the_file_where_the_editor_can() {
    let source = skill("", "See [it](references/ports.md).");
    let mut editor = Editor::new(&[(SKILL, &source)]);
    assert!(editor.action(SKILL, "references/", "Create")["command"].is_null());

    let mut editor = Editor::with(Project::new(&[(SKILL, &source)]), |params| {
        params["capabilities"]["window"] = json!({ "showDocument": { "support": true } });
    });
    let command = editor.action(SKILL, "references/", "Create")["command"].take();
    editor.request("workspace/executeCommand", command);
    let uri = &editor.received("window/showDocument")[0]["uri"];
    assert_eq!(editor.path_of(uri), "skills/tides/references/ports.md");
}

#[test]
fn the_server_validates_the_name_and_gives_the_template() {
    let mut editor = Editor::new(&[(SKILL, &skill("", ""))]);
    let parent = editor.uri("skills");
    let mut ask =
        |name| editor.call("skill-lsp/newSkill", json!({ "parent": parent, "name": name }));
    for name in ["", "Knots", "../knots", "tides"] {
        assert!(ask(name)["error"]["message"].is_string(), "{name}");
    }
    let template = ask("2048")["result"].take();
    let edits = json!([{ "range": template["selection"], "newText": "Plays." }]);
    let text = apply_text_edits(template["text"].as_str().unwrap(), &edits);
    assert!(text.starts_with("---\nname: \"2048\"\ndescription: Plays.\n---\n"), "{text}");
    assert_eq!(editor.path_of(&template["uri"]), "skills/2048/SKILL.md");
    assert!(!editor.project.path("skills/2048").exists());
}

#[test]
fn a_missing_file_can_be_created_by_editors_that_can() {
    let text = skill("", "[a](assets/new/logo.svg)");
    let editor = &mut Editor::new(&[(SKILL, &text)]);
    editor.act(SKILL, "logo", "Create `assets/new/logo.svg`");
    editor.wait_for_rules(SKILL, &[]);
    let plain = &mut Editor::with(Project::new(&[(SKILL, &text)]), |params| {
        params["capabilities"] =
            json!({ "textDocument": { "codeAction": { "codeActionLiteralSupport": {} } } })
    });
    let actions = plain.ask("codeAction", SKILL, "logo");
    assert_eq!(
        (&actions[0]["title"], actions[0]["edit"]["changes"].is_object()),
        (&json!("Ignore `broken-reference` here"), true)
    );
}
