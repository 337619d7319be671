//! Which baselines apply, where their paths start, and what writing one keeps.

use serde_json::{Value, json};

use crate::support::{Project, Run, SKILL, named_skill, skill};

const TWIN: &str = "pkg/skills/tides/SKILL.md";

/// Each of the skills has one error.
fn faulty(skills: &[&str]) -> Project {
    let project = Project::new(&[]);
    for path in skills {
        project.write(path, named_skill("ebb", "", "Body.\n"));
    }
    project
}

fn known(project: &Project) -> Vec<String> {
    let file: Value = serde_json::from_str(&project.read("k.json")).unwrap();
    let entries = file["findings"].as_array().unwrap().iter();
    let mut paths: Vec<String> =
        entries.map(|entry| entry["path"].as_str().unwrap().into()).collect();
    paths.dedup();
    paths
}

fn drop_base(project: &Project) {
    let mut file: Value = serde_json::from_str(&project.read("k.json")).unwrap();
    file.as_object_mut().unwrap().remove("base").unwrap();
    project.write("k.json", file.to_string());
}

#[track_caller]
fn assert_passes_with_nothing_stale(run: Run) {
    assert!(run.status == 0 && run.stderr.is_empty(), "{run:?}");
}

#[test]
fn an_empty_baseline_gets_the_base_of_a_new_baseline() {
    let project = faulty(&[SKILL]);
    project.write("k.json", json!({ "version": 1, "findings": [] }).to_string());
    project.run_in("skills/tides", "check --write-baseline ../../k.json");
    assert_eq!(known(&project), [SKILL]);
}

#[test]
fn the_same_path_from_another_folder_is_another_file() {
    for (first, second, folder) in [(SKILL, TWIN, "pkg"), ("SKILL.md", "x/SKILL.md", "x")] {
        for has_base in [true, false] {
            let project = faulty(&[first]);
            project.write(first, "");
            project.run("check --write-baseline k.json");
            if !has_base {
                drop_base(&project);
            }
            project.write(second, "");
            assert_eq!(project.run_in(folder, "check --baseline ../k.json").status, 1);
            project.run_in(folder, "check --write-baseline ../k.json");
            assert_passes_with_nothing_stale(project.run("check --baseline k.json"));
        }
    }
}

#[test]
fn a_baseline_written_in_a_package_has_that_package_as_its_base() {
    let project = faulty(&[SKILL, TWIN]);
    project.run_in("pkg", "check --write-baseline k.json");
    assert_eq!(
        project.run("check --json --baseline pkg/k.json").findings(),
        [format!("{SKILL} name-mismatch error")]
    );
}

#[test]
fn a_baseline_may_be_moved_or_come_from_another_checkout() {
    let project = faulty(&[SKILL, "../main/skills/tides/SKILL.md"]);
    project.write("../main/.git/", "");
    project.run_in("../main", "check --write-baseline k.json");
    project.write("ci/k.json", project.read("../main/k.json"));
    for file in ["../main/k.json", "ci/k.json"] {
        assert_passes_with_nothing_stale(project.run(&format!("check --baseline {file}")));
    }
}

#[test]
fn entries_for_ignored_and_excluded_files_are_kept() {
    let all = ["build/b/SKILL.md", SKILL, "skills/waves/SKILL.md"];
    let project = faulty(&all);
    project.write(".gitignore", "build/\n");
    project.run("check --write-baseline k.json . build/b");
    for flags in ["", "--exclude skills/waves"] {
        assert_passes_with_nothing_stale(project.run(&format!("check --baseline k.json {flags}")));
        project.run(&format!("check --write-baseline k.json {flags}"));
        assert_eq!(known(&project), all, "{flags}");
    }
    std::fs::remove_dir_all(project.path("skills/waves")).unwrap();
    // The removed skill had two entries: a wrong name, which a sibling also had.
    assert_eq!(project.run("check --json --baseline k.json").json()["summary"]["stale"], 2);
}

#[test]
fn the_baseline_of_an_outer_config_applies_to_any_path() {
    let project = faulty(&[SKILL, TWIN]);
    project.write("skill-lsp.toml", "baseline = 'k.json'");
    project.run_in("pkg", "check --write-baseline own.json");
    let event = json!({ "tool_input": { "file_path": TWIN } }).to_string();
    for config in ["strict = false", "baseline = '../k.json'", "baseline = 'own.json'"] {
        project.write("pkg/skill-lsp.toml", config);
        project.run("check --write-baseline k.json");
        assert_passes_with_nothing_stale(project.run("check"));
        assert_passes_with_nothing_stale(project.run(&format!("check {TWIN}")));
        assert_passes_with_nothing_stale(project.run_in("pkg", "check"));
        assert_passes_with_nothing_stale(Run::of(project.command("hook"), event.as_bytes()));
    }
}

