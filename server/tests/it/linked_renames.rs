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

/// A skill with a link of its name, a chain of links, a linked file, and a link of another name.
fn linked_skill() -> Project {
    let project = Project::new(&[(SKILL, &skill("", "")), (".gitignore", ".cursor/\n")]);
    for (link, target) in [
        (".claude/skills/tides", "../../skills/tides"),
        (".cursor/skills/tides", "../../.claude/skills/tides"),
        (".gemini/skills/tides/SKILL.md", "../../../skills/tides/SKILL.md"),
        ("old/sea", "../skills/tides"),
        ("web/.cursor/skills/tides", "../../../skills/tides"),
    ] {
        project.link(link, target);
    }
    project
}

fn has_all_links(project: &Project, name: &str) -> bool {
    let folders = [".claude", ".cursor", ".gemini", "web/.cursor"]
        .map(|client| format!("{client}/skills/{name}"));
    let mut folders = folders.iter().map(String::as_str).chain(["old/sea"]);
    folders.all(|folder| project.path(folder).join("SKILL.md").is_file())
}

#[test]
fn symlinks_follow_a_rename_and_a_move() {
    let project = linked_skill();
    let run = project.run("rename .claude/skills/tides ebb");
    assert!(
        has_all_links(&project, "ebb") && !project.path(".claude/skills/tides").is_symlink(),
        "{run:?}"
    );
    let run = project.run("mv skills/ebb skills/sea/ebb");
    assert!(run.status == 0 && has_all_links(&project, "ebb"), "{run:?}");
}

#[test]
fn the_patch_of_a_rename_has_its_symlinks() {
    let project = linked_skill();
    project.git("init");
    project.write("../a.patch", project.run("rename tides ebb --diff").stdout);
    project.git("apply ../a.patch");
    assert!(has_all_links(&project, "ebb"));
}

#[test]
fn the_server_points_symlinks_at_the_folder_that_the_editor_renamed() {
    for opened in [SKILL, CLAUDE_SKILL] {
        let editor = &mut Editor::with(linked_skill(), |_| {});
        let edit = editor.rename(opened, "tides", "ebb").unwrap();
        editor.apply(&edit);
        let files =
            json!([{ "oldUri": editor.uri("skills/tides"), "newUri": editor.uri("skills/ebb") }]);
        editor.notify("workspace/didRenameFiles", json!({ "files": files }));
        // This request waits for the indexer.
        editor.request("workspace/symbol", json!({ "query": "" }));
        assert!(has_all_links(&editor.project, "ebb"), "{edit:#}");
        assert!(editor.project.read("skills/ebb/SKILL.md").contains("name: ebb"));
    }
}
