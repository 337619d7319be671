//! Faults that let a skill load, and keep it from working for others.

use skill_lsp::lint::Safety::Unsafe;

use crate::support::{Project, SKILL, TABLES, findings, findings_in, fixed, frontmatter, skill};

const NONE: [&str; 0] = [];
const FOR_CLAUDE: (&str, &str) = ("skill-lsp.toml", "targets = [\"claude-code\"]");
#[cfg(unix)]
const SCRIPT: (&str, &str) = ("skills/tides/scripts/ebb.sh", "#!/usr/bin/env bash\necho low\n");

fn described(name: &str, description: &str) -> String {
    frontmatter(&format!("name: {name}\ndescription: \"{description}\""))
}

fn rules(found: Vec<String>) -> Vec<String> {
    let rules = found.iter().map(|line| line.split(':').next().unwrap().to_string());
    rules.filter(|rule| !rule.starts_with("unreferenced-file")).collect()
}

#[test]
fn placeholders_are_told_from_descriptions() {
    for text in [
        "TODO: fill in",
        "TODO add a description",
        "[TODO: what it does]",
        "{{description}}",
        "Tides",
        "tides skill",
        "...",
        "A brief description of what this skill does",
        "What the skill does, and when to use it.",
        "Say what this skill does and when an agent should use it.",
    ] {
        assert_eq!(
            rules(findings(&described("tides", text))),
            ["placeholder-description warning"],
            "{text}"
        );
    }
    for text in [
        "TODO list for a crossing",
        "TODO.md manager",
        "TODO, FIXME and HACK comment finder. Use when auditing code.",
        "Todo: manage the task list.",
        "Todo - manage tasks in Todoist.",
        "[Beta] Reads [tide] tables",
        "Tides and currents",
        "潮汐表",
        "A tide reader",
    ] {
        assert_eq!(findings(&described("tides", text)), NONE, "{text}");
    }
    assert_eq!(
        rules(findings(&fixed("# Tides\n\nRead them.\n", Unsafe))),
        ["placeholder-description warning"]
    );
}

#[test]
fn only_siblings_must_differ_in_description() {
    let own = described("tides", "Reads tables.");
    let beside = |path, text: String| rules(findings_in(&[(SKILL, &own), (path, &text)]));
    assert_eq!(
        beside("skills/ebb/SKILL.md", described("ebb", "Reads  tables.")),
        ["duplicate-description warning"; 2]
    );
    assert_eq!(beside("other/ebb/SKILL.md", described("ebb", "Reads tables.")), NONE);
    assert_eq!(beside("skills/ebb/SKILL.md", described("ebb", "Reads tables, twice.")), NONE);
}

#[test]
fn fences_and_conflicts() {
    let in_body = |body: &str| findings(&skill("", body));
    assert_eq!(in_body("````sh\na\n```\n\n## B\n"), ["unclosed-fence warning: ````sh"]);
    assert_eq!(in_body("```sh\na\n\n## B\n\n```py\nb\n```\n"), ["unclosed-fence warning: ```sh"]);
    assert_eq!(in_body("~~~\na\n"), ["unclosed-fence info: ~~~"]);
    for closed in
        ["```\na\n```", "- a\n\n  ```\n  b\n  ```\n", "> ```\n> a\n> ```\n\n", "a\n\n    ```\n"]
    {
        assert_eq!(in_body(closed), NONE, "{closed}");
    }
    let nested = |outer: &str| skill("", &format!("{outer}md\n```sh\na\n```\n{outer}\n\n## B\n"));
    assert_eq!(fixed(&nested("```"), Unsafe), nested("````"));

    let conflict = "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> ebb\n";
    assert_eq!(in_body(conflict), ["conflict-marker warning: <<<<<<< HEAD"]);
    assert_eq!(in_body(&format!("```\n{conflict}```\n")), NONE);
    assert_eq!(in_body(&format!("```\n<<<<<<< ours\n```\n\n{conflict}")), in_body(conflict));
}

