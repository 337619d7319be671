//! The one or two commands that help most after a long report.

use super::args::CheckArgs;
use super::report::Report;
use crate::config::Level;

const MAX_COMMANDS: usize = 2;
const MAX_ARGUMENTS_ECHOED: usize = 8;

pub fn commands(report: &Report, args: &CheckArgs) -> Vec<(String, &'static str)> {
    if !report.is_long() || args.stdin_filename.is_some() {
        return Vec::new();
    }
    let errors = report.count(Level::Error);
    let has_safe_fix =
        report.diagnostics.iter().any(|found| found.fix.as_ref().is_some_and(|fix| fix.is_safe));
    let most_frequent = report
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
    if let Some((_, rule, _)) = most_frequent.filter(|_| args.filters.select.is_empty()) {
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
        .take(MAX_COMMANDS)
        .map(|(flags, purpose)| (format!("{command} {flags}"), purpose))
        .collect()
}

/// The current command line, if it is short and needs no quoting in any shell.
fn this_command() -> String {
    let arguments =
        std::env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned());
    let arguments: Vec<String> = arguments.filter(|argument| argument != "--statistics").collect();
    let is_plain = |argument: &String| {
        argument != "--" && argument.chars().all(|c| c.is_alphanumeric() || "-_./,=:".contains(c))
    };
    if arguments.len() <= MAX_ARGUMENTS_ECHOED && arguments.iter().all(is_plain) {
        format!("skill-lsp {}", arguments.join(" "))
    } else {
        "skill-lsp check …".into()
    }
}
