//! `check` and `rule`: paths, configs, JSON and exit statuses.

use serde_json::json;

use crate::support::{
    Project, Run, SKILL, TABLES, documented_configs, frontmatter, named_skill, skill,
};

/// Runs in the checkout, where this project's scripts could be mistaken for readers of the fields.
#[test]
fn the_first_command_of_the_readme_shows_the_move_under_metadata() {
    let mut command = Project::new(&[]).command("check fixtures/demo");
    command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."));
    let run = Run::of(command, b"");
    assert_eq!(run.stdout.matches("= unsafe fix: Move").count(), 2, "{run:?}");
}

#[test]
fn the_fixtures_give_their_known_findings() {
    let (demo, valid) = (
        Project::fixture("demo").run("check --json"),
        Project::fixture("valid").run("check --strict"),
    );
    assert_eq!(
        (demo.status, valid.status, valid.stdout.as_str()),
        (1, 0, "Checked 2 skills: no findings.\n")
    );
    assert_eq!(
        demo.findings(),
        [
            "skills/berth-plans/SKILL.md name-mismatch error",
            "skills/berth-plans/SKILL.md misspelled-field warning",
            "skills/tide-tables/SKILL.md yaml-syntax error",
            "skills/tide-tables/SKILL.md unknown-field warning",
            "skills/tide-tables/SKILL.md unknown-field warning",
            "skills/tide-tables/SKILL.md broken-reference warning",
            "skills/tide-tables/SKILL.md unknown-skill info",
            "skills/tide-tables/references/ports.md unreferenced-file hint",
        ]
    );
}

#[test]
fn json_has_the_documented_shape_with_columns_in_code_points() {
    let run =
        Project::new(&[(SKILL, &skill("", "😀é [a](references/b.md)"))]).run("check --format json");
    let diagnostic = json!({
        "path": SKILL, "rule": "broken-reference", "aliases": ["skill-bundled-resources", "PRSKL0005"], "severity": "warning",
        "message": "`references/b.md` does not exist, so an agent cannot open it. Correct the path, or add the file.", "start": { "line": 5, "column": 8 }, "end": { "line": 5, "column": 23 }, "fix": "none",
    });
    let summary = json!({ "skills": 1, "errors": 0, "warnings": 1, "infos": 0, "hints": 0 });
    assert_eq!(
        run.json(),
        json!({ "schemaVersion": 1, "status": "warning", "summary": summary, "diagnostics": [diagnostic] })
    );
}

#[test]
fn skills_are_found_at_any_depth_unless_ignored() {
    let text = skill("a: b", "");
    let paths = [
        ".agents/skills/tides/SKILL.md",
        ".claude/skills/tides/SKILL.md",
        "a/b/c/d/e/f/g/tides/SKILL.md",
        "build/tides/SKILL.md",
        "node_modules/tides/SKILL.md",
    ];
    let project =
        Project::new(&[(".gitignore", "build/\n"), ("docs/skill.md", "# About skills\n")]);
    paths.iter().for_each(|path| project.write(path, &text));
    assert_eq!(
        project.run("check --json").findings(),
        paths[..3].iter().map(|path| format!("{path} unknown-field warning")).collect::<Vec<_>>()
    );
    assert_eq!(project.run("check --json build/tides/SKILL.md").findings().len(), 1);
}

#[test]
fn any_path_of_a_skill_stands_for_it() {
    let project = Project::new(&[
        (SKILL, &skill("a: b", "`references/`")),
        TABLES,
        ("skills/waves/SKILL.md", ""),
        ("notes.txt", ""),
    ]);
    for path in [
        "skills/tides",
        "skills/tides/",
        SKILL,
        TABLES.0,
        "skills/tides/references",
        "skills/tides ./skills/tides/SKILL.md notes.txt",
    ] {
        assert_eq!(
            project.run(&format!("check --json {path}")).findings(),
            [format!("{SKILL} unknown-field warning")],
            "{path}"
        );
    }
    let mut from_inside = project.command("check --json");
    from_inside.current_dir(project.path("skills/tides"));
    assert_eq!(Run::of(from_inside, b"").findings(), ["SKILL.md unknown-field warning"]);
    assert_eq!(
        project.run("check --json --workspace skills tides").findings(),
        ["tides/SKILL.md unknown-field warning"]
    );
}

