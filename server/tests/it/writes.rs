//! How fixes and refactorings write files: whole or not at all, and with their attributes.

use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::time::Duration;

use notify::{RecursiveMode, Watcher};
use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Project, SKILL, named_skill, skill};

/// Only a failing test waits this long.
const TIMEOUT: Duration = Duration::from_secs(300);

#[test]
fn fix_keeps_the_mode_and_leaves_a_read_only_file() {
    let (text, waves) = (skill("a: b", ""), "skills/waves/SKILL.md");
    let project = Project::new(&[(SKILL, &text), (waves, &named_skill("waves", "a: b", ""))]);
    for (path, mode) in [(SKILL, 0o444), (waves, 0o750)] {
        std::fs::set_permissions(project.path(path), PermissionsExt::from_mode(mode)).unwrap();
    }
    let run = project.run("check --fix --unsafe-fixes");
    assert!(run.status == 2 && run.stderr.contains("read-only"), "{run:?}");
    let json = project.run("check --fix --unsafe-fixes --json").json();
    assert!(json["status"] == "failed" && json["error"].as_str().unwrap().contains("read-only"));
    assert_eq!((project.read(SKILL), project.read(waves).contains("metadata")), (text, true));
    assert_eq!(project.path(waves).metadata().unwrap().permissions().mode() & 0o777, 0o750);
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let text = skill("a: b", &"x".repeat(9000));
    let project = Project::new(&[(SKILL, &text)]);
    let mut limited = std::process::Command::new("sh");
    limited
        .args([
            "-c",
            "trap '' XFSZ; ulimit -f 1; exec \"$0\" check --fix --unsafe-fixes",
            env!("CARGO_BIN_EXE_skill-lsp"),
        ])
        .current_dir(&project.root);
    assert_eq!(limited.output().unwrap().status.code(), Some(2));
    assert_eq!((project.files(), project.read(SKILL)), (vec![SKILL.to_string()], text));
}

#[test]
fn a_failure_midway_is_taken_back() {
    let readme = "[a](skills/tides/a.md)";
    let project =
        Project::new(&[(SKILL, &skill("", "")), ("skills/tides/a.md", ""), ("README.md", readme)]);
    let run = project.run(&format!("mv skills/tides/a.md skills/tides/new/{}.md", "a".repeat(300)));
    assert!(run.status == 2 && run.stderr.contains("Nothing was changed"), "{run:?}");
    assert!(project.read("README.md") == readme && !project.path("skills/tides/new").exists());
}

#[test]
fn a_hard_link_elsewhere_keeps_its_text() {
    let text = skill("license: a: b", "");
    let project = Project::new(&[(SKILL, &text)]);
    std::fs::hard_link(project.path(SKILL), project.path("../snapshot.md")).unwrap();
    project.run("check --fix");
    assert!(project.read("../snapshot.md") == text && project.read(SKILL) != text);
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
    project.run("check --fix --unsafe-fixes");
    assert!(project.read(SKILL).contains("metadata"));
    assert_eq!(
        rustix::fs::getxattr(project.path(SKILL), "user.tag", &mut [0u8; 8]).is_ok(),
        is_set
    );
}

#[test]
fn an_interrupt_or_a_closed_terminal_leaves_no_temporary_file() {
    [Signal::TERM, Signal::HUP].into_iter().for_each(fix_until);
}

fn fix_until(signal: Signal) {
    let project = Project::new(&[]);
    // No pipe holds a report of all these, so the child cannot end before it is signalled.
    let links: String = (0..20).map(|number| format!("[a](references/{number}.md)\n")).collect();
    for number in 0..300 {
        project.write(
            &format!("s/s{number}/SKILL.md"),
            named_skill(&format!("s{number}"), "port: Dover", &links),
        );
    }
    let (sender, events) = std::sync::mpsc::channel();
    let mut watcher = notify::recommended_watcher(sender).unwrap();
    watcher.watch(&project.path("s/s0"), RecursiveMode::NonRecursive).unwrap();
    let child = project.command("check --fix --unsafe-fixes --level info --json").spawn().unwrap();
    // The signal follows the creation of the first temporary file.
    let is_temporary = |path: &PathBuf| path.to_string_lossy().contains(".skill-lsp-");
    while !events.recv_timeout(TIMEOUT).unwrap().unwrap().paths.iter().any(is_temporary) {}
    kill_process(Pid::from_child(&child), signal).unwrap();
    assert_eq!(
        child.wait_with_output().unwrap().status.signal(),
        (signal != Signal::HUP).then_some(signal.as_raw())
    );
    assert!(project.files().iter().all(|file| file.ends_with("/SKILL.md")));
}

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
