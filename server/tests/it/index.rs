//! Which files are skills: ignore rules, links, and the same answer from every entry point.

use serde_json::json;

use crate::support::{Editor, Project, SKILL, TABLES, findings_in, named_skill, skill};

const LOCAL: &str = ".claude/skills/tides/SKILL.md";

fn checked(project: &Project) -> Vec<String> {
    let skills = project.run("compat --json").json()["skills"].take();
    skills
        .as_array()
        .unwrap()
        .iter()
        .map(|skill| skill["sourcePath"].as_str().unwrap().into())
        .collect()
}

#[test]
fn ignore_files_count_only_inside_their_repository() {
    let text = skill("", "");
    let nested = "vendor/sea/build/tides/SKILL.md";
    let project = Project::new(&[
        ("../.gitignore", ".claude/\n"),
        (".gitignore", "\u{feff}build/\r\nskills/*\r\n!skills/tides\r\n"),
        ("vendor/sea/.git/", ""),
        (LOCAL, &text),
        (SKILL, &text),
        (nested, &text),
        ("skills/old/SKILL.md", &text),
        ("build/tides/SKILL.md", &text),
    ]);
    assert_eq!(checked(&project), [LOCAL, SKILL, nested]);
    // The ignored copy is no duplicate, however the other one is named.
    for path in ["", "skills", "skills/tides", SKILL] {
        assert_eq!(project.run(&format!("check --json {path}")).findings(), [""; 0], "{path}");
    }
}

#[test]
fn what_git_tracks_is_not_ignored() {
    for (init, index_version) in [("init", 2), ("init", 4), ("init --object-format=sha256", 3)] {
        let project = Project::new(&[
            (".gitignore", ".claude/\n"),
            (LOCAL, &skill("", "")),
            (".claude/skills/tide/SKILL.md", ""),
            (".claude/skills/tides-2/SKILL.md", ""),
        ]);
        project.git(init);
        assert_eq!(checked(&project), [""; 0]);
        project.git("add .gitignore");
        project.git(&format!("add --force --intent-to-add {LOCAL}"));
        project.git(&format!("update-index --index-version {index_version}"));
        assert_eq!(checked(&project), [LOCAL], "{init}, version {index_version}");
        project.git("update-index --split-index");
        assert_eq!(checked(&project), [LOCAL], "{init}, version {index_version}, split");
    }
}

#[test]
fn a_folder_of_ignored_skills_is_not_called_empty() {
    let project = Project::new(&[(".gitignore", "skills/*/\n"), (SKILL, &skill("", ""))]);
    assert_eq!(project.run("check --json").findings(), [""; 0]);
}

#[test]
fn an_excluded_skill_is_left_alone_in_the_editor_too() {
    let editor = &mut Editor::new(&[
        ("skill-lsp.toml", &format!("exclude = ['{SKILL}']")),
        (SKILL, &skill("", "")),
        (TABLES.0, "[a](gone.md)"),
    ]);
    editor.open(TABLES.0);
    assert_eq!(editor.diagnostics(TABLES.0).len(), 0);
    assert_eq!(editor.request("workspace/symbol", json!({ "query": "tides" })), json!([]));
}

