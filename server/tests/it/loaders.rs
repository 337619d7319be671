//! Each client's framing, dialect and repair. In a row, `+` loads, `~` degraded, `x` rejected and
//! `?` unknown.

use crate::support::{Project, SKILL, described, frontmatter, named_skill, with_fields};

const IDS: [&str; 12] = [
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

#[track_caller]
fn assert_rows(cases: &[(String, &str)]) {
    crate::compat::assert_rows(&IDS, cases);
}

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
    assert_rows(&[
        (text.replace('\n', "\r"), "~+xxxxx++++x"),
        (text.replacen("---", "---yaml", 1), "~xxx++xxx+xx"),
        (text.replacen("---", "--- # tides", 1), "~xxxxxx+x+xx"),
        (text.replace("\n---\n", "\n----\n"), "++x+++++x~xx"),
        (text.replace("\n---\n", "\n--- \n"), "++++++++++++"),
        (text.replace("\nBody.\n", ""), "+++++++++~++"),
        (format!("  {text}"), "~x+xxxxxx~xx"),
        (described("|\n  Ebb\n  ---\n  flood"), "~+~+++++++++"),
    ]);
}

#[test]
fn each_parser_has_its_dialect() {
    assert_rows(&[
        (described("\"Ebb\nflood\""), "~+++++xxx+++"),
        (with_fields("metadata: {\n  port: Dover\n}"), "++++++++++++"),
        (with_fields("metadata: {\n\t\"port\": \"Dover\"\n}"), "~x++++xxx+x+"),
        (described("Ebb\tflood"), "+x++++++++x+"),
        (described("6:45"), "+x++xx++++x+"),
        (described("\"Ebb \\ud83c\\udf0a\""), "++x++++++~+x"),
        (with_fields("license: 2026-02-30"), "+x++++++++x+"),
        (with_fields("license: {{license}}"), "+x++++++++x+"),
        (described("Ebb \u{1} flood"), "+xx+xx++++xx"),
        (described("~"), "~xx+xxxx+~xx"),
        (frontmatter("name: tides\n<<: {description: Reads.}"), "++x+++xxx++~"),
    ]);
}

#[test]
fn a_repair_rereads_the_whole_block() {
    let hint = "\nargument-hint: [port] [day]";
    assert_rows(&[
        (described(&format!(">-\n  Reads.{hint}")), "~x+~xxxxx~xx"),
        (described(&format!("'Reads.'{hint}")), "+x+~xxxxx+xx"),
        (described("For: landings\nmetadata: {port: Dover}"), "+xx+x+xx++xx"),
        (described("For: table #4"), "+x~+x+xx++xx"),
        (format!("\u{feff}{}", described("For: landings")), "+xxxxxxx++xx"),
    ]);
}

#[test]
fn each_fault_names_only_the_clients_that_fail_on_it() {
    let text = described("For: landings\nlicense: @mit");
    let found = messages(&text, "--target opencode");
    assert!(
        !found[0].contains("opencode") && found[1].ends_with("(rejected by opencode)"),
        "{found:?}"
    );
    assert_eq!(found.len(), 2);
}

#[test]
fn copilot_cli_wants_the_right_types() {
    let cases = [
        (with_fields("argument-hint: [port]"), "x"),
        (with_fields("user-invocable: \"false\""), "x"),
        (with_fields("allowed-tools: [Read]\nmetadata: 1\nharbour: Dover"), "+"),
        (named_skill("Tide tables:v1.2", "", ""), "+"),
        (named_skill("_tides", "", ""), "x"),
        (described(&"🌊".repeat(512)), "+"),
        (described(&"🌊".repeat(513)), "x"),
        (frontmatter("name: tides"), "~"),
    ];
    crate::compat::assert_rows(&["copilot-cli"], &cases);
    let (target, finding) = ("--target copilot-cli", "client-rejects error");
    assert_fixed(&cases[0].0, target, finding, &with_fields("argument-hint: \"[port]\""));
    assert_fixed(&cases[1].0, target, finding, &with_fields("user-invocable: false"));
}

#[test]
fn hermes_needs_an_operating_system_among_the_platforms() {
    let cases =
        [("[web, ios]", "x"), ("[web, macOS]", "+"), ("linux", "+"), ("[]", "+"), ("mac", "x")];
    let cases = cases.map(|(value, row)| (with_fields(&format!("platforms: {value}")), row));
    crate::compat::assert_rows(&["hermes"], &cases);
}

#[test]
fn a_line_that_is_not_indented_is_a_syntax_error() {
    for (text, fixed) in [
        (described("\"Ebb\nflood\""), described("\"Ebb\n  flood\"")),
        (with_fields("metadata: {\na: b\n}"), with_fields("metadata: {\n  a: b\n}")),
        (with_fields("metadata:\n  \ta: b"), with_fields("metadata:\n    a: b")),
    ] {
        assert_fixed(&text, "--target pi", "yaml-syntax error", &fixed);
    }
}

#[test]
fn valid_yaml_that_a_parser_refuses_is_quoted() {
    for (value, fixed) in
        [("Ebb\tflood", "\"Ebb\\tflood\""), ("6:45", "\"6:45\""), ("Ebb\t", "Ebb")]
    {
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
    crate::compat::assert_rows(
        &["codex", "skills-cli", "adk", "skillgate"],
        &[(text.clone(), "~+++")],
    );
    let long = text.replace("Reads", &"a".repeat(1000));
    for (text, arguments) in [(&text, ""), (&long, "--target codex")] {
        let project = Project::new(&[(SKILL, text)]);
        let left =
            project.run(&format!("check --json --fix --unsafe-fixes {arguments}")).findings();
        assert_eq!((left.len(), left[0].ends_with("info")), (1, arguments.is_empty()));
        assert_eq!(project.read(SKILL), *text);
    }
}

#[test]
fn a_blank_line_after_the_opening_fence_is_no_sign_of_a_formatter() {
    let fields = "name: tides\ndescription: Reads tide tables.\n";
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
    let fields = "name: tides\ndescription: Reads tide tables.\n";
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
    let cases = [(described("1.0"), "~+"), (described("1.50"), "~~")];
    crate::compat::assert_rows(&["claude-code", "hermes"], &cases);
}
