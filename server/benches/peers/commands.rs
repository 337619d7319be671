//! The time of every command, from the start of the process to its end.

use std::fs::{self, File};
use std::path::Path;

use serde_json::json;
use tempfile::TempDir;

use crate::measure::{best_of, isolated, print_header, run};
use crate::sample::Sample;

const RUNS: usize = 3;

/// The arguments, the exit statuses that show a command did its job, and the number of runs.
/// Words in capitals stand for parts of the sample. Only the last two commands change it.
const COMMANDS: &[(&str, &[i32], usize)] = &[
    ("check", &[0, 1], RUNS),
    ("check SKILL", &[0], RUNS),
    ("check --diff", &[0, 1], RUNS),
    ("compat", &[0, 1], RUNS),
    ("doctor --target claude-code", &[0], RUNS),
    ("list", &[0, 1], RUNS),
    ("get FILE", &[0], RUNS),
    ("rule", &[0], RUNS),
    ("hook", &[0, 2], RUNS),
    ("pack SKILL --output ZIP", &[0], RUNS),
    ("rename SKILL renamed --diff", &[0], RUNS),
    ("mv REFERENCE SKILL --diff", &[0], RUNS),
    ("extract SKILL HEADING --diff", &[0], RUNS),
    ("new created --in skills", &[0], 1),
    ("check --fix", &[0, 1], 1),
];

pub fn every_command(server: &Path, samples: &[Sample; 2]) {
    print_header(&["Command (ms)", "Small", "Large"]);
    for &(line, statuses, runs) in COMMANDS {
        let [small, large] = samples
            .each_ref()
            .map(|own| best_of(runs, || time(server, own, line, statuses), |t| *t));
        println!("| `{line}` | {small:.1} | {large:.1} |");
    }
}

fn time(server: &Path, sample: &Sample, line: &str, statuses: &[i32]) -> f64 {
    let (scratch, mut command) = (TempDir::with_prefix("bench").unwrap(), isolated(server));
    for word in line.split(' ') {
        match word {
            "SKILL" => command.arg(sample.folder()),
            "FILE" => command.arg(sample.file.strip_prefix(sample.root.path()).unwrap()),
            "REFERENCE" => command.arg(sample.folder().join(&sample.reference)),
            "HEADING" => command.arg(&sample.heading),
            "ZIP" => command.arg(scratch.path().join("skill.zip")),
            _ => command.arg(word),
        };
    }
    if line == "hook" {
        let event = json!({
            "hook_event_name": "PostToolUse",
            "tool_name": "Write",
            "cwd": sample.root.path(),
            "tool_input": { "file_path": sample.file },
        });
        let input = scratch.path().join("event.json");
        fs::write(&input, event.to_string()).unwrap();
        command.stdin(File::open(input).unwrap());
    }
    run(command.current_dir(sample.root.path()), statuses)
}
