//! What git, GitHub, pre-commit, CommonMark, the protocol and the file system expect of us.

use serde_json::json;

use crate::support::{Editor, Project, SKILL, findings_in, named_skill, skill};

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
fn git_applies_a_patch_with_a_lone_carriage_return() {
    for body in ["one\rtwo\n", "one\r", "one"] {
        let project = Project::new(&[(SKILL, &skill("a: b", body))]);
        project.git("init");
        project.write("fix.patch", project.run("check --diff").stdout);
        project.git("-c core.autocrlf=false apply fix.patch");
        assert_eq!(project.read(SKILL), skill("metadata:\n  a: b", body));
    }
}

#[test]
fn destinations_and_alt_texts_are_read_as_commonmark_says() {
    let body = "[a](references/k&ouml;hl.md) [b](references/k&#246;hl.md#top) [c](references/a\\&b.md) ![see [x](references/no.md)](references/a&b.md)";
    let files = [
        (SKILL, &*skill("", body)),
        ("skills/tides/references/köhl.md", ""),
        ("skills/tides/references/a&b.md", ""),
    ];
    assert_eq!(findings_in(&files), [""; 0]);
    let mut editor = Editor::new(&[(SKILL, &skill("", "Spring\ntides\n=====\n"))]);
    assert!(editor.ask("documentSymbol", SKILL, "name").to_string().contains("Spring tides"));
}

#[test]
fn no_fix_writes_a_decomposed_name() {
    let text = skill("", "[a](references/purée.md)");
    let project = Project::new(&[(SKILL, &text), ("skills/tides/references/pure\u{301}e.md", "")]);
    project.run("check --fix");
    assert_eq!(project.read(SKILL), text);
}

#[test]
fn a_plain_client_gets_only_what_it_declares() {
    let project = Project::new(&[
        (SKILL, &skill("port: Dover", "[a]()")),
        ("skills/tides/references/a.md", ""),
    ]);
    let mut editor = Editor::with(project, |params| {
        params["trace"] = "loud".into();
        params["capabilities"] = json!({ "workspace": { "applyEdit": true }, "textDocument": { "hover": { "contentFormat": ["html", "markdown"] } } });
    });
    assert_eq!(
        [&editor.capabilities["codeActionProvider"], &editor.capabilities["renameProvider"]],
        [true, true]
    );
    assert!(editor.call("$/other", json!({}))["error"].is_object());
    assert_eq!(editor.ask("completion", SKILL, ")")["items"][0]["kind"], 17);
    assert_eq!(
        editor.ask("completion", SKILL, "port")["items"][0]["documentation"]["kind"],
        "plaintext"
    );
    let command = editor.ask("codeAction", SKILL, "port")[0].take();
    assert!(command["command"].is_string() && command["edit"].is_null(), "{command}");
    editor.request("workspace/executeCommand", command);
    assert!(editor.log.iter().any(|message| message["method"] == "workspace/applyEdit"
        && message.to_string().contains("metadata")));
}

#[cfg(unix)]
#[test]
fn hard_links_stay_one_file_and_are_edited_once() {
    let project = Project::new(&[(SKILL, &skill("", "")), ("AGENTS.md", "Run /tides now.\n")]);
    std::fs::hard_link(project.path("AGENTS.md"), project.path("CLAUDE.md")).unwrap();
    for (old, new) in [("tides", "tide-tables"), ("tide-tables", "ebb")] {
        let change = project.run(&format!("rename {old} {new} --json")).json()["change"].take();
        assert_eq!(
            (change["edited"].as_array().unwrap().len(), &change["unedited"]),
            (2, &json!([]))
        );
        assert_eq!(project.read("CLAUDE.md"), format!("Run /{new} now.\n"));
        assert_eq!(project.read("AGENTS.md"), project.read("CLAUDE.md"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_fix_keeps_extended_attributes() {
    let project = Project::new(&[(SKILL, &skill("port: Dover", ""))]);
    // Not every file system has them.
    let is_set = rustix::fs::setxattr(
        project.path(SKILL),
        "user.tag",
        b"sea",
        rustix::fs::XattrFlags::empty(),
    )
    .is_ok();
    project.run("check --fix");
    assert!(project.read(SKILL).contains("metadata"));
    assert_eq!(
        rustix::fs::getxattr(project.path(SKILL), "user.tag", &mut [0u8; 8]).is_ok(),
        is_set
    );
}

#[cfg(unix)]
#[test]
fn an_interrupt_leaves_no_draft() {
    use std::os::unix::process::ExitStatusExt;

    use rustix::process::{Pid, Signal, kill_process};

    let project = Project::new(&[]);
    // No pipe holds a report of all these, so the child cannot end before it is signalled.
    let links: String = (0..20).map(|number| format!("[a](references/{number}.md)\n")).collect();
    for number in 0..300 {
        project.write(
            &format!("s/s{number}/SKILL.md"),
            named_skill(&format!("s{number}"), "port: Dover", &links),
        );
    }
    let mut child = project.command("check --fix --json").spawn().unwrap();
    let deadline = std::time::Instant::now() + std::time::Duration::from_secs(300);
    while !project.read("s/s0/SKILL.md").contains("metadata") {
        assert!(child.try_wait().unwrap().is_none() && std::time::Instant::now() < deadline);
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    assert_eq!(child.wait_with_output().unwrap().status.signal(), Some(Signal::TERM.as_raw()));
    assert!(project.files().iter().all(|file| file.ends_with("/SKILL.md")));
}

#[cfg(unix)]
#[test]
fn a_change_may_have_more_files_than_can_be_open() {
    let project = Project::new(&[(SKILL, &skill("", ""))]);
    for number in 0..100 {
        project.write(&format!("docs/{number}.md"), format!("[a](../{SKILL})\n"));
    }
    let mut shell = std::process::Command::new("/bin/sh");
    shell.args(["-c", "ulimit -n 64 && exec \"$0\" rename tides ebb"]);
    shell.arg(env!("CARGO_BIN_EXE_skill-lsp")).env("RAYON_NUM_THREADS", "2");
    let output = shell.current_dir(&project.root).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_eq!(project.read("docs/99.md"), "[a](../skills/ebb/SKILL.md)\n");
}
