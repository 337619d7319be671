//! Rules as Markdown, for `skill-lsp rule`, SARIF and `docs/rules.md`.

use super::example::{SKILL_PATH, Sample};
use super::rule::Rule;
use crate::text::paths;
use crate::text::words::{code, join, printable_lines};

pub fn explain(rule: &Rule) -> String {
    let mut facts = format!("Level: {}.", rule.level.name());
    if !rule.aliases.is_empty() {
        facts +=
            &format!(" Aliases: {}.", join(rule.aliases.iter().map(|alias| code(alias)), "and"));
    }
    let mut parts =
        vec![format!("## {}", rule.name), format!("{} {}", rule.summary, rule.explanation), facts];
    parts.extend(rule.fix.map(|fix| format!("Fix: {fix}")));
    if let Some(example) = &rule.example {
        parts.extend(example.other_files.iter().map(
            |(path, text)| match path.ends_with(".toml") {
                true => format!("With `{}` in `{path}`:", text.trim()),
                false => format!("With a file `{path}`:"),
            },
        ));
        parts.extend([show("Bad", &example.bad), show("Good", &example.good)]);
    }
    parts.join("\n\n") + "\n"
}

fn show(label: &str, sample: &Sample) -> String {
    let (location, language, text) = match sample {
        Sample::Fields(text) => (String::new(), "yaml", text),
        Sample::Body(text) | Sample::File(SKILL_PATH, text) => (String::new(), "md", text),
        Sample::File(path, text) => {
            (format!(", in `{path}`"), paths::split_extension(path).1, text)
        }
    };
    format!(
        "{label}{location}:\n\n```{language}\n{}```",
        printable_lines(text).replace('\u{feff}', "\\u{feff}")
    )
}
