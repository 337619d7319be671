//! The time of every command, from the start of the process to its end.

use std::fs::{self, File};
use std::path::Path;

use serde_json::{Map, json};
use tempfile::TempDir;

use crate::inputs::{self, Size};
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

/// `doctor` on a home folder with installed plugins, beside `check` on their files.
pub fn with_plugins(server: &Path) {
    const PLUGINS: usize = 50;
    const SKILLS_EACH: usize = 40;
    let (home, project) = (TempDir::with_prefix("bench").unwrap(), inputs::repository());
    let store = home.path().join(".claude/plugins");
    let (mut records, mut switches) = (Map::new(), Map::new());
    for number in 0..PLUGINS {
        let folder = store.join(format!("cache/harbour/sea-{number}/1.0.0"));
        fs::create_dir_all(folder.join(".claude-plugin")).unwrap();
        let manifest = json!({ "name": format!("sea-{number}") });
        fs::write(folder.join(".claude-plugin/plugin.json"), manifest.to_string()).unwrap();
        let skills = inputs::workspace(SKILLS_EACH, Size::TYPICAL);
        fs::rename(skills.path().join("skills"), folder.join("skills")).unwrap();
        let id = format!("sea-{number}@harbour");
        records.insert(id.clone(), json!([{ "scope": "user", "installPath": folder }]));
        switches.insert(id, true.into());
    }
    fs::write(store.join("installed_plugins.json"), json!({ "plugins": records }).to_string())
        .unwrap();
    let settings = json!({ "enabledPlugins": switches });
    fs::write(home.path().join(".claude/settings.json"), settings.to_string()).unwrap();

    print_header(&["50 plugins with 2,000 skills", "ms"]);
    let in_cache = store.join("cache");
    for (line, folder) in [("doctor", project.path()), ("check", in_cache.as_path())] {
        let time = || {
            run(
                isolated(server)
                    .arg(line)
                    .env("HOME", home.path())
                    .env("USERPROFILE", home.path())
                    .current_dir(folder),
                &[0],
            )
        };
        println!("| `{line}` | {:.1} |", best_of(RUNS, time, |t| *t));
    }
}
