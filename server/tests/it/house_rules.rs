//! A repository's own rules in the editor and in the commands.

use serde_json::{Value, json};

use crate::support::Run;
use crate::support::{
    Editor, MARKETPLACE, NONE, Project, SKILL, apply_text_edits, named_skill, skill,
};

const CONFIG: &str = "skill-lsp.toml";
const SCHEMA: &str = "skill.schema.json";
const FIELDS: &str = r#"{
    "required": ["sea", "metadata"],
    "properties": {
        "sea": { "enum": ["North Sea", "Baltic"], "description": "Where it [holds](x)." },
        "ports": { "items": { "enum": ["dover", "kiel"] } },
        "metadata": { "required": ["version"], "properties": { "version": { "default": "1.0" } } }
    }
}"#;
const VALID: &str = "sea: Baltic\nmetadata:\n  version: \"1.0\"";

fn with_schema(text: &str) -> Project {
    let config = format!("schema = \"{SCHEMA}\"\nrequired-sections = [\"Steps\"]\n");
    Project::new(&[(CONFIG, &config), (SCHEMA, FIELDS), (SKILL, text)])
}

fn completions(editor: &mut Editor, path: &str, marked: &str) -> Vec<Value> {
    let position = editor.open_with(path, marked);
    let list = editor.request("textDocument/completion", editor.at_position(path, position));
    editor.close(path);
    list["items"].as_array().cloned().unwrap_or_default()
}

#[test]
fn the_schema_completes_and_explains_keys_and_values() {
    let editor = &mut Editor::with(with_schema(&skill(VALID, "")), |_| {});
    for (marked, label, expected) in [
        ("po█", "ports", "ports: "),
        ("metadata:\n  █", "version", "metadata:\n  version: "),
        ("sea: North S█", "North Sea", "sea: North Sea"),
        ("sea: \"Ba█\"", "Baltic", "sea: \"Baltic\""),
        ("ports: [dover, █]", "kiel", "ports: [dover, kiel]"),
        ("ports:\n  - k█", "kiel", "ports:\n  - kiel"),
    ] {
        let text = skill(marked, "");
        let item = completions(editor, SKILL, &text)
            .into_iter()
            .find(|item| item["label"] == label)
            .expect(marked);
        assert_eq!(
            apply_text_edits(&text.replace('█', ""), &json!([item["textEdit"]])),
            skill(expected, "")
        );
    }
    editor.open(SKILL);
    let hover = editor.ask("hover", SKILL, "sea:")["contents"]["value"].to_string();
    assert!(hover.contains("(required)") && hover.contains(r"Where it \\[holds\\]"), "{hover}");
}

#[test]
fn the_config_completes_and_explains_the_house_rules() {
    let editor = &mut Editor::new(&[(
        CONFIG,
        "max-lines = 9\n[[patterns]]\nforbid = 'a'\n[rules]\ndiverged-copy = \"error\"\n",
    )]);
    for (marked, label) in [
        ("█", "listed-in"),
        ("[[overrides]]\n█", "schema"),
        ("[[overrides.patterns]]\n█", "forbid"),
    ] {
        assert!(
            completions(editor, CONFIG, marked).iter().any(|item| item["label"] == label),
            "{label}"
        );
    }
    editor.open(CONFIG);
    for (key, words) in [
        ("max-lines", "most lines"),
        ("patterns", "must or must not"),
        ("forbid", "must not match"),
        ("diverged", "same name"),
    ] {
        assert!(editor.ask("hover", CONFIG, key).to_string().contains(words), "{key}");
    }
}

