//! The manual's examples behave as shown.

use crate::config::Level;
use crate::lint::example::{SKILL_PATH, Sample};
use crate::lint::rules;
use crate::tests::support::all_findings_in;
use crate::tests::support::{described, findings_in, snapshot_messages};

const NAME: &str = "name: tides";
const DESCRIPTION: &str = "description: Reads tide tables. Use when planning a landing.";

/// The path and the whole text of the file.
fn whole_file(sample: &Sample) -> (&'static str, String) {
    match sample {
        Sample::File(path, text) => (path, text.to_string()),
        Sample::Body(body) => (SKILL_PATH, format!("---\n{NAME}\n{DESCRIPTION}\n---\n\n{body}\n")),
        Sample::Fields(fields) => {
            let is_absent = |line: &&str| !fields.lines().any(|own| own.starts_with(&line[..4]));
            let lines: Vec<&str> =
                [NAME, DESCRIPTION].into_iter().filter(is_absent).chain([*fields]).collect();
            (SKILL_PATH, format!("---\n{}\n---\n", lines.join("\n")))
        }
    }
}

#[test]
fn each_bad_example_has_its_finding_and_each_good_one_has_none() {
    snapshot_messages!();
    for (rule, example) in rules::ALL.iter().filter_map(|rule| Some((rule, rule.example.as_ref()?)))
    {
        let check = |sample: &Sample| {
            let (path, text) = whole_file(sample);
            let plain = described("Reads tide tables.");
            let needs_skill = example.other_files.iter().all(|(own, _)| *own != SKILL_PATH)
                && !path.eq_ignore_ascii_case(SKILL_PATH)
                && !["empty-skills-folder", "missing-skill-file"].contains(&rule.name);
            let files = [(path, text.as_str())]
                .into_iter()
                .chain(needs_skill.then_some((SKILL_PATH, plain.as_str())));
            let config = format!("[rules]\n{} = 'hint'", rule.name);
            let files =
                files.chain((rule.level == Level::Off).then_some(("skill-lsp.toml", &*config)));
            let find = if rule.name == "missing-trigger" { all_findings_in } else { findings_in };
            find(&files.chain(example.other_files.iter().copied()).collect::<Vec<_>>())
        };
        let bad = check(&example.bad);
        assert!(
            bad.iter().any(|found| found.starts_with(&format!("{} ", rule.name))),
            "{}: {bad:?}",
            rule.name
        );
        assert_eq!(check(&example.good), [""; 0], "{}", rule.name);
    }
}
