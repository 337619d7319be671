//! Input that could exhaust the memory.

use crate::support::{Project, SKILL, skill};

#[test]
fn aliases_that_would_fill_the_memory_still_let_a_field_move() {
    let (items, aliases) = (["x"; 5000].join(","), ["*a"; 5000].join(","));
    let project = Project::new(&[(
        SKILL,
        &skill(&format!("tags: x\nmetadata:\n  a: &a [{items}]\n  b: [{aliases}]"), ""),
    )]);
    let mut limited = project.command("check --diff --unsafe-fixes");
    if cfg!(target_os = "linux") {
        limited = std::process::Command::new("sh");
        limited.args([
            "-c",
            "ulimit -d 500000; exec \"$0\" check --diff --unsafe-fixes",
            env!("CARGO_BIN_EXE_skill-lsp"),
        ]);
    }
    let output = limited.current_dir(&project.root).output().unwrap();
    assert!(
        String::from_utf8(output.stdout).unwrap().contains("\n+  tags: x\n"),
        "{}",
        output.status
    );
}
