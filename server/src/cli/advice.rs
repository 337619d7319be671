//! The one or two commands that help most after a long report.

use super::args::Check;
use super::report::Report;
use crate::config::Level;

const MOST_COMMANDS: usize = 2;
const MOST_WORDS_REPEATED: usize = 8;

pub fn commands(report: &Report, args: &Check) -> Vec<(String, &'static str)> {
    if !report.is_long() || args.stdin_filename.is_some() {
        return Vec::new();
    }
    let errors = report.count(Level::Error);
    let has_safe_fix =
        report.diagnostics.iter().any(|found| found.fix.as_ref().is_some_and(|fix| fix.is_safe));
    let commonest = report
        .statistics()
        .into_iter()
        .max_by_key(|(level, _, count)| (*level >= Level::Warning, *count));
    let mut flags = Vec::new();
    if errors > 0 && errors < report.diagnostics.len() && args.filters.level.is_none() {
        flags.push(("--level error".to_string(), "To see only the errors"));
    }
    if has_safe_fix && !args.fix {
        flags.push(("--fix".into(), "To apply the safe fixes"));
    }
    if let Some((_, rule, _)) = commonest.filter(|_| args.filters.select.is_empty()) {
        flags.push((format!("--select {rule}"), "To work through one rule"));
    }
    if report.in_baseline.is_none()
        && args.filters.select.is_empty()
        && args.filters.ignore.is_empty()
    {
        flags.push((
            "--write-baseline baseline.json".into(),
            "To record these, for `--baseline` to leave out",
        ));
    }
    let command = this_command();
    flags
        .into_iter()
        .take(MOST_COMMANDS)
        .map(|(flags, purpose)| (format!("{command} {flags}"), purpose))
        .collect()
}

/// The command as it was given, if that is short and needs no quotes in any shell.
fn this_command() -> String {
    let words = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let words: Vec<String> = words.filter(|word| word != "--statistics").collect();
    let is_plain = |word: &String| {
        word != "--" && word.chars().all(|c| c.is_alphanumeric() || "-_./,=:".contains(c))
    };
    if words.len() <= MOST_WORDS_REPEATED && words.iter().all(is_plain) {
        format!("skill-lsp {}", words.join(" "))
    } else {
        "skill-lsp check …".into()
    }
}
