//! Skills that name each other in lists, tables and descriptions.

use crate::support::{Editor, Project, SKILL, described, named_skill, skill};

const BERTHS: &str = "skills/berths/SKILL.md";
const LISTS: &str = "## Next\n\n- **berths**: book one\n- `@sea-charts`\n\nBoth **berths** and `berths` are words.\n\n\
                     | Need | Skill |\n|---|---|\n| A bed | [`berths`](../berths/SKILL.md) |\n\n## Tools\n\n- `berths`\n- `jq`\n";

fn project(text: &str) -> Project {
    Project::new(&[
        (SKILL, text),
        (BERTHS, &named_skill("berths", "", "")),
        ("skills/sea-charts/SKILL.md", &named_skill("sea-charts", "", "")),
        ("README.md", "# Skills\n1. **tides**\n2. **berths:** beds\n"),
    ])
}

#[test]
fn a_name_that_leads_an_item_of_a_list_of_skills_is_a_mention() {
    let mut editor = Editor::with(project(&skill("", LISTS)), |_| ());
    assert!(editor.ask("definition", SKILL, "berths**:").to_string().contains(BERTHS));
    assert!(editor.ask("hover", SKILL, "sea-charts").to_string().contains("Use for sea"));
    for prose in ["berths** and", "berths`\n- `jq"] {
        assert!(editor.ask("definition", SKILL, prose).is_null(), "{prose}");
    }
    let position = editor.open_with(SKILL, &skill("", "- `berths`\n- `se█`\n"));
    let list = editor.request("textDocument/completion", editor.at_position(SKILL, position));
    assert_eq!(list["items"][0]["label"], "sea-charts");
}

#[test]
fn a_rename_edits_the_lists_and_asks_about_the_rest() {
    let project = project(&skill("", LISTS));
    let run = project.run("rename berths moorings");
    let expected = LISTS
        .replace("- **berths", "- **moorings")
        .replace("[`berths`](../berths", "[`moorings`](../moorings");
    assert_eq!(project.read(SKILL), skill("", &expected));
    assert_eq!(project.read("README.md"), "# Skills\n1. **tides**\n2. **moorings:** beds\n");
    assert!(run.stdout.contains("--include-doubtful"), "{run:?}");
}

#[test]
fn see_in_a_description_is_followed_and_is_a_doubtful_edit() {
    let text = described("Use at sea, not for berths. For a bed, see berths.");
    let mut editor = Editor::with(project(&text), |_| ());
    assert!(editor.ask("definition", SKILL, "berths.\n").to_string().contains(BERTHS));
    assert!(editor.project.run("rename berths moorings --diff").stderr.contains("see berths"));
    assert_eq!(editor.project.run("rename berths moorings --include-doubtful").status, 0);
    assert_eq!(editor.project.read(SKILL), text.replace("see berths", "see moorings"));
}

#[test]
fn common_words_that_name_skills_are_not_surely_skills() {
    for body in [
        "## Scripts\n\n- `tides`\n- `berths`\n",
        "## Skill options\n\n- `berths`\n- `quiet`\n",
        "## Skills\n\n- [`berths`](https://example.org)\n",
    ] {
        let project = project(&skill("", body));
        assert_eq!(project.run("rename berths moorings").status, 0);
        assert_eq!(project.read(SKILL), skill("", body));
    }
}

#[test]
fn a_one_word_name_is_found_among_other_names_and_stays_in_a_changelog() {
    let project = project(&skill("", ""));
    let readme = "[berths](skills/berths/)\n\nUse tides, berths or neither, with `add --skill a berths`.\n\n- berths\n\nMany berths.\n";
    project.write("README.md", readme);
    project.write("VERSIONS.md", "Added `berths`.\n");
    assert_eq!(project.run("rename berths moorings --include-doubtful").status, 0);
    assert_eq!(project.read("README.md"), readme.replacen("berths", "moorings", 5));
    assert_eq!(project.read("VERSIONS.md"), "Added `berths`.\n");
}