#[test]
fn exit_statuses() {
    let project = Project::new(&[(SKILL, &skill("a: b", ""))]);
    for (arguments, status) in [
        ("", 0),
        ("--deny-warnings", 1),
        ("--strict", 1),
        ("--target codex claude-ai", 1),
        ("--target codex skills", 0),
    ] {
        assert_eq!(project.run(&format!("check {arguments}")).status, status, "{arguments}");
    }
    for (arguments, cause) in [
        ("nowhere", "nowhere does not exist"),
        ("--target nobody", "invalid value 'nobody'"),
        ("--config nowhere", "cannot read the config file nowhere"),
        ("--workspace nowhere", "nowhere is not a folder"),
        ("--baseline nowhere", "cannot read the baseline nowhere"),
    ] {
        let run = project.run(&format!("check {arguments}"));
        assert!(run.status == 2 && run.stderr.contains(cause), "{run:?}");
    }
}

#[test]
fn a_bad_config_stops_the_run_before_any_fix() {
    let text = skill("a: b", "");
    let project =
        Project::new(&[(SKILL, &text), ("skill-lsp.toml", "\nalowed-fields = [\"a\"]\n")]);
    let run = project.run("check --fix");
    assert!(
        run.status == 2
            && run.stderr.contains("skill-lsp.toml:2:1")
            && run.stderr.contains("Did you mean `allowed-fields`?"),
        "{run:?}"
    );
    assert_eq!(project.read(SKILL), text);
}

#[test]
fn the_nearest_config_applies_unless_one_is_named() {
    let project = Project::new(&[
        (SKILL, &skill("a: b", "")),
        ("skill-lsp.toml", "strict = true"),
        ("skills/skill-lsp.toml", ""),
        ("ci.toml", "strict = true"),
    ]);
    assert_eq!([project.run("check").status, project.run("check --config ci.toml").status], [0, 1]);
}

#[test]
fn each_of_purviews_rules_fails_strict_under_its_alias() {
    let with = |fields: &str, body: &str| vec![(SKILL, skill(fields, body))];
    let cases = [
        ("skills-discovery", vec![("skills/", String::new())]),
        ("skill-structure", vec![("skills/tides/notes.md", String::new())]),
        ("skill-structure", vec![("skills/sea/tides/SKILL.md", skill("", ""))]),
        ("skill-structure", with("license: a: b", "")),
        ("skill-name", vec![(SKILL, named_skill("waves", "", ""))]),
        ("skill-name", vec![("skills/marée/SKILL.md", named_skill("marée", "", ""))]),
        (
            "skill-description",
            vec![(SKILL, frontmatter(&format!("name: tides\ndescription: {}", "😀".repeat(513))))],
        ),
        ("skill-optional-fields", with("model: inherit", "")),
        ("skill-optional-fields", with("compatibility: ''", "")),
        ("skill-bundled-resources", with("", "[a](nothing)")),
        ("skill-bundled-resources", with("", "[a](../../.git/)")),
        ("skill-bundled-resources", with("", "[a]({baseDir}/SKILL.md)")),
        ("skill-bundled-resources", with("", "- x\n\n  ```\n  [a](b.md)\n  ```")),
        ("skill-body-size", with("", &"x\n".repeat(500))),
    ];
    for (alias, files) in cases {
        let project = Project::new(
            &files.iter().map(|(path, text)| (*path, text.as_str())).collect::<Vec<_>>(),
        );
        let run = project.run("check --strict --json");
        let is_it = |found: &serde_json::Value| {
            found["severity"] == "error"
                && found["aliases"].as_array().unwrap().contains(&alias.into())
        };
        assert!(
            run.status == 1 && run.json()["diagnostics"].as_array().unwrap().iter().any(is_it),
            "{alias}: {run:?}"
        );
    }
    assert_eq!(Project::new(&[("README.md", "")]).run("check --strict").status, 0);
    assert_eq!(
        Project::new(&[(SKILL, &skill("", "```\n[a](b.md)\n```\n[c](#d) [e](/f)"))])
            .run("check --strict")
            .status,
        0
    );
}

