//! Renames among symlinks and hard links.

use serde_json::json;

use crate::support::{CLAUDE_SKILL, Editor, Project, SKILL, named_skill, skill};

const BERTHS: &str = "skills/berths/SKILL.md";

#[test]
fn renaming_a_link_edits_nothing() {
    let berths = named_skill("berths", "", "Run /tides.");
    let project = Project::new(&[(SKILL, &skill("", "")), (BERTHS, &berths)]);
    project.link(".claude/skills/tides", "../../skills/tides");
    let editor = &mut Editor::with(project, |_| {});
    assert!(editor.will_rename(".claude/skills/tides", ".claude/skills/ebb").is_null());
    assert!(editor.will_rename("skills/tides", "skills/ebb").to_string().contains(BERTHS));
}

#[test]
fn a_heading_is_renamed_in_the_buffer_that_is_open_through_a_link() {
    let link = "skills/tides/references/a.md";
    let own = skill("", "[a](references/a.md#hi)");
    let project = Project::new(&[(SKILL, &own), ("shared/b.md", "# Hi\n")]);
    project.link(link, "../../../shared/b.md");
    let editor = &mut Editor::with(project, |_| {});
    editor.open_with(link, "# New\n\n# Hi\n\n[me](#new)\n");
    let edit = editor.rename(link, "New", "Ebb").unwrap();
    editor.apply(&edit);
    assert_eq!(editor.buffers[link].0, "# Ebb\n\n# Hi\n\n[me](#ebb)\n");
    assert_eq!(editor.project.read(SKILL), own);
}

#[test]
fn a_skill_file_with_another_name_still_gets_its_new_name() {
    let project = Project::new(&[(SKILL, &skill("", ""))]);
    project.link("skills/tides/README.md", "SKILL.md");
    let editor = &mut Editor::with(project, |_| {});
    editor.open("skills/tides/README.md");
    let edit = editor.will_rename("skills/tides", "skills/ebb");
    editor.apply(&edit);
    assert!(editor.project.read(SKILL).contains("name: ebb"));
}

#[test]
fn a_hard_link_elsewhere_is_not_mistaken_for_the_skills_own_file() {
    let project = Project::new(&[(SKILL, &skill("", "[a](a.md)")), ("skills/tides/a.md", "")]);
    std::fs::create_dir_all(project.path(".claude/skills/tides")).unwrap();
    std::fs::hard_link(project.path(SKILL), project.path(CLAUDE_SKILL)).unwrap();
    assert_eq!(project.run("mv skills/tides/a.md skills/tides/b.md").status, 0);
    assert!(project.run("rename skills/tides ebb").stderr.contains("is a hard link"));
    std::fs::rename(project.path(CLAUDE_SKILL), project.path("README.md")).unwrap();
    assert_eq!(project.run("rename skills/tides ebb").status, 0);
    assert_eq!(project.read("skills/ebb/SKILL.md"), skill("", "[a](b.md)").replace("tides", "ebb"));
}

#[test]
fn links_to_each_name_of_a_hard_linked_file_follow_its_heading() {
    let text = skill("", "[b](b.md#old) [a](a.md#old)");
    let project = Project::new(&[(SKILL, &text), ("skills/tides/b.md", "# Old\n")]);
    let [one, other] = ["b", "a"].map(|name| project.path(&format!("skills/tides/{name}.md")));
    std::fs::hard_link(one, other).unwrap();
    let editor = &mut Editor::with(project, |_| {});
    let edit = editor.rename(SKILL, "old", "New").unwrap();
    editor.apply(&edit);
    assert_eq!(editor.project.read(SKILL), text.replace("#old", "#new"));
    assert_eq!(editor.project.read("skills/tides/b.md"), "# New\n");
}

