//! Which files git and `exclude` leave out.

use serde_json::json;

use crate::support::{CLAUDE_SKILL, Editor, NONE, Project, SKILL, TABLES, skill};

#[test]
fn ignore_files_count_only_inside_their_repository() {
    let text = skill("", "");
    let nested = "vendor/sea/build/tides/SKILL.md";
    let project = Project::new(&[
        ("../.gitignore", ".claude/\n"),
        (".gitignore", "\u{feff}build/\r\nskills/*\r\n!skills/tides\r\n"),
        ("vendor/sea/.git/", ""),
        (CLAUDE_SKILL, &text),
        (SKILL, &text),
        (nested, &text),
        ("skills/old/SKILL.md", &text),
        ("build/tides/SKILL.md", &text),
    ]);
    assert_eq!(project.skill_paths(), [CLAUDE_SKILL, SKILL, nested]);
    // The ignored copy is no duplicate, however the other one is named.
    for path in ["", "skills", "skills/tides", SKILL] {
        assert_eq!(project.run(&format!("check --json {path}")).findings(), [""; 0], "{path}");
    }
}

#[test]
fn what_git_tracks_is_not_ignored() {
    for (init, index_version) in [("init", 2), ("init", 4), ("init --object-format=sha256", 3)] {
        let project = Project::new(&[
            (".gitignore", ".claude/\n"),
            (CLAUDE_SKILL, &skill("", "")),
            (".claude/skills/tide/SKILL.md", ""),
            (".claude/skills/tides-2/SKILL.md", ""),
        ]);
        project.git(init);
        assert_eq!(project.skill_paths(), [""; 0]);
        project.git("add .gitignore");
        project.git(&format!("add --force --intent-to-add {CLAUDE_SKILL}"));
        project.git(&format!("update-index --index-version {index_version}"));
        assert_eq!(project.skill_paths(), [CLAUDE_SKILL], "{init}, version {index_version}");
        project.git("update-index --split-index");
        assert_eq!(project.skill_paths(), [CLAUDE_SKILL], "{init}, version {index_version}, split");
    }
}

#[test]
fn a_folder_of_ignored_skills_is_not_called_empty() {
    let project = Project::new(&[(".gitignore", "skills/*/\n"), (SKILL, &skill("", ""))]);
    assert_eq!(project.run("check --json").findings(), [""; 0]);
}

#[test]
fn an_excluded_skill_is_left_alone_in_the_editor_too() {
    let editor = &mut Editor::new(&[
        ("skill-lsp.toml", &format!("exclude = ['{SKILL}']")),
        (SKILL, &skill("", "")),
        (TABLES.0, "[a](gone.md)"),
    ]);
    editor.open(TABLES.0);
    assert_eq!(editor.diagnostics(TABLES.0).len(), 0);
    assert_eq!(editor.request("workspace/symbol", json!({ "query": "tides" })), json!([]));
}

#[test]
fn a_file_that_git_ignores_is_reported_until_it_is_tracked() {
    let body = "Read `references/tables.md`.\n\nSave to `assets/out.json`.";
    let project = Project::new(&[
        (SKILL, &skill("", body)),
        TABLES,
        ("skills/tides/assets/out.json", ""),
        (".gitignore", "references/\n*.json\n"),
    ]);
    project.git("init -q");
    assert_eq!(project.run("check --json").findings(), [format!("{SKILL} ignored-file warning")]);
    project.git(&format!("add -f {}", TABLES.0));
    assert_eq!(project.run("check --json").findings(), NONE);
}
