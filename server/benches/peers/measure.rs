//! Times, memory, and the rows that show them.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// A command with an empty home folder, so that the user's own skills and settings play no part.
pub fn isolated(program: &Path) -> Command {
    let home = Path::new(env!("CARGO_TARGET_TMPDIR")).join("empty-home");
    fs::create_dir_all(&home).unwrap();
    with_home(program, &home)
}

pub fn with_home(program: &Path, home: &Path) -> Command {
    let mut command = Command::new(program);
    command.env("HOME", home).env("USERPROFILE", home);
    for name in ["CODEX_HOME", "HERMES_HOME", "XDG_CONFIG_HOME"] {
        command.env_remove(name);
    }
    command.stdout(Stdio::null()).stderr(Stdio::null());
    command
}

pub fn milliseconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64() * 1000.0
}

/// Milliseconds for one run, which must end with one of `statuses`.
pub fn run(command: &mut Command, statuses: &[i32]) -> f64 {
    milliseconds(|| {
        let status = command.status().unwrap();
        assert!(status.code().is_some_and(|own| statuses.contains(&own)), "{command:?}: {status}");
    })
}

/// The best time in milliseconds, for a command that may report errors in skills.
pub fn best_time(command: &mut Command, runs: usize) -> f64 {
    best_of(runs, || run(command, &[0, 1]), |time| *time)
}

/// Sampling the memory slows a command, so this run is not timed.
pub fn peak_memory_mb(command: &mut Command) -> f64 {
    let (mut child, mut peak) = (command.spawn().unwrap(), 0.0);
    while child.try_wait().unwrap().is_none() {
        peak = memory_mb(child.id(), "VmHWM").max(peak);
        std::thread::sleep(Duration::from_micros(200));
    }
    peak
}

/// A figure from `/proc`; not a number on other systems.
pub fn memory_mb(process: u32, key: &str) -> f64 {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    let kilobytes = status
        .split(key)
        .nth(1)
        .and_then(|rest| rest.split_whitespace().nth(1)?.parse::<f64>().ok());
    kilobytes.map_or(f64::NAN, |kilobytes| kilobytes / 1024.0)
}

/// How often the threads of a process have gone to sleep, on Linux.
pub fn wake_ups(process: u32) -> f64 {
    let tasks = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let count = |task: fs::DirEntry| {
        let status = fs::read_to_string(task.path().join("status")).ok()?;
        status
            .split("\nvoluntary_ctxt_switches:")
            .nth(1)?
            .split_whitespace()
            .next()?
            .parse::<f64>()
            .ok()
    };
    tasks.filter_map(count).sum()
}

pub fn best_of<T>(runs: usize, mut run: impl FnMut() -> T, cost: fn(&T) -> f64) -> T {
    (0..runs).map(|_| run()).min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap()
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

pub fn print_header(titles: &[&str]) {
    println!("\n| {} |\n|---|{}", titles.join(" | "), "--:|".repeat(titles.len() - 1));
}

pub fn print_ratio(label: &str, first: f64, second: f64) {
    println!("| {label} | {first:.2} | {second:.2} | {:.1} |", second / first);
}