#[test]
fn frontmatter_that_a_formatter_rewrote_is_restored() {
    let restored = "---\nname: tides\ndescription: Reads tide_tables.\n---\n\n# Tides\n";
    for top in [
        "______\n\n## name: tides description: Reads tide\\_tables.",
        "---\n\n## name: tides description: >- Reads tide_tables.",
        "***\n\nname: tides\ndescription: Reads tide\\_tables.\n----------",
    ] {
        let text = format!("{top}\n\n# Tides\n");
        assert_eq!(rules(findings(&text)), ["missing-frontmatter error"]);
        assert_eq!(fixed(&text, Unsafe), restored);
    }
    assert_eq!(findings("---\n\nname: tides\ndescription: Reads tables.\n---\n"), NONE);
}

#[test]
fn a_bundled_file_is_named_from_the_skill() {
    let plugin = (".claude-plugin/plugin.json", "{}");
    for (holder, alone, in_plugin) in [
        ("/Users/marlow/work/skills", "warning", "warning"),
        ("C:\\Users\\marlow\\.claude\\skills", "warning", "warning"),
        ("~/.claude/skills", "info", "warning"),
        (".claude/skills", "info", "warning"),
        ("/Users/Ann Marlow/My Skills", "warning", "warning"),
        ("路径:/Users/marlow", "warning", "warning"),
        ("/Users/marlow/bin/python ~/.claude/skills", "info", "warning"),
        ("/Users/marlow/bin/python skills", "", ""),
        ("/home/node", "", ""),
        ("/Users/you/skills", "", ""),
        ("cp a ~/.claude/skills", "", ""),
        ("head ~/.claude/skills", "", ""),
        ("https://example.org/home/marlow/skills", "", ""),
    ] {
        let text = skill("", &format!("Use `{holder}/tides/references/tables.md`."));
        let expected = |level: &str| {
            Vec::from_iter((!level.is_empty()).then(|| format!("install-path {level}")))
        };
        assert_eq!(rules(findings_in(&[(SKILL, &text), TABLES])), expected(alone), "{holder}");
        assert_eq!(
            rules(findings_in(&[(SKILL, &text), TABLES, plugin])),
            expected(in_plugin),
            "{holder}"
        );
    }
    let local = skill("", "Use `.claude/skills/tides/a.md`.");
    assert_eq!(
        rules(findings_in(&[
            (".claude/skills/tides/SKILL.md", &local),
            (".claude/skills/tides/a.md", "")
        ])),
        NONE
    );
}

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

#[cfg(unix)]
#[test]
fn a_script_that_is_run_must_be_runnable() {
    use std::os::unix::fs::PermissionsExt;
    let with = |body: &str| rules(findings_in(&[(SKILL, &skill("", body)), SCRIPT]));
    for body in [
        "```sh\ncd a && scripts/ebb.sh\n```",
        "Run `./scripts/ebb.sh`.",
        "```console\n$ ls\na\n$ scripts/ebb.sh\n```",
        "```sh\nlow=$(scripts/ebb.sh)\n```",
        "```sh\nA=1 ./scripts/ebb.sh\n```",
        "```\n\"${CLAUDE_SKILL_DIR}/scripts/ebb.sh\" a\n```",
    ] {
        assert_eq!(with(body), ["unrunnable-script warning"], "{body}");
    }
    for body in [
        "```sh\nbash scripts/ebb.sh\n```",
        "```\nscripts/ebb.sh   # The ebb\n```",
        "`scripts/ebb.sh` does it.",
        "```console\n$ ls\nscripts/ebb.sh\n```",
        "```sh\ncase $a in\n  scripts/ebb.sh) echo ;;\nesac\n```",
        "```sh\nall=(\n  scripts/ebb.sh\n)\n```",
        "```sh\nA=scripts/ebb.sh\n```",
        "```sh\nchmod +x scripts/*\n./scripts/ebb.sh\n```",
        "```sh\ncat \\\n  scripts/ebb.sh\n```",
    ] {
        assert_eq!(with(body), NONE, "{body}");
    }
    let project = Project::new(&[(SKILL, &skill("", "```sh\n./scripts/ebb.sh a\n```")), SCRIPT]);
    std::fs::set_permissions(project.path(SCRIPT.0), PermissionsExt::from_mode(0o755)).unwrap();
    assert_eq!(project.run("check --json").findings(), NONE);
    project.write(SCRIPT.0, SCRIPT.1.replace('\n', "\r\n"));
    assert!(project.run("check").stdout.contains("has CRLF line ends"));
}

