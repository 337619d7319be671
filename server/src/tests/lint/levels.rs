//! How settings, suppressions and the surroundings of a skill set the level of a finding.

use super::{configured, in_fields};
use crate::tests::support::{
    NONE, SKILL, TOOL, findings, findings_in, named_skill, script, skill, snapshot_messages,
};

#[test]
fn suppressions_cover_their_line_and_the_next() {
    snapshot_messages!();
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
    snapshot_messages!();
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
fn a_wrong_config_is_marked_at_the_wrong_key_or_value() {
    snapshot_messages!();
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
fn a_rule_that_is_off_or_suppressed_silences_no_other() {
    snapshot_messages!();
    let with = |rules: &str, fields: &str| {
        let config = format!("targets = ['claude-ai']\n[rules]\n{rules}");
        findings_in(&[("skill-lsp.toml", &config), (SKILL, &skill(fields, ""))])
    };
    assert_eq!(with("", "a: b"), ["client-rejects error: a"]);
    assert_eq!(with("client-rejects = 'off'", "a: b"), ["unknown-field warning: a"]);
    assert_eq!(with("unknown-field = 'off'", "a: b"), ["client-rejects error: a"]);
    assert_eq!(with("", "# skill-lsp: ignore client-rejects\na: b"), ["unknown-field warning: a"]);
    // An alias names the fault, whichever rule reports it.
    assert_eq!(with("skill-optional-fields = 'off'", "a: b"), [""; 0]);
}

#[test]
fn a_key_is_read_in_quotes_in_a_pattern_or_as_a_member() {
    snapshot_messages!();
    let text = skill("depth: 4", "");
    for (path, code, level) in [
        (TOOL, "fields['depth']", "hint"),
        ("site/load.ts", "const n = page.frontmatter?.depth", "hint"),
        (".github/workflows/ci.yml", "run: grep '^depth:' $file", "hint"),
        ("bin/list", "yq '.depth' $file", "hint"),
        ("skills/tides/scripts/own.py", "fm.get(\"depth\")", "hint"),
        ("check.sh", "grep -E '^(name|depth|other):'", "hint"),
        ("check.sh", "for key in name depth; do", "hint"),
        (".github/actions/a/action.yml", "run: yq .depth SKILL.md", "hint"),
        ("site/load.ts", "const { name, depth } = data;", "hint"),
        ("site/schema.ts", "z.object({ depth: z.number() })", "hint"),
        ("main.go", "Depth int `yaml:\"depth,omitempty\"`", "hint"),
        ("Rakefile", "fm[:depth]", "hint"),
        ("skills/skill-tester/a.py", "fields['depth']", "hint"),
        ("skills/berths/a.py", "fields['depth']", "hint"),
        (TOOL, "depth = 3 # the depth of the walk", "warning"),
        (TOOL, "tree.depth", "warning"),
        ("docs/notes.txt", "fields['depth']", "warning"),
        ("node_modules/x/index.js", "fields['depth']", "warning"),
    ] {
        let others = ["skill-tester", "berths"]
            .map(|name| (format!("skills/{name}/SKILL.md"), named_skill(name, "", "")));
        let script = script(code);
        let mut files = vec![(SKILL, text.as_str()), (path, &script)];
        files.extend(others.iter().map(|(path, text)| (path.as_str(), text.as_str())));
        let found = findings_in(&files);
        assert_eq!(found[0], format!("unknown-field {level}: depth"), "{path}: {code}");
    }
    let unrelated = findings_in(&[(SKILL, &text), (TOOL, "config['depth']")]);
    assert_eq!(unrelated, ["unknown-field warning: depth"]);
}

#[test]
fn another_skills_sample_may_be_faulty() {
    snapshot_messages!();
    let sample = ("skills/tides/assets/sample/SKILL.md", "# No frontmatter");
    assert_eq!(
        findings_in(&[(SKILL, &skill("", "")), sample]),
        ["missing-frontmatter info: # No frontmatter"]
    );
}

#[test]
fn evident_conventions_are_not_warnings() {
    snapshot_messages!();
    let part = "skills/tides/ebb/SKILL.md";
    let nested = |name| findings_in(&[(SKILL, &skill("", "")), (part, &named_skill(name, "", ""))]);
    assert_eq!(nested("tides-ebb"), ["name-mismatch info: tides-ebb"]);
    assert_eq!(nested("flood"), ["name-mismatch error: flood"]);
    let shared = |key: &str| {
        let texts = ["a", "b", "c"].map(|name| {
            (
                format!("skills/{name}/SKILL.md"),
                named_skill(name, &format!("metadata:\n  {key}: [x]"), ""),
            )
        });
        findings_in(&texts.each_ref().map(|(path, text)| (path.as_str(), text.as_str())))
    };
    assert_eq!(shared("hosts"), ["metadata-value info: [x]"; 3]);
    assert_eq!(shared("tags"), ["metadata-value warning: [x]"; 3]);
    let synced = findings_in(&[(SKILL, &skill("tags: [a]", "")), ("sync-hermes.py", &script(""))]);
    assert_eq!(synced, ["unknown-field hint: tags"]);
    let published =
        findings_in(&[(SKILL, &skill("version: 1", "")), ("skills/tides/_meta.json", "{}")]);
    assert_eq!(published[0], "unknown-field hint: version");
    let beside_block =
        findings_in(&[(SKILL, &skill("metadata:\n  openclaw: {a: b}\n  hosts: [a]", ""))]);
    assert_eq!(beside_block[1], "metadata-value info: [a]");
}

#[test]
fn a_level_does_not_bring_out_what_only_strict_mode_reports() {
    snapshot_messages!();
    let text = skill("", "See [the text](link).");
    let level = "[rules]\nbroken-reference = 'hint'";
    assert_eq!(configured(level, &text), NONE);
    assert_eq!(
        configured(&format!("strict = true\n{level}"), &text),
        ["broken-reference hint: link"]
    );
}
