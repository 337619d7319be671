//! Slips of a first skill, references wherever an agent reads them, and lists of skills.

use crate::lint::Applicability::{Safe, Unsafe};
use crate::tests::support::{
    NONE, SKILL, TABLES, all_findings_in, described, findings, findings_in, fixed, named_skill,
    skill, snapshot_messages, with_fields,
};

#[test]
fn a_skill_from_a_chat_loses_its_fence_and_the_chatter() {
    snapshot_messages!();
    let clean = skill("", "# Tides\n\n```sh\nls\n```\n\n```\nlow\n```\n\n## End\n");
    let (front, body) = clean.split_at(clean.find("# Tides").unwrap());
    for pasted in [
        format!("````markdown\n{clean}````\n"),
        format!("Here it is:\n\n```md\n{clean}```\n\nTell me what to change.\n"),
        format!("Sure!\n```\n{clean}```"),
        format!("```markdown\n{clean}"),
        format!("## SKILL.md\n\n```md title=\"a\"\n# skills/tides/SKILL.md\n{clean}```\n"),
        format!("```yaml\n{front}```\n{body}"),
    ] {
        let found = findings(&pasted);
        assert!(
            found.len() == 1 && found[0].starts_with("misplaced-frontmatter error: ```"),
            "{found:?}"
        );
        assert_eq!((fixed(&pasted, Safe), fixed(&pasted, Unsafe)), (pasted, clean.clone()));
    }
    for more in ["\n## More\n\nNo chatter.\n", "\n1. Look.\n", "\nThe script:\n\n```\nls\n```\n"] {
        assert_eq!(fixed(&format!("```md\n{clean}```\n{more}"), Unsafe), clean.clone() + more);
    }
    let example = format!("# Making skills\n\n```yaml\n{front}```\n");
    assert_eq!(findings(&example), ["missing-frontmatter error: # Making skills"]);
}

#[test]
fn slips_in_the_fields_are_mended_where_they_are() {
    snapshot_messages!();
    for (slip, mended) in [
        (
            described("Reads tables.\nUse when: a boat lands."),
            described("\"Reads tables. Use when: a boat lands.\""),
        ),
        (
            described(">\n  Reads tables.\nTriggers: tide, ebb"),
            described(">\n  Reads tables.\n  Triggers: tide, ebb"),
        ),
        (with_fields("metadata: author: Ann"), with_fields("metadata:\n  author: Ann")),
        (
            with_fields("metadata: author: Ann\n    zone: north"),
            with_fields("metadata:\n    author: Ann\n    zone: north"),
        ),
        (
            with_fields("metadata:\n  author:Ann\n  zone: north"),
            with_fields("metadata:\n  author: Ann\n  zone: north"),
        ),
    ] {
        assert_eq!((findings(&slip).len(), fixed(&slip, Unsafe)), (1, mended));
    }
    for slip in ["  a", " a", "  - a"] {
        let found = findings(&with_fields(&format!("metadata:\n{slip}\n  zone: north")));
        assert_eq!(found, [format!("yaml-syntax error: {}", slip.trim())]);
    }
    assert_eq!(findings(&with_fields("allowed-tools:\n  - Read\n  -")), ["field-type error: -"]);
    let field = with_fields("Created by: Ann");
    assert_eq!(fixed(&field, Unsafe), field);
}

#[test]
fn a_moved_field_takes_all_its_comments_and_no_others() {
    for (fields, moved) in [
        (
            "ports:\n  - dover\n  # - deal\nlicense: MIT",
            "license: MIT\nmetadata:\n  # - deal\n  ports: \"dover\"",
        ),
        (
            "ports:\n- dover\n# - deal\n# Ours\nlicense: MIT",
            "# Ours\nlicense: MIT\nmetadata:\n  # - deal\n  ports: \"dover\"",
        ),
        (
            "allowed-tools:\n- Read\n# - Bash\nsea: north",
            "allowed-tools:\n- Read\n# - Bash\nmetadata:\n  sea: north",
        ),
    ] {
        let text = |fields| described(&format!(">\n  Use at sea.\n{fields}"));
        assert_eq!(fixed(&text(fields), Unsafe), text(moved));
    }
}

