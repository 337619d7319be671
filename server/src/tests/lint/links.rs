//! The rules about paths, anchors and bundled files.

use super::{configured, in_body, rule_levels};
use crate::tests::support::BARE_PLUGIN;
use crate::tests::support::{
    NONE, SCRIPT, SKILL, TABLES, findings_in, named_skill, skill, snapshot_messages,
};

#[test]
fn the_level_of_a_missing_file_follows_the_evidence() {
    snapshot_messages!();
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
fn letter_case_anchors_and_links_out_of_the_skill() {
    snapshot_messages!();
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
        findings_in(&[
            (SKILL, &outward),
            ("shared.md", ""),
            (".claude-plugin/plugin.json", BARE_PLUGIN)
        ]),
        NONE
    );
}

#[test]
fn a_folder_a_glob_or_a_script_reaches_a_file() {
    snapshot_messages!();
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
fn a_variable_of_a_program_is_not_the_skills_folder() {
    snapshot_messages!();
    let found = |code: &str| findings_in(&[(SKILL, &skill("", &format!("```{code}\n```\n")))]);
    assert_eq!(found("python\nopen(f\"{baseDir}/out.txt\")"), [""; 0]);
    assert_eq!(found("js\nopen(`${baseDir}/out.txt`)"), [""; 0]);
    assert_eq!(found("python\nopen(\"{baseDir}/out.txt\")"), ["broken-reference warning: out.txt"]);
}

#[test]
fn a_bundled_file_is_named_from_the_skill() {
    snapshot_messages!();
    let plugin = (".claude-plugin/plugin.json", BARE_PLUGIN);
    for (prefix, alone, in_plugin) in [
        ("/Users/marlow/work/skills", "warning", "warning"),
        ("C:\\Users\\marlow\\.claude\\skills", "warning", "warning"),
        ("~/.claude/skills", "info", "warning"),
        (".claude/skills", "info", "warning"),
        ("/Users/Ann Marlow/My Skills", "warning", "warning"),
        ("路径:/Users/marlow", "warning", "warning"),
        ("/Users/marlow/bin/python ~/.claude/skills", "info", "warning"),
        ("/Users/marlow/bin/python skills", "info", "warning"),
        ("/home/node", "", ""),
        ("/Users/you/skills", "", ""),
        ("cp a ~/.claude/skills", "", ""),
        ("head ~/.claude/skills", "", ""),
        ("https://example.org/home/marlow/skills", "", ""),
    ] {
        let text = skill("", &format!("Use `{prefix}/tides/references/tables.md`."));
        let expected = |level: &str| {
            Vec::from_iter((!level.is_empty()).then(|| format!("install-path {level}")))
        };
        assert_eq!(
            rule_levels(findings_in(&[(SKILL, &text), TABLES])),
            expected(alone),
            "{prefix}"
        );
        assert_eq!(
            rule_levels(findings_in(&[(SKILL, &text), TABLES, plugin])),
            expected(in_plugin),
            "{prefix}"
        );
    }
    let local = skill("", "Use `.claude/skills/tides/a.md`.");
    assert_eq!(
        rule_levels(findings_in(&[
            (".claude/skills/tides/SKILL.md", &local),
            (".claude/skills/tides/a.md", "")
        ])),
        NONE
    );
}

#[test]
fn strict_mode_wants_the_files_that_the_reader_is_sent_to() {
    snapshot_messages!();
    let strict = |body| {
        rule_levels(findings_in(&[(SKILL, &skill("", body)), ("skill-lsp.toml", "strict = true")]))
    };
    for body in [
        "Run `scripts/ebb.py` first.",
        "```sh\npython scripts/ebb.py\n```",
        "Read `assets/ports.csv`.",
    ] {
        assert_eq!(strict(body), ["broken-reference warning"], "{body}");
    }
    assert_eq!(strict("For example, run `scripts/ebb.py`."), NONE);
}

#[cfg(unix)]
#[test]
fn a_script_that_is_run_must_be_runnable() {
    snapshot_messages!();
    let with = |body: &str| rule_levels(findings_in(&[(SKILL, &skill("", body)), SCRIPT]));
    for body in [
        "```sh\ncd a && scripts/ebb.sh\n```",
        "Run `./scripts/ebb.sh`.",
        "```console\n$ ls\na\n$ scripts/ebb.sh\n```",
        "```sh\nlow=$(scripts/ebb.sh)\n```",
        "```sh\nA=1 ./scripts/ebb.sh\n```",
        "```\n\"${CLAUDE_SKILL_DIR}/scripts/ebb.sh\" a\n```",
    ] {
        assert_eq!(with(body), ["unrunnable-script warning"], "{body}");
    }
    for body in [
        "```sh\nbash scripts/ebb.sh\n```",
        "```\nscripts/ebb.sh   # The ebb\n```",
        "`scripts/ebb.sh` does it.",
        "```console\n$ ls\nscripts/ebb.sh\n```",
        "```sh\ncase $a in\n  scripts/ebb.sh) echo ;;\nesac\n```",
        "```sh\nall=(\n  scripts/ebb.sh\n)\n```",
        "```sh\nA=scripts/ebb.sh\n```",
        "```sh\nchmod +x scripts/*\n./scripts/ebb.sh\n```",
        "```sh\ncat \\\n  scripts/ebb.sh\n```",
    ] {
        assert_eq!(with(body), NONE, "{body}");
    }
}

#[test]
fn destinations_and_alt_texts_are_read_as_commonmark_says() {
    let body = "[a](references/k&ouml;hl.md) [b](references/k&#246;hl.md#top) [c](references/a\\&b.md) ![see [x](references/no.md)](references/a&b.md)";
    let files = [
        (SKILL, &*skill("", body)),
        ("skills/tides/references/köhl.md", ""),
        ("skills/tides/references/a&b.md", ""),
    ];
    assert_eq!(findings_in(&files), [""; 0]);
}

#[test]
fn labels_own_ids_see_also_links_and_helper_folders_are_no_faults() {
    snapshot_messages!();
    let body = "See [references/a.md](https://example.org/a.md), [`references/b.md`][b] and [it](#ebb).\n\n\
                ## Falling water {#ebb}\n\n[Berths](../berths/SKILL.md)\n\n[b]: https://example.org\n";
    let (text, berths) = (skill("", body), named_skill("berths", "", ""));
    let mut files =
        vec![(SKILL, &*text), ("skills/berths/SKILL.md", &berths), ("skills/_shared/a.md", "")];
    assert_eq!(findings_in(&files), ["reference-outside-skill info: ../berths/SKILL.md"]);
    files.push(("skill-lsp.toml", "strict = true"));
    assert_eq!(
        findings_in(&files),
        ["reference-outside-skill error: ../berths/SKILL.md", "missing-skill-file error: "]
    );
}
