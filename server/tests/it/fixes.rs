//! What `check --fix` rewrites, and what it leaves.

use crate::support::{FOR_CLAUDE, Project, SKILL, TABLES, named_skill, skill};

#[test]
fn an_install_path_is_replaced_whole_or_not_at_all() {
    const PATH: &str = "tides/references/tables.md";
    let ported = |body: &str| {
        let project = Project::new(&[(SKILL, &skill("", body)), TABLES]);
        assert_eq!(project.run("check --fix --unsafe-fixes").status, 0);
        project.read(SKILL)
    };
    for (before, after) in [
        (format!("[a](file:///Users/ann/{PATH})"), "[a](references/tables.md)"),
        (format!("See file:///Users/ann/{PATH} now."), "See references/tables.md now."),
        (format!("[a](</Users/ann/{PATH}>)"), "[a](<references/tables.md>)"),
    ] {
        assert_eq!(ported(&before), skill("", after));
    }
    for kept in [format!("`/Users/ann/bin/show lib/{PATH}`"), format!("<file:///Users/ann/{PATH}>")]
    {
        assert_eq!(ported(&kept), skill("", &kept));
    }
}

#[test]
fn a_variable_becomes_a_relative_path_only_where_that_means_the_same() {
    let ported = |body: &str| {
        let project = Project::new(&[(SKILL, &skill("", body))]);
        let run = project.run("check --target codex --select client-degrades --fix --unsafe-fixes");
        assert_eq!(run.status, 0, "{run:?}");
        project.read(SKILL)
    };
    for (before, after) in [
        ("`python ${CLAUDE_SKILL_DIR}/scripts/a.py`", "`python scripts/a.py`"),
        ("```sh\n${CLAUDE_SKILL_DIR}/run.sh a\n```", "```sh\n./run.sh a\n```"),
        ("[a]({baseDir}/a.md)", "[a](a.md)"),
    ] {
        assert_eq!(ported(before), skill("", after));
    }
    let elsewhere = "```sh\ncd /tmp && python ${CLAUDE_SKILL_DIR}/scripts/a.py\n```";
    assert_eq!(ported(elsewhere), skill("", elsewhere));
    for program in ["Write `${baseDir}/x`.", "```python\nf\"{baseDir}/out.txt\"\n```"] {
        let both = |start: &str| format!("{program}\n\nRead {start}a.md.");
        assert_eq!(ported(&both("{baseDir}/")), skill("", &both("")));
    }
}

#[test]
fn no_fix_writes_a_decomposed_name() {
    let text = skill("", "[a](references/purée.md)");
    let project = Project::new(&[(SKILL, &text), ("skills/tides/references/pure\u{301}e.md", "")]);
    project.run("check --fix");
    assert_eq!(project.read(SKILL), text);
}

#[test]
fn hundreds_of_fields_move_with_their_values() {
    let fields = |indent: &str| {
        (0..300)
            .map(|number| format!("{indent}k{number}x: v{number}"))
            .collect::<Vec<_>>()
            .join("\n")
    };
    let project = Project::new(&[(SKILL, &skill(&fields(""), ""))]);
    project.run("check --fix --unsafe-fixes");
    assert_eq!(project.read(SKILL), skill(&format!("metadata:\n{}", fields("  ")), ""));
}

#[test]
fn code_is_not_escaped_in_bulk() {
    let text = skill("argument-hint: a port", "```sh\ncd \"$(dirname \"$0\")\"\nport=$0\n```");
    let project = Project::new(&[(SKILL, &text), FOR_CLAUDE]);
    let left = project.run("check --json --fix --unsafe-fixes").findings();
    assert_eq!(left, [format!("{SKILL} accidental-substitution warning")]);
    assert_eq!(project.read(SKILL), text);
}

#[test]
fn fix_applies_safe_fixes_and_diff_only_shows_them() {
    let before = named_skill("waves", "license: a: b", "");
    let project = Project::new(&[(SKILL, &before)]);
    let diff = project.run("check --diff").stdout;
    assert!(
        diff.starts_with(&format!("--- a/{SKILL}\n+++ b/{SKILL}\n"))
            && diff.contains("-license: a: b\n+license: \"a: b\"\n"),
        "{diff}"
    );
    assert_eq!(project.read(SKILL), before);
    assert_eq!(project.run("check --fix").status, 1);
    assert_eq!(project.read(SKILL), named_skill("waves", "license: \"a: b\"", ""));
    assert_eq!(project.run("check --fix --unsafe-fixes").status, 0);
    assert_eq!(project.files(), [SKILL]);
}

#[test]
fn an_unsafe_fix_renames_a_miscased_file() {
    let project = Project::new(&[("skills/tides/skill.md", &skill("a: b", ""))]);
    assert_eq!(project.run("check --fix --unsafe-fixes skills/tides/skill.md").status, 0);
    assert_eq!(
        (project.files(), project.read(SKILL)),
        (vec![SKILL.to_string()], skill("metadata:\n  a: b", ""))
    );
}

#[test]
fn one_run_gives_a_file_both_its_name_and_its_folder() {
    for path in ["", ".agents/skill/tides/skill.md"] {
        let project = Project::new(&[(".agents/skill/tides/skill.md", &skill("", ""))]);
        let run = project.run(&format!("check --fix --unsafe-fixes {path}"));
        assert!(run.stdout.contains("2 findings fixed"), "{run:?}");
        assert_eq!(project.files(), [".agents/skills/tides/SKILL.md"]);
    }
}
