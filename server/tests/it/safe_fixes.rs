//! A safe fix breaks nothing: keys that something reads, names and templates.

use crate::support::{Editor, Project, SKILL, TOOL, named_skill, script, skill};

#[test]
fn no_bulk_fix_changes_what_is_read_and_strict_mode_still_refuses_it() {
    let fields = "allowed-tools: [Read]\ndepth: 4\ntriggers: [ebb]\nauthor: Ann\nmetadata:\n  retired: false";
    let reader = script("fields['depth'], fields['metadata']['retired'], fields['allowed-tools']");
    let project = Project::new(&[(SKILL, &skill(fields, "")), (TOOL, &reader)]);
    project.run("check --fix");
    assert!(project.read(SKILL).contains("[Read]"));
    let run = project.run("check --fix --unsafe-fixes --level hint --deny-warnings skills/tides");
    assert!(run.stdout.contains("used by `tools/index.py:2`") && run.stdout.contains("OpenHands"));
    let expected = "allowed-tools: [Read]\ndepth: 4\ntriggers: [ebb]\nmetadata:\n  retired: false\n  author: Ann";
    assert_eq!((run.status, project.read(SKILL)), (0, skill(expected, "")));
    assert_eq!(project.run("check --strict --json").json()["summary"]["errors"], 3);
    assert_eq!(project.run("check --target claude-ai --fix").status, 1);
    assert_eq!(project.read(SKILL), skill(expected, ""));
}

#[test]
fn the_editor_follows_the_readers_and_can_allow_the_key() {
    let config =
        "# Ours.\nallowed-fields = [\n  \"risk\", # why\n]\n\n[rules]\nbody-size = \"off\"\n";
    let editor = &mut Editor::new(&[(SKILL, &skill("depth: 4", "")), ("skill-lsp.toml", config)]);
    assert_eq!(editor.titles(SKILL, "depth")[0], "Move `depth` under `metadata`");
    editor.project.write(TOOL, script("fields['depth']"));
    editor.wait_until(|editor| editor.published[SKILL]["diagnostics"][0]["severity"] == 4);
    let related =
        editor.published[SKILL]["diagnostics"][0]["relatedInformation"][0]["location"].clone();
    assert_eq!(
        (editor.path_of(&related["uri"]), &related["range"]["start"]["line"]),
        (TOOL.into(), &1.into())
    );
    let titles = editor.titles(SKILL, "depth");
    assert_eq!(titles[1], "Move `depth` under `metadata` (may break `tools/index.py:2`)");
    assert!(!titles.contains(&"Apply all safe fixes".into()));
    editor.act(SKILL, "depth", "Allow `depth` in skill-lsp.toml");
    assert_eq!(editor.project.read("skill-lsp.toml"), config.replace("[\n", "[\n  \"depth\",\n"));
    editor.wait_for_rules(SKILL, &[]);
}

#[test]
fn moving_all_fields_leaves_out_those_that_are_read() {
    let text = skill("a: b\nc: d\ntriggers: all", "");
    let editor = &mut Editor::new(&[(SKILL, &text)]);
    editor.act(SKILL, "a: b", "Move all");
    assert_eq!(editor.project.read(SKILL), skill("triggers: all\nmetadata:\n  a: b\n  c: d", ""));
    let signed = &mut Editor::new(&[(SKILL, &text), ("skills/tides/skill.oms.sig", "{}")]);
    let titles = signed.titles(SKILL, "a: b");
    assert!(titles[0].contains("voids") && !titles[1].starts_with("Move all"), "{titles:?}");
}

#[test]
fn a_template_is_downgraded_only_if_folder_and_text_both_show_a_template() {
    let unfilled = "---\nname: my-skill\ndescription: [TODO]\n---\n";
    for (folder, text, errors) in [
        ("skill-template", unfilled, 0),
        ("templates/basic", "---\nname: {{name}}\ndescription: {{description}}\n---\n", 0),
        ("skills/tides", unfilled, 2),
        ("skills/email-template", "---\nname: mail\ndescription: Writes mail.\n---\n", 1),
        ("skills/email-template", "---\nname: mail\ndescription: Fills {{to}} in.\n---\n", 1),
    ] {
        let path = format!("{folder}/SKILL.md");
        let project = Project::new(&[(&path, text)]);
        assert_eq!(project.run("check --json").json()["summary"]["errors"], errors, "{folder}");
        assert_eq!(project.run("check --strict").status, 1);
        project.run("check --fix");
        assert!(errors > 0 || project.read(&path) == text);
    }
}

