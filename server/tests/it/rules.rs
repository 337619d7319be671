//! What each rule marks, and where it stays quiet.

use crate::support::{SKILL, TABLES, findings, findings_in, frontmatter, named_skill, skill};

const NONE: [&str; 0] = [];
const CLAUDE: &str = ".claude/skills/tides/SKILL.md";

fn in_fields(fields: &str) -> Vec<String> {
    findings(&skill(fields, ""))
}

fn in_body(body: &str) -> Vec<String> {
    findings_in(&[(SKILL, &skill("", &format!("Use `references/tables.md`.\n\n{body}\n"))), TABLES])
}

fn configured(config: &str, text: &str) -> Vec<String> {
    findings_in(&[(SKILL, text), ("skill-lsp.toml", config)])
}

#[test]
fn valid_frontmatter_is_quiet() {
    for fields in [
        "",
        "license: CeCILL FREE SOFTWARE LICENSE AGREEMENT",
        "compatibility: >-\n  Needs git: any\n  version # really",
        "metadata:",
        "metadata: {a: b, on: off}",
        "allowed-tools: Bash(git add *, git mv *) BrandNewTool",
        "allowed-tools: []",
        "license: MIT # a comment",
        "license: \"a --\\\n  b\"",
    ] {
        assert_eq!(in_fields(fields), NONE, "{fields}");
    }
    assert_eq!(findings("---\rname: tides\rdescription: Old line ends.\r---\r# Tides\r"), NONE);
}

#[test]
fn framing_faults_have_one_finding_each() {
    let fields = "name: tides\ndescription: Reads tides.\n";
    assert_eq!(findings(""), ["missing-frontmatter error: "]);
    assert_eq!(
        findings("# Tides\n\n---\n\nA rule.\n\n---\n"),
        ["missing-frontmatter error: # Tides"]
    );
    assert_eq!(findings(&format!("{fields}---\n")), ["missing-frontmatter error: name: tides"]);
    assert_eq!(findings(&format!("\n---\n{fields}---\n")), ["misplaced-frontmatter error: \n"]);
    assert_eq!(
        findings(&format!("<!-- c -->\n---\n{fields}---\n")),
        ["misplaced-frontmatter error: <!-- c -->"]
    );
    assert_eq!(
        findings(&format!("---\n{fields}\n# Tides\n\nSome text here.\n\n---\nMore.\n")),
        ["unclosed-frontmatter error: ---"]
    );
    assert_eq!(
        findings("---\nname: tides\ndescription: a --- b\n").first().unwrap(),
        "unclosed-frontmatter error: ---"
    );
    assert_eq!(findings(&format!("---\n{fields}---\t\n")), ["fence-whitespace warning: \t"]);
    assert_eq!(
        findings(&format!("\u{feff}---\n{fields}---\n")),
        ["byte-order-mark warning: \u{feff}---"]
    );
}

#[test]
fn a_yaml_fault_marks_its_characters_and_hides_no_other_field() {
    for (line, marked) in [
        ("description: Use when: asked", ":"),
        ("description: First line\n  then: more", ":"),
        ("description: \"Good\" text", "text"),
        ("description: `code` first", "`"),
        ("description: @someone helps", "@"),
        ("description: [a] [b]", "[a] [b]"),
        ("description: \"never closed", "\""),
        ("description: \"C:\\dir\"", "\\d"),
        ("description: First line\nand the second line", "and the second line"),
        ("description: Tidies logs.license: MIT", "license"),
        ("description:no space", ":"),
        ("description: Fine.\nmetadata:\n\ta: b", "\t"),
    ] {
        let found = findings(&frontmatter(&format!("name: tides\n{line}\ncategory: sea")));
        assert_eq!(
            found,
            [format!("yaml-syntax error: {marked}"), "unknown-field warning: category".into()],
            "{line}"
        );
    }
    assert_eq!(findings(&frontmatter("- a\n- b")), ["yaml-syntax error: - a\n- b"]);
    assert_eq!(findings(&frontmatter("name: tides\ndesc")), ["yaml-syntax error: desc"]);
}

