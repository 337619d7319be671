//! Each client's verdict on a skill, and how `compat`, `check` and the code lens show it.

use crate::support::{
    Editor, Project, SKILL, assert_verdicts, assert_verdicts_in, described, frontmatter,
    named_skill, with_fields,
};

const MAIN_CLIENTS: [&str; 10] = [
    "claude-code",
    "claude-ai",
    "codex",
    "vscode",
    "gemini",
    "cursor",
    "opencode",
    "skills-cli",
    "pi",
    "openclaw",
];
const OTHER_CLIENTS: [&str; 5] = ["hermes", "goose", "zed", "adk", "skillgate"];

#[test]
fn framing() {
    assert_verdicts(
        &MAIN_CLIENTS,
        &[
            (with_fields("").replace('\n', "\r\n"), "loads"),
            (
                format!("\u{feff}{}", with_fields("")),
                "unknown: vscode; rejected: claude-ai codex; else loads",
            ),
            (format!("\n{}", with_fields("")), "degraded: claude-code vscode; else rejected"),
            (with_fields("").replace("---", "--- "), "rejected: claude-ai skills-cli; else loads"),
            (with_fields("").replace("\n---", "\n"), "degraded: claude-code vscode; else rejected"),
            ("# Tides\n".into(), "degraded: claude-code vscode; else rejected"),
        ],
    );
}

#[test]
fn yaml() {
    assert_verdicts(
        &MAIN_CLIENTS,
        &[
            (
                described("Good for: landings"),
                "rejected: claude-ai cursor skills-cli pi; else loads",
            ),
            (
                described("Good for: landings\n  at night"),
                "loads: vscode gemini opencode; degraded: claude-code; else rejected",
            ),
            (
                described("Reads tables\n  for these: ports"),
                "loads: gemini; degraded: claude-code vscode; else rejected",
            ),
            (
                described("\"Spring\" tides"),
                "loads: gemini openclaw; degraded: claude-code vscode; else rejected",
            ),
            (
                described("`tide` wrapper"),
                "rejected: claude-ai cursor opencode skills-cli pi; else loads",
            ),
            (described("Reads table #4 aloud"), "loads: claude-ai; else degraded"),
            (described("Ebb --- flood"), "degraded: claude-code; else loads"),
            (
                described("[later]"),
                "loads: gemini openclaw; degraded: claude-code vscode; else rejected",
            ),
            (
                with_fields("description: Again."),
                "loads: claude-ai; degraded: claude-code vscode gemini; else rejected",
            ),
            (
                with_fields("metadata:\n\tport: Dover"),
                "rejected: claude-ai codex skills-cli pi openclaw; else loads",
            ),
            (with_fields("argument-hint: [port]"), "rejected: claude-ai; else loads"),
            (
                with_fields("argument-hint: [port] [day]"),
                "loads: claude-code codex vscode gemini; else rejected",
            ),
        ],
    );
}

#[test]
fn fields() {
    assert_verdicts(
        &MAIN_CLIENTS,
        &[
            (with_fields("harbour: Dover"), "rejected: claude-ai; else loads"),
            (with_fields("allowed-tools: [Write, Glob]"), "loads"),
            (with_fields("metadata:\n  a: {b: c}\n  d: [e]\n  f: 3"), "loads"),
            (with_fields("metadata: plain"), "rejected: codex; else loads"),
            (
                frontmatter("description: Reads."),
                "rejected: claude-ai gemini opencode skills-cli; else loads",
            ),
            (named_skill("waves", "", ""), "loads"),
            (named_skill("Tide_Tables", "", ""), "rejected: claude-ai; else loads"),
            (
                named_skill("365", "", ""),
                "degraded: pi; rejected: claude-ai opencode skills-cli; else loads",
            ),
            (named_skill(&"t".repeat(65), "", ""), "rejected: claude-ai codex; else loads"),
            (frontmatter("name: tides"), "degraded: claude-code vscode opencode; else rejected"),
            (
                described(&"tide ".repeat(400)),
                "degraded: claude-code vscode cursor; rejected: claude-ai; else loads",
            ),
            (described("Reads <i> tables"), "degraded: vscode; rejected: claude-ai; else loads"),
        ],
    );
}

