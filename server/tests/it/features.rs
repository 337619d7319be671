//! Navigation, hovers, symbols, hints and code actions.

use serde_json::{Value, json};

use crate::support::{Editor, Project, SKILL, TABLES, named_skill, skill};

const BERTHS: &str = "skills/berths/SKILL.md";

fn editor(fields: &str, body: &str) -> Editor {
    let berths = named_skill("berths", "", "After /tides, read `references/tables.md`.");
    let others = [
        ("skills/berths/references/tables.md", ""),
        ("skills/tides/LICENSE", ""),
        ("AGENTS.md", "Use $tides."),
    ];
    Editor::new(
        &[&[(SKILL, &*skill(fields, body)), TABLES, (BERTHS, &berths)], &others[..]].concat(),
    )
}

fn lines_of(editor: &Editor, locations: &Value) -> Vec<String> {
    let describe = |location: &Value| {
        format!("{}:{}", editor.path_of(&location["uri"]), location["range"]["start"]["line"])
    };
    locations.as_array().into_iter().flatten().map(describe).collect()
}

fn hover(editor: &mut Editor, needle: &str) -> String {
    editor.ask("hover", SKILL, needle)["contents"]["value"].as_str().unwrap().into()
}

#[test]
fn every_form_of_reference_leads_to_its_file() {
    for (body, needle, line) in [
        ("[text](references/tables.md)", "text", 0),
        ("![alt](<references/tables.md> \"t\")", "tables.md", 0),
        ("[text][t]\n\n[t]: references/tables.md#heights", "text", 4),
        ("`references/tables.md#heights`", "tables.md", 4),
        ("参见references/tables.md了解", "tables.md", 0),
        ("```bash\ncat \"${CLAUDE_SKILL_DIR}/references/tables.md\"\n```", "tables.md", 0),
        ("See {baseDir}/references/tables.md.", "baseDir", 0),
    ] {
        let mut editor = editor("", body);
        let found = editor.ask("definition", SKILL, needle);
        assert_eq!(lines_of(&editor, &found), [format!("{}:{line}", TABLES.0)], "{body}");
        let links = editor.ask("documentLink", SKILL, needle);
        assert_eq!(
            editor.path_of(&links[0]["target"]),
            format!("{}{}", TABLES.0, if line == 0 { "" } else { "#L5" })
        );
    }
}

#[test]
fn the_licence_and_mentions_lead_somewhere_too() {
    let mut editor = editor("license: See LICENSE", "Then /berths, in /tmp.");
    let found = [(SKILL, "LICENSE"), (SKILL, "berths"), (SKILL, "tmp"), ("AGENTS.md", "tides")]
        .map(|(path, needle)| editor.ask("definition", path, needle));
    assert_eq!(
        found.map(|found| lines_of(&editor, &found).concat()),
        ["skills/tides/LICENSE:0", "skills/berths/SKILL.md:1", "", "skills/tides/SKILL.md:1"]
    );
}

#[test]
fn references_to_a_file_a_heading_and_a_skill() {
    let mut editor = editor("", "`references/tables.md`\n[a](references/tables.md#heights)");
    let found = [(SKILL, "tables.md"), (TABLES.0, "Heights"), (SKILL, "tides")]
        .map(|(path, needle)| editor.ask("references", path, needle));
    assert_eq!(
        found.map(|found| lines_of(&editor, &found).join(" ")),
        [format!("{SKILL}:4 {SKILL}:5"), format!("{SKILL}:5"), format!("AGENTS.md:0 {BERTHS}:4")]
    );
}

#[test]
fn hovers() {
    let editor = &mut editor(
        "model: inherit\narguments: [port]",
        "[a](references/tables.md#heights) /berths $port",
    );
    assert!(hover(editor, "description").contains("Now 18 characters of at most 1,024."));
    assert!(hover(editor, "model").contains("It works in Claude Code, and other"));
    assert!(hover(editor, "---").starts_with(
        "**Loads in 15 of 16 clients**\n\n- **Does not load in** claude.ai: the field `arguments`"
    ));
    assert!(hover(editor, "[a]").ends_with(
        "7 lines · 49 bytes · ~13 tokens\n\n```markdown\n## Heights\n\nIn metres.\n```"
    ));
    assert!(hover(editor, "berths").ends_with("Use for berths data."));
    assert!(hover(editor, "$port").contains("Argument 1"));
}

#[test]
fn a_skills_text_stays_text_in_hovers() {
    let editor = &mut editor("\"`[x](command:y)`\": 1", "`references/tables.md` /berths");
    editor.open_with(TABLES.0, "```\n![x](y)\n````\n\u{1b}[2J");
    editor
        .open_with(BERTHS, "---\nname: berths\ndescription: \"[x](command:y) <img>\\n# h\"\n---\n");
    assert!(
        hover(editor, "tables.md")
            .ends_with("`````markdown\n```\n![x](y)\n````\n\\u{1b}[2J\n`````")
    );
    assert!(hover(editor, "berths").ends_with("\\[x\\]\\(command\\:y\\) \\<img\\> \\# h"));
    assert!(!hover(editor, "---").contains("[x](command"));
}