#[test]
fn an_edit_of_the_schema_or_of_a_list_reaches_an_open_skill() {
    let config = format!("schema = \"{SCHEMA}\"\nlisted-in = [\"README.md\"]");
    let mut editor = Editor::new(&[
        (CONFIG, &config),
        (SCHEMA, "{}"),
        ("README.md", "- tides"),
        (SKILL, &skill("", "")),
    ]);
    editor.open(SKILL);
    editor.wait_for_rules(SKILL, &[]);
    editor.project.write(SCHEMA, r#"{ "required": ["sea"] }"#);
    editor.wait_for_rules(SKILL, &["schema-violation"]);
    editor.open_with(SCHEMA, "{█}");
    editor.wait_for_rules(SKILL, &[]);
    editor.open("README.md");
    for (text, rules) in [("- waves", &["unlisted-skill"][..]), ("- tides", &[])] {
        editor.change("README.md", json!({ "text": text }), text.into());
        editor.wait_for_rules(SKILL, rules);
    }
}

#[test]
fn a_new_skill_starts_with_the_required_fields_and_sections() {
    let project = with_schema(&skill(VALID, "## Steps\n"));
    let run = project.run("new waves");
    let text = project.read("skills/waves/SKILL.md");
    assert!(
        text.contains("\nsea:\nmetadata:\n  version: \"1.0\"\n---\n")
            && text.ends_with("\n\n## Steps\n"),
        "{text}"
    );
    assert!(run.stdout.contains("a value for `sea`"), "{}", run.stdout);

    let snippets = |params: &mut Value| {
        params["capabilities"]["textDocument"]["completion"] =
            json!({ "completionItem": { "snippetSupport": true } })
    };
    let items = completions(&mut Editor::with(project, snippets), SKILL, "█");
    let snippet = items[0]["textEdit"]["newText"].as_str().unwrap();
    assert!(
        snippet.ends_with(
            "\nsea: ${2|North Sea,Baltic|}\nmetadata:\n  version: \"1.0\"\n---\n\n$0\n\n## Steps\n"
        ),
        "{snippet}"
    );
}

#[test]
fn a_declared_field_is_never_moved_but_a_target_still_refuses_it() {
    let text = skill(VALID, "## Steps\n");
    let project = with_schema(&text);
    assert_eq!(project.run("check --strict --json").findings(), NONE);
    let run = project.run("check --target claude-ai --fix --unsafe-fixes --level hint --json");
    assert_eq!(run.findings(), [format!("{SKILL} client-rejects error")]);
    assert_eq!(project.read(SKILL), text);
}

#[test]
fn pack_holds_the_source_to_the_house_rules() {
    assert_eq!(with_schema(&skill(VALID, "## Steps\n")).run("pack tides").status, 0);
    let project = with_schema(&skill(VALID, ""));
    let run = project.run("pack tides");
    assert!(run.status == 1 && (run.stdout + &run.stderr).contains("`Steps`"));
    assert!(!project.path("tides.zip").exists());
}

#[test]
fn one_run_adds_every_unlisted_skill_to_the_manifest() {
    let market = |skills: &[&str]| {
        let entry = json!({ "name": "sea", "source": "./", "skills": skills });
        format!(
            "{:#}",
            json!({ "name": "harbour", "owner": { "name": "Harbour" }, "plugins": [entry] })
        )
    };
    let project = Project::new(&[
        (CONFIG, &format!("listed-in = [\"{MARKETPLACE}\"]")),
        (MARKETPLACE, &market(&["./skills/tides"])),
    ]);
    for name in ["berths", "tides", "waves"] {
        project.write(&format!("skills/{name}/SKILL.md"), named_skill(name, "", ""));
    }
    assert_eq!(project.run("check --fix --unsafe-fixes").status, 0);
    assert_eq!(
        project.read(MARKETPLACE),
        market(&["./skills/tides", "./skills/berths", "./skills/waves"])
    );
}

#[test]
fn a_run_on_one_file_still_knows_all_skills() {
    let config = "listed-in = [\"README.md\"]\nrules = { diverged-copy = \"error\" }";
    let readme = ("README.md", "## Skills\n\n- `tides`\n- `berths`\n");
    let project = Project::new(&[
        (CONFIG, config),
        readme,
        (SKILL, &skill("", "")),
        ("dist/tides/SKILL.md", &skill("", "Old.")),
    ]);
    assert_eq!(project.run("check README.md --json").findings(), ["README.md stale-listing error"]);
    assert_eq!(
        project.run_in("skills/tides", "check --json").findings(),
        ["SKILL.md diverged-copy error"]
    );
}

#[test]
fn a_glob_names_several_skills_folders() {
    let notes =
        ["seas/north/skills/waves/notes.md", "seas/north/docs/a/notes.md"].map(|path| (path, ""));
    let files = [
        (CONFIG, "skills-folder = \"seas/*/skills\""),
        ("seas/north/skills/tides/SKILL.md", &*skill("", "")),
        notes[0],
        notes[1],
    ];
    let project = Project::new(&files);
    assert_eq!(
        project.run("check --json").findings(),
        ["seas/north/skills/waves missing-skill-file warning"]
    );
    project.write("seas/baltic/skills/ice/SKILL.md", named_skill("ice", "", ""));
    assert!(project.run("new berths").stderr.contains("--in"));
    assert_eq!(project.run_in("seas/baltic/skills", "new berths").status, 0);
}

#[test]
fn completions_are_printed_for_the_usual_shells() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(
            Project::new(&[]).run(&format!("completions {shell}")).stdout.contains("unsafe-fixes"),
            "{shell}"
        );
    }
}

#[test]
fn a_baseline_hides_no_other_missing_field_or_section() {
    let project = Project::new(&[
        (CONFIG, &format!("schema = \"{SCHEMA}\"\nrequired-sections = [\"A\", \"B\"]")),
        (SCHEMA, r#"{ "required": ["sea", "port"] }"#),
        (SKILL, &skill("sea: a", "# A\n")),
    ]);
    project.run("check --write-baseline known.json");
    project.write(SKILL, skill("port: a", "# B\n"));
    let expected =
        ["missing-section", "schema-violation"].map(|rule| format!("{SKILL} {rule} error"));
    assert_eq!(project.run("check --baseline known.json --json").findings(), expected);
}

#[test]
fn the_lists_of_a_named_config_start_from_its_folder() {
    let project = Project::new(&[
        ("ci/rules.toml", "listed-in = [\"../README.md\"]"),
        ("README.md", ""),
        (SKILL, &skill("", "")),
    ]);
    assert_eq!(
        project.run("check --config ci/rules.toml --json").findings(),
        [format!("{SKILL} unlisted-skill error")]
    );
}

#[test]
fn a_hook_reports_a_copy_that_has_diverged() {
    let config = (CONFIG, "rules = { diverged-copy = \"error\" }");
    let project = Project::new(&[
        config,
        (SKILL, &skill("", "")),
        ("dist/tides/SKILL.md", &skill("", "Old.")),
    ]);
    let event = json!({ "tool_name": "Write", "tool_input": { "file_path": project.path(SKILL) } });
    let run = Run::of(project.command("hook"), event.to_string().as_bytes());
    assert!(run.status == 2 && run.stderr.contains("diverged-copy"), "{}", run.stderr);
}

#[test]
fn a_cache_is_forbidden_unless_git_ignores_it() {
    let cache = ("skills/tides/scripts/__pycache__/a.pyc", "");
    let project = Project::new(&[
        (CONFIG, "forbidden-files = [\"**/*.pyc\"]"),
        (SKILL, &skill("", "`scripts/a.py`")),
        ("skills/tides/scripts/a.py", ""),
        cache,
    ]);
    assert_eq!(project.run("check --json").findings(), [format!("{SKILL} forbidden-file error")]);
    project.write(".gitignore", "__pycache__/");
    assert_eq!(project.run("check --json").findings(), NONE);
}
