//! `new`, `rename`, `mv` and `extract`.

use crate::support::{Editor, MARKETPLACE, Project, Run, SKILL, named_skill, skill};

/// `«name»` is what a rename of `health` must edit, and `‹name›` what it must name and leave.
const POINTERS: [(&str, &str); 11] = [
    (
        MARKETPLACE,
        "{\"plugins\": [{\"name\": \"sea\", \"source\": \"./p\", \"skills\": [\"./skills/«health»/\"]}]}",
    ),
    (
        "p/.codex-plugin/plugin.json",
        "{\r\n\t\"name\": \"health\", \"skills\": [\"./skills/«health»\"]\r\n}",
    ),
    (
        "README.md",
        "Good health. [«health»](p/skills/«health»/SKILL.md#top), `sea:«health»`, `land:health`.\nType /‹health›.\n[x](P/Other.md) [y](q/skills/health)\nhttps://example.org/a/tree/main/p/skills/‹health›\n",
    ),
    ("CHANGELOG.md", "Added `sea:‹health›`.\n"),
    (
        "p/agents/nurse.md",
        "---\nskills: [tides, «health»]\n---\nRun /«health». Read `${CLAUDE_PLUGIN_ROOT}/skills/«health»/SKILL.md`.\n",
    ),
    (
        "p/commands/round.md",
        "---\nallowed-tools: Skill(«health»)\n---\nUse /sea:«health», and poll the `/‹health›` endpoint.\n\n- `/‹health›`: liveness\n",
    ),
    (
        "p/skills/health/SKILL.md",
        "---\nname: «health»\ndescription: Checks.\n---\n`/«health» --deep` checks health. GET /‹health› is another thing.\n",
    ),
    (
        "p/skills/tides/SKILL.md",
        "---\nname: tides\ndescription: A.\n---\nSee if `/‹health›` returns 200.\nHave the balancer use `/‹health›`.\nUse `$‹health›` in PHP.\nWrite to /‹health›.\nThe /«health» skill.\n",
    ),
    ("p/settings.json", "[\"Skill(‹health›)\", \"sea:‹health›\", \"health\"]"),
    ("tools/ship.sh", "cp -r p/skills/‹health› q/skills/health out/ # health\n"),
    ("q/skills/health/SKILL.md", "---\nname: health\ndescription: Another.\n---\nRun /health.\n"),
];

#[test]
fn a_rename_edits_what_is_sure_and_names_the_rest() {
    let with = |text: &str, new: &str| text.replace("«health»", new).replace(['‹', '›'], "");
    let make = || {
        let project = Project::new(&[("p/other.md", "")]);
        for (path, text) in POINTERS {
            project.write(path, with(text, "health"));
        }
        project
    };
    let (project, patched) = (make(), make());
    let refused = project.run("rename health vigour");
    assert!(
        refused.status == 2 && refused.stderr.contains("`p/skills/health` or `q/skills/health`")
    );
    let mut command = project.command("rename . vigour --json");
    command.current_dir(project.path("p/skills/health"));
    let unedited = Run::of(command, b"").json()["change"]["unedited"].take();
    patched.write("../patch", patched.run("rename p/skills/health vigour --diff").stdout);
    patched.git("apply ../patch");
    for (path, text) in POINTERS {
        let path = path.replace("p/skills/health", "p/skills/vigour");
        assert_eq!(
            [project.read(&path), patched.read(&path)],
            [with(text, "vigour"), with(text, "vigour")]
        );
        let is_there = |own: &&serde_json::Value| {
            project.path(&format!("p/skills/health/{}", own["path"].as_str().unwrap()))
                == project.path(&path)
        };
        assert_eq!(
            unedited.as_array().unwrap().iter().filter(is_there).count(),
            text.matches('‹').count(),
            "{path}: {unedited:#}"
        );
    }
}

