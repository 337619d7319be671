//! Renames, moves, extraction and copying, through the server.

use serde_json::json;

use crate::support::{Editor, Project, SKILL, TABLES, named_skill, skill};

const BERTHS: &str = "skills/berths/SKILL.md";

fn rename(editor: &mut Editor, path: &str, needle: &str, name: &str) {
    let edit = editor.rename(path, needle, name).unwrap();
    editor.apply(&edit);
}

fn move_in_explorer(editor: &mut Editor, from: &str, to: &str) {
    let edit = editor.will_rename(from, to);
    editor.apply(&edit);
    editor.move_file(from, to);
}

/// A repository that has `name` everywhere that a rename must reach, and `tides` where it must not.
fn repository(name: &str) -> Vec<(String, String)> {
    let berths = format!(
        "Run /{name} or `${name} now`, see [it](../{name}/SKILL.md) and `../{name}/references/`. 使用/{name}。 The tides, get(\"/tides\"), /tides-2, /other:tides."
    );
    vec![
        (".claude/skills/tides/SKILL.md".into(), skill("", "The mirror is /tides.")),
        ("AGENTS.md".into(), format!("Use /{name}, in skills/{name}/SKILL.md.")),
        (BERTHS.into(), named_skill("berths", "", &berths)),
        (
            format!("skills/{name}/SKILL.md"),
            format!(
                "---\nname: \"{name}\"\ndescription: Use for tide data.\n---\n\
                 [a](references/tables.md) ~/.claude/skills/{name}/run.py https://example.com/skills/tides/"
            ),
        ),
        (
            format!("skills/{name}/agents/openai.yaml"),
            format!("interface:\n  default_prompt: Use ${name} here\n"),
        ),
        (format!("skills/{name}/evals/cases.yaml"), format!("skill: {name}\ncases: []\n")),
        (
            format!("skills/{name}/evals/evals.json"),
            format!("{{\"skill_name\": \"{name}\", \"evals\": []}}"),
        ),
        (format!("skills/{name}/references/tables.md"), TABLES.1.into()),
    ]
}

#[test]
fn a_skill_is_renamed_from_its_name_a_mention_or_the_explorer() {
    let triggers: [fn(&mut Editor); 3] = [
        |editor| rename(editor, SKILL, "tides", "currents"),
        |editor| rename(editor, BERTHS, "tides", "currents"),
        |editor| move_in_explorer(editor, "skills/tides", "skills/currents"),
    ];
    for trigger in triggers {
        let editor = &mut Editor::new(
            &repository("tides").iter().map(|(path, text)| (&**path, &**text)).collect::<Vec<_>>(),
        );
        trigger(editor);
        assert_eq!(
            editor
                .project
                .files()
                .into_iter()
                .map(|path| (path.clone(), editor.project.read(&path)))
                .collect::<Vec<_>>(),
            repository("currents")
        );
    }
}

#[test]
fn bad_names_are_refused_with_the_reason() {
    let files = [
        (SKILL, &*skill("", "[a](references/tables.md)")),
        TABLES,
        (BERTHS, &named_skill("docks", "", "")),
        ("skills/tides/b.md", ""),
    ];
    let editor = &mut Editor::new(&files);
    for (needle, name, reason) in [
        ("tides", "Big Tides", "has a space"),
        ("tides", "", "1 to 64"),
        ("tides", "docks", "is taken"),
        ("tides", "berths", "is taken"),
        ("tables.md", "b.md", "already exists"),
        ("tables.md", "../c.md", "outside the skill"),
        ("tables.md", "b.md/c.md", "inside a file"),
        ("tables.md", "references/SKILL.md", "new skill"),
    ] {
        assert!(editor.rename(SKILL, needle, name).unwrap_err().contains(reason), "{name}");
    }
}

#[test]
fn the_folder_can_take_the_name() {
    let editor = &mut Editor::new(&[(SKILL, &named_skill("waves", "", ""))]);
    editor.act(SKILL, "waves", "Rename the folder to `waves`");
    assert_eq!(editor.project.files(), ["skills/waves/SKILL.md"]);
}