#[test]
fn standard_input_stands_in_for_a_file() {
    let project = Project::new(&[TABLES]);
    let text = skill("a: b", "[a](references/tables.md)");
    let run = |flags: &str| {
        Run::of(
            project.command(&format!("check --stdin-filename {SKILL} {flags}")),
            text.as_bytes(),
        )
    };
    assert_eq!(run("--json").findings(), [format!("{SKILL} unknown-field warning")]);
    assert_eq!(run("--fix --unsafe-fixes").stdout, text.replace("a: b", "metadata:\n  a: b"));
    assert_eq!(project.files(), [TABLES.0]);
}

#[test]
fn rule_lists_and_explains_by_name_or_alias() {
    let project = Project::new(&[]);
    assert!(project.run("rule").stdout.lines().all(|line| line.chars().count() <= 80));
    assert!(project.run("rule skill-body-size").stdout.starts_with("## body-size\n"));
    assert_eq!(project.run("rule unknown-field --json").json()["rules"][0]["severity"], "warning");
    let unknown = project.run("rule body-sise");
    assert!(unknown.status == 2 && unknown.stderr.contains("Did you mean `body-size`?"));
}

#[test]
fn the_files_that_pre_commit_passes() {
    let project = Project::new(&[
        (SKILL, &named_skill("ebb", "", "")),
        ("skill-lsp.toml", ""),
        ("-x.txt", ""),
        ("skills/new/notes/a.txt", ""),
    ]);
    let rules = |paths: &str| project.run(&format!("check --json {paths}")).findings().join(";");
    assert!(rules("skill-lsp.toml").contains("name-mismatch"));
    assert_eq!(rules("-x.txt skills/new/notes/a.txt"), "skills/new missing-skill-file warning");
}

#[test]
fn the_documented_configs_are_valid() {
    let baseline = ("skill-lsp-baseline.json", r#"{"version": 1, "findings": []}"#);
    let market = r#"{ "name": "harbour", "owner": { "name": "Harbour" }, "plugins": [] }"#;
    let named = [
        baseline,
        ("skill.schema.json", "{}"),
        ("README.md", ""),
        (".claude-plugin/marketplace.json", market),
    ];
    for example in documented_configs() {
        let run = Project::new(&[&[("skill-lsp.toml", example.as_str())][..], &named].concat())
            .run("check");
        assert_eq!(run.status, 0, "{}", run.stderr);
    }
}

#[test]
fn a_named_skill_file_that_cannot_be_checked_does_not_pass() {
    let text = skill("", "");
    let project = Project::new(&[("SKILL-2.md", &text), ("skill-notes.md", &text)]);
    assert_eq!(
        ["SKILL-2.md", "skill-notes.md"].map(|file| project.run(&format!("check {file}")).status),
        [2, 0]
    );
}

#[test]
fn the_folder_of_a_checkout_need_not_have_the_skills_name() {
    let found = Project::new(&[("SKILL.md", &skill("", ""))]).run("check --json").findings();
    assert_eq!(found, ["SKILL.md name-mismatch info"]);
}

#[test]
fn a_manifest_in_utf_16_is_named() {
    let project = Project::new(&[(SKILL, &skill("", ""))]);
    project.write(".claude-plugin/plugin.json", b"\xff\xfe{\0}\0");
    assert_eq!(
        project.run("check --json").findings(),
        [".claude-plugin/plugin.json invalid-encoding warning"]
    );
}