#[test]
fn duplicates_and_comments_in_values() {
    assert_eq!(in_fields("description: Again."), ["duplicate-key error: description"]);
    assert_eq!(in_fields("metadata:\n  a: b\n  a: c"), ["duplicate-key error: a"]);
    assert_eq!(in_fields("compatibility: Fixes bug #12 now"), ["truncated-value warning: #12 now"]);
    assert_eq!(
        findings(&frontmatter("name: tides\ndescription: #1 choice")),
        ["missing-field error: #1 choice"]
    );
}

#[test]
fn required_fields_types_and_lengths() {
    assert_eq!(findings("---\n---\n"), ["missing-field error: ---"; 2]);
    assert_eq!(
        findings(&frontmatter("name:\ndescription: \" \"")),
        ["missing-field error: name", "field-length error: \" \""]
    );
    assert_eq!(
        in_fields("license: [MIT]\nmetadata: text"),
        ["field-type error: [MIT]", "field-type error: text"]
    );
    assert_eq!(in_fields("allowed-tools: {a: b}"), ["field-type error: {a: b}"]);
    let described =
        |text: &str| findings(&frontmatter(&format!("name: tides\ndescription: {text}")));
    assert_eq!(described(&"😀".repeat(1024)), NONE);
    assert_eq!(
        described(&format!("{}字 more", "😀".repeat(1024))),
        ["field-length error: 字 more"]
    );
    assert_eq!(
        described(&format!("\"{}\\\"end\"", "\\n".repeat(3) + &"a".repeat(1020))),
        ["field-length error: end"]
    );
    assert_eq!(
        described(&format!(">-\n  {}\n  {}tail", "a".repeat(1000), "b".repeat(23))),
        ["field-length error: tail"]
    );
    assert_eq!(
        in_fields(&format!("compatibility: {}xy", "a".repeat(500))),
        ["field-length error: xy"]
    );
}

#[test]
fn names() {
    let named = |folder: &str, name: &str| {
        findings_in(&[(&format!("skills/{folder}/SKILL.md"), &named_skill(name, "", ""))])
    };
    for name in ["Tides", "ti_des", "ti--des", "tides-", "ti des"] {
        assert_eq!(named("tides", name), [format!("invalid-name error: {name}")]);
    }
    assert_eq!(named("tides", "waves"), ["name-mismatch error: waves"]);
    assert_eq!(named("tides", &"a".repeat(65)), ["field-length error: a"]);
    assert_eq!(named("mare\u{301}e", "marée"), ["invalid-name warning: marée"]);
    assert_eq!(named("2024", "2024"), ["field-type error: 2024"]);
}

#[test]
fn only_siblings_are_duplicates() {
    let text = skill("", "");
    assert_eq!(findings_in(&[(SKILL, &text), (CLAUDE, &text)]), NONE);
    assert_eq!(
        findings_in(&[
            (SKILL, &text),
            ("skills/waves/SKILL.md", &text.replace("tables", "charts"))
        ]),
        [
            "duplicate-name error: tides",
            "duplicate-name error: tides",
            "name-mismatch error: tides"
        ]
    );
}

#[test]
fn keys_outside_the_specification() {
    assert_eq!(
        findings(&frontmatter("Name: tides\ndescripton: Reads.")),
        ["misspelled-field warning: Name", "misspelled-field warning: descripton"]
    );
    assert_eq!(in_fields("user-invokable: true"), ["misspelled-field warning: user-invokable"]);
    for key in ["mode", "tools", "content", "agents", "description_zh", "Name"] {
        assert_eq!(in_fields(&format!("{key}: x")), [format!("unknown-field warning: {key}")]);
    }
    assert_eq!(
        in_fields("disable-model-invocation: true"),
        ["client-field info: disable-model-invocation"]
    );
    assert_eq!(in_fields("metadata:\n  openclaw: {os: [linux]}"), ["client-field info: openclaw"]);
    assert_eq!(
        in_fields("metadata:\n  a: 2026-01-31\n  b: [x]"),
        ["metadata-value warning: 2026-01-31", "metadata-value warning: [x]"]
    );
}