#[test]
fn a_rename_offers_no_edit_outside_the_workspace_or_in_an_excluded_file() {
    let project = Project::new(&[
        ("skills/sea-tides/SKILL.md", &named_skill("sea-tides", "", "")),
        ("../far/SKILL.md", &named_skill("far", "", "See sea-tides.")),
        ("vendor/x.md", "See sea-tides."),
        ("notes.md", "See sea-tides."),
        ("skill-lsp.toml", "exclude = [\"vendor/**\"]"),
    ]);
    project.link("skills/far", "../../far");
    let editor = &mut Editor::with(project, |params| {
        params["capabilities"]["workspace"]["workspaceEdit"]["changeAnnotationSupport"] = json!({});
    });
    let edit = editor.rename("skills/sea-tides/SKILL.md", "sea-tides", "ebb").unwrap().to_string();
    assert!(
        edit.contains("notes.md") && !edit.contains("vendor") && !edit.contains("/far/"),
        "{edit}"
    );
    let run = editor.project.run("rename sea-tides ebb");
    let said = run.stdout + &run.stderr;
    assert!(said.contains("vendor/x.md") && !said.contains("far/"), "{said}");
}

#[test]
fn a_rename_edits_each_path_once_and_reaches_a_file_behind_a_link() {
    let body = |name| {
        format!(
            "`${{CLAUDE_PLUGIN_ROOT}}/skills/{name}/references/*.md` [a](../berths/shared/a.md#hi)"
        )
    };
    let page = "skills/berths/references/a.md";
    let project = Project::new(&[
        (SKILL, &skill("", &body("tides"))),
        (BERTHS, &named_skill("berths", "", "")),
        (page, "# Hi\n\n[me](#hi)\n"),
        (".claude-plugin/plugin.json", "{}"),
    ]);
    project.link("skills/berths/shared", "references");
    let editor = &mut Editor::with(project, |_| {});
    editor.open(SKILL);
    let edit = editor.rename(SKILL, "hi)", "Ho").unwrap();
    editor.apply(&edit);
    assert_eq!(editor.project.read(page), "# Ho\n\n[me](#ho)\n");
    let edit = editor.rename(SKILL, "tides", "ebb").unwrap();
    editor.apply(&edit);
    assert!(editor.project.read("skills/ebb/SKILL.md").contains("/skills/ebb/references/*.md"));
}

#[test]
fn a_rename_reaches_every_spelling_from_every_spelling() {
    let linked_berths = ".claude/skills/berths/SKILL.md";
    let berths =
        |name: &str| named_skill("berths", "", &format!("/{name} [a](../{name}/SKILL.md)"));
    let agents =
        |name: &str| format!("[a](skills/{name}/SKILL.md) [b](.claude/skills/{name}/SKILL.md)");
    for (other, from) in [
        (linked_berths, SKILL),
        (BERTHS, CLAUDE_SKILL),
        (linked_berths, CLAUDE_SKILL),
        (SKILL, CLAUDE_SKILL),
    ] {
        let project = Project::new(&[
            (SKILL, &skill("", "")),
            (BERTHS, &berths("tides")),
            ("AGENTS.md", &agents("tides")),
        ]);
        project.link(".claude/skills", "../skills");
        let editor = &mut Editor::with(project, |_| {});
        editor.open(other);
        let edit = editor.rename(from, "tides", "waves").unwrap();
        editor.apply(&edit);
        assert_eq!(
            ["skills/waves/SKILL.md", BERTHS, "AGENTS.md"].map(|path| editor.project.read(path)),
            [skill("", "").replace("tides", "waves"), berths("waves"), agents("waves")],
        );
    }
}

#[test]
fn a_rename_that_would_break_any_link_is_refused() {
    for (link, target) in [
        ("old/tides", "../skills/tides"),
        (".gemini/skills/tides/SKILL.md", "../../../skills/tides/SKILL.md"),
    ] {
        let editor = &mut Editor::new(&[(SKILL, &skill("", ""))]);
        editor.project.link(link, target);
        let refusal = editor.rename(SKILL, "tides", "waves").unwrap_err();
        assert!(refusal.contains(&format!("`{link}` would break")), "{refusal}");
    }
}
