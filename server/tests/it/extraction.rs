//! Extracting several sections, into a chosen file, with a pointer that says when to read it.

use serde_json::json;

use crate::support::{Editor, NONE, Project, Run, SKILL, TABLES, apply_text_edits, skill};

const BODY: &str = "# Tides\n\nSee [neaps](#neap) and `references/tables.md`.\n\n## Spring\n\nHigh, see [a](#heights).\n\n\
                    ## Always\n\nLook.\n\n### Neap\n\nLow.\n\n#### Heights\n\nSmall.\n";

fn extract(project: &Project, arguments: &[&str]) -> Run {
    let mut command = project.command("extract");
    command.args(arguments);
    Run::of(command, b"")
}

#[test]
fn several_sections_join_an_existing_file_behind_one_pointer() {
    for ending in ["\n", "\r\n"] {
        let project = Project::new(&[(SKILL, &skill("", BODY).replace('\n', ending)), TABLES]);
        let run = extract(
            &project,
            &[
                "tides",
                "Neap",
                "Spring",
                "Heights",
                "--to",
                TABLES.0,
                "--when",
                "when the moon matters.",
            ],
        );
        assert_eq!(run.status, 0, "{run:?}");
        let body = "# Tides\n\nSee [neaps](references/tables.md#neap) and `references/tables.md`.\n\n## Tables\n\n\
                    Read [references/tables.md](references/tables.md) (“Spring” and “Neap”) when the moon matters.\n\n\
                    ## Always\n\nLook.\n";
        assert_eq!(project.read(SKILL), skill("", body).replace('\n', ending));
        let added = "\n## Spring\n\nHigh, see [a](#heights-1).\n\n## Neap\n\nLow.\n\n### Heights\n\nSmall.\n";
        assert_eq!(project.read(TABLES.0), format!("{}{added}", TABLES.1));
        assert_eq!(project.run("check --json").findings(), NONE);
        assert!(project.run("extract tides Tables").stderr.contains("only points to another file"));
    }
}

#[test]
fn a_reference_is_split_beside_itself() {
    let project =
        Project::new(&[(SKILL, &skill("", "See [it](references/tables.md#heights).")), TABLES]);
    assert_eq!(extract(&project, &[TABLES.0, "Heights", "--when", "depth matters"]).status, 0);
    assert!(
        project
            .read(TABLES.0)
            .ends_with("## Heights\n\nRead [heights.md](heights.md) when depth matters.\n")
    );
    assert_eq!(project.read("skills/tides/references/heights.md"), "## Heights\n\nIn metres.\n");
}

#[test]
fn a_destination_that_would_lose_or_change_text_is_refused() {
    let text = skill("", "## Spring\n\nSee [it][a].\n\n## End\n\n[a]: https://example.org/a\n");
    let project = Project::new(&[
        (SKILL, &text),
        ("skills/tides/open.md", "```sh\nls\n"),
        ("skills/tides/labels.md", "  [A]:https://example.org/b\n"),
    ]);
    for (to, cause) in [
        ("notes.md", "outside the skill"),
        ("skills/tides/a.txt", "Name a Markdown file"),
        (SKILL, "other than SKILL.md"),
        ("skills/tides/open.md/a.md", "needs a folder"),
        ("skills/tides/OPEN.md", "letter case"),
        ("skills/tides/open.md", "inside a code block"),
        ("skills/tides/labels.md", "defines `[a]` too"),
    ] {
        let run = extract(&project, &["tides", "Spring", "--to", to]);
        assert!(run.status == 2 && run.stderr.contains(cause), "{run:?}");
        assert_eq!(project.read(SKILL), text);
    }
}