#[test]
fn symbols_and_folds() {
    let editor = &mut editor("metadata:\n  a: b", "# Tides\n## Spring\n```\nx\n```\n## Neap\n");
    fn outline(symbols: &Value) -> String {
        symbols
            .as_array()
            .unwrap()
            .iter()
            .map(|symbol| {
                format!("{}({})", symbol["name"].as_str().unwrap(), outline(&symbol["children"]))
            })
            .collect()
    }
    assert_eq!(
        outline(&editor.ask("documentSymbol", SKILL, "")),
        "name()description()metadata(a())Tides(Spring()Neap())"
    );
    let folds = editor.ask("foldingRange", SKILL, "");
    let folds: Value = folds
        .as_array()
        .unwrap()
        .iter()
        .map(|fold| json!([fold["startLine"], fold["endLine"]]))
        .collect();
    assert_eq!(folds, json!([[0, 5], [6, 11], [7, 10], [8, 10]]));
}

#[test]
fn a_workspace_symbol_matches_by_some_of_its_letters() {
    let project = Project::new(&[(BERTHS, &named_skill("berths", "a: b", ""))]);
    let mut editor = Editor::reporting(project);
    // A finding in a closed file shows that the scan has reached that file.
    editor.wait_for_rules(BERTHS, &["unknown-field"]);
    assert_eq!(editor.request("workspace/symbol", json!({ "query": "brth" }))[0]["name"], "berths");
}

#[test]
fn hints_and_the_lens_can_be_turned_off() {
    let editor = &mut editor("", "`references/tables.md` or `references/tables.md`");
    let mut whole = editor.at(SKILL, "");
    whole["range"]["end"]["line"] = 99.into();
    let hints = editor.request("textDocument/inlayHint", whole.clone());
    let labels: Vec<&Value> = hints.as_array().unwrap().iter().map(|hint| &hint["label"]).collect();
    assert_eq!(
        labels,
        [
            "~6 tokens in every conversation",
            "18/1024 characters",
            "~12 tokens when the skill is used",
            "~13 tokens"
        ]
    );
    let lens = editor.ask("codeLens", SKILL, "")[0]["command"].take();
    assert_eq!(lens["title"], "Loads in 16 of 16 clients");
    editor.request("workspace/executeCommand", lens);
    assert!(
        editor.log.last().unwrap()["params"]["message"]
            .as_str()
            .unwrap()
            .contains("Loads in Claude Code, claude.ai")
    );
    editor.notify(
        "workspace/didChangeConfiguration",
        json!({ "settings": { "skillLsp": { "inlayHints": false, "codeLens": false } } }),
    );
    assert_eq!(
        [editor.request("textDocument/inlayHint", whole), editor.ask("codeLens", SKILL, "")],
        [json!([]), json!([])]
    );
}

#[test]
fn one_action_moves_one_field_and_another_moves_all() {
    let editor = &mut editor("cat: sea\nmodel: inherit\nnest: {a: b}", "");
    let titles = [
        "Move `cat` under `metadata`",
        "Move all unknown fields under `metadata`",
        "Allow `cat` in skill-lsp.toml",
        "Ignore `unknown-field` here",
        "Ignore `unknown-field` in this file",
    ];
    assert_eq!(editor.titles(SKILL, "cat"), titles);
    editor.act(SKILL, "cat", "Move all");
    assert_eq!(
        editor.project.read(SKILL),
        skill("model: inherit\nmetadata:\n  cat: sea\n  nest: '{\"a\": \"b\"}'", "")
    );
}

#[test]
fn a_narrow_finding_can_be_fixed_from_anywhere_on_its_line() {
    let editor = &mut editor("compatibility: Needs: git", "");
    assert_eq!(editor.titles(SKILL, "compatibility")[0], "Quote the value");
    assert!(!editor.titles(SKILL, "name").contains(&"Quote the value".into()));
}

#[test]
fn fix_all_applies_only_safe_fixes_and_says_so_once() {
    let editor = &mut editor("cat: sea\ncompatibility: Needs: git", "");
    let mut params = editor.at(SKILL, "");
    params["context"]["only"] = json!(["source.fixAll"]);
    editor.request("textDocument/codeAction", params.clone());
    let actions = editor.request("textDocument/codeAction", params);
    editor.apply(&actions[0]["edit"]);
    assert_eq!(editor.project.read(SKILL), skill("cat: sea\ncompatibility: \"Needs: git\"", ""));
    let [message] = &editor.received("window/showMessage")[..] else { panic!("{:?}", editor.log) };
    assert!(message["message"].as_str().unwrap().contains("“Move `cat` under `metadata`”"));
}

#[test]
fn a_setext_heading_of_two_lines_is_one_symbol() {
    let mut editor = Editor::new(&[(SKILL, &skill("", "Spring\ntides\n=====\n"))]);
    assert!(editor.ask("documentSymbol", SKILL, "name").to_string().contains("Spring tides"));
}

#[test]
fn a_link_to_a_line_leads_there() {
    let script = "pass\n".repeat(30);
    for (fragment, first, last) in [
        ("L20", 19, 19),
        ("L20-L30", 19, 29),
        ("L20C2-L21C3", 19, 20),
        ("L1", 0, 0),
        ("L99", 29, 29),
        ("L0", 0, 0),
    ] {
        let source = skill("", &format!("See [it](run.py#{fragment})."));
        let mut editor = Editor::new(&[(SKILL, &source), ("skills/tides/run.py", &script)]);
        let range = editor.ask("definition", SKILL, "run.py")[0]["range"].take();
        assert_eq!([&range["start"]["line"], &range["end"]["line"]], [first, last], "{fragment}");
        let target = editor.ask("documentLink", SKILL, "run.py")[0]["target"].take();
        let end = if fragment == "L0" { "run.py".into() } else { format!("run.py#L{}", first + 1) };
        assert!(target.as_str().unwrap().ends_with(&end), "{target}");
    }
}
