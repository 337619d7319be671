//! Manifests, and what only a plugin's skill can get wrong.

use serde_json::{Value, json};

use crate::tests::support::{
    BARE_PLUGIN, CLAUDE_SKILL, MARKETPLACE, NONE, PLUGIN, SKILL, findings_in, named_skill, skill,
    snapshot_messages,
};

const SCRIPT: (&str, &str) = ("skills/tides/scripts/ebb.sh", "echo low\n");

fn with_skill(files: &[(&str, &str)]) -> Vec<String> {
    let text = skill("", "");
    findings_in(&[&[(SKILL, text.as_str())], files].concat())
}

/// A marketplace whose one entry is the repository itself, with these keys too.
fn marketplace(more: Value) -> String {
    let mut entry = json!({ "name": "sea", "source": "./", "description": "Tides." });
    entry.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    format!(
        "{:#}",
        json!({ "name": "harbour", "owner": { "name": "Harbour" }, "plugins": [entry] })
    )
}

fn in_plugin(fields: &str, body: &str) -> Vec<String> {
    let agent = ("agents/pilot.md", "---\nname: pilot\ndescription: Steers.\n---\n");
    let mut found =
        findings_in(&[(SKILL, &skill(fields, body)), (PLUGIN, BARE_PLUGIN), SCRIPT, agent]);
    found.retain(|finding| !finding.starts_with("unreferenced-file"));
    found
}

