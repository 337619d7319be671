//! Sizes, sections, files, patterns, lists and copies that a repository's config demands.

use serde_json::{Value, json};

use super::configured;
use crate::tests::support::{
    MARKETPLACE, NONE, PLUGIN, SKILL, findings_in, named_skill, skill, snapshot_messages,
};

const CONFIG: &str = "skill-lsp.toml";

/// The findings of a repository with two skills, apart from `unreferenced-file`.
fn with_files(config: &str, files: &[(&str, &str)]) -> Vec<String> {
    let (tides, waves) = (skill("", ""), named_skill("waves", "", ""));
    let base =
        [(CONFIG, config), (SKILL, tides.as_str()), ("skills/waves/SKILL.md", waves.as_str())];
    let mut found = findings_in(&[&base[..], files].concat());
    found.retain(|finding| !finding.starts_with("unreferenced-file"));
    found
}

#[test]
fn an_own_size_limit_takes_the_place_of_the_advice() {
    snapshot_messages!();
    assert_eq!(configured("max-lines = 6", &skill("", "a\nb\n")), NONE);
    assert_eq!(configured("max-lines = 6", &skill("", "a\nb\nc\n")), ["oversized-skill error: c"]);
    assert_eq!(configured("max-tokens = 2", &skill("", "abc\nabc\n")), NONE);
    assert_eq!(
        configured("max-tokens = 2", &skill("", "a\nlonger line\n")),
        ["oversized-skill error: longer line"]
    );
    assert_eq!(configured("max-lines = 600", &skill("", &"a\n".repeat(550))), NONE);
}

#[test]
fn required_sections_stand_in_order() {
    snapshot_messages!();
    let check =
        |body| configured("required-sections = [\"Steps\", \"## Examples\"]", &skill("", body));
    assert_eq!(check("### **steps**\n\n## Notes\n\n## Examples\n"), NONE);
    assert_eq!(check("## Examples\n"), ["missing-section error: ---"]);
    assert_eq!(check("## Steps\n\n```md\n## Examples\n```\n"), ["missing-section error: ---"]);
    assert_eq!(check("## Examples\n\n## Steps\n"), ["missing-section error: Examples"]);
    assert_eq!(check("## Steps\n\n## Exampels\n"), ["missing-section error: ## Exampels"]);
    assert_eq!(check("## Steps\n\n### Examples\n"), ["missing-section error: ### Examples"]);
}

#[test]
fn globs_of_files_start_at_the_skills_folder() {
    snapshot_messages!();
    let nested = ("skills/tides/references/README.md", "");
    assert_eq!(with_files("forbidden-files = [\"README.md\"]", &[nested, ("README.md", "")]), NONE);
    assert_eq!(
        with_files("forbidden-files = [\"**/README.md\"]", &[nested]),
        ["forbidden-file error: "]
    );

    let flat = "forbidden-files = [\"*\", \"!SKILL.md\", \"!references\", \"*/*/*\"]";
    assert_eq!(
        with_files(flat, &[nested, ("skills/tides/references/a/b.txt", "")]),
        ["forbidden-file error: "]
    );
    let only = "forbidden-files = [\"*\", \"!SKILL.md\", \"!references\"]";
    assert_eq!(
        with_files(only, &[nested, ("skills/tides/a/b.png", "")]),
        ["forbidden-file error: "]
    );
    assert_eq!(
        with_files("required-files = [\"references\"]", &[nested]),
        ["missing-required-file error: ---"]
    );
}

#[test]
fn a_pattern_marks_each_match_in_any_variant_of_a_file() {
    snapshot_messages!();
    let config = "[[patterns]]\nforbid = '^é+$\\n\\n^b$'\nmessage = \"Write more.\"\n[[patterns]]\nrequire = '\\A---'";
    assert_eq!(configured(config, &skill("", "a\n\néé\n\nb\n")), ["forbidden-text error: éé\n\nb"]);
    let words = r"patterns = [{ forbid = '\bété\b' }, { forbid = 'c:\\b\b' }]";
    assert_eq!(
        configured(words, &skill("", "société, été, c:\\b")),
        ["forbidden-text error: été", "forbidden-text error: c:\\b"]
    );
    let in_scripts =
        "[[patterns]]\nforbid = 'sudo'\nfiles = [\"**/*.sh\", \"!tests\"]\nlevel = \"warning\"";
    let scripts =
        [("skills/tides/scripts/a.sh", "sudo a\n"), ("skills/tides/tests/a.sh", "sudo a\n")];
    let found = with_files(in_scripts, &scripts);
    assert_eq!(found, ["forbidden-text warning: sudo"]);
    assert_eq!(
        configured("[[patterns]]\nrequire = '^# '", &skill("", "")),
        ["missing-text error: ---"]
    );
}