#[test]
fn only_a_baseline_is_replaced_by_a_baseline() {
    let project = faulty(&[SKILL]);
    project.write("k.json", "<<<<<<< HEAD\n");
    project.write("package.json", r#"{"version": 1}"#);
    for path in ["k.json", "package.json", SKILL] {
        let before = project.read(path);
        let run = project.run(&format!("check --fix --unsafe-fixes --write-baseline {path}"));
        assert!(run.status == 2 && run.stderr.contains("nothing was written"), "{run:?}");
        assert_eq!(project.read(path), before);
    }
}

#[test]
fn a_new_finding_past_the_limit_is_not_hidden() {
    let links: String = (0..1100).map(|number| format!("[a](references/{number}.md)\n")).collect();
    let project = Project::new(&[(SKILL, &skill("", &links))]);
    project.run("check --write-baseline k.json");
    project.write(SKILL, skill("", &(links + "[a](references/new.md)\n")));
    let found = project.run("check --baseline k.json --json").findings();
    assert_eq!(found, [format!("{SKILL} broken-reference warning")]);
}

#[test]
fn what_the_baseline_hides_is_not_fixed() {
    let project = Project::new(&[(SKILL, &skill("a: b", ""))]);
    project.run("check --write-baseline k.json");
    project.write(SKILL, skill("a: b\nc: d", ""));
    project.run("check --baseline k.json --fix --unsafe-fixes");
    assert_eq!(project.read(SKILL), skill("a: b\nmetadata:\n  c: d", ""));
}

#[cfg(unix)]
#[test]
fn a_pipe_is_refused_without_waiting() {
    let project = faulty(&[SKILL]);
    let made = std::process::Command::new("mkfifo").arg(project.path("pipe")).status();
    assert!(made.unwrap().success());
    let run = project.run("check --write-baseline pipe");
    assert!(run.status == 2 && run.stderr.contains("not a regular file"), "{run:?}");
}

#[test]
fn a_baseline_without_a_base_still_matches_once_a_config_above_names_it() {
    let known = json!({ "path": SKILL, "rule": "unknown-field", "about": "depth", "count": 1 });
    let project = Project::new(&[
        (&format!("sub/{SKILL}"), &skill("depth: 4", "")),
        ("sub/known.json", &json!({ "version": 1, "findings": [known] }).to_string()),
        ("skill-lsp.toml", "baseline = \"sub/known.json\""),
    ]);
    assert_eq!(project.run("check --json").json()["summary"]["baselined"], 1);
}

#[test]
fn a_baseline_works_from_any_folder_and_keeps_what_was_not_checked() {
    let project = Project::new(&[
        (SKILL, &named_skill("ebb", "", "")),
        ("skills/waves/SKILL.md", &named_skill("surf", "", "")),
    ]);
    project.run("check --write-baseline ci/known.json");
    let whole = project.read("ci/known.json");
    assert_eq!(project.run_in("skills/tides", "check --baseline ../../ci/known.json").status, 0);
    project.run_in("skills/tides", "check --write-baseline ../../ci/known.json");
    project.run("check --write-baseline ci/known.json skills/waves/SKILL.md");
    assert_eq!(project.read("ci/known.json"), whole);
    project.write(SKILL, named_skill("tides", "", ""));
    let stale = |paths: &str| {
        project.run(&format!("check --json --baseline ci/known.json {paths}")).json()["summary"]["stale"].take()
    };
    assert_eq!([stale(""), stale("skills/waves")], [json!(1), json!(null)]);
    project.run("check --write-baseline ci/known.json skills/tides");
    assert!(
        !project.read("ci/known.json").contains("tides")
            && project.read("ci/known.json").contains("waves")
    );
}

#[test]
fn a_baseline_survives_moved_lines_and_lets_new_findings_through() {
    let long = |fields: &str, start: &str| {
        skill(
            fields,
            &format!(
                "{start}[a](references/a.md)\n{}",
                (0..600).map(|line| format!("{line}\n")).collect::<String>()
            ),
        )
    };
    let project = Project::new(&[(SKILL, &long("a: b", ""))]);
    assert_eq!(project.run("check --strict --write-baseline known.json").status, 0);
    project.write(SKILL, long("license: MIT\na: c", "Intro.\n\n"));
    assert_eq!(project.run("check --strict --baseline known.json").status, 0);
    project.write(SKILL, long("a: b\nz: y", "[again](references/a.md)\n"));
    let rules = ["unknown-field", "broken-reference"].map(|rule| format!("{SKILL} {rule} error"));
    assert_eq!(project.run("check --strict --json --baseline known.json").findings(), rules);
}

#[test]
fn baselines_of_version_1_stay_readable_and_later_ones_are_refused() {
    let known = |version| {
        json!({ "version": version, "findings": [{ "path": SKILL, "rule": "unknown-field", "about": "a", "count": 1 }] }).to_string()
    };
    let project =
        Project::new(&[(SKILL, &skill("a: b", "")), ("1.json", &known(1)), ("2.json", &known(2))]);
    assert_eq!(project.run("check --strict --baseline 1.json").status, 0);
    let later = project.run("check --baseline 2.json");
    assert!(later.status == 2 && later.stderr.contains("version 2"), "{later:?}");
}

#[test]
fn one_more_of_a_recorded_finding_is_fixed() {
    let project = Project::new(&[(SKILL, &skill("", "[a](A.md)")), ("skills/tides/a.md", "")]);
    project.run("check --write-baseline k.json");
    project.write(SKILL, skill("", "[a](A.md) [b](A.md)"));
    project.run("check --baseline k.json --fix");
    assert_eq!(project.read(SKILL), skill("", "[a](A.md) [b](a.md)"));
}
