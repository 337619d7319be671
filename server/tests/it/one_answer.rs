//! `check`, `compat`, `doctor`, the lens and the Skills view agree on whether a client has a skill.

use proptest::collection::vec;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::support::{Editor, Project, for_all, machine, named_skill};

const AGENTS: [&str; 8] =
    ["claude-code", "codex", "copilot-cli", "gemini", "cursor", "pi", "hermes", "opencode"];
const ROOTS: [&str; 10] = [
    ".claude/skills",
    ".agents/skills",
    ".codex/skills",
    ".github/skills",
    ".pi/skills",
    ".hermes/skills",
    ".claude/skill",
    ".agents/skils",
    "skills",
    "lib",
];
const GROUPS: [&str; 5] = ["", "", "sea/", ".off/", "sea/skills/"];
const EXTRAS: [&str; 3] = ["none", "ignore file", "symlink"];

fn entry<'a>(list: &'a Value, key: &str, folder: &str) -> &'a Value {
    let is_it = |entry: &&Value| {
        entry[key]
            .as_str()
            .unwrap()
            .replace('\\', "/")
            .trim_end_matches("/SKILL.md")
            .ends_with(folder)
    };
    list.as_array().unwrap().iter().find(is_it).unwrap_or_else(|| panic!("{folder} in {list}"))
}

#[test]
fn all_views_agree_on_random_layouts() {
    let places = vec((select(&ROOTS[..]), select(&GROUPS[..]), select(&EXTRAS[..])), 1..6);
    for_all(48, (select(&AGENTS[..]), places), |(client, places)| {
        let project = Project::new(&[("skill-lsp.toml", &format!("targets = [\"{client}\"]"))]);
        let mut folders = Vec::new();
        for (number, (root, group, extra)) in places.into_iter().enumerate() {
            let name = format!("tides-{number}");
            let folder = format!("{root}/{group}{name}");
            let text = named_skill(&name, "", "")
                .replace("description: ", &format!("description: Table {number}. "));
            project.write(&format!("{folder}/SKILL.md"), text);
            match extra {
                "ignore file" => project.write(&format!("{root}/.fdignore"), &name),
                #[cfg(unix)]
                "symlink" if !root.starts_with(".claude") => {
                    project.link(&format!(".claude/skills/{name}"), &format!("../../{folder}"))
                }
                _ => {}
            }
            folders.push((name, folder));
        }
        let doctor = project.run("doctor --json").json();
        let (compat, check) =
            (project.run("compat --json").json(), project.run("check --json").findings());
        let mut editor = Editor::with(project, |_| {});
        let view = editor.request("skill-lsp/skills", json!({ "client": client }));
        for (name, folder) in folders {
            let state = &entry(&doctor["clients"][client]["skills"], "name", &name)["state"];
            let shown = &entry(&view["items"], "path", &folder)["state"];
            let is_source = !folder.starts_with('.');
            assert!(
                shown == state || (is_source && state == "unseen" && shown == "not installed"),
                "{folder}: {shown}"
            );
            let is_fault = state == "unseen" && !is_source;

            let verdict =
                &entry(&compat["skills"], "sourcePath", &folder)["clients"][client]["verdict"];
            assert_eq!(verdict == "rejected", is_fault, "{client}, {folder}: {state}");
            let is_loud = |finding: &String| {
                finding.starts_with(&folder)
                    && (finding.ends_with("warning") || finding.ends_with("error"))
            };
            // A misspelled folder is reported for any client.
            assert!(
                check.iter().any(is_loud) == is_fault || !folder.contains("/skills/") && !is_source,
                "{client}, {folder}: {check:?}"
            );

            let path = format!("{folder}/SKILL.md");
            editor.open(&path);
            let lens = editor.request(
                "textDocument/codeLens",
                json!({ "textDocument": { "uri": editor.uri(&path) } }),
            );
            assert_eq!(
                lens.to_string().contains("Does not load in"),
                is_fault,
                "{client}, {folder}: {lens}"
            );
        }
    });
}

#[test]
fn a_copy_for_each_client_is_no_fault() {
    let project = machine(".claude/skills/tides .agents/skills/tides .agents/skills/waves");
    let mut findings = project.run("check --json --target claude-code,codex").findings();
    findings.retain(|finding| finding.ends_with("warning") || finding.ends_with("error"));
    assert_eq!(findings, [".agents/skills/waves/SKILL.md misplaced-skill warning"]);
}

#[cfg(unix)]
#[test]
fn a_link_that_git_ignores_still_counts() {
    let project = machine(".agents/skills/tides");
    project.write(".gitignore", ".claude\n");
    project.link(".claude/skills", "../.agents/skills");
    let report = project.run("compat --json --target claude-code").json();
    assert_eq!(report["skills"][0]["clients"]["claude-code"]["verdict"], "loads");
}