#[test]
fn a_typo_at_the_top_of_an_eval_file_is_reported() {
    let found = |name: &str, text| {
        findings_in(&[(SKILL, &skill("", "")), (&format!("skills/tides/evals/{name}"), text)])
    };
    assert_eq!(
        found("cases.yaml", "skil: tides\ncases:\n  - id: a\n    prompt: b\n    status: pinned\n"),
        ["eval-schema error: skil"]
    );
    assert_eq!(
        found("evals.json", r#"{"skillname": "tides", "evals": []}"#),
        ["eval-schema warning: \"skillname\""]
    );
    assert_eq!(found("evals.json", r#"{"skillName": "tides", "evals": []}"#), NONE);
}

#[test]
fn a_description_should_say_when_if_we_can_tell() {
    for (description, count) in [
        ("Reads tide tables.", 1),
        ("Reads tide tables whenever a boat lands.", 0),
        ("Reads tide tables. Triggers on ebb and flood.", 0),
        ("Reads tide tables.\ndisable-model-invocation: true", 0),
        ("Liest die Gezeiten.", 0),
        ("读取潮汐表 tide tables", 0),
    ] {
        let found = all_findings_in(&[(SKILL, &described(description))]);
        assert_eq!(
            found.iter().filter(|own| own.starts_with("missing-trigger")).count(),
            count,
            "{description}"
        );
    }
}

#[test]
fn a_reference_is_one_wherever_an_agent_reads_it() {
    snapshot_messages!();
    for (body, path) in [
        ("<steps>\nRead [it](references/moon.md).\n</steps>", "references/moon.md"),
        (
            "<steps>\n  <step n=\"1\">\n    Read `references/moon.md`.\n  </step>\n</steps>",
            "references/moon.md",
        ),
        (
            "<details>\n<summary>More</summary>\nRead [it](references/moon.md).\n</details>",
            "references/moon.md",
        ),
        ("<p>\n    <img src=\"x.png\"> See [it](references/moon.md).\n</p>", "references/moon.md"),
        ("Read [it](references/v1.2 (old).md \"Title\").", "references/v1.2 (old).md"),
        ("<steps>\n\tRead `references/moon.md`.\n</steps>", "references/moon.md"),
        ("<img alt=\"a > b\" src=\"x.png\"> [it](references/moon.md)", "references/moon.md"),
        ("Read [it](references/full moon.md#top).", "references/full moon.md"),
        ("Read `skills/tides/references/moon.md`.", "skills/tides/references/moon.md"),
    ] {
        assert_eq!(
            findings(&skill("", body)),
            [format!("broken-reference warning: {path}")],
            "{body}"
        );
    }
    for body in [
        "<!-- Read [it](references/moon.md), ${CLAUDE_SKILL_DIR}/a.md or <img src=\"assets/a.png\"> -->",
        "<steps>\n<!--\nRead [it](references/moon.md).\n-->\n</steps>",
        "<steps>\n```md\n\n[it](references/moon.md)\n```\n</steps>",
        "```sh\n# python ${CLAUDE_SKILL_DIR}/scripts/old.py\n```",
        "<steps>\n    <!--\n    [it](references/moon.md)\n\n    -->\n</steps>",
        "Call f[0](a, b.md).",
        "The array[0](see the file.md for more) is no link.",
    ] {
        assert_eq!(findings(&skill("", body)), NONE, "{body}");
    }
    let spaced =
        [(SKILL, &*skill("", "[it](references/a b.md)")), ("skills/tides/references/a b.md", "")];
    assert_eq!(findings_in(&spaced), ["broken-reference info: references/a b.md"]);
}

#[test]
fn a_script_is_the_skills_own_beside_others() {
    snapshot_messages!();
    let found = |fields, body| {
        findings_in(&[(SKILL, &skill(fields, body)), ("skills/tides/scripts/flow.py", "")])
    };
    assert_eq!(
        found("", "Run `scripts/flow.py`. Run `scripts/ebb.py`."),
        ["broken-reference warning: scripts/ebb.py"]
    );
    assert_eq!(
        found("allowed-tools: Bash(python scripts/flwo.py:*)", "Run `scripts/flow.py`."),
        ["broken-reference warning: scripts/flwo.py"]
    );
    assert_eq!(found("allowed-tools: Bash(python scripts/flow.py:*)", ""), NONE);
    assert_eq!(
        found("", "Run `python skills/tides/scripts/flow.py`."),
        ["install-path info: skills/tides/scripts/flow.py"]
    );
    assert_eq!(
        findings(&skill("", "Run `scripts/ebb.py`.")),
        ["broken-reference hint: scripts/ebb.py"]
    );
}

#[test]
fn a_listed_name_that_no_skill_has_needs_both_cues() {
    snapshot_messages!();
    let found = |body: &str| {
        findings_in(&[
            (SKILL, &skill("", body)),
            ("skills/berths/SKILL.md", &named_skill("berths", "", "")),
            ("skills/sea-charts/SKILL.md", &named_skill("sea-charts", "", "")),
        ])
    };
    let list = "- **berths**: a\n  - `jq`\n\n- `@sea-charts`\n- `knots`\n- `docs:knots`\n";
    let table = "| Need | Skill |\n|---|---|\n| `a` | `berths` |\n| `b` | `sea-charts` |\n| `c` | `knots` |\n";
    for names in [list, table] {
        assert_eq!(found(&format!("## Related skills\n\n{names}")), ["unknown-skill info: knots"]);
        assert_eq!(found(&format!("## Requirements\n\n{}", names.replace("Skill", "Tool"))), NONE);
        assert_eq!(found(&format!("## Related skills\n\n```\n{names}```")), NONE);
    }
    assert_eq!(found("## Related skills\n\n- `berths`\n- `knots`\n"), NONE);
    assert_eq!(
        found("## Related skills\n\n- `berths`\n- `sea-charts`\n- `knots`, when installed\n"),
        NONE
    );
}

#[test]
fn a_long_reference_needs_a_table_of_contents() {
    snapshot_messages!();
    let found = |top: &str, lines: usize| {
        let sections = ["Ebb", "Flood [high]", "Ebb", "Neap"]
            .map(|title| format!("## {title}\n\n{}", "Text.\n".repeat(lines)));
        let text = format!("# Tables\n\n{top}\n{}", sections.concat());
        findings_in(&[(SKILL, &skill("", "Read `references/tables.md`.")), (TABLES.0, &text)])
    };
    assert_eq!(found("", 80), ["missing-contents hint: # Tables"]);
    assert_eq!(found("", 20), NONE);
    assert_eq!(found("**Table of contents**: Ebb, Flood, Neap", 80), NONE);
}