#[test]
fn file_name_and_location() {
    assert_verdicts_in(&[("skills/tides/skill.md", &with_fields(""))], &MAIN_CLIENTS, "rejected");
    for (folder, client, expected) in [
        (".claude", "claude-code", "rejected"),
        (".agents", "codex", "loads"),
        (".github", "vscode", "rejected"),
        (".gemini", "gemini", "rejected"),
        (".cursor", "cursor", "loads"),
    ] {
        assert_verdicts_in(
            &[(&format!("{folder}/skills/sea/tides/SKILL.md"), &with_fields(""))],
            &[client],
            expected,
        );
    }
}

#[test]
fn the_other_five_clients() {
    assert_verdicts(
        &OTHER_CLIENTS,
        &[
            (with_fields(""), "loads"),
            (
                format!("\u{feff}{}", with_fields("")),
                "unknown: goose zed; rejected: skillgate; else loads",
            ),
            ("# Tides\n".into(), "degraded: hermes adk; else rejected"),
            (described("Good for: landings"), "loads: hermes; else rejected"),
            (described("Ebb --- flood"), "degraded: goose; else loads"),
            (described(&"a".repeat(61)), "degraded: hermes; else loads"),
            (described(&"字".repeat(342)), "degraded: hermes; else loads"),
            (frontmatter("name: tides"), "loads: goose; degraded: hermes; else rejected"),
            (named_skill("waves", "", ""), "rejected: skillgate; else loads"),
            (named_skill("a/b", "", ""), "loads: hermes adk; else rejected"),
            (with_fields("metadata:\n  a: [b]"), "rejected: skillgate; else loads"),
        ],
    );
}

#[test]
fn limits_count_in_each_clients_unit() {
    assert_verdicts(
        &["claude-ai", "vscode"],
        &[
            (described(&"😀".repeat(512)), "loads"),
            (described(&"😀".repeat(513)), "loads: claude-ai; degraded: vscode"),
            (described(&"😀".repeat(1025)), "degraded: vscode; rejected: claude-ai"),
        ],
    );
}

#[test]
fn guards_and_policies() {
    let guarded = with_fields("disable-model-invocation: true");
    assert_verdicts_in(
        &[(SKILL, &guarded)],
        &MAIN_CLIENTS,
        "degraded: codex gemini opencode skills-cli; rejected: claude-ai; else loads",
    );
    for (policy, expected) in [
        ("allow_implicit_invocation: false", "loads"),
        ("allow_implicit_invocation: false, products: [vim]", "degraded"),
        ("products: [chatgpt]", "rejected"),
    ] {
        let policy = format!("policy: {{ {policy} }}");
        let files = [(SKILL, &*guarded), ("skills/tides/agents/openai.yaml", &policy)];
        assert_verdicts_in(&files, &["codex"], expected);
    }
}

#[test]
fn the_table_fits_80_columns_for_one_skill_and_for_many() {
    let project = Project::new(&[(SKILL, &with_fields("argument-hint: [port] [day]"))]);
    let one = project.run("compat").stdout;
    assert!(
        one.contains("Loads in 5 of 16 clients")
            && one.contains("unquoted brackets in `argument-hint`"),
        "{one}"
    );
    (0..40).for_each(|number| {
        project.write(
            &format!("{}/s{number}/SKILL.md", "很长的-folder".repeat(6)),
            named_skill(&format!("s{number}"), "", ""),
        )
    });
    let many = project.run("compat").stdout;
    assert_eq!(many.matches(" │ │ Codex").count(), 1);
    assert!((one + &many).lines().all(|line| unicode_width::UnicodeWidthStr::width(line) <= 80));
}

