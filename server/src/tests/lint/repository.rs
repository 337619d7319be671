//! The rules about manifests and other files that point at skills.

use serde_json::json;

use crate::tests::support::{PLUGIN, README, SKILL, findings_in, skill, snapshot_messages};

#[track_caller]
fn marked(path: &str, text: &str) -> Vec<String> {
    let found = findings_in(&[
        (SKILL, &skill("", "")),
        ("skills/empty/", ""),
        ("notes/a.txt", ""),
        (path, text),
    ]);
    found.into_iter().filter(|finding| !finding.starts_with("missing-skill-file")).collect()
}

#[test]
fn the_paths_of_a_manifest_are_checked() {
    snapshot_messages!();
    for good in [r#""./skills/""#, r#"["./skills/tides", "./"]"#, r#"["./skills", "."]"#] {
        assert_eq!(
            marked(PLUGIN, &format!("{{\n\t\"name\": \"sea\", \"skills\": {good}\n}}")),
            [""; 0]
        );
    }
    for bad in [
        "./skills/tidse",
        "./tides",
        "skills/tides",
        "./skills/tides/SKILL.md",
        "./notes",
        "../x",
        "./skills/Tides",
        "./skills/*",
        "${ROOT}/x",
    ] {
        let found = marked(
            PLUGIN,
            &format!("{{\"name\": \"sea\", \"skills\": [\"./skills\", \"{bad}\"]}}"),
        );
        assert_eq!(found, [format!("broken-manifest-path warning: {bad}")]);
    }
    assert_eq!(
        marked(".tessl-plugin/plugin.json", r#"{"skills": ["skills/tides/SKILL.md", "skills"]}"#),
        [""; 0]
    );
    assert_eq!(marked("grafana/plugin.json", "{,}"), [""; 0]);
    let market = json!({ "metadata": { "pluginRoot": "./skills" }, "plugins": [
        { "source": "./gone", "skills": ["./also"] },
        { "source": "tides" },
        { "source": { "source": "local", "path": "./lost" } },
        { "source": { "source": "git-subdir", "url": "a", "path": "./there" }, "skills": ["./there"] },
        { "source": "./skills", "skills": ["./tides", "./ebb"] },
    ] });
    assert_eq!(
        marked(".tessl-plugin/marketplace.json", &market.to_string()),
        ["./gone", "./lost", "./ebb"].map(|path| format!("broken-manifest-path warning: {path}"))
    );
}

#[test]
fn only_links_into_skills_are_checked_in_a_readme() {
    snapshot_messages!();
    let dead =
        ["skills/ebb/", "skills/tides/a.md", "old/skills/x/SKILL.md", "skills/tides/SKILL.md#no"];
    assert_eq!(
        marked("README.md", README),
        dead.map(|path| format!("broken-skill-link info: {path}"))
    );
}

#[test]
fn a_faulty_suppression_is_reported_outside_the_skills_too() {
    snapshot_messages!();
    for path in ["README.md", "AGENTS.md"] {
        assert_eq!(
            marked(path, "<!-- skill-lsp: ignore broken-skil-link -->\n"),
            ["invalid-suppression warning: broken-skil-link"]
        );
    }
}
