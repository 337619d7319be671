//! `skill-lsp init`, and its quick fix.

use serde_json::{Value, json};

use crate::support::{Editor, NONE, Project, named_skill};

const FIRST: &str = ".claude/skills/s0/SKILL.md";

fn twenty_skills() -> Project {
    let project = Project::new(&[]);
    for number in 0..20 {
        let [stage, author] = [["draft", "ann"], ["stable", "bo"]][number % 2];
        let rare =
            ["tags: [a]\nstag: a\n", "tags: a\nstag: a\n", "odd: a\n"].get(number).unwrap_or(&"");
        let fields = format!(
            "stage: {stage}\nauthor: {author}\nversion: 1.0.{}\n{rare}metadata:\n  size: 1\n  unit: m",
            number % 2
        );
        project.write(
            &format!(".claude/skills/s{number}/SKILL.md"),
            named_skill(&format!("s{number}"), &fields, ""),
        );
    }
    project
}

#[test]
fn shared_fields_are_declared_and_nothing_else_is_silenced() {
    let project = twenty_skills();
    let before = project.read(FIRST);
    let run = project.run("init");
    assert!(
        run.status == 0 && run.stdout.contains("metadata-value") && run.stdout.contains("CI"),
        "{}",
        run.stdout
    );
    assert_eq!(project.read(FIRST), before);
    assert!(project.read("skill-lsp.toml").contains("\ntargets = [\"claude-code\"]\n"));

    let schema: Value = serde_json::from_str(&project.read("skill.schema.json")).unwrap();
    assert_eq!(schema["required"], json!(["author", "metadata", "stage", "version"]));
    let expected = json!({
        "author": { "type": "string" },
        "metadata": { "type": "object", "required": ["unit"], "properties": { "unit": { "type": "string" } } },
        "stage": { "enum": ["draft", "stable"] },
        "tags": { "type": ["array", "string"] },
        "version": { "type": "string" },
    });
    assert_eq!(schema["properties"], expected);
    assert_eq!(project.run("check --level error --json").findings(), NONE);
}

#[test]
fn an_existing_file_is_not_overwritten() {
    for name in ["skill-lsp.toml", "skill.schema.json"] {
        let project = Project::new(&[(name, "")]);
        assert_eq!(
            (project.run("init").status, project.files(), project.read(name)),
            (2, vec![name.to_string()], String::new())
        );
    }
}

#[test]
fn the_commented_rules_are_valid() {
    let project = Project::new(&[("README.md", "")]);
    assert_eq!(project.run("init").status, 0);
    let text = project.read("skill-lsp.toml");
    let is_setting = |line: &&str| line.contains(" = ") || line.contains("[[");
    let settings: Vec<&str> =
        text.lines().filter(is_setting).map(|line| line.trim_start_matches("# ")).collect();
    project.write("skill-lsp.toml", settings.join("\n"));
    assert_eq!((settings.len(), project.run("check").status), (11, 0));
}

#[test]
fn an_editor_offers_it_on_a_field_that_many_skills_have() {
    let mut editor = Editor::with(twenty_skills(), |_| {});
    editor.request("workspace/symbol", json!({ "query": "" }));
    editor.open(FIRST);
    assert!(editor.titles(FIRST, "tags").iter().all(|title| !title.starts_with("Declare")));
    editor.act(FIRST, "stage", "Declare `stage`");
    editor.wait_for_rules(FIRST, &["unknown-field", "metadata-value"]);
}
