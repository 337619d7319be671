//! `skill-lsp hook`, and the plugin that runs it.

use crate::support::BARE_PLUGIN;
use crate::support::PLUGIN;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::{Project, Run, SKILL, TABLES, named_skill, skill};

fn event(cwd: &Path, tool: &str, file: &Path) -> Vec<u8> {
    let input = json!({ "file_path": file });
    let event = json!({ "hook_event_name": "PostToolUse", "tool_name": tool, "cwd": cwd, "tool_input": input });
    event.to_string().into()
}

fn after_write(project: &Project, file: &str) -> Run {
    Run::of(project.command("hook"), &event(&project.root, "Write", &project.path(file)))
}

#[track_caller]
fn assert_silent(run: Run) {
    assert_eq!((run.status, &*run.stdout, &*run.stderr), (0, "", ""));
}

fn misnamed() -> String {
    named_skill("other", "", "Body.\n")
}

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn manifest(path: &str) -> Value {
    serde_json::from_slice(&std::fs::read(in_repository(path)).unwrap()).unwrap()
}

#[test]
fn a_finding_is_reported_with_its_folder_from_any_working_folder() {
    let project = Project::new(&[(SKILL, &misnamed()), ("elsewhere/", "")]);
    for (cwd, tool, file) in [
        (".", "Write", SKILL),
        ("skills/tides", "Edit", "SKILL.md"),
        ("elsewhere", "MultiEdit", "../skills/tides/SKILL.md"),
    ] {
        let run = Run::of(project.command("hook"), &event(&project.path(cwd), tool, file.as_ref()));
        assert_eq!((run.status, &*run.stdout), (2, ""), "{run:?}");
        let told = run.stderr.replace('\\', "/");
        assert!(told.contains("skills/tides/SKILL.md:2:7: error[name-mismatch]"), "{told}");
    }
}

#[test]
fn an_absolute_path_needs_no_working_folder() {
    let project = Project::new(&[(SKILL, &misnamed())]);
    let input = event(&project.path("gone"), "Write", &project.path(SKILL));
    let run = Run::of(project.command("hook"), &input);
    assert!(run.status == 2 && run.stderr.contains("name-mismatch"), "{run:?}");
}

#[test]
fn a_write_to_a_bundled_file_checks_what_links_to_it() {
    let text = skill("", "See [depths](references/tables.md#depths).\n");
    let config = ("skill-lsp.toml", "rules.broken-anchor = 'warning'");
    let run = after_write(&Project::new(&[(SKILL, &text), TABLES, config]), TABLES.0);
    assert!(run.status == 2 && run.stderr.contains("broken-anchor"), "{run:?}");
}

#[test]
fn other_files_other_tools_and_sound_skills_get_silence() {
    let package = "skills/tides/node_modules/a/index.js";
    let project = Project::new(&[(SKILL, &misnamed()), ("README.md", "[a](b.md)"), (package, "")]);
    for file in ["README.md", package, "skills/tides/gone.md"] {
        assert_silent(after_write(&project, file));
    }
    assert_silent(Run::of(project.command("hook"), &event(&project.root, "Read", SKILL.as_ref())));
    project.write(SKILL, skill("argument-hint: port", "Body.\n"));
    assert_silent(after_write(&project, SKILL));
}

#[test]
fn a_mention_of_a_distant_skill_is_not_a_typo() {
    let project = Project::new(&[
        ("skill-lsp.toml", "rules.unknown-skill = 'warning'"),
        (SKILL, &skill("", "Run /moon-phase first.\n")),
        ("skills/moon-phases/SKILL.md", &named_skill("moon-phases", "", "Body.\n")),
    ]);
    assert!(after_write(&project, SKILL).stderr.contains("unknown-skill"));
    project.write("more/skills/moon-phase/SKILL.md", named_skill("moon-phase", "", "Body.\n"));
    assert_silent(after_write(&project, SKILL));
}

#[test]
fn the_config_is_honoured() {
    let project = Project::new(&[(SKILL, &misnamed())]);
    project.run("check --write-baseline known.json");
    for config in
        ["exclude = ['skills/tides']", "rules.name-mismatch = 'info'", "baseline = 'known.json'"]
    {
        project.write("skill-lsp.toml", config);
        assert_silent(after_write(&project, SKILL));
    }
}