#[test]
fn every_form_follows_a_moved_file_and_so_do_its_own_links() {
    let body = |path: &str| {
        format!(
            "[a](./{path}#heights) `{path}` and {path}.\n\n```sh\ncat ${{CLAUDE_SKILL_DIR}}/{path}\n```\n\n[b]: {path}\n"
        )
    };
    let other = named_skill("berths", "", "`references/tables.md`");
    let own = |up: &str| {
        format!(
            "[up]({up}../SKILL.md) [gone]({up}gone.md) [self](#heights) `scripts/run.sh`\n\n## Heights\n"
        )
    };
    let files = [
        (SKILL, &*skill("", "")),
        (TABLES.0, &own("")),
        ("skills/tides/scripts/run.sh", ""),
        (BERTHS, &other),
        ("skills/berths/references/tables.md", ""),
    ];
    let editor = &mut Editor::new(&files);
    editor.open_with(SKILL, &skill("", &body("references/tables.md")));
    assert_eq!(
        editor.ask("prepareRename", SKILL, "tables.md`")["placeholder"],
        "references/tables.md"
    );
    rename(editor, SKILL, "tables.md`", "references/sea/almanac");
    assert_eq!(editor.project.read(SKILL), skill("", &body("references/sea/almanac.md")));
    assert_eq!(editor.project.read("skills/tides/references/sea/almanac.md"), own("../"));
    assert_eq!(editor.project.read(BERTHS), other);
}

#[test]
fn a_space_in_the_new_name_is_quoted_or_escaped() {
    let editor = &mut Editor::new(&[
        (
            SKILL,
            &skill(
                "",
                "[a](references/tables.md), references/tables.md, `cat references/tables.md`",
            ),
        ),
        TABLES,
    ]);
    move_in_explorer(editor, TABLES.0, "skills/tides/references/a b.md");
    assert_eq!(
        editor.project.read(SKILL),
        skill("", "[a](references/a%20b.md), `references/a b.md`, `cat \"references/a b.md\"`")
    );
}

#[test]
fn globs_and_eval_paths_follow_a_folder() {
    let cases = |folder: &str| {
        format!(
            "skill: tides\ncases:\n  - {{ id: a, prompt: b, input: {{ files: [{{ src: {folder}/tables.md, dest: c }}] }} }}\n"
        )
    };
    let editor = &mut Editor::new(&[
        (SKILL, &skill("", "`references/` has `references/*.md`")),
        TABLES,
        ("skills/tides/evals/cases.yaml", &cases("references")),
    ]);
    move_in_explorer(editor, "skills/tides/references", "skills/tides/docs");
    assert_eq!(
        [SKILL, "skills/tides/evals/cases.yaml"].map(|path| editor.project.read(path)),
        [skill("", "`docs/` has `docs/*.md`"), cases("docs")]
    );
}

#[test]
fn our_own_rename_is_not_edited_for_twice() {
    let editor = &mut Editor::new(&[
        (SKILL, &skill("", "`references/tables.md`")),
        (TABLES.0, "[up](../SKILL.md)"),
    ]);
    let mut edit = editor.rename(SKILL, "tables.md", "a/b/tables.md").unwrap();
    let operation = edit["documentChanges"].as_array_mut().unwrap().pop().unwrap();
    editor.apply(&edit);
    assert!(editor.request("workspace/willRenameFiles", json!({ "files": [operation] })).is_null());
}