#[test]
fn a_wrong_house_rule_is_marked_in_the_config() {
    snapshot_messages!();
    for (config, marked) in [
        ("[[patterns]]\nforbid = 'a(?!b)'", "'a(?!b)'"),
        ("[[patterns]]\nmessage = \"a\"", "[[patterns]]"),
        ("[[patterns]]\nforbit = 'a'", "forbit"),
        ("[[patterns]]\nforbid = 'zz'\nstrict = true", "strict"),
        ("max-lines = 0", "0"),
        ("required-sections = [\"##\"]", "\"##\""),
        ("required-files = [\"[\"]", "\"[\""),
        ("listed-in = [\"GONE.md\"]", "\"GONE.md\""),
    ] {
        assert_eq!(configured(config, &skill("", "")), [format!("invalid-config error: {marked}")]);
    }
}

#[test]
fn an_override_replaces_a_key_and_adds_its_patterns() {
    let general = "max-lines = 3\npatterns = [{ forbid = 'tide data' }]\n[[overrides]]\npaths = [\"skills/tides\"]\nmax-lines = 9\n";
    let check = |more: &str| configured(&format!("{general}{more}"), &skill("", "ebb"));
    assert_eq!(
        check("patterns = [{ forbid = 'ebb' }]"),
        ["forbidden-text error: tide data", "forbidden-text error: ebb"]
    );
    assert_eq!(check("patterns = []"), NONE);
}

#[test]
fn a_readme_lists_every_skill_and_none_that_is_gone() {
    snapshot_messages!();
    let check = |text: &str| {
        with_files(
            "listed-in = [\"README.md\"]",
            &[("README.md", &format!("- [Tides](skills/tides)\n{text}"))],
        )
    };
    for listing in ["- waves", "- `/waves`", "\n| a | Waves |", "- [Sea](skills/waves/SKILL.md)"] {
        assert_eq!(check(listing), NONE, "{listing}");
    }
    for other in [
        "- `microwaves`",
        "- `waves-old` and more",
        "\nMind the waves.",
        "\nWaves are high.",
        "- [a](waves/a.waves)",
        "\n<!-- - waves -->",
    ] {
        assert_eq!(check(other), ["unlisted-skill error: waves"], "{other}");
    }
    for list in [
        "- `tides`\n- `waves`\n- `berths`",
        "- `tides`\n- `waves`\n- [berths](./berths/)",
        "- tides: a\n- waves: b\n- [berths](#berths)",
        "| Name |\n|---|\n| tides |\n| waves |\n| berths |",
    ] {
        assert_eq!(check(&format!("\nOurs:\n\n{list}")), ["stale-listing error: berths"]);
    }
    assert_eq!(
        check("\nOurs:\n\n- `tides`\n- `waves`\n- [`berths`](skills/berths)"),
        ["broken-skill-link error: skills/berths"]
    );
}

#[test]
fn a_manifest_leads_to_every_skill_and_to_none_that_is_gone() {
    snapshot_messages!();
    let check = |path: &str, skills: Value| {
        let plugin = json!({ "name": "sea", "skills": skills });
        let entry = json!({ "name": "sea", "source": "./", "skills": skills });
        let market =
            json!({ "name": "harbour", "owner": { "name": "Harbour" }, "plugins": [entry] });
        let text = if path == PLUGIN { plugin } else { market }.to_string();
        with_files(&format!("listed-in = [\"{path}\"]"), &[(path, &text)])
    };
    let market = json!({ "name": "harbour", "owner": { "name": "Harbour" }, "plugins": [{ "name": "sea", "source": "./" }] }).to_string();
    let (config, berths) =
        (format!("listed-in = [\"{MARKETPLACE}\"]"), named_skill("berths", "", ""));
    let files = [
        (MARKETPLACE, market.as_str()),
        ("more/berths/SKILL.md", &berths),
        (PLUGIN, r#"{ "name": "sea", "skills": "./more" }"#),
    ];
    assert!(with_files(&config, &files[..2]).contains(&"unlisted-skill error: berths".into()));
    assert_eq!(with_files(&config, &files), NONE);
    for path in [MARKETPLACE, PLUGIN] {
        assert_eq!(check(path, json!(["./skills"])), NONE);
        assert_eq!(check(path, json!(["./skills/tides"])), ["unlisted-skill error: waves"]);
        assert_eq!(
            check(path, json!(["./skills/tides", "./skills/wavse"])),
            ["broken-manifest-path error: ./skills/wavse"]
        );
        assert_eq!(
            check(path, json!(["./skills", "./more"])),
            ["broken-manifest-path error: ./more"]
        );
    }
}

#[test]
fn copies_of_a_skill_have_the_same_files() {
    snapshot_messages!();
    let (config, text) =
        ("rules = { diverged-copy = \"error\" }", skill("", "").replace('\n', "\r\n"));
    let copy = ("dist/tides/SKILL.md", text.as_str());
    assert_eq!(with_files(config, &[copy]), NONE);
    assert_eq!(
        with_files(config, &[copy, ("dist/tides/a.txt", "")]),
        ["diverged-copy error: tides"; 2]
    );
    assert_eq!(with_files("", &[copy, ("dist/tides/a.txt", "")]), NONE);
}
