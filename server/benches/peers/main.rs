//! Measures the built binary over stdio, beside agnix. `docs/measurements.md` has the method.
#![expect(clippy::print_stdout, reason = "it prints a report")]

mod client;
mod inputs;
mod load;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use clap::Parser;
use serde_json::{Value, json};
use tempfile::TempDir;

use client::{Client, memory_mb};
use inputs::Size;

const OURS: &str = env!("CARGO_BIN_EXE_skill-lsp");
const KEYSTROKES: usize = 300;
const MANY_SKILLS: usize = 20_000;

#[derive(Parser)]
struct Args {
    /// The folder that has agnix-lsp and agnix [default: the one on PATH]
    #[arg(long)]
    peer: Option<PathBuf>,
    /// A folder of real skills to use instead of generated ones
    #[arg(long)]
    skills: Option<PathBuf>,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let args = Args::parse();
    let peer = |name: &str| {
        args.peer.as_ref().map_or_else(|| which::which(name).ok(), |folder| Some(folder.join(name)))
    };
    let generated = args.skills.is_none().then(|| inputs::workspace(2000, Size::TYPICAL));
    let folder = args.skills.as_deref().or(generated.as_ref().map(TempDir::path)).unwrap();
    let skills = inputs::skill_files(folder);

    println!("| Beside agnix | skill-lsp | agnix | Ratio |\n|---|--:|--:|--:|");
    for kilobytes in [9, 70] {
        let made =
            args.skills.is_none().then(|| inputs::workspace(1, Size::of_kilobytes(kilobytes)));
        let file = made.as_ref().map_or_else(
            || inputs::nearest_in_size(&skills, kilobytes),
            |made| inputs::first_skill(made.path()),
        );
        let alone = inputs::copy_alone(&file);
        let file = &inputs::skill_files(alone.path())[0];
        let measure = |server: &Path| {
            best_of(3, || typing(server, alone.path(), file, Value::Null), |run| run.median)
        };
        let (ours, theirs) =
            (measure(Path::new(OURS)), peer("agnix-lsp").map(|server| measure(&server)));
        compare(
            &format!("Keystroke at {kilobytes} KB, median (ms)"),
            ours.median,
            theirs.as_ref().map(|run| run.median),
        );
        compare(
            &format!("Peak memory at {kilobytes} KB (MB)"),
            ours.peak,
            theirs.as_ref().map(|run| run.peak),
        );
    }
    let folders: Vec<&Path> = skills.iter().filter_map(|file| file.parent()).collect();
    let check = |program: &Path, flags: [&str; 2], runs| {
        seconds(Command::new(program).current_dir(folder).args(flags).args(&folders), runs)
    };
    let ours = check(Path::new(OURS), ["check", "--json"], 10);
    let theirs = peer("agnix").map(|program| check(&program, ["--format", "json"], 2));
    compare(&format!("`check` on {} skill folders (s)", skills.len()), ours, theirs);

    let markdown = inputs::markdown_files(folder);
    let relative = markdown.iter().map(|file| file.strip_prefix(folder).unwrap());
    let cat = seconds(Command::new("cat").current_dir(folder).args(relative), 10);
    println!(
        "\n`check` takes {:.1} times as long as `cat` of the Markdown ({cat:.2} s).",
        ours / cat
    );

    load::typing();
    large_workspace();
    growth();
    load::faults();
}

