//! A refactoring edits, or else names, everything that it breaks.

use serde_json::json;

use crate::support::{CLAUDE_SKILL, Editor, MARKETPLACE, Project, SKILL, skill};

#[test]
fn a_rename_names_settings_copies_and_an_ignored_name() {
    let text = skill("", "");
    let project = Project::new(&[
        (CLAUDE_SKILL, &text),
        (SKILL, &text),
        (
            ".claude/settings.local.json",
            r#"{"token": "hunter2", "skillOverrides": {"tides": "off"}}"#,
        ),
        ("../.codex/config.toml", "[[skills.config]]\nname = \"tides\"\nenabled = false"),
        (".gitignore", "*.local.json\n"),
        (".git/info/exclude", "build/\n"),
    ]);
    let run = project.run("rename .claude/skills/tides build");
    for named in [
        "`.claude/settings.local.json`",
        "`~/.codex/config.toml`",
        "`skills/tides`",
        "Git ignores `.claude/skills/build`",
    ] {
        assert!(run.stdout.contains(named), "{named}: {run:?}");
    }
    assert!(run.status == 0 && !run.stdout.contains("hunter2"));
}

#[cfg(unix)]
#[test]
fn a_rename_names_a_link_in_the_home_folder() {
    let project = Project::new(&[(SKILL, &skill("", ""))]);
    project.link("../.claude/skills/tides", "../../a repo/skills/tides");
    let warnings = project.run("rename tides ebb --json").json()["change"]["warnings"].to_string();
    assert!(warnings.contains("`~/.claude/skills/tides`"), "{warnings}");
}

#[test]
fn a_rename_takes_the_baseline_and_links_from_the_root_along() {
    let project = Project::new(&[
        (SKILL, &skill("a: b", "")),
        ("docs/a.md", "[a](/skills/tides/SKILL.md) [b](/tides/)"),
        ("skill-lsp.toml", "baseline = \"ci/known.json\""),
    ]);
    project.run("check --write-baseline ci/known.json");
    project.run("rename tides ebb");
    assert_eq!(project.read("docs/a.md"), "[a](/skills/ebb/SKILL.md) [b](/tides/)");
    assert_eq!(project.run("check --json").findings(), [""; 0]);
}

#[test]
fn the_editor_searches_the_repository_above_its_folder() {
    for folder in [Some("skills"), None] {
        let manifest = r#"{"plugins": [{"source": "./", "skills": ["./skills/tides"]}]}"#;
        let project = Project::new(&[(SKILL, &skill("", "")), (MARKETPLACE, manifest)]);
        let folders =
            Vec::from_iter(folder.map(|name| json!({ "name": name, "uri": project.uri(name) })));
        let editor = &mut Editor::with(project, |params| {
            (params["rootUri"], params["workspaceFolders"]) = (json!(null), json!(folders))
        });
        let edit = editor.rename(SKILL, "tides", "ebb").unwrap();
        editor.apply(&edit);
        assert_eq!(editor.project.read(MARKETPLACE), manifest.replace("tides", "ebb"));
    }
}

#[test]
fn a_move_names_the_imports_that_it_breaks() {
    let files = [
        ("skills/tides/scripts/run.py", "import depths\ndepths.read()\n"),
        ("skills/tides/scripts/depths.py", ""),
    ];
    for (from, to) in [("depths.py", "tables.py"), ("run.py", "cli/run.py")] {
        let project = Project::new(&files);
        project.write(SKILL, skill("", ""));
        let change = project
            .run_in("skills/tides/scripts", &format!("mv {from} {to} --json"))
            .json()["change"]
            .take();
        assert_eq!(
            (&change["unedited"][0]["text"], &change["unedited"][1]),
            (&json!("import depths"), &json!(null))
        );
    }
}

#[test]
fn an_extraction_keeps_suppressions_and_refuses_variables() {
    let body = "## Run\r\n\r\nRun it on $ARGUMENTS.\r\n\r\n## Output\r\n\r\nFill in [it](references/out.md).\r\n";
    let text = skill("# skill-lsp: ignore-file broken-reference", "").replace('\n', "\r\n") + body;
    let project = Project::new(&[(SKILL, &text)]);
    let run = project.run("extract tides Run");
    assert!(run.status == 2 && run.stderr.contains("`$ARGUMENTS`"), "{run:?}");
    assert!(
        project.run("extract tides Ebb").stderr.contains("its sections are `Run` and `Output`")
    );
    assert_eq!(project.run("extract tides Output").status, 0);
    assert_eq!(project.run("check --json").findings(), [""; 0]);
    assert!(!project.read("skills/tides/references/output.md").replace("\r\n", "").contains('\n'));
}

#[test]
fn new_stays_inside_the_workspace_whatever_the_config_says() {
    let project = Project::new(&[("skill-lsp.toml", "skills-folder = \"../elsewhere\"")]);
    assert!(project.run("new tides").status == 2 && !project.path("../elsewhere").exists());
}

#[test]
fn imports_are_found_in_long_lists_in_pages_and_in_tests() {
    let project = Project::new(&[
        (SKILL, &skill("", "Run `python -m scripts.depths`. Use depths from charts.")),
        ("skills/tides/scripts/depths.py", ""),
        ("skills/tides/scripts/run.py", "from scripts import (\n    depths,\n)\n"),
        ("tests/test_tides.py", "sys.path.append('skills/tides/scripts')\nimport depths\n"),
        ("tests/test_other.py", "import depths\n"),
    ]);
    let run = project.run_in("skills/tides/scripts", "mv depths.py tables.py");
    assert!(
        run.stdout.contains("Not edited: 3 places") && !run.stdout.contains("other"),
        "{run:?}"
    );
}