#[cfg(unix)]
#[test]
fn the_location_is_part_of_the_verdict() {
    let verdict = |project: &Project, client: &str| {
        let skills = project.run("compat --json").json()["skills"].take();
        skills.as_array().unwrap().last().unwrap()["clients"][client]["verdict"].clone()
    };
    for (folder, client, expected) in [
        (".claude/skill/tides", "claude-code", "rejected"),
        (".claude/skils/tides", "claude-code", "rejected"),
        (".opencode/skill/tides", "opencode", "loads"),
        (".claude/skills/claude-api", "claude-code", "rejected"),
        ("app/.claude/skills/claude-api", "claude-code", "rejected"),
        ("skills/claude-api", "claude-code", "loads"),
        (".cursor/skills/build", "cursor", "rejected"),
    ] {
        let text = named_skill(folder.rsplit('/').next().unwrap(), "", "");
        let project = Project::new(&[(&format!("{folder}/SKILL.md"), &text)]);
        assert_eq!(verdict(&project, client), expected, "{folder}");
        assert_eq!(project.run("check").status, i32::from(expected == "rejected"));
    }
    let text = named_skill("tides", "", "");
    let hidden = Project::new(&[
        (".pi/skills/SKILL.md", &named_skill("skills", "", "")),
        (".pi/skills/tides/SKILL.md", &text),
    ]);
    assert_eq!(verdict(&hidden, "pi"), "rejected");
    let linked = Project::new(&[(SKILL, &text)]);
    linked.link(".codex/skills/tides/SKILL.md", "../../../skills/tides/SKILL.md");
    assert_eq!(verdict(&linked, "codex"), "rejected");
    linked.link(".agents/skills/tides", "../../skills/tides");
    assert_eq!(verdict(&linked, "codex"), "loads");
}

#[test]
fn a_variable_of_another_client_degrades_the_skill_and_can_be_ported() {
    let body = |start: &str| {
        named_skill(
            "tides",
            "",
            &format!("Run `sh {start}scripts/a.sh`, then `sh {start}scripts/a.sh b`."),
        )
    };
    let project =
        Project::new(&[(SKILL, &body("${CLAUDE_SKILL_DIR}/")), ("skills/tides/scripts/a.sh", "")]);
    assert_eq!(project.run("check --json --target claude-code").findings(), [""; 0]);
    assert_eq!(
        project.run("check --json --target codex").findings(),
        [format!("{SKILL} client-degrades warning")]
    );
    let table = project.run("compat --target codex").stdout;
    assert!(table.contains("Works only partly in: Codex") && !table.contains("Gemini"), "{table}");
    assert_eq!(
        project.run("compat --json --target codex").json()["skills"][0]["clients"]["gemini"]["verdict"],
        "degraded"
    );
    project.run("check --target codex --fix --unsafe-fixes");
    assert_eq!(project.read(SKILL), body(""));
}

#[test]
fn the_code_lens_leads_with_the_targets() {
    let files = [
        (SKILL, &*named_skill("tides", "a: b", "")),
        ("skill-lsp.toml", "targets = [\"claude-ai\", \"codex\"]"),
    ];
    let lenses = Editor::new(&files).ask("codeLens", SKILL, "name");
    assert!(
        lenses[0]["command"]["title"]
            .as_str()
            .unwrap()
            .starts_with("Does not load in claude.ai · ")
    );
}

#[cfg(unix)]
#[test]
fn a_flat_file_and_a_dead_link_in_a_clients_folder_are_reported() {
    let text = named_skill("tides", "", "");
    let project = Project::new(&[
        (".claude/skills/tides.md", &text),
        (".claude/skills/linked.md", &named_skill("linked", "", "[a](README.md)")),
        (".claude/skills/README.md", &text),
        (".pi/skills/tides.md", &text),
    ]);
    project.link(".claude/skills/ebb", "../../gone");
    let left = [
        ".claude/skills/ebb dead-link warning",
        ".claude/skills/linked.md flat-skill-file warning",
    ];
    assert_eq!(project.run("check --json").findings().len(), 3);
    assert_eq!(project.run("check --json --fix --unsafe-fixes").findings(), left);
    assert_eq!(project.read(".claude/skills/tides/SKILL.md"), text);
    assert_eq!(project.run("list --json").findings(), [""; 0]);
}