fn large_workspace() {
    println!("\n| Skills in the workspace | 1 | {MANY_SKILLS} | Ratio |\n|---|--:|--:|--:|");
    let workspaces = [1, MANY_SKILLS].map(|skills| inputs::workspace(skills, Size::TYPICAL));
    for (label, settings) in
        [("", Value::Null), (", reporting on all", json!({ "workspaceDiagnostics": true }))]
    {
        let runs = |root: &TempDir| {
            (0..7)
                .map(|_| {
                    typing(
                        Path::new(OURS),
                        root.path(),
                        &inputs::first_skill(root.path()),
                        settings.clone(),
                    )
                })
                .collect::<Vec<_>>()
        };
        let [one, many] = workspaces.each_ref().map(runs);
        let middle =
            |runs: &[Typing], pick: fn(&Typing) -> f64| median(runs.iter().map(pick).collect());
        compare(
            &format!("First diagnostics{label} (ms)"),
            middle(&one, |run| run.first),
            Some(middle(&many, |run| run.first)),
        );
        compare(
            &format!("Keystroke during the first scan{label} (ms)"),
            middle(&one, |run| run.median),
            Some(middle(&many, |run| run.median)),
        );
    }

    let root = workspaces[1].path();
    let mut client = Client::start(Path::new(OURS), root, json!({ "workspaceDiagnostics": true }));
    let files = inputs::skill_files(root);
    let mut cursor = client.open(&files[0]);
    client.wait_for_scan();
    println!("\n| Memory with {MANY_SKILLS} skills | MB |\n|---|--:|");
    println!("| After the first scan | {:.1} |", memory_mb(client.id(), "VmRSS"));
    for round in 1..=2 {
        for _ in 0..25_000 {
            client.type_key(&mut cursor, 'x');
            client.erase_key(&mut cursor);
        }
        for file in &files[round * 500..][..500] {
            client.open(file);
            client.close(file);
        }
        println!(
            "| After {} edits and {} opens and closes | {:.1} |",
            round * 50_000,
            round * 500,
            memory_mb(client.id(), "VmRSS")
        );
    }
    println!("| Peak | {:.1} |", memory_mb(client.id(), "VmHWM"));
}

fn growth() {
    println!("\n| Ten times the | Time | Memory |\n|---|--:|--:|");
    let of = |paragraphs, references, headings| Size { paragraphs, references, headings };
    for (label, (skills, size), (more_skills, larger)) in [
        ("file size (0.6 to 6 MB)", (1, of(3000, 0, 1)), (1, of(30_000, 0, 1))),
        ("references (5,000 to 50,000)", (1, of(0, 5000, 1)), (1, of(0, 50_000, 1))),
        ("headings (5,000 to 50,000)", (1, of(0, 0, 5000)), (1, of(0, 0, 50_000))),
        ("skills (2,000 to 20,000)", (2000, Size::TYPICAL), (MANY_SKILLS, Size::TYPICAL)),
    ] {
        let measure = |skills, size| {
            let root = inputs::workspace(skills, size);
            cost(Command::new(OURS).current_dir(root.path()).args(["check", "--json"]))
        };
        let (small, large) = (measure(skills, size), measure(more_skills, larger));
        println!("| {label} | {:.1} times | {:.1} times |", large.0 / small.0, large.1 / small.1);
    }
}

struct Typing {
    /// From the start of the process to its first diagnostics, in milliseconds.
    first: f64,
    median: f64,
    peak: f64,
}

fn typing(server: &Path, root: &Path, file: &Path, settings: Value) -> Typing {
    let milliseconds = |since: Instant| since.elapsed().as_secs_f64() * 1000.0;
    let started = Instant::now();
    let mut client = Client::start(server, root, settings);
    let mut cursor = client.open(file);
    let first = milliseconds(started);
    let times = " the tide turns".chars().cycle().take(KEYSTROKES).map(|key| {
        let started = Instant::now();
        client.type_key(&mut cursor, key);
        milliseconds(started)
    });
    Typing { first, median: median(times.collect()), peak: memory_mb(client.id(), "VmHWM") }
}

/// The best time of so many runs.
fn seconds(command: &mut Command, runs: usize) -> f64 {
    let mut best = f64::INFINITY;
    for _ in 0..runs {
        let started = Instant::now();
        let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap();
        assert!(matches!(status.code(), Some(0 | 1)), "{status}");
        best = best.min(started.elapsed().as_secs_f64());
    }
    best
}

/// Seconds and peak memory. Watching the memory slows a run, so that has one of its own.
fn cost(command: &mut Command) -> (f64, f64) {
    let time = seconds(command, 5);
    let (mut child, mut peak) = (command.spawn().unwrap(), 0.0);
    while child.try_wait().unwrap().is_none() {
        peak = memory_mb(child.id(), "VmHWM").max(peak);
        std::thread::sleep(Duration::from_micros(200));
    }
    (time, peak)
}

fn best_of<T>(runs: usize, run: impl Fn() -> T, cost: fn(&T) -> f64) -> T {
    (0..runs).map(|_| run()).min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap()
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn compare(label: &str, first: f64, second: Option<f64>) {
    match second {
        Some(second) => println!("| {label} | {first:.2} | {second:.2} | {:.1} |", second / first),
        None => println!("| {label} | {first:.2} | not installed | |"),
    }
}
