//! A safe fix breaks nothing: keys that something reads, signed skills, templates and odd YAML.

use skill_lsp::lint::Safety::Safe;

use crate::support::{Editor, Project, SKILL, findings_in, fixed, named_skill, skill};

const TOOL: &str = "tools/index.py";

fn script(use_of_key: &str) -> String {
    format!("# Reads the frontmatter of each SKILL.md, with its metadata.\n{use_of_key}\n")
}

#[test]
fn a_key_is_read_in_quotes_in_a_pattern_or_as_a_member() {
    let text = skill("depth: 4", "");
    for (path, code, level) in [
        (TOOL, "fields['depth']", "info"),
        ("site/load.ts", "const n = page.frontmatter?.depth", "info"),
        (".github/workflows/ci.yml", "run: grep '^depth:' $file", "info"),
        ("bin/list", "yq '.depth' $file", "info"),
        ("skills/tides/scripts/own.py", "fm.get(\"depth\")", "info"),
        ("check.sh", "grep -E '^(name|depth|other):'", "info"),
        ("check.sh", "for key in name depth; do", "info"),
        (".github/actions/a/action.yml", "run: yq .depth SKILL.md", "info"),
        ("site/load.ts", "const { name, depth } = data;", "info"),
        ("site/schema.ts", "z.object({ depth: z.number() })", "info"),
        ("main.go", "Depth int `yaml:\"depth,omitempty\"`", "info"),
        ("Rakefile", "fm[:depth]", "info"),
        ("skills/skill-tester/a.py", "fields['depth']", "info"),
        ("skills/berths/a.py", "fields['depth']", "warning"),
        (TOOL, "depth = 3 # the depth of the walk", "warning"),
        (TOOL, "tree.depth", "warning"),
        ("docs/notes.txt", "fields['depth']", "warning"),
        ("node_modules/x/index.js", "fields['depth']", "warning"),
    ] {
        let others = ["skill-tester", "berths"]
            .map(|name| (format!("skills/{name}/SKILL.md"), named_skill(name, "", "")));
        let script = script(code);
        let mut files = vec![(SKILL, text.as_str()), (path, &script)];
        files.extend(others.iter().map(|(path, text)| (path.as_str(), text.as_str())));
        let found = findings_in(&files);
        assert_eq!(found[0], format!("unknown-field {level}: depth"), "{path}: {code}");
    }
    let unrelated = findings_in(&[(SKILL, &text), (TOOL, "config['depth']")]);
    assert_eq!(unrelated, ["unknown-field warning: depth"]);
}

