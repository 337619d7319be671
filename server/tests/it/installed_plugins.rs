//! What `doctor` and the editor make of installed plugins. `../` is the home folder.

use serde_json::{Value, json};

use crate::support::{
    Editor, MARKETPLACE, PLUGIN, Project, Run, SKILL, TABLES, machine, named_skill, skill,
};

const ID: &str = "sea@harbour";
const MANIFEST: &str = r#"{ "name": "sea", "version": "1.0.0" }"#;
const SOURCE: &str = r#"{ "name": "harbour", "owner": { "name": "Harbour" }, "plugins": [{ "name": "sea", "source": "./" }] }"#;
const CLAUDE_COPY: &str = "../.claude/plugins/cache/harbour/sea/1.0.0";
const COPIES: [&str; 4] = [
    CLAUDE_COPY,
    "../.codex/plugins/cache/harbour/sea/1.0.0",
    "../.copilot/installed-plugins/harbour/sea",
    "../.gemini/extensions/sea",
];

fn write_json(project: &Project, path: &str, value: Value) {
    project.write(path, value.to_string());
}

/// The plugin `sea`, with the skill `tides`, installed for the user in all four clients.
fn installed() -> Project {
    let project = Project::new(&[]);
    for copy in COPIES {
        project.write(&format!("{copy}/{SKILL}"), skill("", ""));
        project.write(&format!("{copy}/{PLUGIN}"), MANIFEST);
        project.write(&format!("{copy}/gemini-extension.json"), MANIFEST);
    }
    let record = json!({ "scope": "user", "installPath": project.path(CLAUDE_COPY) });
    write_json(
        &project,
        "../.claude/plugins/installed_plugins.json",
        json!({ "plugins": { ID: [record] } }),
    );
    write_json(&project, "../.claude/settings.json", json!({ "enabledPlugins": { ID: true } }));
    project.write("../.codex/config.toml", "[plugins.\"sea@harbour\"]\nenabled = true\n");
    write_json(&project, "../.copilot/config.json", copilot_config(json!([])));
    project
}

fn copilot_config(trusted: Value) -> Value {
    json!({ "installedPlugins": [{ "name": "sea", "marketplace": "harbour", "enabled": true }], "trustedFolders": trusted })
}

/// "name state" for each skill, for Claude Code, Codex, Copilot CLI and Gemini CLI.
fn states(run: Run) -> [String; 4] {
    let clients = run.json()["clients"].take();
    ["claude-code", "codex", "copilot-cli", "gemini"].map(|id| {
        let describe =
            |skill: &Value| format!("{} {}", skill["name"], skill["state"]).replace('"', "");
        clients[id]["skills"]
            .as_array()
            .unwrap()
            .iter()
            .map(describe)
            .collect::<Vec<_>>()
            .join(", ")
    })
}

const DOCTOR: &str = "doctor --json --target claude-code,codex,copilot-cli,gemini";

#[test]
fn each_client_names_a_plugins_skill_and_treats_its_namesake_in_its_own_way() {
    let project = installed();
    project.write(
        "../.codex/plugins/cache/harbour/sea/0.9.0/skills/old/SKILL.md",
        named_skill("old", "", ""),
    );
    assert_eq!(
        states(project.run(DOCTOR)),
        ["sea:tides offered", "sea:tides offered", "tides offered", "tides offered"]
    );
    let claude = project.run(DOCTOR).json()["clients"]["claude-code"].take();
    assert_eq!(
        (&claude["skills"][0]["plugin"], &claude["plugins"][0]["offered"]),
        (&json!(ID), &json!(1))
    );
    assert_eq!(claude["listing"]["size"], 6400 + claude["plugins"][0]["size"].as_u64().unwrap());

    project.write(".agents/skills/tides/SKILL.md", skill("", ""));
    assert_eq!(
        states(project.run(DOCTOR)),
        [
            "sea:tides offered, tides unseen",
            "tides offered, sea:tides offered",
            "tides offered, tides shadowed",
            "tides offered, tides shadowed"
        ]
    );
}

#[test]
fn a_projects_switch_needs_trust_in_some_clients() {
    let project = installed();
    write_json(&project, ".claude/settings.json", json!({ "enabledPlugins": { ID: false } }));
    project.write(".codex/config.toml", "[plugins.\"sea@harbour\"]\nenabled = false\n");
    let off_here = json!({ "sea": { "overrides": [format!("!{}/*", project.root.display())] } });
    write_json(&project, "../.gemini/extensions/extension-enablement.json", off_here);
    assert_eq!(
        states(project.run(DOCTOR)),
        ["sea:tides disabled", "sea:tides offered", "tides offered", "tides disabled"]
    );

    let trust = format!("[projects.'{}']\ntrust_level = \"trusted\"\n", project.root.display());
    project.write("../.codex/config.toml", project.read("../.codex/config.toml") + &trust);
    write_json(&project, "../.copilot/config.json", copilot_config(json!([project.root])));
    project.write("docs/", "");
    assert_eq!(
        states(project.run_in("docs", DOCTOR)),
        ["sea:tides offered", "sea:tides disabled", "tides disabled", "tides disabled"]
    );
}