#[test]
fn a_rename_that_was_not_applied_leaves_a_later_move_its_edits() {
    let editor = &mut Editor::new(&[(SKILL, &skill("", ""))]);
    editor.rename(SKILL, "tides", "ebb").unwrap();
    editor.open_with(SKILL, &skill("", "More."));
    move_in_explorer(editor, "skills/tides", "skills/ebb");
    assert_eq!(
        editor.project.read("skills/ebb/SKILL.md"),
        skill("", "More.").replace("tides", "ebb")
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_change_of_case_does_not_move_a_skill_onto_another_folder() {
    let own = "skills/Tides/SKILL.md";
    let editor =
        &mut Editor::new(&[(own, &named_skill("Tides", "", "")), ("skills/tides/notes.txt", "")]);
    assert!(editor.rename(own, "Tides", "tides").unwrap_err().contains("already exists"));
}

#[test]
fn helix_gets_a_rename_for_each_buffer_and_plain_editors_a_refusal() {
    let start = |adjust: fn(&mut serde_json::Value)| {
        Editor::with(Project::new(&[(SKILL, &skill("", ""))]), adjust)
    };
    let helix = &mut start(|params| params["clientInfo"] = json!({ "name": "helix" }));
    let edit = helix.rename(SKILL, "tides", "waves").unwrap();
    assert_eq!(
        [1, 2].map(|step| helix.path_of(&edit["documentChanges"][step]["newUri"])),
        ["skills/waves", "skills/waves/SKILL.md"]
    );
    assert!(
        start(|params| params["capabilities"] = json!({}))
            .rename(SKILL, "tides", "waves")
            .unwrap_err()
            .contains("This editor cannot")
    );
}

#[test]
fn anchors_follow_a_heading_and_its_repeats() {
    let editor = &mut Editor::new(&[
        (SKILL, &skill("", "[a](references/tables.md#use) [b](references/tables.md#use-1)")),
        (TABLES.0, "# Use\n\n## Use\n\n[c](#use)"),
    ]);
    rename(editor, TABLES.0, "Use", "Spring & neap");
    assert_eq!(
        editor.project.read(SKILL),
        skill("", "[a](references/tables.md#spring--neap) [b](references/tables.md#use)")
    );
    assert_eq!(editor.project.read(TABLES.0), "# Spring & neap\n\n## Use\n\n[c](#spring--neap)");
}

#[test]
fn extraction_rebases_links_both_ways_and_overwrites_nothing() {
    let before = "# Tides\n\n[a](#range) [b](#spring) [c][in]\n\n## Spring\n\n[d](references/tables.md) [e](#neap) [f](#range) [g][out] `scripts/run.sh`\n\n\
                  [in]: https://example.com\n\n### Range\n\nLarge.\n\n## Neap\n\n[out]: scripts/run.sh\n";
    let files = [
        (SKILL, &*skill("", before)),
        (TABLES.0, "[h](../SKILL.md#range)"),
        ("skills/tides/scripts/run.sh", ""),
        ("skills/tides/references/Spring.md", "Ours."),
    ];
    let editor = &mut Editor::new(&files);
    editor.act(SKILL, "## Spring", "Extract “Spring” to `references/spring-2.md`");
    let left = "# Tides\n\n[a](references/spring-2.md#range) [b](#spring) [c][in]\n\n## Spring\n\n\
                Read [references/spring-2.md](references/spring-2.md) when the task concerns “Spring”. It draws on [references/tables.md](references/tables.md).\n\n\
                [in]: https://example.com\n\n## Neap\n\n[out]: scripts/run.sh\n";
    let moved = "## Spring\n\n[d](tables.md) [e](../SKILL.md#neap) [f](#range) [g][out] `scripts/run.sh`\n\n\
                 [in]: https://example.com\n\n### Range\n\nLarge.\n\n[out]: ../scripts/run.sh\n";
    assert_eq!(
        [SKILL, "skills/tides/references/spring-2.md", TABLES.0]
            .map(|path| editor.project.read(path)),
        [&skill("", left), moved, "[h](spring-2.md#range)"]
    );
}

#[test]
fn extraction_keeps_footnotes_whole() {
    let editor = &mut Editor::new(&[(
        SKILL,
        &skill("", "Ebb[^1]\n\n## Last\n\nFor ports.\n\n[^1]: Falling.\n"),
    )]);

    editor.act(SKILL, "## Last", "Extract");
    assert!(editor.project.read(SKILL).ends_with("”.\n\n[^1]: Falling.\n"));
}

#[test]
fn a_long_file_is_offered_its_largest_sections() {
    let editor = &mut Editor::new(&[(
        SKILL,
        &skill(
            "",
            &format!("# Title\n## Small\nx\n## Large\n{}## Last\nexcess\n", "x\n".repeat(491)),
        ),
    )]);
    assert_eq!(editor.titles(SKILL, "excess")[0], "Extract “Large” to `references/large.md`");
    editor.act(SKILL, "excess", "Extract");
    editor.wait_for_rules(SKILL, &[]);
}

#[test]
fn a_file_outside_is_copied_in() {
    let editor = &mut Editor::new(&[
        (SKILL, &skill("", "[a](../../shared/ports.md#dover) `../../shared/ports.md`")),
        ("shared/ports.md", "# Dover\n"),
    ]);
    editor.act(SKILL, "ports.md", "Copy into the skill");
    assert_eq!(
        editor.project.read(SKILL),
        skill("", "[a](references/ports.md#dover) `references/ports.md`")
    );
    assert_eq!(
        ["skills/tides/references/ports.md", "shared/ports.md"]
            .map(|path| editor.project.read(path)),
        ["# Dover\n"; 2]
    );
}

#[test]
fn a_mention_with_a_plugin_means_that_plugins_skill() {
    let body = |name: &str| named_skill("berths", "", &format!("/sea:{name} and /moon:tides"));
    let berths = "skills/berths/SKILL.md";
    let editor = &mut Editor::new(&[
        (".claude-plugin/plugin.json", r#"{ "name": "sea", "keywords": ["moon"] }"#),
        (SKILL, &skill("", "")),
        (berths, &body("tides")),
    ]);
    let edit = editor.rename(SKILL, "tides", "waves").unwrap();
    editor.apply(&edit);
    assert_eq!(editor.project.read(berths), body("waves"));
}