#[test]
fn no_bulk_fix_changes_what_is_read_and_strict_mode_still_refuses_it() {
    let fields = "allowed-tools: [Read]\ndepth: 4\ntriggers: [ebb]\nauthor: Ann\nmetadata:\n  retired: false";
    let reader = script("fields['depth'], fields['metadata']['retired'], fields['allowed-tools']");
    let project = Project::new(&[(SKILL, &skill(fields, "")), (TOOL, &reader)]);
    project.run("check --fix");
    assert!(project.read(SKILL).contains("[Read]"));
    let run = project.run("check --fix --unsafe-fixes --deny-warnings skills/tides");
    assert!(run.stdout.contains("`tools/index.py:2` reads it") && run.stdout.contains("OpenHands"));
    let expected = "allowed-tools: Read\ndepth: 4\ntriggers: [ebb]\nmetadata:\n  retired: false\n  author: Ann";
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
    editor.wait_until(|editor| editor.published[SKILL]["diagnostics"][0]["severity"] == 3);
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
fn a_signed_skill_gets_no_safe_fix_and_the_report_says_why() {
    let text = skill("author: Ann", "");
    let project = Project::new(&[(SKILL, &text), ("skills/tides/skill.oms.sig", "{}")]);
    let run = project.run("check --fix");
    assert!(run.stdout.contains("voids the signature in `skill.oms.sig`"), "{run:?}");
    assert_eq!(project.read(SKILL), text);
    project.run("check --fix --unsafe-fixes");
    assert_eq!(project.read(SKILL), skill("metadata:\n  author: Ann", ""));
    let unsigned = Project::new(&[(SKILL, &text), ("skills/tides/.env.asc", "")]);
    unsigned.run("check --fix");
    assert_eq!(unsigned.read(SKILL), project.read(SKILL));
}

#[test]
fn moving_all_fields_leaves_out_what_is_held_back() {
    let text = skill("a: b\nc: d\npermissions: all", "");
    let editor = &mut Editor::new(&[(SKILL, &text)]);
    editor.act(SKILL, "a: b", "Move all");
    assert_eq!(
        editor.project.read(SKILL),
        skill("permissions: all\nmetadata:\n  a: b\n  c: d", "")
    );
    let signed = &mut Editor::new(&[(SKILL, &text), ("skills/tides/skill.oms.sig", "{}")]);
    let titles = signed.titles(SKILL, "a: b");
    assert!(titles[0].contains("voids") && !titles[1].starts_with("Move all"), "{titles:?}");
}

#[test]
fn a_template_is_excused_only_if_folder_and_text_both_say_so() {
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

#[test]
fn odd_yaml_keeps_its_values_and_its_comments() {
    let huge = "7".repeat(30);
    for (before, after) in [
        ("metadata:\n  ? depth\n  : 4", "metadata:\n  ? depth\n  : \"4\""),
        (
            "tags:\n  - sea # salt\n  - moon # far",
            "metadata:\n  # sea: salt\n  # moon: far\n  tags: \"sea, moon\"",
        ),
        (
            "metadata:\n  tags:\n    - sea\n    - moon # far",
            "metadata:\n  # moon: far\n  tags: \"sea, moon\"",
        ),
        ("author: Ann # first\nmetadata:\n  author: Ann", "# first\nmetadata:\n  author: Ann"),
        (
            "license: |+\n  MIT\nx: a\n\nmetadata:\n  x: a",
            "license: |+\n  MIT\nx: a\n\nmetadata:\n  x: a",
        ),
        ("permissions: [network]", "permissions: [network]"),
        ("x: a\nx: b\nmetadata:\n  x: a", "x: a\nx: b\nmetadata:\n  x: a"),
        ("author: Ann\nmetadata:\n  author: Bo", "author: Ann\nmetadata:\n  author: Bo"),
        (
            &format!("batch: {huge}\nmetadata:\n  note: |+\n    x\n\n\nlicense: MIT"),
            &format!("metadata:\n  batch: \"{huge}\"\n  note: |+\n    x\n\n\nlicense: MIT"),
        ),
    ] {
        assert_eq!(fixed(&skill(before, ""), Safe), skill(after, ""));
    }
    let editor = &mut Editor::new(&[(SKILL, &skill("author: Ann\nmetadata:\n  author: Bo", ""))]);
    editor.act(SKILL, "author", "Move `author` under `metadata`, in place of");
    assert_eq!(editor.project.read(SKILL), skill("metadata:\n  author: \"Ann\"", ""));
}

#[cfg(unix)]
#[test]
fn a_file_that_is_also_an_agents_keeps_its_fields_and_its_links() {
    let text = named_skill("pilot", "tools: Read", "[a](../docs/a.md)");
    let project = Project::new(&[("agents/pilot.md", &text), ("docs/a.md", "")]);
    project.link(SKILL, "../../agents/pilot.md");
    let run = project.run("check --fix --unsafe-fixes --format concise");
    assert!(run.stdout.contains("info[broken-reference]"), "{run:?}");
    assert_eq!(project.read("agents/pilot.md"), text);
}

#[test]
fn another_skills_sample_may_be_faulty() {
    let sample = ("skills/tides/assets/sample/SKILL.md", "# No frontmatter");
    assert_eq!(
        findings_in(&[(SKILL, &skill("", "")), sample]),
        ["missing-frontmatter info: # No frontmatter"]
    );
}

#[test]
fn what_is_plainly_meant_is_no_warning() {
    let part = "skills/tides/ebb/SKILL.md";
    let nested = |name| findings_in(&[(SKILL, &skill("", "")), (part, &named_skill(name, "", ""))]);
    assert_eq!(nested("tides-ebb"), ["name-mismatch info: tides-ebb"]);
    assert_eq!(nested("flood"), ["name-mismatch error: flood"]);
    let shared = |key: &str| {
        let texts = ["a", "b", "c"].map(|name| {
            (
                format!("skills/{name}/SKILL.md"),
                named_skill(name, &format!("metadata:\n  {key}: [x]"), ""),
            )
        });
        findings_in(&texts.each_ref().map(|(path, text)| (path.as_str(), text.as_str())))
    };
    assert_eq!(shared("hosts"), ["metadata-value info: [x]"; 3]);
    assert_eq!(shared("tags"), ["metadata-value warning: [x]"; 3]);
    let synced = findings_in(&[(SKILL, &skill("tags: [a]", "")), ("sync-hermes.py", &script(""))]);
    assert_eq!(synced, ["unknown-field info: tags"]);
    let published =
        findings_in(&[(SKILL, &skill("version: 1", "")), ("skills/tides/_meta.json", "{}")]);
    assert_eq!(published[0], "unknown-field info: version");
    let beside_block =
        findings_in(&[(SKILL, &skill("metadata:\n  openclaw: {a: b}\n  hosts: [a]", ""))]);
    assert_eq!(beside_block[1], "metadata-value info: [a]");
}

#[test]
fn bulk_fixes_keep_a_name_that_is_called_and_a_version_among_registry_skills() {
    let text = named_skill("ebb", "version: 1", "Type /ebb to start.");
    let project = Project::new(&[(SKILL, &text)]);
    for name in ["a", "b"] {
        project.write(
            &format!("skills/{name}/SKILL.md"),
            named_skill(name, "metadata:\n  openclaw: {}", ""),
        );
    }
    let left = project.run("check --json --fix skills/tides").findings();
    assert!(left.contains(&format!("{SKILL} unknown-field warning")), "{left:?}");
    let left = project.run("check --json --fix --unsafe-fixes --select name-mismatch").findings();
    assert_eq!(left, [format!("{SKILL} name-mismatch error")]);
    assert_eq!(project.read(SKILL), text);
}
