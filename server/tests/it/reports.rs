//! The output formats, and that a skill's text stays text in each.

use serde_json::json;

use crate::support::{Project, SKILL, named_skill, skill};

#[test]
fn human_output_marks_the_source_and_sums_up_by_rule() {
    let expected = "\
warning[unknown-field]: `分类` is not a field of the Agent Skills specification. claude.ai refuses an upload of this skill. Move the field under `metadata`.
 --> skills/tides/SKILL.md:4:1
  |
4 | 分类: sea
  | ^^^^
  |
  = unsafe fix: Move `分类` under `metadata`

     1  warning  unknown-field

Checked 1 skill: 1 warning.
1 finding can be fixed with --fix --unsafe-fixes; review those changes.
";
    for ending in ["\n", "\r\n"] {
        assert_eq!(
            Project::new(&[(SKILL, &skill("分类: sea", "").replace('\n', ending))])
                .run("check")
                .stdout,
            expected
        );
    }
}

#[test]
fn colour_is_there_only_when_asked_for() {
    let project = Project::new(&[(SKILL, &skill("a: b", ""))]);
    assert_eq!(
        ["always", "auto"]
            .map(|when| project.run(&format!("check --color {when}")).stdout.contains('\u{1b}')),
        [true, false]
    );
}

#[cfg(unix)]
#[test]
fn hostile_text_stays_text() {
    let fields = "\"k\\e[2J\\n::error::x%0A\": v";
    let project = Project::new(&[(
        "skills/a,b:\u{1b}[31m\n::stop/SKILL.md",
        &skill(fields, "\u{1b}]0;title\u{7} \u{9b}2J [a](references/\u{202e}.md)"),
    )]);
    for command in [
        "check --color always",
        "check --format github",
        "check --diff --unsafe-fixes --color always",
        "compat --color always",
        "list --color always",
    ] {
        let run = project.run(command);
        let output = run.stdout + &run.stderr;
        for raw in [
            "\u{1b}[2J",
            "\u{1b}]",
            "\u{7}",
            "\u{9b}",
            "\u{202e}",
            "\n::stop",
            "\n::error::x",
            ":\u{1b}[31m",
        ] {
            assert!(!output.contains(raw), "{command} printed {raw:?}:\n{output}");
        }
    }
    let annotations = project.run("check --format github").stdout;
    assert!(
        annotations.contains("file=skills/a%2Cb%3A\\u{1b}[31m%0A%3A%3Astop/SKILL.md,line=4,")
            && annotations.contains("x%250A"),
        "{annotations}"
    );
}

#[test]
fn github_annotations() {
    let run =
        Project::new(&[(SKILL, &skill("", "[a](references/b.md)"))]).run("check --format github");
    let expected = "::warning file=skills/tides/SKILL.md,line=5,endLine=5,col=5,endColumn=20,title=broken-reference::skills/tides/SKILL.md:5:5: `references/b.md` does not exist, so an agent cannot open it. Correct the path, or add the file.\n";
    assert!(run.stdout.starts_with(expected), "{run:?}");
}

#[test]
fn sarif_has_rule_help_and_fixes() {
    let log =
        Project::new(&[("my skills/tides/SKILL.md", &skill("metadata:\n  \"[a](b){0}\": 1", ""))])
            .run("check --format sarif")
            .json();
    let (run, result) = (&log["runs"][0], &log["runs"][0]["results"][0]);
    let rule = &run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
    assert_eq!(
        (&log["version"], &run["columnKind"], &rule["id"]),
        (&"2.1.0".into(), &"unicodeCodePoints".into(), &result["ruleId"])
    );
    assert!(rule["help"]["markdown"].as_str().unwrap().contains("Good:"));
    assert!(result["message"]["text"].as_str().unwrap().contains("`\\[a\\](b){{0}}`"));
    assert_eq!(
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "my%20skills/tides/SKILL.md"
    );
    let replacement = &result["fixes"][0]["artifactChanges"][0]["replacements"][0];
    assert_eq!(replacement["insertedContent"]["text"], "\"1\"");
    assert_eq!(
        replacement["deletedRegion"],
        serde_json::json!({ "startLine": 5, "startColumn": 16, "endLine": 5, "endColumn": 17 })
    );
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let project = Project::new(&[(SKILL, &skill("", &"[a](references/b.md)\n".repeat(400)))]);
    for command in ["check", "check --json", "rule", "list", "compat", "get tides"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = project.command(command).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]), "{command}");
    }
}

#[test]
fn each_advised_command_can_be_run() {
    let links: String = (0..50).map(|number| format!("[a](references/{number}.md)\n")).collect();
    let project = Project::new(&[(SKILL, &skill("", &links))]);
    for flags in ["", "--select broken-reference", "--ignore body-size"] {
        for line in project.run(&format!("check {flags}")).stdout.lines() {
            if let Some(command) = line.strip_prefix("  skill-lsp ") {
                assert_eq!(project.run(command).status, 0, "{command}");
            }
        }
    }
}

#[test]
fn doctor_vouches_for_no_skill_that_it_has_not_seen() {
    let told = Project::new(&[]).run("doctor nosuch --target claude-ai").stdout;
    assert!(told.contains("looks in no folder") && !told.contains("Nothing here"), "{told}");
}

#[test]
fn github_gets_paths_from_the_repository() {
    let project =
        Project::new(&[("pkg/tides/SKILL.md", &format!("\u{feff}{}", named_skill("ebb", "", "")))]);
    let annotations = project.run_in("pkg", "check --format github").stdout;
    assert!(
        annotations.contains("file=pkg/tides/SKILL.md,")
            && annotations.contains("::pkg/tides/SKILL.md:2:7: "),
        "{annotations}"
    );
    let results =
        || project.run_in("pkg", "check --format sarif").json()["runs"][0]["results"].take();
    let before = results();
    assert_eq!(
        before[0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "pkg/tides/SKILL.md"
    );
    assert_eq!(
        before[0]["fixes"][0]["artifactChanges"][0]["replacements"][0]["deletedRegion"],
        json!({ "byteOffset": 0, "byteLength": 3 })
    );
    project.write(
        "pkg/tides/SKILL.md",
        named_skill("ebb", "", "").replacen("name", "license: MIT\nname", 1),
    );
    assert_eq!(results()[0]["partialFingerprints"], before[1]["partialFingerprints"]);
    assert_ne!(before[0]["partialFingerprints"], before[1]["partialFingerprints"]);
}

#[test]
fn a_skills_text_is_no_command_for_a_runner_or_a_terminal() {
    let project = Project::new(&[(
        SKILL,
        "---\nname: \"::error::a\"\ndescription: \"::error::b ##[error] \\x9b \\u202e\"\n---\n",
    )]);
    for command in ["list", "list --json", "check"] {
        let text = project.run(command).stdout;
        assert!(
            !text.lines().any(|line| line.trim_start().starts_with("::"))
                && !text.contains("##[")
                && !text.contains(['\u{9b}', '\u{202e}']),
            "{text}"
        );
    }
    assert_eq!(
        project.run("list --json").json()["skills"][0]["description"],
        "::error::b ##[error] \u{9b} \u{202e}"
    );
}

#[test]
fn git_applies_a_patch_with_a_lone_carriage_return() {
    for body in ["one\rtwo\n", "one\r", "one"] {
        let project = Project::new(&[(SKILL, &skill("a: b", body))]);
        project.git("init");
        project.write("fix.patch", project.run("check --diff --unsafe-fixes").stdout);
        project.git("-c core.autocrlf=false apply fix.patch");
        assert_eq!(project.read(SKILL), skill("metadata:\n  a: b", body));
    }
}
