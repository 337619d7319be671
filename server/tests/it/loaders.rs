//! Each client's framing, dialect and repair.

use crate::support::{
    Project, SKILL, assert_verdicts, described, frontmatter, named_skill, with_fields,
};

const CLIENTS: [&str; 12] = [
    "claude-code",
    "claude-ai",
    "codex",
    "gemini",
    "cursor",
    "opencode",
    "skills-cli",
    "pi",
    "openclaw",
    "hermes",
    "skillgate",
    "copilot-cli",
];

fn messages(text: &str, arguments: &str) -> Vec<String> {
    let report = Project::new(&[(SKILL, text)]).run(&format!("check --json {arguments}")).json();
    let findings = report["diagnostics"].as_array().unwrap().iter();
    findings.map(|finding| finding["message"].as_str().unwrap().into()).collect()
}

#[track_caller]
fn assert_fixed(text: &str, arguments: &str, finding: &str, fixed: &str) {
    let project = Project::new(&[(SKILL, text)]);
    let check = |more: &str| project.run(&format!("check --json {arguments} {more}")).findings();
    assert_eq!(check(""), [format!("{SKILL} {finding}")]);
    assert_eq!(check("--fix --unsafe-fixes"), [""; 0]);
    assert_eq!(project.read(SKILL), fixed);
}

#[test]
fn each_client_cuts_the_block_by_its_own_rule() {
    let text = described("Reads.");
    assert_verdicts(
        &CLIENTS,
        &[
            (
                text.replace('\n', "\r"),
                "loads: claude-ai pi openclaw hermes skillgate; degraded: claude-code; else rejected",
            ),
            (
                text.replacen("---", "---yaml", 1),
                "loads: cursor opencode hermes; degraded: claude-code; else rejected",
            ),
            (
                text.replacen("---", "--- # tides", 1),
                "loads: pi hermes; degraded: claude-code; else rejected",
            ),
            (
                text.replace("\n---\n", "\n----\n"),
                "degraded: hermes; rejected: codex gemini openclaw skillgate copilot-cli; else loads",
            ),
            (text.replace("\n---\n", "\n--- \n"), "loads"),
            (text.replace("\nBody.\n", ""), "degraded: hermes; else loads"),
            (format!("  {text}"), "loads: codex; degraded: claude-code hermes; else rejected"),
            (described("|\n  Ebb\n  ---\n  flood"), "degraded: claude-code codex; else loads"),
        ],
    );
}

#[test]
fn each_parser_has_its_dialect() {
    assert_verdicts(
        &CLIENTS,
        &[
            (
                described("\"Ebb\nflood\""),
                "degraded: claude-code; rejected: skills-cli pi openclaw; else loads",
            ),
            (with_fields("metadata: {\n  port: Dover\n}"), "loads"),
            (
                with_fields("metadata: {\n\t\"port\": \"Dover\"\n}"),
                "degraded: claude-code; rejected: claude-ai skills-cli pi openclaw skillgate; else loads",
            ),
            (described("Ebb\tflood"), "rejected: claude-ai skillgate; else loads"),
            (described("6:45"), "rejected: claude-ai cursor opencode skillgate; else loads"),
            (
                described("\"Ebb \\ud83c\\udf0a\""),
                "degraded: hermes; rejected: codex copilot-cli; else loads",
            ),
            (with_fields("license: 2026-02-30"), "rejected: claude-ai skillgate; else loads"),
            (with_fields("license: {{license}}"), "rejected: claude-ai skillgate; else loads"),
            (
                described("Ebb \u{1} flood"),
                "rejected: claude-ai codex cursor opencode skillgate copilot-cli; else loads",
            ),
            (described("~"), "loads: gemini openclaw; degraded: claude-code hermes; else rejected"),
            (
                frontmatter("name: tides\n<<: {description: Reads.}"),
                "degraded: copilot-cli; rejected: codex skills-cli pi openclaw; else loads",
            ),
        ],
    );
}

#[test]
fn a_repair_rereads_the_whole_block() {
    let hint = "\nargument-hint: [port] [day]";
    assert_verdicts(
        &CLIENTS,
        &[
            (
                described(&format!(">-\n  Reads.{hint}")),
                "loads: codex gemini; degraded: claude-code hermes; else rejected",
            ),
            (
                described(&format!("'Reads.'{hint}")),
                "loads: claude-code codex hermes gemini; else rejected",
            ),
            (
                described("For: landings\nmetadata: {port: Dover}"),
                "loads: claude-code gemini opencode openclaw hermes; else rejected",
            ),
            (
                described("For: table #4"),
                "loads: claude-code gemini opencode openclaw hermes; degraded: codex; else rejected",
            ),
            (
                format!("\u{feff}{}", described("For: landings")),
                "loads: claude-code gemini openclaw hermes; else rejected",
            ),
        ],
    );
}

#[test]
fn each_fault_names_only_the_clients_that_fail_on_it() {
    let text = described("For: landings\nlicense: @mit");
    let found = messages(&text, "--target opencode");
    assert!(
        !found[0].contains("OpenCode") && found[1].contains(". OpenCode skips this skill."),
        "{found:?}"
    );
    assert_eq!(found.len(), 2);
}