#[test]
fn the_name_of_the_checkout_makes_no_template() {
    let text = "---\nname: ebb\ndescription: TODO\n---\n";
    for (path, status) in [("starter/skills/tides/SKILL.md", 1), ("starter/SKILL.md", 0)] {
        let project = Project::new(&[(path, text), ("starter/.git/", "")]);
        assert_eq!(project.run("check starter").status, status, "{path}");
    }
}

#[cfg(unix)]
#[test]
fn a_file_that_is_also_an_agents_keeps_its_fields_and_its_links() {
    let text = named_skill("pilot", "tools: Read", "[a](../docs/a.md)");
    let project = Project::new(&[("agents/pilot.md", &text), ("docs/a.md", "")]);
    project.link(SKILL, "../../agents/pilot.md");
    let run = project.run("check --fix --unsafe-fixes --format concise --level info");
    assert!(run.stdout.contains("info[broken-reference]"), "{run:?}");
    assert_eq!(project.read("agents/pilot.md"), text);
}

#[test]
fn bulk_fixes_keep_a_name_that_is_called() {
    let text = named_skill("ebb", "version: 1", "Type /ebb to start.");
    let project = Project::new(&[(SKILL, &text)]);

    let left = project.run("check --json --fix --unsafe-fixes --select name-mismatch").findings();
    assert_eq!(left, [format!("{SKILL} name-mismatch error")]);
    assert_eq!(project.read(SKILL), text);
}

#[test]
fn a_move_can_replace_the_value_under_metadata() {
    let editor = &mut Editor::new(&[(SKILL, &skill("author: Ann\nmetadata:\n  author: Bo", ""))]);
    editor.act(SKILL, "author", "Move `author` under `metadata`, in place of");
    assert_eq!(editor.project.read(SKILL), skill("metadata:\n  author: \"Ann\"", ""));
}

#[test]
fn a_new_name_is_no_duplicate_and_its_mentions_follow() {
    let project = Project::new(&[
        ("skills/north/ebb/SKILL.md", &named_skill("north-ebb", "", "")),
        ("skills/south/ebb/SKILL.md", &named_skill("south-ebb", "", "")),
        (SKILL, &named_skill("tide-tables", "", "")),
        ("skills/waves/SKILL.md", &named_skill("waves", "a: b", "Run /tide-tables first.")),
    ]);
    let left = project.run("check --json --fix --unsafe-fixes").findings();
    assert_eq!(
        left,
        ["north", "south"].map(|group| format!("skills/{group}/ebb/SKILL.md name-mismatch error"))
    );
    assert_eq!(
        project.read("skills/waves/SKILL.md"),
        named_skill("waves", "metadata:\n  a: b", "Run /tides first.")
    );
}

#[test]
fn only_what_the_run_lists_is_fixed() {
    let text = skill("allowed-tools:\n  - Read\n  - Bash(git add *)", "");
    let project = Project::new(&[(SKILL, &text)]);
    let run = project.run("check --fix --unsafe-fixes");
    assert!(run.stdout.ends_with("Not listed: 1 hint. Add --level hint to see all.\n"), "{run:?}");
    assert_eq!(
        project.run("check --json").findings(),
        [format!("{SKILL} allowed-tools-form hint")]
    );
    assert_eq!(project.read(SKILL), text);
    project.write("skill-lsp.toml", "level = \"hint\"");
    assert!(project.run("check").stdout.contains("hint[allowed-tools-form]"));
    project.run("check --fix --unsafe-fixes");
    assert_eq!(project.read(SKILL), skill("allowed-tools: Read Bash(git add *)", ""));
}
