//! Typing and `check` under load: many open files, a search, and many faults.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

use crate::client::{Client, Cursor, wake_ups};
use crate::inputs::{self, Size};
use crate::{KEYSTROKES, OURS, best_of, compare, cost, median};

const OPEN_FILES: usize = 100;
const SEARCHED_SKILLS: usize = 8000;
const IDLE: Duration = Duration::from_secs(10);

pub fn typing() {
    println!("\n| Under load | Without the load | With it | Ratio |\n|---|--:|--:|--:|");
    let root = inputs::workspace(OPEN_FILES, Size::TYPICAL);
    let files = inputs::skill_files(root.path());
    let start = |others: usize| {
        let mut client = Client::start(Path::new(OURS), root.path(), Value::Null);
        let cursor = client.open_at(&files[0], |text| text.find("description").unwrap());
        for file in &files[1..=others] {
            client.open(file);
        }
        client.wait_for_scan();
        std::thread::sleep(Duration::from_millis(500));
        (client, cursor)
    };
    let [one, all] = [0, OPEN_FILES - 1].map(|others| {
        let run = || {
            let (mut client, mut cursor) = start(others);
            median((0..KEYSTROKES).map(|_| keystroke(&mut client, &mut cursor)).collect())
        };
        best_of(3, run, |time| *time)
    });
    compare(&format!("Keystroke in `description`, {OPEN_FILES} files open (ms)"), one, Some(all));
    behind_a_search();

    let (client, _) = start(OPEN_FILES - 1);
    let before = wake_ups(client.id());
    std::thread::sleep(IDLE);
    let rate = (wake_ups(client.id()) - before) / IDLE.as_secs_f64();
    println!("| Wake-ups a second, idle with {OPEN_FILES} files open | | {rate:.1} | |");
}

fn behind_a_search() {
    let root = inputs::workspace(SEARCHED_SKILLS, Size::TYPICAL);
    let mut client = Client::start(Path::new(OURS), root.path(), Value::Null);
    let mut cursor = client.open(&inputs::first_skill(root.path()));
    client.wait_for_scan();
    let paced = |client: &mut Client, cursor: &mut Cursor| {
        std::thread::sleep(Duration::from_millis(2));
        keystroke(client, cursor)
    };
    let alone = median((0..KEYSTROKES).map(|_| paced(&mut client, &mut cursor)).collect());
    let mut during = Vec::new();
    for _ in 0..5 {
        client.start_search(&cursor);
        while client.is_searching {
            during.push(paced(&mut client, &mut cursor));
        }
    }
    let label = format!("Keystroke during find-references in {SEARCHED_SKILLS} skills (ms)");
    compare(&label, alone, Some(median(during)));
}

/// Milliseconds for a key that is erased again.
fn keystroke(client: &mut Client, cursor: &mut Cursor) -> f64 {
    let started = Instant::now();
    client.type_key(cursor, 'x');
    let took = started.elapsed();
    client.erase_key(cursor);
    took.as_secs_f64() * 1000.0
}

/// Adds fault `number` to a skill, given its folder, its fields and its body.
type Fault = fn(usize, &Path, &mut String, &mut String);

pub fn faults() {
    let faults: [(&str, usize, Fault); 4] = [
        ("broken links, beside as many files", 100, |number, folder, _, body| {
            fs::write(folder.join(format!("references/on-{}.md", word(2 * number))), "x\n")
                .unwrap();
            *body += &format!("[x](references/on-{}.md)\n\n", word(2 * number + 1));
        }),
        ("broken anchors, beside as many headings", 100, |number, _, _, body| {
            *body +=
                &format!("## On {}\n\n[x](#on-{})\n\n", word(2 * number), word(2 * number + 1));
        }),
        ("unknown fields", 100, |number, _, fields, _| {
            *fields += &format!("{}: x\n", word(number))
        }),
        ("siblings that mention unknown skills", 1000, |number, folder, _, _| {
            let body = format!("Run /{}-now.\n", word(2 * number + 1));
            write_skill(&folder.with_file_name(word(2 * number)), "", &body);
        }),
    ];
    for (label, few, add) in faults {
        let [small, large] = [few, 10 * few].map(|count| {
            let root = TempDir::with_prefix("bench").unwrap();
            let folder = root.path().join("skills/tides");
            fs::create_dir_all(folder.join("references")).unwrap();
            let (mut fields, mut body) = (String::new(), String::new());
            for number in 0..count {
                add(number, &folder, &mut fields, &mut body);
            }
            write_skill(&folder, &fields, &body);
            cost(Command::new(OURS).current_dir(root.path()).arg("check"))
        });
        println!(
            "| {label} ({few} to {}) | {:.1} times | {:.1} times |",
            10 * few,
            large.0 / small.0,
            large.1 / small.1
        );
    }
}

fn write_skill(folder: &Path, fields: &str, body: &str) {
    let name = folder.file_name().unwrap().display();
    let text = format!(
        "---\nname: {name}\ndescription: Reads the tables of {name}.\n{fields}---\n\n{body}"
    );
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join("SKILL.md"), text).unwrap();
}

/// Ten letters that look random, and are the same in every run.
fn word(number: usize) -> String {
    let bits = (number as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (0..10).map(|place| char::from(b'a' + (bits / 26u64.pow(place + 3) % 26) as u8)).collect()
}