#[test]
fn a_file_that_git_ignores_is_reported_until_it_is_tracked() {
    let body = "Read `references/tables.md`.\n\nSave to `assets/out.json`.";
    let project = Project::new(&[
        (SKILL, &skill("", body)),
        TABLES,
        ("skills/tides/assets/out.json", ""),
        (".gitignore", "references/\n*.json\n"),
    ]);
    project.git("init -q");
    assert_eq!(project.run("check --json").findings(), [format!("{SKILL} ignored-file warning")]);
    project.git(&format!("add -f {}", TABLES.0));
    assert_eq!(project.run("check --json").findings(), NONE);
}

#[test]
fn fields_that_cancel_out_or_do_nothing() {
    for (fields, expected) in [
        (
            "disable-model-invocation: true\nuser-invocable: false",
            "unreachable-skill warning: user-invocable: false",
        ),
        ("disable-model-invocation: true\nuser-invocable: true", ""),
        ("background: false", "ineffective-field warning: background"),
        ("context: fork\nagent: Explore", ""),
        ("hooks:\n  pre_tool_use: []\n  Stop: []", "ineffective-field warning: pre_tool_use"),
        ("hooks:\n  TideTurned: []", "ineffective-field info: TideTurned"),
        (
            "allowed-tools: Read Bash(git add Grep",
            "invalid-tool-pattern warning: Bash(git add Grep",
        ),
        (
            "disallowed-tools: [\"Bash(git:push:*)\"]",
            "invalid-tool-pattern warning: Bash(git:push:*)",
        ),
        ("allowed-tools: Bash(git:*) Bash(npm run test:unit:*) WebFetch(domain:a.org)", ""),
    ] {
        assert_eq!(findings_in(&[(SKILL, &skill(fields, "")), FOR_CLAUDE]).join("; "), expected);
    }
}

#[test]
fn a_scripts_own_path_is_reported_and_code_is_not_escaped_in_bulk() {
    let text = skill("argument-hint: a port", "```sh\ncd \"$(dirname \"$0\")\"\nport=$0\n```");
    assert_eq!(findings_in(&[(SKILL, &text), FOR_CLAUDE]), ["accidental-substitution warning: $0"]);
    let project = Project::new(&[(SKILL, &text), FOR_CLAUDE]);
    let left = project.run("check --json --fix --unsafe-fixes").findings();
    assert_eq!(left, [format!("{SKILL} accidental-substitution warning")]);
    assert_eq!(project.read(SKILL), text);
}

#[test]
fn a_slip_in_the_keys_of_evals_json() {
    let with = |json: &str| {
        findings_in(&[(SKILL, &skill("", "")), ("skills/tides/evals/evals.json", json)])
    };
    assert_eq!(
        with(r#"{"skill_name": "tides", "evals": [{"promt": "a", "tag": "b"}]}"#),
        ["eval-schema warning: \"promt\""]
    );
    assert_eq!(
        with(r#"{"skil_name": "tides", "evals": []}"#),
        ["eval-schema warning: \"skil_name\""]
    );
}

#[test]
fn strict_mode_wants_the_files_that_the_reader_is_sent_to() {
    let strict = |body| {
        rules(findings_in(&[(SKILL, &skill("", body)), ("skill-lsp.toml", "strict = true")]))
    };
    for body in [
        "Run `scripts/ebb.py` first.",
        "```sh\npython scripts/ebb.py\n```",
        "Read `assets/ports.csv`.",
    ] {
        assert_eq!(strict(body), ["broken-reference warning"], "{body}");
    }
    assert_eq!(strict("For example, run `scripts/ebb.py`."), NONE);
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
        let found = findings_in(&[(SKILL, &skill("", program)), FOR_CLAUDE]).join("; ");
        assert!(!found.contains("client-degrades"), "{found}");
        let both = |start: &str| format!("{program}\n\nRead {start}a.md.");
        assert_eq!(ported(&both("{baseDir}/")), skill("", &both("")));
    }
}