#[test]
fn a_rule_that_is_off_or_suppressed_silences_no_other() {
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

#[cfg(unix)]
mod links {
    use super::*;

    const BERTHS: &str = "skills/berths/SKILL.md";

    #[test]
    fn a_skill_is_one_thing_and_has_the_targets_of_all_its_places() {
        let links: [&[(&str, &str)]; 5] = [
            &[(".claude/skills", "../skills")],
            &[(".claude/skills/tides", "../../skills/tides")],
            &[(LOCAL, "../../../skills/tides/SKILL.md")],
            &[("apps/web/.claude/skills/tides", "../../../../skills/tides")],
            &[
                (".claude/skills", "../.agents/skills"),
                (".agents/skills/tides", "../../skills/tides"),
            ],
        ];
        for links in links {
            let project = Project::new(&[(SKILL, &skill("", "A berth costs $9/night."))]);
            for (path, target) in links.iter().chain([&("skills/old", "../skills/tides")]) {
                project.link(path, target);
            }
            for path in ["", "skills/tides", SKILL] {
                let found = project.run(&format!("check --json {path}")).findings();
                assert_eq!(
                    found,
                    [format!("{SKILL} accidental-substitution warning")],
                    "{links:?} {path}"
                );
            }
            let editor = &mut Editor::with(project, |_| {});
            editor.open(SKILL);
            editor.wait_for_rules(SKILL, &["accidental-substitution"]);
        }
    }

    #[test]
    fn a_file_that_is_open_through_a_link_is_checked_at_its_real_place() {
        let project = Project::new(&[(SKILL, &skill("", "[a](../../NOTES.md)")), ("NOTES.md", "")]);
        project.link(".claude/skills", "../skills");
        let editor = &mut Editor::with(project, |_| {});
        editor.open(LOCAL);
        editor.wait_for_rules(LOCAL, &["reference-outside-skill"]);
        editor.open_with(SKILL, &skill("a: b", ""));
        editor.wait_for_rules(SKILL, &["unknown-field"]);
        assert_eq!(editor.ask("definition", LOCAL, "NOTES")[0]["uri"], editor.uri("NOTES.md"));
    }

    #[test]
    fn a_link_that_the_index_lacks_still_counts_for_the_file_opened_through_it() {
        let files =
            [(SKILL, &*skill("argument-hint: a port\na: b", "")), (".gitignore", ".claude/\n")];
        let project = Project::new(&files);
        project.link(LOCAL.trim_end_matches("/SKILL.md"), "../../skills/tides");
        project.link(".claude/skills/other", "../../skills/tides");
        let editor = &mut Editor::with(project, |_| {});
        editor.open(LOCAL);
        editor.wait_for_rules(LOCAL, &["unknown-field"]);
        assert!(editor.rename(LOCAL, "tides", "ebb").unwrap_err().contains("symlink"));
        let other = ".claude/skills/other/SKILL.md";
        editor.open(other);
        editor.wait_for_rules(other, &["name-mismatch", "unknown-field"]);
        assert!(editor.rename(other, "tides", "ebb").unwrap_err().contains("symlink"));
    }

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
    fn a_hard_link_elsewhere_does_not_take_the_place_of_the_skills_own_file() {
        let project = Project::new(&[(SKILL, &skill("", "[a](a.md)")), ("skills/tides/a.md", "")]);
        std::fs::create_dir_all(project.path(".claude/skills/tides")).unwrap();
        std::fs::hard_link(project.path(SKILL), project.path(LOCAL)).unwrap();
        assert_eq!(project.run("mv skills/tides/a.md skills/tides/b.md").status, 0);
        assert!(project.run("rename skills/tides ebb").stderr.contains("is a hard link"));
        std::fs::rename(project.path(LOCAL), project.path("README.md")).unwrap();
        assert_eq!(project.run("rename skills/tides ebb").status, 0);
        assert_eq!(
            project.read("skills/ebb/SKILL.md"),
            skill("", "[a](b.md)").replace("tides", "ebb")
        );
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
            params["capabilities"]["workspace"]["workspaceEdit"]["changeAnnotationSupport"] =
                json!({});
        });
        let edit =
            editor.rename("skills/sea-tides/SKILL.md", "sea-tides", "ebb").unwrap().to_string();
        assert!(
            edit.contains("notes.md") && !edit.contains("vendor") && !edit.contains("/far/"),
            "{edit}"
        );
        let run = editor.project.run("rename sea-tides ebb");
        let said = run.stdout + &run.stderr;
        assert!(said.contains("vendor/x.md") && !said.contains("far/"), "{said}");
    }

    #[test]
    fn a_linked_skill_is_checked_once_wherever_the_link_leads() {
        let project = Project::new(&[
            (".gitignore", "vendor/\nskills/{tides,x}\n"),
            ("vendor/berths/SKILL.md", &named_skill("berths", "", "")),
            ("../far/ebb/SKILL.md", &named_skill("ebb", "", "")),
            ("../far/flood/SKILL.md", &named_skill("flood", "", "")),
            (SKILL, &skill("", "")),
        ]);
        project.link(".agents/skills/berths", "../../vendor/berths");
        project.link(".agents/skills/ebb", "../../../far/ebb");
        project.link(".claude/skills", "../../far");
        project.link(".cursor/skills", "../skills");
        assert_eq!(checked(&project).len(), 4, "{:?}", checked(&project));
        let run = project.run(&format!("check --json .cursor/skills/tides/SKILL.md {SKILL}"));
        assert_eq!(run.json()["summary"]["skills"], 1);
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
        for (other, from) in
            [(linked_berths, SKILL), (BERTHS, LOCAL), (linked_berths, LOCAL), (SKILL, LOCAL)]
        {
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
                ["skills/waves/SKILL.md", BERTHS, "AGENTS.md"]
                    .map(|path| editor.project.read(path)),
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
}