#[test]
fn targets_come_from_the_place_or_the_config() {
    let text = skill("model: inherit\neffort: hihg", "");
    assert_eq!(findings_in(&[(CLAUDE, &text)]), ["client-field-value warning: hihg"]);
    assert_eq!(
        findings_in(&[(SKILL, &text), (".claude-plugin/plugin.json", "{}")]),
        ["client-field-value warning: hihg"]
    );
    assert_eq!(
        configured("targets = [\"codex\"]", &text),
        ["client-field info: model", "client-field info: effort"]
    );
    assert_eq!(
        configured("targets = [\"claude-ai\"]", &skill("category: sea", "")),
        ["client-rejects error: category"]
    );
}

#[test]
fn a_guard_that_a_target_ignores_is_pointed_out() {
    let text = skill("disable-model-invocation: true", "");
    let codex = ("skill-lsp.toml", "targets = [\"claude-code\", \"codex\"]");
    assert_eq!(
        findings_in(&[(SKILL, &text), codex]),
        ["client-degrades warning: disable-model-invocation"]
    );
    let policy =
        ("skills/tides/agents/openai.yaml", "policy:\n  allow_implicit_invocation: false\n");
    assert_eq!(
        findings_in(&[(SKILL, &text), codex, policy]),
        ["client-field info: disable-model-invocation"]
    );
}

#[test]
fn missing_files_by_tier() {
    for (body, expected) in [
        ("[a](references/gone.md)", "warning: references/gone.md"),
        ("![a](assets/gone%20now.png)", "warning: assets/gone%20now.png"),
        ("[a][b]\n\n[b]: ../gone/SKILL.md", "warning: ../gone/SKILL.md"),
        ("See `references/gone.md`.", "warning: references/gone.md"),
        ("- **references/gone.md**: details", "warning: references/gone.md"),
        ("| a | b |\n|---|---|\n| x | `references/gone.md` |", "warning: references/gone.md"),
        ("```sh\n${CLAUDE_SKILL_DIR}/gone.sh\n```", "warning: gone.sh"),
        ("[a](references\\tables.md)", "warning: references\\tables.md"),
        ("[a](gone.md)", "info: gone.md"),
        ("Load `assets/gone.css`.", "info: assets/gone.css"),
        ("Run `scripts/gone.py` first.", "hint: scripts/gone.py"),
        (
            "```\nnode .claude/skills/tides/scripts/gone.js\n```",
            "hint: .claude/skills/tides/scripts/gone.js",
        ),
        ("```sh\npython3 scripts/gone.py\n```", "hint: scripts/gone.py"),
    ] {
        assert_eq!(in_body(body), [format!("broken-reference {expected}")], "{body}");
    }
}

#[test]
fn paths_that_are_not_the_skills_own_are_left_alone() {
    for body in [
        "[a](https://example.com/a.md) [b](/abs.md) [c](link) [d](mailto:a@b.c) [e](references/{topic}.md)",
        "`[a](references/gone.md)`",
        "```md\n[a](references/gone.md)\n```",
        "Edit `src/main.py` and `package.json`.",
        "Split it up, e.g. see `references/tax.md`.",
        "Save notes and read `references/log.md`.",
        "If it exists, read `references/local.md`.",
        "Read the lint skill's `references/codes.md`.",
        "See `references/stepN.md` or `references/*.md`.",
        "Read the README.md and skill.md files.",
        "[up](references/../references/tables.md?raw=1#heights) and [dir](references/)",
    ] {
        assert_eq!(in_body(body), NONE, "{body}");
    }
    assert_eq!(
        findings_in(&[
            (SKILL, &skill("", "See `references/shared.md`.")),
            ("references/shared.md", "")
        ]),
        NONE
    );
    assert_eq!(
        configured("ignore-references = [\"assets/out/**\"]", &skill("", "[a](assets/out/a.md)")),
        NONE
    );
}

