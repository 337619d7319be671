//! Checking skills that are reached through symlinks.

use crate::support::{CLAUDE_SKILL, Editor, Project, SKILL, named_skill, skill};

#[test]
fn a_linked_skill_has_the_targets_of_every_path_to_it() {
    let links: [&[(&str, &str)]; 5] = [
        &[(".claude/skills", "../skills")],
        &[(".claude/skills/tides", "../../skills/tides")],
        &[(CLAUDE_SKILL, "../../../skills/tides/SKILL.md")],
        &[("apps/web/.claude/skills/tides", "../../../../skills/tides")],
        &[(".claude/skills", "../.agents/skills"), (".agents/skills/tides", "../../skills/tides")],
    ];
    for links in links {
        let project = Project::new(&[(SKILL, &skill("", "A berth costs $9/night."))]);
        for (path, target) in links.iter().chain([&("skills/old", "../skills/tides")]) {
            project.link(path, target);
        }
        for path in ["", "skills/tides", SKILL] {
            let found = project.run(&format!("check --json {path}")).findings();
            assert_eq!(
                found,
                [format!("{SKILL} accidental-substitution warning")],
                "{links:?} {path}"
            );
        }
        let editor = &mut Editor::with(project, |_| {});
        editor.open(SKILL);
        editor.wait_for_rules(SKILL, &["accidental-substitution"]);
    }
}

#[test]
fn a_file_that_is_open_through_a_link_is_checked_at_its_canonical_path() {
    let project = Project::new(&[(SKILL, &skill("", "[a](../../NOTES.md)")), ("NOTES.md", "")]);
    project.link(".claude/skills", "../skills");
    let editor = &mut Editor::with(project, |_| {});
    editor.open(CLAUDE_SKILL);
    editor.wait_for_rules(CLAUDE_SKILL, &["reference-outside-skill"]);
    editor.open_with(SKILL, &skill("a: b", ""));
    editor.wait_for_rules(SKILL, &["unknown-field"]);
    assert_eq!(editor.ask("definition", CLAUDE_SKILL, "NOTES")[0]["uri"], editor.uri("NOTES.md"));
}

#[test]
fn a_link_that_the_index_lacks_still_counts_for_the_file_opened_through_it() {
    let files = [(SKILL, &*skill("argument-hint: a port\na: b", "")), (".gitignore", ".claude/\n")];
    let project = Project::new(&files);
    project.link(CLAUDE_SKILL.trim_end_matches("/SKILL.md"), "../../skills/tides");
    project.link(".claude/skills/other", "../../skills/tides");
    let editor = &mut Editor::with(project, |_| {});
    editor.open(CLAUDE_SKILL);
    editor.wait_for_rules(CLAUDE_SKILL, &["unknown-field"]);

    let other = ".claude/skills/other/SKILL.md";
    editor.open(other);
    editor.wait_for_rules(other, &["name-mismatch", "unknown-field"]);
}

#[test]
fn a_linked_skill_is_checked_once_wherever_the_link_leads() {
    let project = Project::new(&[
        (".gitignore", "vendor/\nskills/{tides,x}\n"),
        ("vendor/berths/SKILL.md", &named_skill("berths", "", "")),
        ("../far/ebb/SKILL.md", &named_skill("ebb", "", "")),
        ("../far/flood/SKILL.md", &named_skill("flood", "", "")),
        (SKILL, &skill("", "")),
    ]);
    project.link(".agents/skills/berths", "../../vendor/berths");
    project.link(".agents/skills/ebb", "../../../far/ebb");
    project.link(".claude/skills", "../../far");
    project.link(".cursor/skills", "../skills");
    assert_eq!(project.skill_paths().len(), 4, "{:?}", project.skill_paths());
    let run = project.run(&format!("check --json .cursor/skills/tides/SKILL.md {SKILL}"));
    assert_eq!(run.json()["summary"]["skills"], 1);
}

#[test]
fn naming_one_skill_too_does_not_hide_the_others_behind_a_linked_folder() {
    let project = Project::new(&[
        (SKILL, &skill("", "")),
        ("skills/ebb/SKILL.md", &named_skill("ebb", "", "")),
    ]);
    project.link(".claude/skills", "../skills");
    for paths in [".claude", ".claude skills/tides"] {
        let run = project.run(&format!("check --json {paths}"));
        assert_eq!(run.json()["summary"]["skills"], 2, "{paths}");
    }
}

