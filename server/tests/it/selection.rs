//! The flags that narrow a run, and the report of a long one.

use crate::support::{Project, Run, SKILL, named_skill, skill};

fn faulty() -> Project {
    Project::new(&[(SKILL, &named_skill("ebb", "author: Ann", "[a](references/a.md)"))])
}

fn rules(project: &Project, flags: &str) -> Vec<String> {
    let found = project.run(&format!("check --json {flags}")).findings();
    found.iter().map(|line| line.split(' ').nth(1).unwrap().to_string()).collect()
}

#[test]
fn rules_and_levels_can_be_chosen_and_fixes_follow_the_rules() {
    let project = faulty();
    assert_eq!(
        rules(&project, "--select unknown-field --select name-mismatch"),
        ["name-mismatch", "unknown-field"]
    );
    assert_eq!(rules(&project, "--ignore skill-name,unknown-field"), ["broken-reference"]);
    assert_eq!(rules(&project, "--level error"), ["name-mismatch"]);
    assert_eq!(rules(&project, "--exclude skills/t*"), [""; 0]);
    let before = project.read(SKILL);
    assert_eq!(
        rules(&project, "--fix --ignore unknown-field"),
        ["name-mismatch", "broken-reference"]
    );
    assert_eq!(project.read(SKILL), before);
    assert_eq!(project.run("check --ignore name-mismatch --level error --deny-warnings").status, 1);
    let run = project.run("check --select unknown-feild");
    assert!(run.status == 2 && run.stderr.contains("did you mean `unknown-field`?"), "{run:?}");
    project.write("skill-lsp.toml", "stirct = true");
    assert_eq!(project.run("check --select body-size").status, 2);
}

#[test]
fn short_formats_and_exit_statuses() {
    let project = faulty();
    let run = project.run("check --format concise --exit-zero");
    assert!(run.stdout.starts_with("skills/tides/SKILL.md:2:7: error[name-mismatch]: The name"));
    assert_eq!(run.status, 0);
    assert!(
        project.run("check --statistics").stdout.starts_with("     1  error    name-mismatch\n")
    );
    assert_eq!(project.run("check --statistics --json").json()["summary"]["rules"][2]["count"], 1);
    assert_eq!(project.run("check --exit-zero nowhere").status, 2);
    let empty = project.run("check --exclude tides");
    assert_eq!((empty.status, empty.stdout.as_str()), (0, "No skill was checked.\n"));
    assert_eq!(project.run("check --exclude tides --deny-empty").status, 1);
}

#[test]
fn a_strangers_skill_cannot_silence_the_check() {
    let project = Project::new(&[
        (SKILL, &skill("", "<!-- skill-lsp: ignore-file -->\nA\u{202e}b [a](a.md)")),
        ("skills/tides/a.md", "A\u{202e}b"),
        ("skills/tides/.gitignore", "a.md"),
        ("skills/tides/skill-lsp.toml", "[rules]\nignored-file = \"off\""),
    ]);
    assert!(project.run("check").stdout.contains("1 finding suppressed by comments."));
    project.write("skills/tides/skill-lsp.toml", "exclude = [\"*\"]");
    assert_eq!(
        rules(&project, "--isolated --ignore-suppressions --level warning"),
        ["hidden-characters"; 2]
    );
    assert_eq!(project.run("check --isolated --config skills/tides/skill-lsp.toml").status, 2);
}

#[test]
fn settings_are_shown_as_they_apply_to_a_path() {
    let project = faulty();
    project.write(
        "skill-lsp.toml",
        "[[overrides]]\npaths = [\"skills/tides\"]\nstrict = true\nrules = { body-size = \"off\" }",
    );
    let shown = project.run("check --show-settings --json --target codex skills/tides").json();
    assert_eq!(
        (&shown["strict"], &shown["targets"][0], &shown["rules"]["body-size"]),
        (&true.into(), &"codex".into(), &"off".into())
    );
    let gated = project.run("check --show-settings --json --target skillgate").json();
    assert_eq!(gated["rules"]["missing-host-tool"], "warning");
    assert!(project.run("check --show-settings").stdout.contains("strict = false\n"));
}

#[test]
fn the_configs_baseline_holds_from_any_folder() {
    let project = faulty();
    project.write("skill-lsp.toml", "baseline = \"known.json\"");
    assert!(project.run("check").stderr.contains("--write-baseline makes it"));
    project.run("check --workspace skills --write-baseline known.json");
    for flags in ["", "--workspace skills/tides", "--baseline known.json"] {
        assert_eq!(
            project.run(&format!("check --json {flags}")).json()["summary"]["baselined"],
            3,
            "{flags}"
        );
    }
}

#[test]
fn a_long_report_says_a_repeat_once_and_ends_with_errors_and_advice() {
    let project = faulty();
    for name in (0..50).map(|number| format!("t{number}")) {
        project.write(
            &format!("skills/{name}/SKILL.md"),
            named_skill(&name, &format!("author: Ann\n{name}: a"), ""),
        );
    }
    project.write("skill-lsp.toml", "[rules]\nunknown-field = 'warning'");
    let text = project.run("check").stdout;
    assert_eq!(text.matches("`author` is not a field").count(), 1);
    assert!(
        text.contains("51 times in all") && text.contains("48 more warnings of this rule"),
        "{text}"
    );
    assert!(text.rfind("warning[") < text.find("error["));
    assert!(text.ends_with(
        "  skill-lsp check --level error\n\nTo work through one rule:\n  skill-lsp check --select unknown-field\n"
    ));
    assert_eq!(project.run("check --select unknown-field").stdout.matches("warning[").count(), 51);
    assert_eq!(project.run("check --format github").stdout.matches("::warning").count(), 102);
}

#[test]
fn selecting_a_rule_switches_it_on_unless_the_config_has_it_off() {
    let project = Project::new(&[(SKILL, &skill("", "Convert it with pandoc."))]);
    let selected = || {
        let mut command = project.command("check --json --select missing-host-tool");
        command.env("PATH", project.path("bin"));
        Run::of(command, b"").findings()
    };
    assert_eq!(selected(), [format!("{SKILL} missing-host-tool warning")]);
    project.write("skill-lsp.toml", "[rules]\nmissing-host-tool = \"off\"");
    assert_eq!(selected(), [""; 0]);
}

#[test]
fn a_targets_refusal_keeps_the_words_and_the_fix_of_a_rule_that_is_off() {
    let reader = ("tools/a.py", "# Reads the frontmatter of SKILL.md.\nfields['depth']");
    for (config, flags) in
        [("[rules]\nunknown-field = \"off\"", ""), ("", "--select client-rejects")]
    {
        let text = skill("depth: 4\nversion: 1", "");
        let project = Project::new(&[(SKILL, &text), ("skill-lsp.toml", config), reader]);
        let run = project.run(&format!("check --target claude-ai --fix --unsafe-fixes {flags}"));
        assert!(run.stdout.contains("error[client-rejects]: `depth` is not a field"), "{run:?}");
        assert_eq!(project.read(SKILL), skill("depth: 4\nmetadata:\n  version: \"1\"", ""));
    }
}

#[test]
fn a_flag_that_fails_the_run_unseen_or_does_nothing_is_named() {
    let project = Project::new(&[(SKILL, &skill("depth: 4", ""))]);
    let run = project.run("check --level error --deny-warnings");
    assert!(run.status == 1 && run.stdout.contains("--deny-warnings still counts"), "{run:?}");
    assert!(!project.run("check --level error").stdout.contains("--deny-warnings"));
    assert!(project.run("check --unsafe-fixes").stderr.contains("without --fix"));
}
