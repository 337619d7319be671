//! Creating a missing file or a new skill, and copying a file into a skill.

use serde_json::{Value, json};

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

#[test]
fn a_new_skill_goes_beside_the_others_or_in_a_usual_folder() {
    let folders = |files: &[(&str, &str)]| {
        let mut editor = Editor::new(files);
        let uris = editor.request("skill-lsp/newSkillFolders", json!({}));
        uris.as_array().unwrap().iter().map(|uri| editor.path_of(uri)).collect::<Vec<_>>()
    };
    let text = skill("", "");
    assert_eq!(folders(&[("team/tides/SKILL.md", &text)]), ["team"]);
    assert_eq!(
        folders(&[("team/tides/SKILL.md", &text), (".claude/skills/tides/SKILL.md", &text)]),
        [".claude/skills", "team", "skills", ".agents/skills", ".github/skills"]
    );
}

/// Chooses an action that is a command, and applies the edit that the server then sends.
fn run_command(editor: &mut Editor, needle: &str, title: &str) -> Value {
    let command = editor.action(SKILL, needle, title)["command"].take();
    editor.request("workspace/executeCommand", command);
    editor.wait_until(|editor| !editor.received("workspace/applyEdit").is_empty());
    let edit = editor.received("workspace/applyEdit")[0]["edit"].take();
    editor.apply(&edit);
    edit
}

fn take_edits(params: &mut Value) {
    params["capabilities"]["workspace"]["applyEdit"] = true.into();
}

#[test]
fn an_image_is_copied_into_assets_byte_for_byte() {
    const IMAGE: &[u8] = b"\x89PNG\r\n\0\xff";
    let project = Project::new(&[(SKILL, &skill("", "![Logo](../../logo.png)"))]);
    std::fs::write(project.path("logo.png"), IMAGE).unwrap();
    let mut editor = Editor::with(project, take_edits);
    run_command(&mut editor, "logo.png", "Copy into the skill as `assets/logo.png`");
    assert_eq!(std::fs::read(editor.project.path("skills/tides/assets/logo.png")).unwrap(), IMAGE);
    assert_eq!(editor.project.read(SKILL), skill("", "![Logo](assets/logo.png)"));
}

#[cfg(unix)]
#[test]
fn a_script_is_copied_into_scripts_and_stays_executable() {
    use std::os::unix::fs::PermissionsExt;

    let body = "Run [it](../../tools/deploy.sh).";
    let project = Project::new(&[(SKILL, &skill("", body)), ("tools/deploy.sh", "set -e\n")]);
    std::fs::set_permissions(project.path("tools/deploy.sh"), PermissionsExt::from_mode(0o755))
        .unwrap();
    let mut editor = Editor::with(project, take_edits);
    run_command(&mut editor, "deploy.sh", "Copy into the skill as `scripts/deploy.sh`");
    let copy = editor.project.path("skills/tides/scripts/deploy.sh");
    assert_eq!(copy.metadata().unwrap().permissions().mode() & 0o777, 0o755);
    assert_eq!(editor.project.read(SKILL), skill("", "Run [it](scripts/deploy.sh)."));
}

#[test]
fn for_vs_code_the_server_writes_an_extracted_file_itself() {
    let project = Project::new(&[(SKILL, &skill("", "# Tides\n\n## Ports\n\nTry 80 first."))]);
    let mut editor = Editor::with(project, |params| {
        take_edits(params);
        params["clientInfo"] = json!({ "name": "skill-lsp-vscode" });
    });
    let edit = run_command(&mut editor, "Ports", "Extract");
    assert_eq!(edit["documentChanges"].as_array().unwrap().len(), 1, "only SKILL.md is edited");
    assert!(editor.project.read("skills/tides/references/ports.md").contains("Try 80 first."));
    assert!(!editor.project.read(SKILL).contains("Try 80 first."));
}
