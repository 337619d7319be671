//! Typing under load: many open files, a search, and a large workspace.

use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::client::{Client, Cursor};
use crate::inputs::{self, Size};
use crate::measure::{
    best_of, isolated, median, memory_mb, milliseconds, print_header, print_ratio, wake_ups,
};

const KEYSTROKES: usize = 300;
const OPEN_FILES: usize = 100;
const SEARCHED_SKILLS: usize = 8000;
const MANY_SKILLS: usize = 20_000;
const IDLE: Duration = Duration::from_secs(10);

/// The cost of starting a server, opening a file and typing in it.
pub struct Session {
    /// Milliseconds from the start of the process.
    first_diagnostics: f64,
    /// The median, in milliseconds.
    pub keystroke: f64,
    pub peak_memory: f64,
}

impl Session {
    pub fn run(server: &Path, root: &Path, file: &Path, settings: Value) -> Self {
        let (command, started) = (isolated(server), Instant::now());
        let mut client = Client::start(command, root, settings);
        let mut cursor = client.open(file);
        let first_diagnostics = started.elapsed().as_secs_f64() * 1000.0;
        let keys = " the tide turns".chars().cycle().take(KEYSTROKES);
        let times = keys.map(|key| milliseconds(|| client.type_key(&mut cursor, key))).collect();
        let peak_memory = memory_mb(client.id(), "VmHWM");
        Self { first_diagnostics, keystroke: median(times), peak_memory }
    }
}

pub fn typing(server: &Path) {
    print_header(&["Under load", "Without the load", "With it", "Ratio"]);
    let root = inputs::workspace(OPEN_FILES, Size::TYPICAL);
    let files = inputs::skill_files(root.path());
    let start = |others: usize| {
        let mut client = Client::start(isolated(server), root.path(), Value::Null);
        let text = inputs::read(&files[0]);
        let cursor = client.open_with(&files[0], &text, text.find("description").unwrap());
        for file in &files[1..=others] {
            client.open(file);
        }
        client.wait_for_scan();
        // Open files are rechecked after the scan, and no message marks the end of that.
        std::thread::sleep(Duration::from_millis(500));
        (client, cursor)
    };
    let [one, all] = [0, OPEN_FILES - 1].map(|others| {
        let run = || {
            let (mut client, mut cursor) = start(others);
            median((0..KEYSTROKES).map(|_| client.keystroke(&mut cursor)).collect())
        };
        best_of(3, run, |time| *time)
    });
    print_ratio(&format!("Keystroke in `description`, {OPEN_FILES} files open (ms)"), one, all);
    during_a_search(server);

    let (client, _) = start(OPEN_FILES - 1);
    let before = wake_ups(client.id());
    std::thread::sleep(IDLE);
    let rate = (wake_ups(client.id()) - before) / IDLE.as_secs_f64();
    println!("| Wake-ups a second, idle with {OPEN_FILES} files open | | {rate:.1} | |");
}

fn during_a_search(server: &Path) {
    let root = inputs::workspace(SEARCHED_SKILLS, Size::TYPICAL);
    let mut client = Client::start(isolated(server), root.path(), Value::Null);
    let mut cursor = client.open(&inputs::first_skill(root.path()));
    client.wait_for_scan();
    let paced = |client: &mut Client, cursor: &mut Cursor| {
        std::thread::sleep(Duration::from_millis(2));
        client.keystroke(cursor)
    };
    let alone = median((0..KEYSTROKES).map(|_| paced(&mut client, &mut cursor)).collect());
    let mut during = Vec::new();
    for _ in 0..5 {
        client.start_request("textDocument/references", cursor.params_at("tides-0"));
        while client.is_awaiting_response() {
            during.push(paced(&mut client, &mut cursor));
        }
    }
    let label = format!("Keystroke during find-references in {SEARCHED_SKILLS} skills (ms)");
    print_ratio(&label, alone, median(during));
}

pub fn large_workspace(server: &Path) {
    print_header(&["Skills in the workspace", "1", &MANY_SKILLS.to_string(), "Ratio"]);
    let workspaces = [1, MANY_SKILLS].map(|skills| inputs::workspace(skills, Size::TYPICAL));
    let reporting = json!({ "workspaceDiagnostics": true });
    for (label, settings) in [("", &Value::Null), (", reporting on all", &reporting)] {
        let sessions = workspaces.each_ref().map(TempDir::path).map(|root| {
            [(); 7]
                .map(|()| Session::run(server, root, &inputs::first_skill(root), settings.clone()))
        });
        let print = |title: &str, pick: fn(&Session) -> f64| {
            let [one, many] = sessions.each_ref().map(|own| median(own.iter().map(pick).collect()));
            print_ratio(&format!("{title}{label} (ms)"), one, many);
        };
        print("First diagnostics", |session| session.first_diagnostics);
        print("Keystroke during the first scan", |session| session.keystroke);
    }

    let root = workspaces[1].path();
    let mut client = Client::start(isolated(server), root, reporting);
    let files = inputs::skill_files(root);
    let mut cursor = client.open(&files[0]);
    client.wait_for_scan();
    print_header(&[&format!("Memory with {MANY_SKILLS} skills"), "MB"]);
    println!("| After the first scan | {:.1} |", memory_mb(client.id(), "VmRSS"));
    for round in 1..=2 {
        for _ in 0..25_000 {
            client.keystroke(&mut cursor);
        }
        for file in &files[round * 500..][..500] {
            client.open(file);
            client.close(file);
        }
        let label = format!("After {} edits and {} opens and closes", round * 50_000, round * 500);
        println!("| {label} | {:.1} |", memory_mb(client.id(), "VmRSS"));
    }
    println!("| Peak | {:.1} |", memory_mb(client.id(), "VmHWM"));
}