#[test]
fn new_extract_and_mv() {
    let project = Project::new(&[("README.md", "[a](skills/365/SKILL.md#by-night)\n")]);
    assert_eq!(
        project.run("new 365 --description Tides:#1").stdout,
        "Created skills/365/SKILL.md\n"
    );
    let file = "skills/365/SKILL.md";
    project.write(
        file,
        project.read(file)
            + "\n## Ports\n\nDover.\n\n### By night\n\nLit.\n\n## Ports\n\nRun `sh a.sh`.\n",
    );
    project.write("skills/365/a.sh", "cat references/ports.md\n");
    assert!(project.run("extract 365 ports").stderr.contains("`#ports` or `#ports-1`"));
    assert!(
        project
            .run("extract 365 #ports --diff")
            .stdout
            .contains("+++ b/skills/365/references/ports.md")
    );
    assert_eq!(project.run("extract 365 #ports").status, 0);
    let moved = project.run("mv skills/365/references/ports.md skills/365/docs/").stdout;
    assert!(moved.contains("skills/365/a.sh:1: `ports.md` in: cat references/ports.md"), "{moved}");
    assert_eq!(project.run("mv skills/365 sea/year").status, 0);
    assert_eq!(project.read("README.md"), "[a](sea/year/docs/ports.md#by-night)\n");
    assert_eq!(project.run("check --json --strict sea README.md").findings(), [""; 0]);
}

#[test]
fn a_refusal_changes_nothing() {
    let project = Project::new(&[
        (SKILL, &skill("", "")),
        ("skills/ebb/SKILL.md", &named_skill("flow", "", "")),
        ("skills/tides/a.md", ""),
        ("b.md", ""),
    ]);
    let before = project.files();
    for (command, cause) in [
        ("new Tides", "lowercase"),
        ("new tides", "exists"),
        ("new flow", "taken"),
        ("new a --in b.md", "file"),
        ("rename tidse a", "Did you mean `tides`"),
        ("rename tides flow", "taken"),
        ("mv skills/tides skills/flow", "taken"),
        ("mv skills/tides skills/A", "lowercase"),
        ("mv skills/tides ../tides", "outside the workspace"),
        ("mv skills/tides/a.md .", "outside every skill"),
        ("mv skills/tides/a.md skills/ebb/SKILL.md", "exists"),
        ("mv skills/tides/SKILL.md skills/tides/b.md", "must be named"),
        ("mv skills skills/tides/in", "inside itself"),
        ("mv b.md c.md", "no skill"),
        ("mv none c.md", "does not exist"),
        ("extract tides None", "no section"),
    ] {
        let run = project.run(&format!("{command} --json"));
        assert!(
            run.status == 2 && run.stderr.contains(cause) && run.json()["status"] == "failed",
            "{command}: {run:?}"
        );
    }
    assert_eq!((project.files(), project.read(SKILL)), (before, skill("", "")));
}

#[test]
fn links_follow_a_skill_file_that_is_renamed() {
    let files =
        [("skills/tides/skill.md", &*skill("", "")), ("README.md", "[a](skills/tides/skill.md)")];
    let (project, mut editor) = (Project::new(&files), Editor::new(&files));
    assert!(
        project
            .run("check skills --diff --unsafe-fixes")
            .stdout
            .contains("+[a](skills/tides/SKILL.md)")
    );
    project.run("check skills --fix --unsafe-fixes");
    editor.act(files[0].0, "---", "Rename the file");
    assert_eq!(
        [project.read("README.md"), editor.project.read("README.md")],
        ["[a](skills/tides/SKILL.md)"; 2]
    );
}

#[test]
fn a_move_out_of_a_plugin_names_what_cannot_follow() {
    let project = Project::new(&[
        (
            MARKETPLACE,
            r#"{"metadata": {"pluginRoot": "./all"}, "plugins": [{"name": "a", "source": "a"}]}"#,
        ),
        ("all/a/.claude-plugin/plugin.json", r#"{"name": "a", "skills": ["./skills/tides"]}"#),
        ("all/a/skills/tides/SKILL.md", &skill("", "")),
        ("all/a/skills/tides/é b.md", ""),
        ("README.md", "`a:tides`\nhttps://example.org/skills/tides/%C3%A9%20b.md"),
    ]);
    let mut command = project.command("mv");
    command.args(["all/a/skills/tides/é b.md", "all/a/skills/tides/c.md"]);
    assert!(Run::of(command, b"").stdout.contains("README.md:2"));
    project.run("mv all/a other/");
    assert!(project.read(MARKETPLACE).contains(r#""source": "./other/a""#));
    let moved = project.run("mv other/a/skills/tides lib/").stdout;
    assert!(
        moved.contains("to lib/tides\n")
            && moved.contains("plugin.json:1")
            && moved.contains("README.md:1"),
        "{moved}"
    );
}