#[test]
fn a_selection_is_extracted_and_the_cursor_lands_on_the_condition() {
    let project = Project::new(&[(SKILL, &skill("", BODY)), TABLES]);
    let mut editor = Editor::with(project, |params| {
        params["capabilities"]["window"]["showDocument"] = json!({ "support": true })
    });
    let [start, end] =
        ["## Spring", "Look."].map(|needle| editor.at(SKILL, needle)["position"].take());
    let params = json!({ "textDocument": { "uri": editor.uri(SKILL) }, "range": { "start": start, "end": end }, "context": { "diagnostics": [] } });
    let actions = editor.request("textDocument/codeAction", params);
    let titles = [0, 1].map(|index| actions[index]["title"].as_str().unwrap());
    assert_eq!(
        titles,
        [
            "Extract 2 sections to `references/spring.md`",
            "Extract 2 sections to the end of `references/tables.md`"
        ]
    );

    let action = editor.request("codeAction/resolve", actions[0].clone());
    editor.apply(&action["edit"]);
    let selection = &action["command"]["arguments"][0]["selection"];
    let typed = apply_text_edits(
        &editor.project.read(SKILL),
        &json!([{ "range": selection, "newText": "asked" }]),
    );
    assert!(
        typed.ends_with(
            "## Spring\n\nRead [references/spring.md](references/spring.md) when asked.\n"
        ),
        "{typed}"
    );
}

#[test]
fn a_section_ends_at_the_tags_around_it() {
    let body = "<steps>\n## 1. Ebb\nLow.\n<b>\nVery.\n</b>\n</steps>\n\n#重要\n---\nHigh.\n\n<rules>\n## End\nNo.\n</rules>\n";
    let project = Project::new(&[(SKILL, &skill("", body))]);
    assert_eq!(
        extract(
            &project,
            &[
                "tides",
                "1. Ebb",
                "重要",
                "--to",
                TABLES.0,
                "--when",
                "it is late, e.g. at six. Or at ten"
            ]
        )
        .status,
        0
    );
    assert_eq!(
        project.read(TABLES.0),
        "# Tables\n\n## 1. Ebb\nLow.\n<b>\nVery.\n</b>\n\n#重要\n---\nHigh.\n"
    );
    assert!(
        project.read(SKILL).ends_with("at ten.\n\n</steps>\n\n<rules>\n## End\nNo.\n</rules>\n")
    );
    assert_eq!(project.run("extract tides Tables").status, 2);
}

#[test]
fn paths_lose_the_skills_variable_and_prose_that_names_a_heading_is_listed() {
    let body = "See \"Night runs\" below.\n\n## Run\n\n### Night runs\n\n`sh \"${CLAUDE_SKILL_DIR}/a.sh\"` or [it](${CLAUDE_SKILL_DIR}/a.sh)\n";
    let project = Project::new(&[(SKILL, &skill("", body)), ("skills/tides/a.sh", "")]);
    let run = extract(&project, &["tides", "Run", "--when", "asked"]);
    assert!(run.stdout.contains("SKILL.md:5: `Night runs`"), "{run:?}");
    assert!(
        project.read(SKILL).ends_with("when asked. Its paths start at `${CLAUDE_SKILL_DIR}`.\n")
    );
    assert!(
        project
            .read("skills/tides/references/run.md")
            .ends_with("`sh \"a.sh\"` or [it](../a.sh)\n")
    );
}

#[test]
fn the_size_finding_names_the_largest_sections_and_offers_what_can_move() {
    let body = format!(
        "# Tides\n## Run\nOn $ARGUMENTS.\n### Ports\n{}Excess.\n## End\nDone.\n",
        "Dover.\n".repeat(492)
    );
    let mut editor = Editor::new(&[(SKILL, &skill("", &body))]);
    editor.open(SKILL);
    let message = editor.diagnostics(SKILL)[0]["message"].to_string();
    assert!(message.contains("are `Run` (496 lines) and `End` (2 lines)"), "{message}");
    assert_eq!(editor.titles(SKILL, "Excess")[0], "Extract “Ports” to `references/ports.md`");
}