#[test]
fn case_anchors_and_the_way_out() {
    assert_eq!(
        in_body("[a](References/Tables.md)"),
        ["reference-case warning: References/Tables.md"]
    );
    assert_eq!(
        in_body(
            "# Über uns!\n\n<a id=\"x\"></a> [a](#%C3%BCber-uns) [b](#x) [c](references/tables.md#Heights)"
        ),
        NONE
    );
    assert_eq!(in_body("[a](references/tables.md#height)"), ["broken-anchor info: height"]);
    let form = ("skills/tides/Templates/a.md", "[a](#none)");
    assert_eq!(findings_in(&[(SKILL, &skill("", "[a](Templates/a.md)")), form]), NONE);
    let outward = skill("", "[a](../../shared.md)");
    assert_eq!(
        findings_in(&[(SKILL, &outward), ("shared.md", "")]),
        ["reference-outside-skill warning: ../../shared.md"]
    );
    assert_eq!(
        findings_in(&[(SKILL, &outward), ("shared.md", ""), (".claude-plugin/plugin.json", "{}")]),
        ["reference-outside-skill info: ../../shared.md"]
    );
}

#[test]
fn a_folder_a_glob_or_a_script_reaches_a_file() {
    for body in [
        "See `references/`.",
        "Pick from `references/*.md`.",
        "Open references/<topic>.md",
        "Run it.",
    ] {
        let script = (
            "skills/tides/scripts/run.py",
            if body == "Run it." { "open('tables.md')" } else { "" },
        );
        assert_eq!(findings_in(&[(SKILL, &skill("", body)), TABLES, script]), NONE, "{body}");
    }
    assert_eq!(
        findings_in(&[(SKILL, &skill("", "")), ("skills/tides/references/a.csv", "")]),
        ["unreferenced-file hint: "]
    );
    let notes = ("skills/tides/references/notes.md", "Import `./${name}.md`.");
    assert_eq!(
        findings_in(&[(SKILL, &skill("", "`references/notes.md`")), notes, TABLES]),
        ["unreferenced-file hint: # Tables"]
    );
}

#[test]
fn size() {
    assert_eq!(findings(&skill("", &"x\n".repeat(496))), NONE);
    assert_eq!(
        findings(&skill("", &("x\n".repeat(496) + "excess"))),
        ["body-size warning: excess"]
    );
    assert!(
        findings(&skill("", &format!("{}\n", "word ".repeat(100)).repeat(60)))[0]
            .starts_with("body-size info")
    );
}

#[test]
fn hidden_characters() {
    assert_eq!(
        in_body("🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f} 👩‍👩‍👧 \u{2067}שלום\u{2069}"),
        NONE
    );
    assert_eq!(
        in_body("a\u{202e}cba\u{202c}d"),
        ["hidden-characters warning: \u{202e}cba\u{202c}"]
    );
    assert_eq!(
        in_body("🏴\u{e0052}\u{e004d}\u{e007f}"),
        ["hidden-characters warning: \u{e0052}\u{e004d}\u{e007f}"]
    );
}

#[test]
fn mentions() {
    let beside = |body: &str| {
        findings_in(&[
            (SKILL, &skill("", body)),
            ("skills/berth-plans/SKILL.md", &named_skill("berth-plans", "", "")),
        ])
    };
    assert_eq!(beside("Use $berth-plan now."), ["unknown-skill info: berth-plan"]);
    assert_eq!(
        beside(
            "/berth-plans, /tmp, /api/berth-plan, $HOME, GET /berth-plan, /berth-plan.md, /other:berth-plan"
        ),
        NONE
    );
}

#[test]
fn substitutions() {
    let claude = |fields: &str, body: &str| findings_in(&[(CLAUDE, &skill(fields, body))]);
    assert_eq!(
        claude("", "It is $5/month.\n\n```sql\nWHERE id = $1\n```"),
        ["accidental-substitution warning: $5", "accidental-substitution warning: $1"]
    );
    assert_eq!(claude("", "Type `go !` and then `stop`."), ["accidental-substitution warning: !`"]);
    assert_eq!(
        claude(
            "",
            "$1.00, $1,000, $1k, ${1}, \\$2/month, `awk '{print $1}'`. Status: !`git status`"
        ),
        NONE
    );
    assert_eq!(claude("argument-hint: a port", "`port=$0`"), NONE);
    assert_eq!(claude("", "Look up $0, with `port=$0`."), NONE);
    assert_eq!(findings(&skill("", "It is $5/month.")), NONE);
    assert_eq!(
        claude(
            "arguments: [harbour]",
            "$harbor ${CLAUDE_SKILLS_DIR} $CLAUDE_CONFIG_DIR `$args` $ARGUMENTS[0]"
        ),
        [
            "misspelled-variable warning: $harbor",
            "misspelled-variable warning: ${CLAUDE_SKILLS_DIR}"
        ]
    );
}