#[test]
fn copilot_cli_wants_the_right_types() {
    let cases = [
        (with_fields("argument-hint: [port]"), "rejected"),
        (with_fields("user-invocable: \"false\""), "rejected"),
        (with_fields("allowed-tools: [Read]\nmetadata: 1\nharbour: Dover"), "loads"),
        (named_skill("Tide tables:v1.2", "", ""), "loads"),
        (named_skill("_tides", "", ""), "rejected"),
        (described(&"🌊".repeat(512)), "loads"),
        (described(&"🌊".repeat(513)), "rejected"),
        (frontmatter("name: tides"), "degraded"),
    ];
    assert_verdicts(&["copilot-cli"], &cases);
    let (target, finding) = ("--target copilot-cli", "client-rejects error");
    assert_fixed(&cases[0].0, target, finding, &with_fields("argument-hint: \"[port]\""));
    assert_fixed(&cases[1].0, target, finding, &with_fields("user-invocable: false"));
}

#[test]
fn hermes_needs_an_operating_system_among_the_platforms() {
    let cases = [
        ("[web, ios]", "rejected"),
        ("[web, macOS]", "loads"),
        ("linux", "loads"),
        ("[]", "loads"),
        ("mac", "rejected"),
    ];
    let cases =
        cases.map(|(value, verdict)| (with_fields(&format!("platforms: {value}")), verdict));
    assert_verdicts(&["hermes"], &cases);
}

#[test]
fn a_line_that_is_not_indented_is_a_syntax_error() {
    for (text, fixed) in [
        (described("\"Use at\nflood\""), described("\"Use at\n  flood\"")),
        (with_fields("metadata: {\na: b\n}"), with_fields("metadata: {\n  a: b\n}")),
        (with_fields("metadata:\n  \ta: b"), with_fields("metadata:\n    a: b")),
    ] {
        assert_fixed(&text, "--target pi", "yaml-syntax error", &fixed);
    }
}

#[test]
fn valid_yaml_that_a_parser_refuses_is_quoted() {
    for (value, fixed) in [("Use\tit", "\"Use\\tit\""), ("6:45", "\"6:45\""), ("Ebb\t", "Ebb")] {
        let finding = "client-rejects error";
        assert_fixed(&described(value), "--target claude-ai", finding, &described(fixed));
    }
}

#[test]
fn trigger_text_that_a_target_ignores_is_folded_into_the_description() {
    let text = described("Reads tables.\nwhen_to_use: Use before a landing.");
    let folded = described("Reads tables. Use before a landing.");
    assert_fixed(&text, "--target codex", "client-degrades warning", &folded);
    assert_eq!(messages(&text, "--target claude-code"), [""; 0]);
    assert_verdicts(
        &["codex", "skills-cli", "adk", "skillgate"],
        &[(text.clone(), "degraded: codex; else loads")],
    );
    let long = text.replace("Reads", &"a".repeat(1000));
    for (text, arguments) in [(&text, ""), (&long, "--target codex")] {
        let project = Project::new(&[(SKILL, text)]);
        let left =
            project.run(&format!("check --json --fix --unsafe-fixes {arguments}")).findings();
        assert_eq!((left.len(), left[0].ends_with("hint")), (1, arguments.is_empty()));
        assert_eq!(project.read(SKILL), *text);
    }
}

#[test]
fn a_blank_line_after_the_opening_fence_is_no_sign_of_a_formatter() {
    let fields = "name: tides\ndescription: Use for tide data.\n";
    let body = "\n# Tides\n\nUse my\\_file now.\n\n***\n\nMore.\n";
    let closed = format!("---\n\n{fields}---\n{body}");
    for (end, finding) in [
        ("---\t\n", "fence-whitespace warning"),
        ("", "unclosed-frontmatter error"),
        ("----\n", "unclosed-frontmatter error"),
    ] {
        assert_fixed(&format!("---\n\n{fields}{end}{body}"), "", finding, &closed);
    }
    let commented = closed.replacen("\n\n", "\n\n## name: tides description: old\n\n", 1);
    assert_eq!(messages(&commented, ""), [""; 0]);
}

#[test]
fn a_formatters_work_is_told_from_the_body() {
    let fields = "name: tides\ndescription: Use for tide data.\n";
    for (top, is_formatted) in [
        (format!("***\n\n{fields}---"), true),
        (format!("***\n\n{fields}\n# Terms\n\nlicense: |\nFree.\n\nFor all.\n---"), true),
        (format!("---\n\n{fields}{}", "-".repeat(31)), true),
        (format!("______\n\n{fields}allowed-tools:\n\n- Read\n\n______"), true),
        (format!("***\n\n{fields}\n# Tides\n\nText.\n\n***"), false),
    ] {
        let said = messages(&format!("{top}\n\nMore.\n"), "");
        assert_eq!(said[0].contains("formatter"), is_formatted, "{top}");
    }
}

#[test]
fn a_number_is_printed_in_the_clients_language() {
    let cases = [
        (described("1.0"), "loads: hermes; degraded: claude-code"),
        (described("1.50"), "degraded"),
    ];
    assert_verdicts(&["claude-code", "hermes"], &cases);
}
