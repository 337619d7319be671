//! The rules that apply only when a client is a target.

use super::configured;
use crate::tests::support::BARE_PLUGIN;
use crate::tests::support::{
    CLAUDE_SKILL, FOR_CLAUDE, NONE, SKILL, findings, findings_in, skill, snapshot_messages,
};

#[test]
fn targets_come_from_the_location_or_the_config() {
    snapshot_messages!();
    let text = skill("model: inherit\neffort: hihg", "");
    assert_eq!(findings_in(&[(CLAUDE_SKILL, &text)]), ["client-field-value warning: hihg"]);
    assert_eq!(
        findings_in(&[(SKILL, &text), (".claude-plugin/plugin.json", BARE_PLUGIN)]),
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
    snapshot_messages!();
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
fn substitutions() {
    snapshot_messages!();
    let claude = |fields: &str, body: &str| findings_in(&[(CLAUDE_SKILL, &skill(fields, body))]);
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
    snapshot_messages!();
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
fn fields_that_cancel_out_or_do_nothing() {
    snapshot_messages!();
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
fn a_scripts_own_path_is_reported() {
    snapshot_messages!();
    let text = skill("argument-hint: a port", "```sh\ncd \"$(dirname \"$0\")\"\nport=$0\n```");
    assert_eq!(findings_in(&[(SKILL, &text), FOR_CLAUDE]), ["accidental-substitution warning: $0"]);
}

#[test]
fn a_variable_of_a_program_degrades_no_client() {
    snapshot_messages!();
    for program in ["Write `${baseDir}/x`.", "```python\nf\"{baseDir}/out.txt\"\n```"] {
        let found = findings_in(&[(SKILL, &skill("", program)), FOR_CLAUDE]).join("; ");
        assert!(!found.contains("client-degrades"), "{found}");
    }
}