#[test]
fn a_failure_of_the_hook_is_not_reported_to_the_agent() {
    let project = Project::new(&[(SKILL, &misnamed())]);
    let good = event(&project.root, "Write", SKILL.as_ref());
    let mut runs = Vec::new();
    for input in ["", "{", "[]", "{}", r#"{"tool_input":{"file_path":3}}"#] {
        runs.push(Run::of(project.command("hook"), input.as_bytes()));
    }
    let early = String::from_utf8_lossy(&good).replace("PostToolUse", "PreToolUse");
    runs.push(Run::of(project.command("hook"), early.as_bytes()));
    for arguments in ["hook --nonsense", "--color pink hook", "hook --config gone.toml"] {
        runs.push(Run::of(project.command(arguments), &good));
    }
    for config in ["strict = 3", "baseline = 'gone.json'"] {
        project.write("skill-lsp.toml", config);
        runs.push(after_write(&project, SKILL));
    }
    for run in runs {
        assert!(run.status == 1 && run.stderr.starts_with("error"), "{run:?}");
    }
}

#[test]
fn the_output_is_short_and_safe_and_starts_with_errors() {
    let links = (0..500).map(|n| format!("Read [it](references/a\u{202e}{n}.md).\n"));
    // The unknown field is a warning, and comes before the error in the text.
    let text = named_skill("other", "", &links.collect::<String>());
    let text = text.replacen("name:", "\"\\e[31m\": 1\nname:", 1);
    let run = after_write(&Project::new(&[(SKILL, &text)]), SKILL);
    assert!(run.status == 2 && run.stderr.len() < 10_000, "{run:?}");
    assert!(!run.stderr.contains(['\u{1b}', '\u{202e}']), "{run:?}");
    assert!(run.stderr.lines().nth(1).unwrap().contains("error["), "{run:?}");
}

#[cfg(unix)]
#[test]
fn the_plugins_hook_works_as_it_is_written() {
    use std::process::{Command, Stdio};

    let entry = &manifest("plugin/hooks/hooks.json")["hooks"]["PostToolUse"][0];
    let project = Project::new(&[(SKILL, &misnamed())]);
    for tool in entry["matcher"].as_str().unwrap().split('|') {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", entry["hooks"][0]["command"].as_str().unwrap()]);
        shell.env("PATH", Path::new(env!("CARGO_BIN_EXE_skill-lsp")).parent().unwrap());
        shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let run = Run::of(shell, &event(&project.root, tool, &project.path(SKILL)));
        assert!(run.status == 2 && run.stderr.contains("name-mismatch"), "{run:?}");
    }
}

#[test]
fn the_plugin_that_the_marketplace_names_passes_strict() {
    let listed = &manifest(".claude-plugin/marketplace.json")["plugins"][0];
    let source = listed["source"].as_str().unwrap();
    assert_eq!(manifest(&format!("{source}/.claude-plugin/plugin.json"))["name"], listed["name"]);
    let mut command = Project::new(&[]).command("check --strict --deny-empty --json");
    command.current_dir(in_repository(source));
    let run = Run::of(command, b"");
    assert_eq!((run.status, run.findings()), (0, vec![]));
}

#[test]
fn the_evals_that_the_authoring_skill_shows_are_sound() {
    let text = Project::new(&[]).run("get skill-lsp-authoring").stdout;
    let block = |language: &str| {
        text.split_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0
    };
    let project = Project::new(&[
        ("tide-tables/SKILL.md", &named_skill("tide-tables", "", "Body.\n")),
        ("tide-tables/evals/evals.json", block("json")),
        ("tide-tables/evals/cases.yaml", block("yaml")),
    ]);
    assert_eq!(project.run("check --strict --json").findings(), [""; 0]);
}

#[test]
fn the_agent_hears_of_a_manifest_that_a_client_refuses() {
    let project = Project::new(&[(SKILL, &skill("", "")), (PLUGIN, BARE_PLUGIN)]);
    assert_silent(after_write(&project, PLUGIN));
    project.write(PLUGIN, r#"{ "name": "sea", "skills": "skills" }"#);
    let run = after_write(&project, PLUGIN);
    assert!(run.status == 2 && run.stderr.contains("Claude Code refuses the plugin"), "{run:?}");
}
