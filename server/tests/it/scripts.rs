//! Rules that depend on the machine: execute bits, and programs on `PATH`.

use std::os::unix::fs::PermissionsExt;

use crate::support::{NONE, Project, Run, SCRIPT, SKILL, skill};

#[test]
fn host_tools_count_only_for_skill_gate() {
    let project = Project::new(&[
        (SKILL, &skill("", "Convert it with Pandoc.")),
        ("skills/tides/scripts/print.sh", "soffice --headless"),
    ]);
    let run = |flags: &str| {
        let mut command = project.command(&format!("check --json {flags}"));
        command.env("PATH", project.path("bin"));
        Run::of(command, b"").findings()
    };
    assert_eq!(run(""), NONE);
    assert_eq!(
        run("--target skillgate"),
        [
            format!("{SKILL} missing-host-tool warning"),
            format!("{SKILL} missing-host-tool warning")
        ]
    );
    project.link("bin/pandoc", env!("CARGO_BIN_EXE_skill-lsp"));
    assert_eq!(run("--target skillgate").len(), 1);
    assert_eq!(run("--target skillgate --fix --unsafe-fixes"), NONE);
    assert!(project.read(SKILL).contains("\ncompatibility: Requires libreoffice.\n"));
}

#[test]
fn an_executable_script_is_runnable_unless_it_has_crlf() {
    let project = Project::new(&[(SKILL, &skill("", "```sh\n./scripts/ebb.sh a\n```")), SCRIPT]);
    std::fs::set_permissions(project.path(SCRIPT.0), PermissionsExt::from_mode(0o755)).unwrap();
    assert_eq!(project.run("check --json").findings(), NONE);
    project.write(SCRIPT.0, SCRIPT.1.replace('\n', "\r\n"));
    assert!(project.run("check").stdout.contains("has Windows (CRLF) line ends"));
}
