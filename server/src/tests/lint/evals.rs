//! The rules about eval files.

use crate::tests::support::{NONE, SKILL, findings_in, skill, snapshot_messages};

fn file(name: &str, text: &str) -> Vec<String> {
    let beside =
        [("skills/tides/evals/goldens/a.txt", ""), ("skills/tides/evals/files/in.csv", "")];
    findings_in(&[
        (SKILL, &skill("", "")),
        (&format!("skills/tides/evals/{name}"), text),
        beside[0],
        beside[1],
    ])
}

/// A pack with a sound pinned case, and one more with these keys.
fn case(keys: &str) -> Vec<String> {
    file(
        "cases.yaml",
        &format!(
            "skill: tides\ncases:\n  - {{ id: first, prompt: Go, status: pinned }}\n  - id: second\n    prompt: Go\n    {}\n",
            keys.replace('\n', "\n    ")
        ),
    )
}

#[test]
fn goldens_must_exist_only_where_they_are_compared() {
    snapshot_messages!();
    let golden = "golden: { output_path: o, path: evals/goldens/gone.txt }";
    assert_eq!(
        case(&format!("status: pinned\n{golden}")),
        ["eval-missing-file error: evals/goldens/gone.txt"]
    );
    for exemption in [
        "status: draft",
        "status: pinned\noutput_optional: \"y\"",
        "status: pinned\nshould_trigger: no",
        "status: pinned\ninput: { needs_upload: true }",
    ] {
        assert_eq!(case(&format!("{exemption}\n{golden}")), NONE, "{exemption}");
    }
    assert_eq!(
        case("golden: { output_path: o, path: evals/files/in.csv }"),
        ["eval-missing-file error: evals/files/in.csv"]
    );
}

#[test]
fn fixtures_must_exist_for_drafts_too() {
    snapshot_messages!();
    assert_eq!(case("input: { files: [{ src: evals/files/in.csv, dest: in.csv }] }"), NONE);
    assert_eq!(
        case("input: { files: [{ src: evals/files/In.csv, dest: in.csv }] }"),
        ["eval-missing-file error: evals/files/In.csv"]
    );
    assert_eq!(case("input: { needs_upload: true, files: [{ src: gone, dest: a }] }"), NONE);
}

#[test]
fn the_schema_is_checked_to_its_leaves() {
    snapshot_messages!();
    for (keys, expected) in [
        ("budgets: { max_steps: 0 }", "eval-schema error: 0"),
        ("golden: { path: evals/goldens/a.txt }", "eval-schema error: golden"),
        ("should_triger: false", "eval-schema warning: should_triger"),
        (
            "judge: { extra_questions: [{ id: q, type: essay, ask: Why }] }",
            "eval-schema error: essay",
        ),
        (
            "judge: { extra_questions: [{ id: q, type: choice, ask: Why }] }",
            "eval-schema warning: choice",
        ),
        ("contains: a: b", "eval-schema error: :"),
    ] {
        assert_eq!(case(keys), [expected]);
    }
    assert_eq!(case("notes: ours\njudge: { on_fail: { tone: Warn only } }"), NONE);
    assert_eq!(
        file("cases.yaml", "schema: 2\nskill: tides\ncases: []\n"),
        ["eval-schema error: 2", "eval-nothing-pinned info: cases"]
    );
}

#[test]
fn files_of_other_tools_are_left_alone() {
    for (name, text) in [
        ("cases.yaml", "- input: a\n  expected: b\n"),
        ("cases.yaml", "cases:\n  - name: a\n    vars: {}\n"),
        ("cases.yaml", ""),
        ("evals.json", "[{ \"id\": 1 }, { \"id\": 1 }]"),
        ("evals.json", "{ \"tests\": [] }"),
        ("evals.json", ""),
    ] {
        assert_eq!(file(name, text), NONE, "{text}");
    }
}

#[test]
fn the_specifications_eval_file() {
    snapshot_messages!();
    let evals = |name: &str, second: &str| {
        file(
            "evals.json",
            &format!(
                "{{\n\t\"skill_name\": \"{name}\",\n\t\"evals\": [{{ \"id\": 1, \"files\": [\"files/in.csv\"] }}, {second}]\n}}"
            ),
        )
    };
    assert_eq!(
        evals(
            "tides",
            "{ \"id\": 2, \"prompt\": \"\\ud83d\\ude00\", \"files\": [\"evals/files/in.csv\", { \"path\": \"x\" }] }"
        ),
        NONE
    );
    assert_eq!(
        evals("waves", "{ \"id\": 1 }"),
        ["eval-skill-name warning: \"waves\"", "eval-duplicate-id warning: 1"]
    );
    assert_eq!(
        evals("tides", "{ \"files\": [\"evals/files/gone.csv\"] }"),
        ["eval-missing-file warning: \"evals/files/gone.csv\""]
    );
    assert_eq!(evals("tides", ""), ["eval-schema warning: ]"]);
}

#[test]
fn a_typo_in_the_keys_of_evals_json() {
    snapshot_messages!();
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
