//! What `check --fix` rewrites, and what it leaves.

use crate::support::{FOR_CLAUDE, Project, SKILL, TABLES, skill};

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
    project.run("check --fix");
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
