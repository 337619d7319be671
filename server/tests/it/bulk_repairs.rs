//! Fixes of `check` that write other files than the one with the finding.

use crate::support::{Project, SKILL, skill, with_fields};

const ALL_FIXES: &str = "check --fix --unsafe-fixes";

#[test]
fn a_manual_skill_gets_codexs_policy() {
    const OPENAI: &str = "skills/tides/agents/openai.yaml";
    const POLICY: &str = "policy:\n  allow_implicit_invocation: false\n";
    let opposite = POLICY.replace("false", "true");
    for (before, after) in [
        (None, POLICY.to_string()),
        (
            Some("interface:\n  display_name: Tides"),
            format!("interface:\n  display_name: Tides\n{POLICY}"),
        ),
        (Some("policy:\n  products: [codex]\n"), format!("{POLICY}  products: [codex]\n")),
        (Some(&opposite), opposite.clone()),
        (Some("policy: {}\n"), POLICY.into()),
        (Some("policy:\n  allow-implicit-invocation: false\n"), POLICY.into()),
        (Some("interface: {}\n...\n"), "interface: {}\n...\n".into()),
    ] {
        let project = Project::new(&[(SKILL, &with_fields("disable-model-invocation: true"))]);
        before.into_iter().for_each(|text| project.write(OPENAI, text));
        project.run(&format!("{ALL_FIXES} --target codex,claude-code"));
        assert_eq!(project.read(OPENAI), after);
    }
}

#[test]
fn outside_files_are_copied_once_each_beside_other_fixes() {
    let body = "[a](../../a/units.md) [b](../../b/units.md) [c](references/NOTES.md) [d](../../a/ports.md)\n";
    let project = Project::new(&[
        (SKILL, &skill("", body)),
        ("skills/tides/references/notes.md", "[a](../../../a/units.md)\n"),
        ("a/units.md", "Metres.\n"),
        ("a/ports.md", "Dover.\n"),
        ("skills/tides/references/ports.md", "Dover.\n"),
        ("b/units.md", "Feet.\n"),
    ]);
    assert_eq!(project.run(&format!("{ALL_FIXES} --strict")).status, 0);
    let fixed = "[a](references/units.md) [b](references/units-2.md) [c](references/notes.md) [d](references/ports.md)\n";
    assert_eq!(project.read(SKILL), skill("", fixed));
    let copies = ["notes", "units", "units-2"]
        .map(|name| project.read(&format!("skills/tides/references/{name}.md")));
    assert_eq!(copies, ["[a](units.md)\n", "Metres.\n", "Feet.\n"]);
}

#[test]
fn what_may_be_private_or_needs_other_files_is_not_copied_in_bulk() {
    let text = skill(
        "",
        "[a](../../.env.md) [b](../../local.md) [c](../../guide.md) [d](../../bin/ebb.py)\n\nUpdate [e](../../log.md).\n",
    );
    let project = Project::new(&[
        (SKILL, &text),
        (".env.md", ""),
        ("log.md", ""),
        ("bin/ebb.py", "import moon"),
        ("bin/moon.py", ""),
        ("local.md", ""),
        ("guide.md", "[a](local.md)"),
        (".gitignore", "local.md"),
    ]);
    project.git("init");
    assert_eq!(project.run(&format!("{ALL_FIXES} --strict")).status, 1);
    assert_eq!(project.read(SKILL), text);
}

#[cfg(unix)]
#[test]
fn a_copied_script_keeps_its_mode_also_through_a_patch() {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    for is_patch in [false, true] {
        let project = Project::new(&[
            (SKILL, &skill("", "Run [it](../../bin/ebb.sh).\n")),
            ("bin/ebb.sh", "#!/bin/sh\n"),
        ]);
        fs::set_permissions(project.path("bin/ebb.sh"), PermissionsExt::from_mode(0o755)).unwrap();
        if is_patch {
            project.git("init");
            project.write("fixes.patch", project.run("check --diff --unsafe-fixes").stdout);
            project.git("apply fixes.patch");
        } else {
            project.run(ALL_FIXES);
        }
        assert_eq!(project.read(SKILL), skill("", "Run [it](scripts/ebb.sh).\n"));
        assert_eq!(
            fs::metadata(project.path("skills/tides/scripts/ebb.sh")).unwrap().permissions().mode()
                & 0o100,
            0o100
        );
    }
}

#[cfg(unix)]
#[test]
fn a_patch_names_the_target_of_a_symlink_and_a_dead_one_is_no_suggestion() {
    let project = Project::new(&[
        (SKILL, &skill("", "[a](references/a.md) [b](references/b.md)\n")),
        ("docs/a.md", "# Spring tides\n\n[a](#spring-tdies)\n"),
    ]);
    project.link("skills/tides/references/a.md", "../../../docs/a.md");
    project.link("skills/tides/references/b.md", "gone.md");
    let run = project
        .run("check --diff --unsafe-fixes --level hint --select broken-anchor,broken-reference");
    assert!(run.stdout.starts_with("--- a/docs/a.md") && !run.stderr.contains("settle"), "{run:?}");
}
