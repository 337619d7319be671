//! Whatever happens to a workspace, the server's findings come to equal those of a fresh `check`.

use std::collections::BTreeSet;
use std::fs;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::support::{Editor, Project, SKILL, TABLES, for_all, named_skill, skill};

const WAVES: &str = "skills/waves/SKILL.md";
const SECOND_ROOT: &str = "../second";

#[derive(Clone, Debug)]
enum Step {
    /// Another program writes the file.
    Write(&'static str, String),
    /// It is opened if need be, and gets this text.
    Type(&'static str, String),
    SaveAll,
    CloseAll,
    Delete(&'static str),
    Move(&'static str, &'static str),
    #[cfg(unix)]
    Link(&'static str, &'static str),
    ToggleSecondRoot,
}

fn files() -> Vec<(&'static str, String)> {
    let tides = [
        skill("", "[a](references/tables.md#heights) costs $9/night. Run /wavs."),
        skill("a: b", "[b](../waves/SKILL.md#swell)"),
        named_skill("waves", "", "`references/ports.md`"),
    ];
    let waves =
        [named_skill("waves", "", "# Swell"), skill("", "[c](../tides/references/tables.md)")];
    let mut files = Vec::new();
    files.extend(tides.iter().map(|text| (SKILL, text.clone())));
    files.extend(waves.iter().map(|text| (WAVES, text.clone())));
    files.push(("../second/skills/tides/SKILL.md", tides[1].clone()));
    let others = [
        TABLES,
        (TABLES.0, "[d](ports.md)"),
        ("skills/tides/references/ports.md", "[e](gone.md)"),
        ("skills/lost/notes.md", ""),
        (".claude-plugin/plugin.json", "{}"),
        (".gitignore", "waves/\nports.md"),
        ("skill-lsp.toml", "strict = true"),
        ("skill-lsp.toml", "exclude = ['skills/waves']"),
    ];
    files.extend(others.map(|(path, text)| (path, text.to_string())));
    files
}

fn steps() -> impl Strategy<Value = Step> {
    let typed: Vec<_> = files()
        .into_iter()
        .filter(|(path, _)| path.ends_with(".md") || path.ends_with(".toml"))
        .collect();
    let mut others = vec![
        Step::SaveAll,
        Step::CloseAll,
        Step::ToggleSecondRoot,
        Step::Move("skills/waves", "skills/swell"),
        Step::Move("skills/tides/references", "skills/tides/old"),
        Step::Move("skills/tides/old", "skills/tides/references"),
    ];
    others.extend(
        [SKILL, TABLES.0, "skills/waves", ".gitignore", "skill-lsp.toml", ".claude"]
            .map(Step::Delete),
    );
    #[cfg(unix)]
    others.extend([Step::Link(".claude/skills", "../skills"), Step::Link("skills/twin", "tides")]);
    prop_oneof![
        select(files()).prop_map(|(path, text)| Step::Write(path, text)),
        select(typed).prop_map(|(path, text)| Step::Type(path, text)),
        select(others),
    ]
}

struct Session {
    editor: Editor,
    has_second_root: bool,
}

impl Session {
    /// Returns the paths that have changed on disk.
    fn take(&mut self, step: Step) -> Vec<&'static str> {
        let editor = &mut self.editor;
        match step {
            Step::Write(path, text) => {
                editor.project.write(path, text);
                return vec![path];
            }
            Step::Type(path, text) => _ = editor.open_with(path, &text),
            Step::SaveAll => self.save_all(),
            Step::CloseAll => self.close_all(),
            Step::Delete(path) => {
                let _ = fs::remove_file(editor.project.path(path))
                    .or_else(|_| fs::remove_dir_all(editor.project.path(path)));
                return vec![path];
            }
            Step::Move(from, to) => {
                let _ = fs::rename(editor.project.path(from), editor.project.path(to));
                return vec![from, to];
            }
            #[cfg(unix)]
            Step::Link(path, target) => {
                if !editor.project.path(path).is_symlink() {
                    editor.project.link(path, target);
                }
                return vec![path];
            }
            Step::ToggleSecondRoot => {
                self.has_second_root ^= true;
                let mut event = json!({ "added": [], "removed": [] });
                event[if self.has_second_root { "added" } else { "removed" }] =
                    json!([{ "uri": editor.uri(SECOND_ROOT), "name": "second" }]);
                editor.notify("workspace/didChangeWorkspaceFolders", json!({ "event": event }));
            }
        }
        Vec::new()
    }

    fn save_all(&mut self) {
        for (path, (text, _)) in self.editor.buffers.clone() {
            self.editor.project.write(&path, text);
            self.editor.notify(
                "textDocument/didSave",
                json!({ "textDocument": { "uri": self.editor.uri(&path) } }),
            );
        }
    }

    fn close_all(&mut self) {
        for path in self.editor.buffers.clone().into_keys() {
            self.editor.close(&path);
        }
    }

    /// Open files are left out where `check` does not look, since the editor checks them anyway.
    fn await_agreement(&mut self) {
        let project = &self.editor.project;
        let report = project
            .run(&format!("check --json . {}", if self.has_second_root { SECOND_ROOT } else { "" }))
            .json();
        let describe = |path: &str, rule: &Value, line: u64, message: &Value| {
            format!("{} {rule} {line} {message}", project.path(path).display())
        };
        let found = report["diagnostics"].as_array().unwrap().iter();
        let expected: BTreeSet<String> = found
            .map(|found| {
                describe(
                    found["path"].as_str().unwrap(),
                    &found["rule"],
                    found["start"]["line"].as_u64().unwrap() - 1,
                    &found["message"],
                )
            })
            .collect();
        let is_unchecked = project.path(".gitignore").exists();
        // Agreement counts only once the server has taken in all that was sent and written.
        self.editor.request("workspace/symbol", json!({ "query": "" }));
        self.editor.wait_until(|editor| {
            let mut live = BTreeSet::new();
            for (path, published) in &editor.published {
                let path = path.trim_start_matches("file://");
                let is_apart = (is_unchecked && (path == WAVES || path.ends_with("ports.md"))
                    || (!self.has_second_root && path.contains("/second/")))
                    && published["version"].is_number();
                for found in
                    published["diagnostics"].as_array().unwrap().iter().filter(|_| !is_apart)
                {
                    live.insert(format!(
                        "{} {} {} {}",
                        editor.project.path(path).display(),
                        found["code"],
                        found["range"]["start"]["line"],
                        found["message"]
                    ));
                }
            }
            live == expected
        });
    }
}

#[test]
fn the_report_on_a_whole_workspace_equals_a_fresh_check() {
    for_all(40, (vec(vec(steps(), 1..5), 1..4), any::<bool>()), |(rounds, sends_events)| {
        let project = Project::new(&[
            (SKILL, &files()[0].1),
            (WAVES, &files()[3].1),
            TABLES,
            ("../second/", ""),
        ]);
        let mut session = Session { editor: Editor::reporting(project), has_second_root: false };
        session.await_agreement();
        for steps in rounds {
            for step in steps {
                let changed = session.take(step);
                let changes: Value = changed
                    .iter()
                    .map(|path| json!({ "uri": session.editor.uri(path), "type": 2 }))
                    .collect();
                if sends_events {
                    session
                        .editor
                        .notify("workspace/didChangeWatchedFiles", json!({ "changes": changes }));
                }
            }
            // `check` sees only what is saved.
            session.save_all();
            session.await_agreement();
        }
    });
}

#[test]
fn a_closed_file_follows_an_ignored_path_that_it_links_to() {
    let text = skill("", "[a](../../dist/cli.js)");
    let editor = &mut Editor::reporting(Project::new(&[
        (SKILL, &text),
        (".gitignore", "dist\ncache"),
        ("cache/", ""),
    ]));
    editor.wait_for_rules(SKILL, &["broken-reference"]);
    editor.project.write("dist/cli.js", "");
    editor.wait_for_rules(SKILL, &["reference-outside-skill"]);
}

#[test]
fn writes_to_a_file_that_was_never_read_cause_no_work() {
    let project = Project::new(&[(SKILL, &skill("", "")), ("server.log", "")]);
    let editor = &mut Editor::with(project, |params| {
        params["capabilities"]["workspace"]["codeLens"] = json!({ "refreshSupport": true });
    });
    // The second answer comes after all work for the messages before the first.
    let wait_for_indexer = |editor: &mut Editor| {
        for _ in 0..2 {
            editor.request("workspace/symbol", json!({ "query": "" }));
        }
    };
    editor.open(SKILL);
    wait_for_indexer(editor);
    for (path, refreshes) in [("server.log", false), (SKILL, true)] {
        editor.log.clear();
        editor.project.write(path, skill("", "More."));
        let changes = json!([{ "uri": editor.uri(path), "type": 2 }]);
        editor.notify("workspace/didChangeWatchedFiles", json!({ "changes": changes }));
        wait_for_indexer(editor);
        let is_refresh = |message: &Value| message["method"] == "workspace/codeLens/refresh";
        assert_eq!(editor.log.iter().any(is_refresh), refreshes, "{path}");
    }
}

#[test]
fn the_skills_view_is_told_of_a_change_and_then_shows_it() {
    let editor = &mut Editor::new(&[(SKILL, &skill("", ""))]);
    let warnings = |editor: &mut Editor| {
        editor.request("skill-lsp/skills", json!({}))["items"][0]["warnings"].take()
    };
    assert_eq!(warnings(editor), 0);
    editor.project.write(SKILL, skill("a: b", ""));
    editor.wait_until(|editor| {
        editor.log.iter().any(|message| message["method"] == "skill-lsp/skillsChanged")
    });
    assert_eq!(warnings(editor), 1);
}

#[test]
fn closed_files_follow_an_unsaved_buffer() {
    let editor = &mut Editor::reporting(Project::new(&[
        (SKILL, &skill("", "")),
        (WAVES, &named_skill("waves", "", "")),
    ]));
    editor.open_with(WAVES, &skill("", ""));
    editor.wait_for_rules(SKILL, &["duplicate-name"]);
    editor.close(WAVES);
    editor.wait_for_rules(SKILL, &[]);
    editor.wait_for_rules(WAVES, &[]);
}

#[test]
fn diagnostics_that_have_not_changed_are_not_sent_again() {
    let editor = &mut Editor::reporting(Project::new(&[(SKILL, &skill("depth: 4", ""))]));
    editor.wait_for_rules(SKILL, &["unknown-field"]);
    editor.published.clear();
    editor.project.write(SKILL, skill("depth: 4", "More."));
    // The report reaches this later change only after the one above.
    editor.project.write(WAVES, named_skill("waves", "depth: 4", ""));
    editor.wait_for_rules(WAVES, &["unknown-field"]);
    editor.request("workspace/symbol", json!({ "query": "" }));
    assert!(!editor.published.contains_key(SKILL));
}

#[test]
fn a_closed_file_keeps_no_diagnostics_under_the_clients_spelling_of_its_uri() {
    let (path, text) = ("skills/a+b/SKILL.md", skill("", ""));
    let editor = &mut Editor::reporting(Project::new(&[(path, &text)]));
    editor.open(path);
    assert!(!editor.diagnostics(path).is_empty());
    editor.close(path);
    let spelling = editor.uri(path);
    editor.wait_until(|editor| {
        editor.published[path]["uri"] == spelling
            && editor.published[path]["diagnostics"] == json!([])
    });
}