#[test]
fn openai_yaml() {
    let check = |text: &str| {
        findings_in(&[
            (SKILL, &skill("", "")),
            ("skills/tides/agents/openai.yaml", text),
            ("skills/tides/assets/icon.svg", ""),
        ])
    };
    assert_eq!(
        check(
            "interface:\n  icon_small: ./assets/icon.svg\n  brand_color: \"#00AAFF\"\nextra: 1\n"
        ),
        NONE
    );
    for (text, marked) in [
        ("policy:\n  products: [codex, vim]", "vim"),
        ("policy:\n  allow_implicit_invocation: \"false\"", "\"false\""),
        ("interface:\n  icon_small: assets/icons.svg", "assets/icons.svg"),
        ("interface:\n  icon_large: icon.svg", "icon.svg"),
        ("interface:\n  brand_color: #00AAFF", "#00AAFF"),
        ("interface:\n  default_prompt: Do this: now", ":"),
        ("dependencies:\n  tools:\n    - type: mcp", "type"),
    ] {
        assert_eq!(check(text), [format!("invalid-openai-yaml warning: {marked}")]);
    }
}

#[test]
fn suppressions_cover_their_line_and_the_next() {
    assert_eq!(
        in_fields("# skill-lsp: ignore unknown-field\na: b\nc: d"),
        ["unknown-field warning: c"]
    );
    assert_eq!(in_fields("a: b # skill-lsp: ignore skill-optional-fields -- ours"), NONE);
    assert_eq!(
        findings(&skill("a: b", "<!-- skill-lsp: ignore-file body-size, unknown-field -->")),
        NONE
    );
    assert_eq!(
        findings(&skill(
            "a: b",
            "`<!-- skill-lsp: ignore-file unknown-field -->`\n# skill-lsp: ignore-file unknown-field"
        )),
        ["unknown-field warning: a"]
    );
}

#[test]
fn levels_come_from_overrides_then_rules_then_strict() {
    let text = skill("risk: low", "");
    assert_eq!(configured("allowed-fields = [\"risk\"]", &text), NONE);
    assert_eq!(configured("exclude = [\"skills/ti*\"]", &text), NONE);
    assert_eq!(configured("strict = true", &text), ["unknown-field error: risk"]);
    assert_eq!(
        configured("strict = true\n[rules]\nskill-optional-fields = \"hint\"", &text),
        ["unknown-field hint: risk"]
    );
    let overridden = "[rules]\nunknown-field = \"off\"\n[[overrides]]\npaths = [\"skills/t*/**\"]\nrules = { unknown-field = \"info\" }";
    assert_eq!(configured(overridden, &text), ["unknown-field info: risk"]);
}

#[test]
fn a_wrong_config_is_marked_at_its_place() {
    for (config, marked) in [
        ("strct = true", "strct"),
        ("strict = \"yes\"", "\"yes\""),
        ("[rules]\nbody-sise = \"off\"", "body-sise"),
        ("[rules]\nbody-size = \"warn\"", "\"warn\""),
    ] {
        assert_eq!(
            findings_in(&[("skill-lsp.toml", config)]),
            [format!("invalid-config error: {marked}")]
        );
    }
}

#[test]
fn a_variable_of_a_program_is_not_the_skills_folder() {
    let found = |code: &str| findings_in(&[(SKILL, &skill("", &format!("```{code}\n```\n")))]);
    assert_eq!(found("python\nopen(f\"{baseDir}/out.txt\")"), [""; 0]);
    assert_eq!(found("js\nopen(`${baseDir}/out.txt`)"), [""; 0]);
    assert_eq!(found("python\nopen(\"{baseDir}/out.txt\")"), ["broken-reference warning: out.txt"]);
}
