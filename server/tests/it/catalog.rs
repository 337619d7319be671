//! `list`, `get` and guidelines.

use serde_json::json;

use crate::support::{Project, SKILL, skill};

const CONFIG: (&str, &str) = ("skill-lsp.toml", "guidelines = [\"docs/*.md\"]");

fn guideline(id: &str, more: &str) -> String {
    format!(
        "---\nskill:\n  id: {id}\n  title: Mooring\n  description: \"How: we moor.\"\n{more}---\n# For people\n\n## Agent Skill\n\nTwo lines.\n\n## History\n"
    )
}

#[test]
fn list_gives_all_seven_fields_in_order() {
    let files = [
        CONFIG,
        (SKILL, &skill("", "# Tide tables\n")),
        ("docs/a.md", &guideline("mooring", "  order: 2\n  triggers: [quay]\n")),
        ("docs/plain.md", "# No block\n"),
    ];
    let run = Project::new(&files).run("list --json");
    let skills = &run.json()["skills"];
    assert_eq!((run.status, skills.as_array().unwrap().len()), (0, 3));
    assert_eq!(
        skills[0],
        json!({ "id": "mooring", "title": "Mooring", "description": "How: we moor.", "source": "guideline", "sourcePath": "docs/a.md", "order": 2, "triggers": ["quay"] })
    );
    assert_eq!(
        (&skills[1]["source"], &skills[1]["sourcePath"]),
        (&json!("builtIn"), &json!("builtin:skill-lsp-authoring"))
    );
    assert_eq!(
        skills[2],
        json!({ "id": "tides", "title": "Tide tables", "description": "Use for tide data.", "source": "folder", "sourcePath": SKILL, "order": null, "triggers": [] })
    );
}

#[test]
fn get_prints_a_skill_or_the_part_of_a_guideline_meant_for_agents() {
    let text = skill("", "Body.\n");
    let forma = (".forma.md", "---\nguidelines:\n  - docs/a.md\n  - docs/b.md\n---\n");
    let project = Project::new(&[
        forma,
        (SKILL, &text),
        ("docs/a.md", &guideline("part", "")),
        ("docs/b.md", &guideline("whole", "  projection: full\n")),
    ]);
    assert_eq!(project.run("get tides").stdout, text);
    assert_eq!(project.run("get tides --json").json()["skill"]["content"], text);
    assert_eq!(
        project.run("get part").stdout,
        "---\nname: part\ndescription: \"How: we moor.\"\nmetadata:\n  source: docs/a.md\n---\n\n## Agent Skill\n\nTwo lines.\n"
    );
    assert!(project.run("get whole").stdout.contains("# For people"));
}

#[test]
fn get_guesses_nothing() {
    let project =
        Project::new(&[(SKILL, &skill("", "")), (".claude/skills/tides/SKILL.md", &skill("", ""))]);
    let unknown = project.run("get tide");
    assert!(
        unknown.status == 2
            && unknown.stdout.is_empty()
            && unknown.stderr.contains("nearest are `tides`"),
        "{unknown:?}"
    );
    assert_eq!(project.run("get tides --json").json()["skill"]["sourcePath"], SKILL);
    project.write(".claude/skills/tides/SKILL.md", skill("", "Other.\n"));
    assert_eq!(
        [project.run("get tides").status, project.run(&format!("get {SKILL}")).status],
        [2, 0]
    );
}

#[test]
fn the_built_in_skill_passes_strict() {
    let project = Project::new(&[]);
    project.write(
        "skills/skill-lsp-authoring/SKILL.md",
        project.run("get skill-lsp-authoring").stdout,
    );
    assert_eq!(project.run("check --strict").stdout, "Checked 1 skill: no findings.\n");
    assert_eq!(project.run("list --json").json()["skills"].as_array().unwrap().len(), 1);
}

#[test]
fn a_duplicate_id_or_an_invalid_block_fails_list_and_check() {
    for (text, alias) in [
        (guideline("mooring", ""), "skills.duplicateId"),
        (guideline("tides", ""), "skills.duplicateId"),
        (guideline("skill-lsp-authoring", ""), "skills.duplicateId"),
        (guideline("other", "  colour: red\n"), "skills.invalidMetadata"),
        (guideline("other", "  order: first\n"), "skills.invalidMetadata"),
        (guideline("other", "  triggers: a: b\n"), "skills.invalidMetadata"),
        ("---\nskill: yes\n---\n".into(), "skills.invalidMetadata"),
        (guideline("Other", ""), "skills.invalidId"),
        (guideline("other", "  triggers: [a, a]\n"), "skills.duplicateTrigger"),
        (guideline("other", "") + "## Agent Skill\n", "skills.ambiguousProjection"),
        (
            guideline("other", "  projection: section\n").replace("Agent Skill", "Steps"),
            "skills.agentSkillSectionMissing",
        ),
    ] {
        let project = Project::new(&[
            CONFIG,
            (SKILL, &skill("", "")),
            ("docs/a.md", &guideline("mooring", "")),
            ("docs/b.md", &text),
        ]);
        for run in ["list --json", "check --json"].map(|command| project.run(command)) {
            assert!(
                run.status == 1 && run.json()["status"] == "failed" && run.stdout.contains(alias),
                "{alias}: {run:?}"
            );
        }
    }
}
