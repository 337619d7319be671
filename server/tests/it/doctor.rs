//! What each client sees of a machine. `../` is the home folder.

use serde_json::{Value, json};

use crate::support::{CLAUDE_SKILL, Editor, Project, machine, named_skill};

fn seen(project: &Project, client: &str, flags: &str) -> Value {
    project.run(&format!("doctor --json --target {client} {flags}")).json()["clients"][client]
        .take()
}

/// The folders of the skills in this state, sorted.
fn folders(project: &Project, seen: &Value, state: &str) -> String {
    let skills = seen["skills"].as_array().unwrap().iter().filter(|skill| skill["state"] == state);
    let folder = |skill: &Value| {
        let path = project.relative(skill["path"].as_str().unwrap().as_ref());
        path.trim_end_matches("/SKILL.md").to_string()
    };
    let mut folders: Vec<String> = skills.map(folder).collect();
    folders.sort();
    folders.join(" ")
}

#[track_caller]
fn assert_state(project: &Project, state: &str, expected: &[(&str, &str)]) {
    for (client, expected) in expected {
        assert_eq!(folders(project, &seen(project, client, ""), state), *expected, "{client}");
    }
}

#[test]
fn each_client_has_its_own_roots() {
    let project = machine(
        ".claude/skills/a .agents/skills/b skills/c .hermes/skills/d ../.claude/skills/e ../.hermes/skills/f ../.config/opencode/skill/g",
    );
    assert_state(
        &project,
        "offered",
        &[
            ("claude-code", "../.claude/skills/e .claude/skills/a"),
            ("copilot-cli", ".agents/skills/b .claude/skills/a"),
            ("openclaw", ".agents/skills/b skills/c"),
            ("hermes", "../.hermes/skills/f"),
            (
                "opencode",
                "../.claude/skills/e ../.config/opencode/skill/g .agents/skills/b .claude/skills/a",
            ),
            ("claude-ai", ""),
        ],
    );
    let clients = project.run("doctor --json").json()["clients"].take();
    assert_eq!(
        clients.as_object().unwrap().keys().collect::<Vec<_>>(),
        ["claude-code", "opencode", "hermes"]
    );
    assert_eq!(clients["hermes"]["skills"].as_array().unwrap().len(), 7);
}

#[test]
fn some_clients_look_in_parents_and_none_below() {
    let project = machine(
        ".agents/skills/top .agents/skills/twin app/.agents/skills/twin app/lib/.agents/skills/low",
    );
    for (client, expected) in [
        ("pi", ".agents/skills/top app/.agents/skills/twin"),
        ("gemini", "app/.agents/skills/twin"),
        ("codex", ".agents/skills/top .agents/skills/twin app/.agents/skills/twin"),
    ] {
        let seen = seen(&project, client, "--workspace app");
        assert_eq!(folders(&project, &seen, "offered"), expected);
        assert!(folders(&project, &seen, "unseen").contains("low"));
    }
}

#[test]
fn depth_and_odd_folders() {
    let names = "a a/inner g/b .dot=dot build 1/2/3/4/5/6/deep";
    let project = machine(
        &names.split(' ').map(|name| format!(".agents/skills/{name} ")).collect::<String>(),
    );
    for (client, expected) in [
        ("gemini", "a build"),
        ("codex", "a a/inner build g/b"),
        ("cursor", "1/2/3/4/5/6/deep a a/inner g/b"),
        ("skills-cli", ".dot a build g/b"),
    ] {
        assert_eq!(
            folders(&project, &seen(&project, client, ""), "offered")
                .replace(".agents/skills/", ""),
            expected,
            "{client}"
        );
    }
    project.write(".agents/skills/SKILL.md", named_skill("root", "", ""));
    assert_state(&project, "offered", &[("copilot-cli", ".agents/skills")]);
    let reserved = machine(
        ".claude/skills/claude-api .claude/skills/Synced=synced ../.claude/skills/claude-api",
    );
    assert_state(&reserved, "offered", &[("claude-code", "../.claude/skills/claude-api")]);
}

