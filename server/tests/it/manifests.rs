//! Manifests and READMEs that point at skills.

use crate::support::BARE_PLUGIN;
use crate::support::named_skill;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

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
    let project = Project::new(&[("README.md", README), (PLUGIN, BARE_PLUGIN)]);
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

#[test]
fn verdicts_match_what_the_real_clients_installed() {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/marketplaces.jsonl");
    for line in fs::read_to_string(fixture).unwrap().lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        if case["links"].is_object() && !cfg!(unix) {
            continue;
        }
        let project = Project::new(&[]);
        for (path, content) in case["files"].as_object().unwrap() {
            let folder = path.rsplit('/').nth(1).unwrap_or_default();
            match content {
                Value::Null => project.write(path, named_skill(folder, "", "")),
                Value::String(text) => project.write(path, text),
                json => project.write(path, json.to_string()),
            }
        }
        #[cfg(unix)]
        for (path, target) in case["links"].as_object().into_iter().flatten() {
            project.link(path, target.as_str().unwrap());
        }
        let report =
            project.run("compat --json --target claude-code,codex,copilot-cli,gemini").json();
        for (client, expected) in case["has"].as_object().unwrap() {
            let skills = report["skills"].as_array().unwrap().iter();
            let loading = skills.filter(|skill| skill["clients"][client]["verdict"] != "rejected");
            let mut folders: Vec<&str> = loading
                .map(|skill| skill["sourcePath"].as_str().unwrap().trim_end_matches("/SKILL.md"))
                .collect();
            folders.sort_unstable();
            let is_known_to_differ = case["known"][client].is_string();
            assert_eq!(
                json!(folders) == *expected,
                !is_known_to_differ,
                "{client}: {folders:?} in {line}"
            );
        }
    }
}

#[test]
fn a_manifests_keys_and_values_are_completed_and_explained() {
    let mut editor = Editor::new(&[
        ("sea/skills/tides/SKILL.md", &skill("", "")),
        (
            "bay/.claude-plugin/plugin.json",
            r#"{ "name": "cove", "description": "Costs $5 {net}." }"#,
        ),
    ]);
    editor.request("skill-lsp/skills", json!({}));
    let mut complete = |path: &str, text: &str| -> Vec<(String, String)> {
        let position = editor.open_with(path, text);
        let list = editor.request("textDocument/completion", editor.at_position(path, position));
        let text = |value: &Value| value.as_str().unwrap().to_string();
        list["items"]
            .as_array()
            .unwrap()
            .iter()
            .map(|item| (text(&item["label"]), text(&item["textEdit"]["newText"])))
            .collect()
    };
    let labels = |items: Vec<(String, String)>| {
        items.into_iter().map(|(label, _)| label).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(labels(complete(MARKETPLACE, "█")), "A marketplace");
    let keys = complete(MARKETPLACE, r#"{ "name": "harbour", "█" }"#);
    assert_eq!(
        keys[..2],
        [("owner", "owner\": {$0}"), ("plugins", "plugins\": [$0]")]
            .map(|(label, text)| (label.into(), text.into()))
    );
    let entries = complete(MARKETPLACE, r#"{ "plugins": [█] }"#);
    assert_eq!(
        entries[0].1,
        r#"{ "name": "cove", "source": "./bay", "description": "${1:Costs \$5 {net\}.}" }$0"#
    );
    assert_eq!(labels(entries), "cove sea");
    assert_eq!(
        labels(complete(MARKETPLACE, r#"{ "plugins": [{ "source": "./bay" }, █] }"#)),
        "sea"
    );
    assert_eq!(labels(complete(MARKETPLACE, r#"{ "plugins": [{ "strict": █ }] }"#)), "true false");
    let for_codex = ".agents/plugins/marketplace.json";
    assert_eq!(
        labels(complete(for_codex, r#"{ "plugins": [{ "policy": { "authentication": "█" } }] }"#)),
        "ON_INSTALL ON_USE"
    );
    assert!(labels(complete(".codex-plugin/plugin.json", "{ █ }")).contains("interface"));
    assert!(!labels(complete(PLUGIN, "{ █ }")).contains("interface"));

    editor.open_with(MARKETPLACE, r#"{ "plugins": [{ "author": { "name": "Ada" } }] }"#);
    let hover = editor.ask("hover", MARKETPLACE, "name").to_string();
    assert!(hover.contains("Required by Claude Code and Copilot CLI"), "{hover}");
}

#[test]
fn an_edit_of_an_open_manifest_reaches_the_skills() {
    let grouped = "skills/sea/tides/SKILL.md";
    let mut editor = Editor::new(&[(grouped, &skill("", "")), (PLUGIN, BARE_PLUGIN)]);
    editor.open(grouped);
    editor.wait_for_rules(grouped, &["unshipped-skill"]);
    editor.open_with(PLUGIN, r#"{ "name": "sea", "skills": "./skills/sea" }"#);
    editor.wait_for_rules(grouped, &[]);
}

#[test]
fn the_plugins_folder_is_followed_and_completed_without_a_manifest_of_its_own() {
    let path = "sea/skills/tides/SKILL.md";
    let mut editor = Editor::new(&[
        (path, ""),
        ("sea/shared/ports.md", ""),
        (MARKETPLACE, r#"{ "plugins": [{ "name": "sea", "source": "./sea" }] }"#),
    ]);
    let hook = |path: &str| format!("hooks:\n  Stop:\n    - hooks:\n        - command: cat {path}");
    let injected = |path: &str| format!("Now: !`cat {path}`");
    let (whole, typed) =
        ("${CLAUDE_PLUGIN_ROOT}/shared/ports.md", "${CLAUDE_PLUGIN_ROOT}/shared/█");
    for (whole, typed) in [
        (skill(&hook(whole), ""), skill(&hook(typed), "")),
        (skill("", &injected(whole)), skill("", &injected(typed))),
    ] {
        editor.open_with(path, &whole);
        assert!(
            editor.ask("definition", path, "ports.md").to_string().contains("sea/shared/ports.md")
        );
        let position = editor.open_with(path, &typed);
        let list = editor.request("textDocument/completion", editor.at_position(path, position));
        assert_eq!(list["items"][0]["label"], "ports.md", "{typed}");
    }
}

#[test]
fn a_plugin_that_is_outside_or_not_checked_out_is_not_read() {
    let entries = json!([{ "name": "bay", "source": "../bay", "version": "1" }, { "name": "sea", "source": "./sea" }]);
    let marketplace =
        json!({ "name": "harbour", "owner": { "name": "Harbour" }, "plugins": entries });
    let outside = r#"{ "name": "private-name", "version": "private-version" }"#;
    let project = Project::new(&[
        (MARKETPLACE, &marketplace.to_string()),
        ("sea/", ""),
        ("../bay/.claude-plugin/plugin.json", outside),
    ]);
    let run = project.run("check --json --target codex");
    assert_eq!(run.findings(), [".claude-plugin/marketplace.json broken-manifest-path error"]);
    assert!(!run.stdout.contains("private"), "{run:?}");
}