#[test]
fn a_fault_in_a_plugins_manifest_is_marked_once_at_the_level_of_its_clients() {
    snapshot_messages!();
    for (text, expected) in [
        (r#"{ "name": "sea", }"#, "invalid-manifest warning: ,"),
        ("[]", "invalid-manifest warning: ["),
        (r#"{ "version": "1" }"#, "invalid-manifest warning: {"),
        (r#"{ "Name": "sea" }"#, "invalid-manifest warning: Name"),
        (r#"{ "name": "open sea" }"#, "invalid-manifest warning: open sea"),
        (r#"{ "name": "sea", "version": 1.0 }"#, "invalid-manifest warning: 1.0"),
        (r#"{ "name": "sea", "skils": "./skills" }"#, "invalid-manifest warning: skils"),
        (r#"{ "name": "sea", "skills": [{ "path": "./skills" }] }"#, "invalid-manifest warning: {"),
        (r#"{ "name": "sea", "agents": "./agents" }"#, "invalid-manifest warning: ./agents"),
        (r#"{ "name": "sea", "hooks": "hooks.json" }"#, "invalid-manifest warning: hooks.json"),
        (r#"{ "name": "sea", "keywords": "tide" }"#, "invalid-manifest info: tide"),
        (r#"{ "name": "sea", "author": "Harbour" }"#, "invalid-manifest hint: Harbour"),
        ("\u{feff}{ \"name\": \"sea\" }", r#"invalid-manifest info: { "name": "sea" }"#),
    ] {
        assert_eq!(with_skill(&[(PLUGIN, text)]), [expected]);
    }
    let keywords = (PLUGIN, r#"{ "name": "sea", "keywords": "tide" }"#);
    let for_client =
        |id: &str| with_skill(&[keywords, ("skill-lsp.toml", &format!("targets = [\"{id}\"]"))]);
    assert_eq!(for_client("codex"), ["invalid-manifest error: tide"]);
    assert_eq!(for_client("claude-code"), NONE);
    assert_eq!(
        with_skill(&[(PLUGIN, r#"{ "name": "sea", "category": 1, "capabilities": [] }"#)]),
        NONE
    );
}

#[test]
fn the_other_kinds_of_manifest_are_checked() {
    snapshot_messages!();
    let portable = |more: &str| {
        format!(
            r#"{{ "$schema": "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json", {more} }}"#
        )
    };
    for (path, text, expected) in [
        ("plugin.json", portable(r#""name": "Sea""#), "invalid-manifest warning: Sea"),
        (
            "plugin.json",
            portable(r#""name": "sea", "author": { "team": "a" }"#),
            "invalid-manifest warning: team",
        ),
        (
            ".codex-plugin/plugin.json",
            r#"{ "skills": "skills" }"#.into(),
            "broken-manifest-path warning: skills",
        ),
        (".github/plugin/plugin.json", r#"{ "skills": 1 }"#.into(), "invalid-manifest warning: 1"),
        ("gemini-extension.json", r#"{ "name": "sea" }"#.into(), "invalid-manifest warning: {"),
    ] {
        assert_eq!(with_skill(&[(path, &text)]), [expected]);
    }
    let long =
        skill("", &"Count the minutes between two high waters, and note them down.\n".repeat(130));
    let found = findings_in(&[
        (SKILL, &long),
        ("plugin.json", &portable(r#""name": "sea""#)),
        ("skill-lsp.toml", "targets = [\"codex\"]"),
    ]);
    assert_eq!(super::rule_levels(found), ["client-degrades warning"]);
}

#[test]
fn an_entry_is_held_against_its_plugin() {
    snapshot_messages!();
    let manifest = (PLUGIN, r#"{ "name": "sea", "version": "1.0.0" }"#);
    for (more, expected) in [
        (json!({ "version": "2.0.0" }), "conflicting-manifests warning: 2.0.0"),
        (
            json!({ "strict": false, "skills": ["./skills"] }),
            "conflicting-manifests warning: false",
        ),
        (json!({ "name": "ocean" }), "conflicting-manifests info: ocean"),
        (json!({ "author": "Ada" }), "invalid-manifest warning: Ada"),
        (json!({ "repository": "harbour/sea" }), "invalid-manifest info: harbour/sea"),
        (json!({ "source": "./skills" }), "broken-manifest-path warning: ./skills"),
        (json!({ "source": "skills/tides" }), "broken-manifest-path warning: skills/tides"),
        (
            json!({ "source": "https://example.org/sea.git" }),
            "broken-manifest-path warning: https://example.org/sea.git",
        ),
        (json!({ "source": { "source": "github" } }), "invalid-manifest warning: {"),
    ] {
        assert_eq!(with_skill(&[(MARKETPLACE, &marketplace(more)), manifest]), [expected]);
    }
    for more in [
        json!({ "version": "1.0.0", "strict": false }),
        json!({ "source": { "source": "github", "repo": "a/b" } }),
    ] {
        assert_eq!(with_skill(&[(MARKETPLACE, &marketplace(more)), manifest]), NONE);
    }
}

#[test]
fn a_skill_that_its_plugin_does_not_ship() {
    snapshot_messages!();
    let waves = named_skill("waves", "", "");
    let grouped = ("skills/sea/waves/SKILL.md", waves.as_str());
    assert_eq!(with_skill(&[grouped, (PLUGIN, BARE_PLUGIN)]), ["unshipped-skill info: ---"]);
    assert_eq!(
        with_skill(&[grouped, (PLUGIN, r#"{ "name": "sea", "skills": "./skills/sea" }"#)]),
        NONE
    );
    let selection = marketplace(json!({ "skills": ["./skills/sea/waves"] }));
    assert_eq!(with_skill(&[grouped, (MARKETPLACE, &selection)]), ["unshipped-skill info: ---"]);
    let sample = ("docs/samples/waves/SKILL.md", waves.as_str());
    assert_eq!(with_skill(&[sample, (PLUGIN, BARE_PLUGIN)]), NONE);
    let command = ("commands/tides.md", "---\ndescription: Starts the skill.\n---\n");
    assert_eq!(with_skill(&[command, (PLUGIN, BARE_PLUGIN)]), ["unshipped-skill warning: ---"]);
}

#[test]
fn a_variable_must_have_a_form_that_is_replaced_where_it_stands() {
    snapshot_messages!();
    let run = |folder: &str| format!("Run `sh {folder}/skills/tides/scripts/ebb.sh`.");
    assert_eq!(in_plugin("", &run("${CLAUDE_PLUGIN_ROOT}")), NONE);
    for form in ["$CLAUDE_PLUGIN_ROOT", "${CLAUDE_PLUGIN_ROOT:-${HOME}/sea}"] {
        assert_eq!(in_plugin("", &run(form)), [format!("unreplaced-variable warning: {form}")]);
    }
    assert_eq!(in_plugin("", "```markdown\nRead ${CLAUDE_PLUGIN_ROOT}/tasks/first.md\n```"), NONE);
    assert_eq!(in_plugin("", "A hook can run `$CLAUDE_PLUGIN_ROOT/hooks/lint.sh`."), NONE);
    assert_eq!(
        in_plugin("", "Run `sh ${CLAUDE_PLUGIN_ROOT}/scripts/ebb.sh`."),
        ["broken-reference warning: scripts/ebb.sh"]
    );
    let outside = skill("", "Run `sh ${CLAUDE_PLUGIN_ROOT}/ebb.sh`.");
    assert_eq!(
        findings_in(&[(CLAUDE_SKILL, &outside)]),
        ["unreplaced-variable warning: ${CLAUDE_PLUGIN_ROOT}"]
    );
    assert_eq!(findings_in(&[(SKILL, &outside)]), NONE);

    let hook = |path: &str| {
        format!(
            "hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: sh {path}"
        )
    };
    assert_eq!(in_plugin(&hook("$CLAUDE_PLUGIN_ROOT/skills/tides/scripts/ebb.sh"), ""), NONE);
    assert_eq!(
        in_plugin(&hook("${CLAUDE_PLUGIN_ROOT}/gone.sh"), ""),
        ["broken-reference warning: gone.sh"]
    );
    assert_eq!(
        in_plugin(&hook("${CLAUDE_SKILL_DIR}/scripts/ebb.sh"), ""),
        ["unreplaced-variable warning: ${CLAUDE_SKILL_DIR}"]
    );
}

#[test]
fn an_injected_command_must_be_able_to_run() {
    snapshot_messages!();
    const SCRIPT_RUN: &str = "sh ${CLAUDE_SKILL_DIR}/scripts/ebb.sh";
    for (tools, command, marked) in [
        ("Bash(sh *)", SCRIPT_RUN, None),
        ("Bash(sh ${CLAUDE_SKILL_DIR}/scripts/*)", SCRIPT_RUN, None),
        ("Bash(git *)", SCRIPT_RUN, Some(SCRIPT_RUN)),
        ("Bash", "sh ./scripts/ebb.sh", Some("./scripts/ebb.sh")),
        ("Bash", "cd ${CLAUDE_SKILL_DIR} && sh scripts/ebb.sh", None),
        ("Bash(echo *)", "echo \"$PORT\"", Some("$PORT")),
        ("Bash(echo *)", "echo $(date)", Some("$(")),
        ("Bash", "echo $PORT", None),
        ("Read", "echo '$PORT' $HOME $ARGUMENTS ${CLAUDE_SESSION_ID}", None),
        ("Read", "node --version", None),
    ] {
        let found = in_plugin(&format!("allowed-tools: {tools}"), &format!("Now: !`{command}`"));
        assert_eq!(
            found,
            Vec::from_iter(marked.map(|text| format!("failing-command warning: {text}"))),
            "{command}"
        );
    }
    for body in [format!("```!\n{SCRIPT_RUN}\n```"), format!("```md\nNow: !`{SCRIPT_RUN}`\n```")] {
        assert_eq!(in_plugin("", &body), [format!("failing-command warning: {SCRIPT_RUN}")]);
    }
    let settings =
        (".claude/settings.json", r#"{ "permissions": { "allow": ["Bash(python3:*)"] } }"#);
    assert_eq!(
        findings_in(&[(CLAUDE_SKILL, &skill("", "Now: !`python3 -m tides`")), settings]),
        NONE
    );
}

#[test]
fn a_fork_names_its_plugins_agent_in_full() {
    snapshot_messages!();
    let fork = |agent: &str| in_plugin(&format!("context: fork\nagent: {agent}"), "");
    for known in ["sea:pilot", "Explore", "other:pilot", "navigator"] {
        assert_eq!(fork(known), NONE);
    }
    for unknown in ["pilot", "sea:pliot"] {
        assert_eq!(fork(unknown), [format!("unknown-agent warning: {unknown}")]);
    }
    assert_eq!(in_plugin("context: inline", ""), NONE);
}