#[test]
fn name_collisions() {
    let project = machine(
        ".agents/skills/a=x .agents/skills/b=x ../.agents/skills/a=x .claude/skills/y ../.claude/skills/y",
    );
    assert_state(
        &project,
        "shadowed",
        &[
            ("claude-code", ".claude/skills/y"),
            ("codex", ""),
            ("cursor", ""),
            ("pi", "../.agents/skills/a .agents/skills/b"),
            ("openclaw", "../.agents/skills/a .agents/skills/a"),
        ],
    );
    assert_state(
        &project,
        "unknown",
        &[(
            "opencode",
            "../.agents/skills/a ../.claude/skills/y .agents/skills/a .agents/skills/b .claude/skills/y",
        )],
    );
    // A file that does not load hides no other.
    project.write(".agents/skills/a/SKILL.md", "---\nname: x\ndescription: a: b\n---\n");
    assert_state(&project, "rejected", &[("pi", ".agents/skills/a")]);
    assert_state(&project, "offered", &[("pi", ".agents/skills/b")]);
}

#[test]
fn settings_turn_skills_off_and_add_folders() {
    let project = machine(
        ".agents/skills/a .agents/skills/b .claude/skills/c=other ../.hermes/skills/h ../more/m",
    );
    let by_path = format!(
        "[[skills.config]]\npath = '{}'\nenabled = false",
        project.path(".agents/skills/b/SKILL.md").display()
    );
    for (file, text) in [
        ("../.claude/settings.json", r#"{"skillOverrides": {"c": "off"}}"#),
        ("../.codex/config.toml", &by_path),
        (
            "../.copilot/settings.json",
            r#"{"disabledSkills": ["other"], "skillDirectories": ["~/more"]}"#,
        ),
        (".gemini/settings.json", "{ // ours\n \"skills\": {\"disabled\": [\"A\"]}}"),
        ("opencode.json", r#"{"permission": {"skill": {"*": "deny", "b": "allow"}}}"#),
        ("../.pi/agent/settings.json", r#"{"skills": ["!a", "../../more"]}"#),
        (".pi/settings.json", r#"{"skills": ["!b"]}"#),
        (
            "../.openclaw/openclaw.json",
            "{skills: {entries: {a: {enabled: false}}, load: {extraDirs: ['~/more']}}}",
        ),
        ("../.hermes/config.yaml", "skills:\n  disabled:\n  - h\n  external_dirs: [~/more]"),
    ] {
        project.write(file, text);
    }
    assert_state(
        &project,
        "offered",
        &[
            ("claude-code", ""),
            ("codex", ".agents/skills/a"),
            ("copilot-cli", ".agents/skills/a .agents/skills/b"),
            ("gemini", ".agents/skills/b"),
            ("opencode", ".agents/skills/b"),
            ("pi", "../more/m .agents/skills/a"),
            ("openclaw", "../more/m .agents/skills/b"),
            ("hermes", "../more/m"),
        ],
    );
    assert!(seen(&project, "copilot-cli", "")["problems"].to_string().contains("does not expand"));
    project.write(
        ".claude/settings.local.json",
        r#"{"skillOverrides": {"c": "user-invocable-only"}}"#,
    );
    assert_state(&project, "manual", &[("claude-code", ".claude/skills/c")]);
}

#[test]
fn a_skills_own_fields_can_keep_it_from_the_model() {
    let project = Project::new(&[]);
    for (name, fields) in [
        ("guard", "disable-model-invocation: true"),
        ("globs", "paths: '*.rs'"),
        ("blank", "paths: ''\nglobs:"),
        ("needs", r#"metadata: '{"openclaw": {"requires": {"bins": ["no-such-program"]}}}'"#),
    ] {
        project.write(&format!(".agents/skills/{name}/SKILL.md"), named_skill(name, fields, ""));
    }
    assert_state(
        &project,
        "manual",
        &[("cursor", ".agents/skills/globs .agents/skills/guard"), ("gemini", "")],
    );
    assert_state(&project, "disabled", &[("openclaw", ".agents/skills/needs")]);
}

#[test]
fn a_broken_settings_file_is_named_and_nothing_of_it_is_shown() {
    let project = machine(".agents/skills/a .claude/skills/b");
    project.write("../.codex/config.toml", "a = 1\ntoken = \"s3cret");
    project.write("../.claude/settings.json/", "");
    project.write("../.openclaw/openclaw.json", "[".repeat(200_000));
    let before = project.files();
    let run = project.run("doctor");
    assert!(!(run.stdout.clone() + &run.stderr).contains("s3cret") && run.status == 0);
    for part in [
        "`~/.codex/config.toml`: line 2",
        "`~/.claude/settings.json`",
        "openclaw.json",
        "(codex): 1 offered",
    ] {
        assert!(run.stdout.contains(part), "{part} in {}", run.stdout);
    }
    assert_eq!(project.files(), before);
}

#[test]
fn budgets_cut_as_the_real_clients_do() {
    let project = Project::new(&[]);
    let add = |numbers: std::ops::Range<usize>| {
        for number in numbers {
            let text = format!("---\nname: s{number:03}\ndescription: {}\n---\n", "x".repeat(300));
            project.write(&format!(".claude/skills/s{number:03}/SKILL.md"), &text);
            project.write(&format!("skills/s{number:03}/SKILL.md"), &text);
        }
    };
    let undescribed =
        |client| seen(&project, client, "")["listing"]["undescribed"].as_array().unwrap().len();
    add(0..50);
    assert_eq!(["claude-code", "copilot-cli", "openclaw"].map(undescribed), [0, 50 - 37, 0]);
    assert!(project.run("doctor").stdout.contains("4 of the"));
    add(50..200);
    assert_eq!(
        ["claude-code", "copilot-cli", "openclaw"].map(undescribed),
        [200 - 73, 200 - 37, 200]
    );
    assert!(seen(&project, "pi", "")["listing"].is_null());
    let report =
        project.run("doctor --target claude-code,copilot-cli,openclaw,codex,cursor").stdout;
    assert!(
        report.lines().count() < 60 && report.lines().all(|line| line.chars().count() <= 80),
        "{report}"
    );
    project.write(".claude/settings.json", r#"{"skillListingBudgetFraction": 0.03}"#);
    assert_eq!(undescribed("claude-code"), 0);
}

#[cfg(unix)]
#[test]
fn links_are_followed_as_each_client_does_and_loops_end() {
    let project = machine("lib/a lib/b");
    project.link(".agents/skills/a", "../../lib/a");
    project.link(".agents/skills/again", "a");
    project.link(".agents/skills/b/SKILL.md", "../../../lib/b/SKILL.md");
    project.link(".agents/skills/gone", "nowhere");
    project.link(".agents/skills/up", "../..");
    project.link("lib/a/back", "../../.agents/skills");
    assert_state(
        &project,
        "offered",
        &[
            ("gemini", ".agents/skills/a .agents/skills/b"),
            ("codex", ".agents/skills/a"),
            ("openclaw", ""),
        ],
    );
    assert_state(&project, "unseen", &[("gemini", ".agents/skills/gone")]);
}

#[cfg(unix)]
#[test]
fn the_suggested_command_makes_the_skill_visible() {
    for (path, client) in [
        ("../.agents/skills/tides/SKILL.md", "claude-code"),
        (".claude/skill/tides/SKILL.md", "claude-code"),
        (".claude/skills/it's a $group/tides/SKILL.md", "claude-code"),
        (".claude/skills/tides.md", "claude-code"),
        (".claude/commands/tides/SKILL.md", "claude-code"),
        (".claude/skills/tides/skill.md", "claude-code"),
        (".claude/skills/SKILL.md", "claude-code"),
        (".claude/skills/skill.md", "claude-code"),
        (".claude/skills/sea/tides/skill.md", "claude-code"),
        (".gemini/skills/tides/skill.md", "claude-code"),
        (".agents/skills/.tides/SKILL.md", "codex"),
        ("plugins/sea/skills/tides/SKILL.md", "openclaw"),
        ("linked/tides/SKILL.md", "codex"),
        ("SKILL.md", "claude-code"),
        ("../clone/tides/SKILL.md", "claude-code"),
    ] {
        let project = Project::new(&[(path, &named_skill("tides", "", ""))]);
        if path.starts_with("linked") {
            project.link(".codex/skills/tides/SKILL.md", "../../../linked/tides/SKILL.md");
        }
        if path.contains("clone") {
            project.link("../.claude/skills/pack", "../../clone");
        }
        let output = project.run(&format!("doctor tides --target {client}")).stdout;
        let mut shell = std::process::Command::new("sh");
        shell
            .args(["-c", output.lines().last().unwrap()])
            .current_dir(&project.root)
            .env("HOME", project.path(".."));
        let is_missed = output.contains("unseen") || output.contains("not installed");
        assert!(is_missed && shell.status().unwrap().success(), "{output}");
        let after = project.run(&format!("doctor tides --target {client}")).stdout;
        assert!(after.contains("offered") && after.contains("Nothing here"), "{output}{after}");
        assert!(!path.contains("clone") || project.path(path).exists());
    }
    let unknown = machine(".claude/skills/tides").run("doctor tidse");
    assert!(unknown.status == 2 && unknown.stderr.contains("Did you mean `tides`"));
}

#[test]
fn no_remedy_takes_a_file_out_of_another_skill_or_a_dependency() {
    for (folder, client) in [
        (".agents/skills/sea/.old/tides", "codex"),
        (".agents/skills/sea/build/tides", "cursor"),
        (".agents/skills/node_modules/tides", "cursor"),
        (".agents/skills/.venv/lib/tides", "codex"),
        ("../.hermes/skills/sea/references/tides", "hermes"),
    ] {
        let project = machine(&format!(".agents/skills/sea ../.hermes/skills/sea {folder}"));
        let output = project.run(&format!("doctor tides --target {client}")).stdout;
        assert!(output.contains("Link it") && !output.contains("Move"), "{output}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn no_remedy_overwrites_a_skill_file() {
    let project = machine(".claude/skills=waves");
    project.write(".claude/skills/skill.md", named_skill("tides", "", ""));
    let output = project.run("doctor tides --target claude-code").stdout;
    assert!(output.trim_end().ends_with(CLAUDE_SKILL), "{output}");
}

#[test]
fn the_lens_and_the_hover_tell_of_this_machine_unless_that_is_turned_off() {
    let mut editor =
        Editor::with(machine(".claude/skills/tides ../.claude/skills/tides"), |params| {
            params["capabilities"]["workspace"]["codeLens"] = json!({ "refreshSupport": true });
        });
    let lens = |editor: &mut Editor| {
        editor.ask("codeLens", CLAUDE_SKILL, "name")[0]["command"]["title"].to_string()
    };
    assert!(
        lens(&mut editor)
            .contains("On this machine, hidden by a skill of the same name in Claude Code")
    );
    assert!(
        editor
            .ask("hover", CLAUDE_SKILL, "---")
            .to_string()
            .contains("`~/.claude/skills/tides/SKILL.md`")
    );
    editor.project.write("../.claude/settings.json", r#"{"skillOverrides": {"tides": "off"}}"#);
    // The editor asks again when it is told to. Opening the file also caused such a request.
    let is_refresh = |message: &Value| message["method"] == "workspace/codeLens/refresh";
    while !lens(&mut editor).contains("turned off in Claude Code") {
        editor.wait_until(|editor| editor.log.iter().any(is_refresh));
        editor.log.clear();
    }
    editor.notify("workspace/didChangeConfiguration", json!({ "settings": { "readHome": false } }));
    assert!(!lens(&mut editor).contains("machine"));
}

#[test]
fn the_server_supplies_a_view_of_all_skills() {
    let project = machine(".claude/skills/tides ../.claude/skills/tides skills/waves=Waves");
    project.write(".claude/skills/flat.md", named_skill("flat", "", ""));
    let view = Editor::with(project, |_| {})
        .request("skill-lsp/skills", json!({ "client": "claude-code" }));
    let row = |item: &Value| {
        format!("{} {} {} {}", item["name"], item["errors"], item["warnings"], item["state"])
            .replace('"', "")
    };
    let rows: Vec<String> = view["items"].as_array().unwrap().iter().map(row).collect();
    assert_eq!(rows, ["Waves 1 0 not installed", "flat.md 0 1 null", "tides 0 0 shadowed"]);
    assert_eq!(
        (&view["listings"][0]["offered"], &view["listings"][0]["budget"]),
        (&json!(1), &json!(30_000))
    );
}

#[test]
fn a_long_file_in_another_script_is_offered() {
    let project = Project::new(&[]);
    for name in ["a", "ab", "abc"] {
        project.write(
            &format!(".codex/skills/{name}/SKILL.md"),
            named_skill(name, "", &"潮".repeat(9000)),
        );
    }
    assert_state(
        &project,
        "offered",
        &[("codex", ".codex/skills/a .codex/skills/ab .codex/skills/abc")],
    );
}

#[cfg(unix)]
#[test]
fn the_last_resort_of_the_skills_cli_follows_no_link_and_enters_no_dependency() {
    let project = machine("../lib/a skills/node_modules/b docs/more/c");
    project.link(".claude/skills/a", "../../../lib/a");
    assert_state(&project, "offered", &[("skills-cli", "docs/more/c")]);
    assert_state(&project, "unseen", &[("skills-cli", ".claude/skills/a skills/node_modules/b")]);
}

#[test]
fn hermes_matches_the_platforms_that_it_parsed() {
    let project = Project::new(&[]);
    for (name, fields) in [
        ("a", "platforms: [lin, dar, win]"),
        ("b", "platforms: [' Linux', ' macOS', ' windows']"),
        ("c", "license: a: b\nplatforms:\n  - aix"),
        ("d", "platforms: [aix]"),
    ] {
        project.write(&format!("../.hermes/skills/{name}/SKILL.md"), named_skill(name, fields, ""));
    }
    assert_state(&project, "disabled", &[("hermes", "../.hermes/skills/d")]);
}

#[test]
fn the_budget_counts_the_text_that_the_client_lists() {
    let size = |fields: &str, body: &str| {
        let project =
            Project::new(&[(CLAUDE_SKILL, &format!("---\nname: tides\n{fields}\n---\n{body}"))]);
        seen(&project, "claude-code", "")["listing"]["size"].as_u64().unwrap()
    };
    let described = |text: &str| size(&format!("description: {text}"), "");
    assert_eq!(size("", "\n# Tide tables\n\nMore.\n"), described("Tide tables"));
    // Each emoji takes two of the 1,536 UTF-16 units.
    assert_eq!(described(&"🌊".repeat(1000)), described(&"x".repeat(768 + 1)));
}

#[test]
fn folders_too_deep_to_scan_are_named() {
    for (depth, is_cut) in [(32, false), (33, true)] {
        let project = machine(&format!(".pi/skills{}", "/a".repeat(depth)));
        let problems = seen(&project, "pi", "")["problems"].to_string();
        assert_eq!(problems.contains("from depth 33 on were left out"), is_cut, "{problems}");
    }
}
