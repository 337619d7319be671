//! Verdicts. In a row, `+` loads, `~` degraded, `x` rejected and `?` unknown.

use serde_json::Value;

use crate::support::{Project, SKILL, described, frontmatter, named_skill, with_fields};

const FIRST_TEN: [&str; 10] = [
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
const THE_REST: [&str; 5] = ["hermes", "goose", "zed", "adk", "skillgate"];

fn assess(files: &[(&str, &str)]) -> Value {
    Project::new(files).run("compat --json").json()["skills"][0]["clients"].take()
}

fn row(clients: &Value, ids: &[&str]) -> String {
    let symbol = |id: &&str| {
        let verdict = clients[id]["verdict"].as_str().unwrap();
        assert_eq!(clients[id]["reasons"].as_array().unwrap().is_empty(), verdict == "loads");
        ["+", "~", "x", "?"][["loads", "degraded", "rejected", "unknown"]
            .iter()
            .position(|name| *name == verdict)
            .unwrap()]
    };
    ids.iter().map(symbol).collect()
}

#[track_caller]
pub fn assert_rows(ids: &[&str], cases: &[(String, &str)]) {
    let wrong = cases
        .iter()
        .map(|(text, expected)| (text, expected, row(&assess(&[(SKILL, text)]), ids)))
        .filter(|(_, expected, found)| found != **expected);
    assert_eq!(wrong.collect::<Vec<_>>(), []);
}

#[test]
fn framing() {
    assert_rows(
        &FIRST_TEN,
        &[
            (with_fields("").replace('\n', "\r\n"), "++++++++++"),
            (format!("\u{feff}{}", with_fields("")), "+xx?x+++++"),
            (format!("\n{}", with_fields("")), "~xx~xxxxxx"),
            (with_fields("").replace("---", "--- "), "+x++x++x++"),
            (with_fields("").replace("\n---", "\n"), "~xx~xxxxxx"),
            ("# Tides\n".into(), "~xx~xxxxxx"),
        ],
    );
}

#[test]
fn yaml() {
    assert_rows(
        &FIRST_TEN,
        &[
            (described("Good for: landings"), "+x+++x+xx+"),
            (described("Good for: landings\n  at night"), "~xx++x+xxx"),
            (described("Reads tables\n  for these: ports"), "~xx~+xxxxx"),
            (described("\"Spring\" tides"), "~xx~+xxxx+"),
            (described("`tide` wrapper"), "+x+++xxxx+"),
            (described("Reads table #4 aloud"), "~+~~~~~~~~"),
            (described("Ebb --- flood"), "~+++++++++"),
            (described("[later]"), "~xx~+xxxx+"),
            (with_fields("description: Again."), "~+x~~xxxxx"),
            (with_fields("metadata:\n\tport: Dover"), "+xx++++xxx"),
            (with_fields("argument-hint: [port]"), "+x++++++++"),
            (with_fields("argument-hint: [port] [day]"), "+x+++xxxxx"),
        ],
    );
}

#[test]
fn fields() {
    assert_rows(
        &FIRST_TEN,
        &[
            (with_fields("harbour: Dover"), "+x++++++++"),
            (with_fields("allowed-tools: [Write, Glob]"), "++++++++++"),
            (with_fields("metadata:\n  a: {b: c}\n  d: [e]\n  f: 3"), "++++++++++"),
            (with_fields("metadata: plain"), "++x+++++++"),
            (frontmatter("description: Reads."), "+x++x+xx++"),
            (named_skill("waves", "", ""), "++++++++++"),
            (named_skill("Tide_Tables", "", ""), "+x++++++++"),
            (named_skill("365", "", ""), "+x++++xx~+"),
            (named_skill(&"t".repeat(65), "", ""), "+xx+++++++"),
            (frontmatter("name: tides"), "~xx~xx~xxx"),
            (described(&"tide ".repeat(400)), "~x+~+~++++"),
            (described("Reads <i> tables"), "+x+~++++++"),
        ],
    );
}

#[test]
fn file_name_and_place() {
    assert_eq!(
        row(&assess(&[("skills/tides/skill.md", &with_fields(""))]), &FIRST_TEN),
        "xxxxxxxxxx"
    );
    for (folder, client, expected) in [
        (".claude", "claude-code", "x"),
        (".agents", "codex", "+"),
        (".github", "vscode", "x"),
        (".gemini", "gemini", "x"),
        (".cursor", "cursor", "+"),
    ] {
        assert_eq!(
            row(
                &assess(&[(&format!("{folder}/skills/sea/tides/SKILL.md"), &with_fields(""))]),
                &[client]
            ),
            expected,
            "{client}"
        );
    }
}

#[test]
fn the_other_five_clients() {
    assert_rows(
        &THE_REST,
        &[
            (with_fields(""), "+++++"),
            (format!("\u{feff}{}", with_fields("")), "+??+x"),
            ("# Tides\n".into(), "~xx~x"),
            (described("Good for: landings"), "+xxxx"),
            (described("Ebb --- flood"), "+~+++"),
            (described(&"a".repeat(61)), "~++++"),
            (described(&"字".repeat(342)), "~+x++"),
            (frontmatter("name: tides"), "~+xxx"),
            (named_skill("waves", "", ""), "++++x"),
            (named_skill("a/b", "", ""), "+xx+x"),
            (with_fields("metadata:\n  a: [b]"), "++++x"),
        ],
    );
}

#[test]
fn limits_count_in_each_clients_unit() {
    assert_rows(
        &["claude-ai", "vscode"],
        &[
            (described(&"😀".repeat(512)), "++"),
            (described(&"😀".repeat(513)), "+~"),
            (described(&"😀".repeat(1025)), "x~"),
        ],
    );
}

#[test]
fn guards_and_policies() {
    let guarded = with_fields("disable-model-invocation: true");
    assert_eq!(row(&assess(&[(SKILL, &guarded)]), &FIRST_TEN), "+x~+~+~~++");
    let codex = |policy: &str| {
        row(
            &assess(&[
                (SKILL, &guarded),
                ("skills/tides/agents/openai.yaml", &format!("policy: {{ {policy} }}")),
            ]),
            &["codex"],
        )
    };
    let policies = [
        "allow_implicit_invocation: false",
        "allow_implicit_invocation: false, products: [vim]",
        "products: [chatgpt]",
    ];
    assert_eq!(policies.map(codex), ["+", "~", "x"]);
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
    assert_eq!(many.matches(" cc ai cx").count(), 2);
    assert!((one + &many).lines().all(|line| unicode_width::UnicodeWidthStr::width(line) <= 80));
}

#[cfg(unix)]
#[test]
fn the_place_is_part_of_the_verdict() {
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
    assert!(table.contains("degraded: codex") && !table.contains("gemini"), "{table}");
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
    let lenses = crate::support::Editor::new(&files).ask("codeLens", SKILL, "name");
    assert!(
        lenses[0]["command"]["title"].as_str().unwrap().starts_with("Rejected by claude-ai · ")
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