#[test]
fn one_skill_is_turned_off_by_the_name_that_its_client_uses() {
    let project = installed();
    let overrides = json!({ "tides": "off", "sea:tides": "off" });
    write_json(
        &project,
        "../.claude/settings.json",
        json!({ "enabledPlugins": { ID: true }, "skillOverrides": overrides }),
    );
    project.write(
        "../.codex/config.toml",
        project.read("../.codex/config.toml")
            + "[[skills.config]]\nname = \"sea:tides\"\nenabled = false\n",
    );
    write_json(&project, "../.copilot/settings.json", json!({ "disabledSkills": ["sea:tides"] }));
    write_json(
        &project,
        "../.gemini/settings.json",
        json!({ "skills": { "disabled": ["sea:tides"] } }),
    );
    assert_eq!(
        states(project.run(DOCTOR)),
        ["sea:tides offered", "sea:tides disabled", "tides disabled", "tides offered"]
    );
}

#[test]
fn a_moved_home_takes_the_plugins_along() {
    let project = installed();
    let mut command = project.command(DOCTOR);
    for name in ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME", "GEMINI_CLI_HOME"] {
        command.env(name, project.path("../elsewhere"));
    }
    project.write("../elsewhere/skills/waves/SKILL.md", named_skill("waves", "", ""));
    assert_eq!(
        states(Run::of(command, b"")),
        ["waves offered", "waves offered", "waves offered", "waves unseen"]
    );
}

#[test]
fn a_file_with_sign_in_state_is_named_and_never_quoted() {
    let project = installed();
    project.write("../.copilot/config.json", r#"{ "token": "hunter2" hunter2 }"#);
    project.write("../.codex/config.toml", "key = hunter2\n");
    project.write("../.claude.json", "{ hunter2");
    project.write(&format!(".claude/skills/bay/{PLUGIN}"), r#"{ "name": "bay" }"#);
    for arguments in [DOCTOR, "doctor", "doctor tides"] {
        let run = project.run(arguments);
        assert!(
            run.status == 0 && !(run.stdout.clone() + &run.stderr).contains("hunter2"),
            "{run:?}"
        );
        for file in ["config.json", "config.toml", ".claude.json"] {
            assert!(run.stdout.contains(file), "{file} in {run:?}");
        }
    }
}

#[test]
fn an_author_is_told_to_install_or_update_the_plugin() {
    let advice = |project: &Project| project.run("doctor tides --target claude-code").stdout;
    let add_source = |project: &Project| {
        [(SKILL, &*skill("", "")), (PLUGIN, MANIFEST), (MARKETPLACE, SOURCE)]
            .iter()
            .for_each(|(path, text)| project.write(path, text));
    };
    let (fresh, project) = (Project::new(&[]), installed());
    [&fresh, &project].into_iter().for_each(add_source);
    assert!(advice(&fresh).contains("not installed"));
    assert_eq!(
        advice(&fresh)
            .contains("claude plugin marketplace add ./ && claude plugin install sea@harbour"),
        cfg!(unix)
    );
    assert!(advice(&project).contains("has a copy") && !advice(&project).contains("What to do"));

    project.write(&format!("{CLAUDE_COPY}/{}", TABLES.0), "Old.");
    project.write(TABLES.0, TABLES.1);
    assert!(
        advice(&project).contains("an older one")
            && advice(&project).contains("Raise the plugin's `version`")
    );
    let mut editor = Editor::with(project, |_| {});
    let view = editor.request("skill-lsp/skills", json!({ "client": "claude-code" }));
    assert_eq!(
        (&view["items"][0]["state"], &view["listings"][0]["plugins"][0]["name"]),
        (&json!("outdated copy"), &json!(ID))
    );
    editor.open(SKILL);
    let lens = editor
        .request("textDocument/codeLens", json!({ "textDocument": { "uri": editor.uri(SKILL) } }));
    assert!(lens.to_string().contains("an older copy is installed in Claude Code"), "{lens}");
}

#[test]
fn a_marketplace_that_is_a_folder_is_read_in_place() {
    let project = installed();
    [(SKILL, &*skill("", "")), (PLUGIN, MANIFEST), (MARKETPLACE, SOURCE)]
        .iter()
        .for_each(|(path, text)| project.write(path, text));
    let known = json!({ "harbour": { "source": { "source": "directory" }, "installLocation": project.root } });
    write_json(&project, "../.claude/plugins/known_marketplaces.json", known);
    let skills = project.run(DOCTOR).json()["clients"]["claude-code"]["skills"].take();
    assert_eq!(
        (&skills[0]["path"], &skills[0]["state"], &skills[1]),
        (&json!(project.path(SKILL)), &json!("offered"), &Value::Null)
    );
}

#[cfg(unix)]
#[test]
fn one_link_serves_a_whole_folder_for_the_configs_targets() {
    let project = machine("skills/tides skills/waves");
    project.write("skill-lsp.toml", "targets = [\"claude-code\"]");
    let advice = project.run("doctor").stdout;
    assert!(
        advice.contains("2 not installed") && advice.contains("ln -s ../skills .claude/skills\n"),
        "{advice}"
    );
}

#[test]
fn a_folder_of_that_name_without_a_skill_file_is_pointed_out() {
    let project = machine(".claude/skills/waves");
    project.write(".claude/skills/tides/notes.txt", "");
    assert!(project.run("doctor tides").stderr.contains("`.claude/skills/tides` has no SKILL.md"));
}

#[test]
fn an_author_is_not_told_to_install_what_would_not_load() {
    let project = Project::new(&[
        (SKILL, &skill("", "")),
        (PLUGIN, MANIFEST),
        ("commands/tides.md", "---\ndescription: Starts it.\n---\n"),
    ]);
    assert!(project.run("doctor tides --target claude-code").stdout.contains("commands/tides.md"));
    project.write(SKILL, "---\nname: tides\n---\n");
    assert!(project.run("doctor tides --target codex").stdout.contains("Fix the file"));
}