#[test]
fn folders_that_link_to_each_other_are_a_loop_for_every_command() {
    let project = Project::new(&[
        (CLAUDE_SKILL, &skill("", "")),
        (".claude/skills/tides/a/a.md", ""),
        (".claude/skills/tides/b/b.md", ""),
    ]);
    project.link(".claude/skills/tides/a/skills", "../b");
    project.link(".claude/skills/tides/b/skills", "../a");
    assert_eq!(project.run("check --json").json()["summary"]["skills"], 1);

    std::fs::create_dir(project.path("home")).unwrap();
    let report = project.run("doctor --json --home home --target claude-code").json();
    assert_eq!(report["clients"]["claude-code"]["skills"].as_array().unwrap().len(), 1);
    assert_eq!(report["clients"]["claude-code"]["problems"], serde_json::json!([]));

    let report = project.run("pack tides --json").json();
    let left_out = report["pack"]["leftOut"].as_array().unwrap();
    let left_out: Vec<_> = left_out.iter().map(|entry| &entry["path"]).collect();
    assert_eq!(left_out, ["tides/a/skills/skills/", "tides/b/skills/skills/"]);
}

#[test]
fn loops_dangling_links_and_pipes_are_survived() {
    let project = Project::new(&[(
        SKILL,
        &skill("", "[a](references/pipe.md#x) [b](references/loop.md) [c](references/up/SKILL.md)"),
    )]);
    project.link("skills/tides/references/up", "..");
    project.link("skills/tides/references/loop.md", "loop.md");
    project.link("skills/tides/root", "/");
    project.link("skills/gone/SKILL.md", "nowhere.md");
    project.link(".agents/skills", "../skills");
    assert!(
        std::process::Command::new("mkfifo")
            .arg(project.path("skills/tides/references/pipe.md"))
            .status()
            .unwrap()
            .success()
    );
    let expected = [
        "skills/gone/SKILL.md unreadable-file error",
        "skills/tides/SKILL.md broken-reference warning",
        "skills/tides/references/loop.md unreadable-file warning",
        "skills/tides/references/pipe.md unreadable-file warning",
    ];
    assert_eq!(project.run("check --json").findings(), expected);
    let editor = &mut Editor::with(project, |_| {});
    assert!(editor.ask("hover", SKILL, "pipe.md").is_object());
    assert!(editor.rename(SKILL, "tides", "waves").is_ok());
}

#[test]
fn nothing_outside_the_workspace_is_shown_or_written() {
    let secret = named_skill("waves", "a: b", "# Secret\n");
    let body =
        "# Part\n[a](references/secret.md) [b](../../../outside/secret.md) [c](references/new.md)";
    let project = Project::new(&[(SKILL, &skill("", body)), ("../outside/secret.md", &secret)]);
    project.link("skills/tides/references", "../../../outside");
    project.link("skills/waves/SKILL.md", "../../../outside/secret.md");
    let run = project.run("check --fix");
    assert!(
        run.stdout.contains("a symlink to a file outside") && !run.stdout.contains("`a`"),
        "{run:?}"
    );
    assert_eq!(
        (project.run("get waves").status, project.read("../outside/secret.md")),
        (2, secret)
    );
    let editor = &mut Editor::with(project, |_| {});
    for needle in ["references/secret", "outside/secret", "new.md", "# Part"] {
        assert!(!editor.ask("hover", SKILL, needle).to_string().contains("Secret"));
        assert!(
            editor
                .titles(SKILL, needle)
                .iter()
                .all(|title| title.starts_with("Ignore") || title.starts_with("Turn off")),
            "{needle}"
        );
    }
    assert!(editor.rename(SKILL, "references/secret", "mine.md").is_err());
}

#[test]
fn a_linked_file_outside_the_workspace_is_not_quoted() {
    let project = Project::new(&[
        (SKILL, &skill("", "")),
        ("../login", "password hunter2\n[a](references/hunter2.md)"),
    ]);
    project.link("skills/tides/agents/openai.yaml", "../../../../login");
    project.link("skills/tides/notes.md", "../../../login");
    assert!(!project.run("check --json").stdout.contains("hunter2"));
}
