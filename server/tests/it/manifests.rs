//! Manifests and READMEs that point at skills.

use serde_json::json;

use crate::support::{Editor, MARKETPLACE, PLUGIN, Project, README, SKILL, skill};

#[test]
fn a_source_under_the_plugin_root_stays_a_bare_name() {
    let market = |source: &str| {
        json!({ "metadata": { "pluginRoot": "./skills" }, "plugins": [{ "source": source }] })
            .to_string()
    };
    for source in ["tidse", "tides/SKILL.md"] {
        let project = Project::new(&[(SKILL, &skill("", "")), (MARKETPLACE, &market(source))]);
        project.run("check --fix --unsafe-fixes");
        assert_eq!(project.read(MARKETPLACE), market("tides"));
    }
}

#[test]
fn a_readme_gets_no_guess_about_a_part_of_a_skill() {
    let readme = "[a](skills/tides/a.md#hi) [b](skills/tides/docs/tides)";
    let project = Project::new(&[(SKILL, &skill("", "")), ("README.md", readme)]);
    project.write("skills/tides/a.md", b"\xff\xfe#\0 \0H\0i\0");
    let run = project.run("check --select broken-skill-link --json --fix --unsafe-fixes");
    assert_eq!(run.findings(), ["README.md broken-skill-link info"]);
    assert_eq!(project.read("README.md"), readme);
}

#[test]
fn a_manifest_has_definitions_and_path_completion() {
    let text = r#"{"plugins": [{"source": "./sea", "skills": ["./skills/tides", "./skills/█"]}]}"#;
    let mut editor = Editor::new(&[
        ("sea/skills/tides/SKILL.md", &skill("", "")),
        ("sea/skills/a.txt", ""),
        (MARKETPLACE, ""),
    ]);
    let position = editor.open_with(MARKETPLACE, text);
    let list = editor.request("textDocument/completion", editor.at_position(MARKETPLACE, position));
    assert_eq!(
        list["items"].as_array().unwrap().iter().map(|item| &item["label"]).collect::<Vec<_>>(),
        ["tides/"]
    );
    assert!(
        editor
            .ask("definition", MARKETPLACE, "tides")
            .to_string()
            .contains("sea/skills/tides/SKILL.md")
    );
}

#[test]
fn only_links_into_skills_are_followed_and_checked_in_a_readme() {
    let mut editor =
        Editor::new(&[(SKILL, &skill("", "")), ("README.md", README), ("notes/a.txt", "")]);
    assert!(editor.ask("definition", "README.md", "[g]").to_string().contains("SKILL.md"));
    for needle in ["[i]", " /tides"] {
        assert!(editor.ask("definition", "README.md", needle).is_null(), "{needle}");
    }
    let project = Project::new(&[("README.md", README), (PLUGIN, "{}")]);
    project.write("latin.md", b"caf\xe9");
    assert_eq!(
        project.run("check --json --deny-empty").findings(),
        ["README.md broken-skill-link info"; 2]
    );
    assert_eq!(project.run("check --deny-empty").status, 1);
}

#[test]
fn a_link_from_the_repository_root_resolves_when_only_a_subfolder_is_checked() {
    let project = Project::new(&[
        (".git/HEAD", ""),
        (SKILL, &skill("", "")),
        ("docs/AGENTS.md", "[a](skills/tides/SKILL.md) [b](skills/gone/SKILL.md)\n"),
    ]);
    let from_root = project.run("check --json").findings();
    assert_eq!(from_root, ["docs/AGENTS.md broken-skill-link info"]);
    let from_subfolder = project.run("check --json --workspace docs").findings();
    assert_eq!(from_subfolder, ["AGENTS.md broken-skill-link info"]);
}
