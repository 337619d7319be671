//! What a broken path, anchor or name is taken to mean, and where no guess is made.

use crate::support::{Editor, Project, SKILL, named_skill, skill};

/// What the message about the last finding in this body suggests, in a repository with these files.
fn suggestion(body: &str, paths: &[&str]) -> Option<String> {
    let project = Project::new(&[(SKILL, &skill("", body))]);
    for path in paths {
        let folder = path.strip_suffix("/SKILL.md").and_then(|root| root.rsplit('/').next());
        project.write(path, folder.map_or("# A\n".into(), |name| named_skill(name, "", "")));
    }
    let report = project.run(&format!("check --json --ignore unreferenced-file {SKILL}")).json();
    let found = report["diagnostics"].as_array().unwrap().last()?;
    let meant = found["message"].as_str()?.split_once("id you mean `")?.1.trim_end_matches("`?");
    assert_eq!(found["fix"], "unsafe");
    Some(meant.into())
}

#[test]
fn a_path_is_suggested_only_where_one_file_is_plainly_meant() {
    let (own, berths) = ("skills/tides/STEPS.md", "skills/berths/SKILL.md");
    let tables = "skills/tides/references/tables.md";
    for (link, files, meant) in [
        (
            "../../berths/STEPS.md",
            &[own, berths, "skills/berths/STEPS.md"][..],
            Some("../berths/STEPS.md"),
        ),
        ("../../berths/STEPS.md", &[own, berths], None),
        ("../gone/STEPS.md", &[own], None),
        (
            "../quays/SKILL.md",
            &["port/skills/quays/SKILL.md"],
            Some("../../port/skills/quays/SKILL.md"),
        ),
        ("../docs/ports.md", &["docs/ports.md"], Some("../../docs/ports.md")),
        ("references/ports.md", &["references/ports.md"], None),
        ("references/berths/STEPS.md", &[berths, "skills/berths/STEPS.md"], None),
        ("../README.md", &["README.md"], Some("../../README.md")),
        ("../README.md", &["README.md", "skills/tides/README.md"], None),
        ("references/tabels.md", &[tables], Some("references/tables.md")),
        ("./reference/tables.md", &[tables], Some("./references/tables.md")),
        ("references\\tables.md", &[tables], Some("references/tables.md")),
        ("references/tables.json", &[tables], None),
        ("references/mysql.md", &["skills/tides/references/mssql.md"], None),
        ("references/aws/a.md", &["skills/tides/references/gcp/a.md"], None),
        ("references/cables.md", &[tables], None),
        ("references/step-2.md", &["skills/tides/references/step-1.md"], None),
        ("references/low-tide.md", &["skills/tides/references/new-tide.md"], None),
        ("references/a.md", &["skills/tides/one/a.md", "skills/tides/two/a.md"], None),
    ] {
        assert_eq!(suggestion(&format!("[a]({link})"), files).as_deref(), meant, "{link}");
    }
    assert_eq!(suggestion("[a](references/tables.md) [b](references/table.md)", &[tables]), None);
}

#[test]
fn an_anchor_or_a_name_is_suggested_only_if_one_fits() {
    for (body, meant) in [
        ("## Set up & run\n[a](#set-up-run)", Some("#set-up--run")),
        ("## 2. Heights\n[a](#heights)", Some("#2-heights")),
        ("## Heights in feet\n## Heights in metres\n[a](#heights)", None),
        ("## Step 2\n[a](#step-3)", None),
        ("## Ebb tables\n```\n## Ebb\n```\n[a](#ebb)", None),
        ("## Reports\n[a](#ports)", None),
        ("## History of the ebb\n[a](#ebb)", None),
        ("Run /b2-berth.", Some("b2-berths")),
        ("Run /my-berths.", None),
    ] {
        assert_eq!(suggestion(body, &["skills/b2-berths/SKILL.md"]).as_deref(), meant, "{body}");
    }
    assert_eq!(
        suggestion(
            "Run /b2-berth.",
            &["skills/b2-berths/SKILL.md", ".claude/commands/b2-berth.md"]
        ),
        None
    );
}

#[test]
fn a_folder_of_fragments_can_be_excluded() {
    let part = "skills/tides/references/parts [old]/a.md";
    let editor =
        &mut Editor::new(&[(SKILL, &skill("", "See `references/`.")), (part, "[a](merged.md)")]);
    editor.act(part, "merged", "Turn off all checks");
    editor.wait_for_rules(part, &[]);
    assert_eq!(editor.project.run("check --json").findings(), [""; 0]);
}

#[test]
fn a_message_names_a_difference_that_the_eye_misses() {
    let cases = "skills/tides/evals/cases.yaml";
    for (path, text, cause) in [
        (cases, "schema: \"1\"\nskill: tides\ncases: []\n", "the quotes make this a string"),
        (cases, "schema: 1\nskill: \"tides \"\ncases: []\n", "white space"),
        (SKILL, &named_skill("tid\u{435}s", "", ""), "U+0435"),
        (SKILL, &skill("lic\u{435}nse: MIT", ""), "U+0435"),
        (SKILL, &skill("", "[a](references/cafe\u{301}.md)"), "accent"),
    ] {
        let project = Project::new(&[
            (SKILL, &skill("", "")),
            ("skills/tides/references/caf\u{e9}.md", ""),
            (path, text),
        ]);
        let output = project.run("check --format concise").stdout;
        assert!(output.contains(cause), "{text}: {output}");
    }
}
